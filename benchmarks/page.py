"""Writing a section into its page, between that section's markers, and redrawing the chart."""

import json
import os
import platform
import re
import textwrap
from pathlib import Path
from typing import Any

from benchmarks.chart import chart
from benchmarks.harness import Section

CHART = "performance.svg"
_RATIOS = re.compile(r"^<!-- ratios (.*) -->$", re.MULTILINE)


def write(docs: Path, name: str, section: Section) -> None:
    """Replace the section's block, or add it at the end. All other text stays as it is."""
    page = docs / section.page
    begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
    text = page.read_text(encoding="utf-8")
    if begin not in text:
        text += f"\n{begin}\n{end}\n"
    before, after = text[: text.index(begin)], text[text.index(end) :]
    text = f"{before}{begin}\n{markdown(name, section)}{after}"
    page.write_text(text, encoding="utf-8")
    if section.ratios:
        (docs / CHART).write_text(chart(map(json.loads, _RATIOS.findall(text))), encoding="utf-8")


def markdown(name: str, section: Section) -> str:
    method = f"{section.method} Measured by `python -m benchmarks {name}` on {_machine()}."
    lines = [f"## {section.title}", "", _wrapped(method), ""]
    numeric = [any(map(_is_number, column)) for column in zip(*section.rows, strict=True)]
    rule = ["---:" if is_numeric else "---" for is_numeric in numeric]
    lines += [
        f"| {' | '.join(map(_cell, row))} |" for row in (section.columns, rule, *section.rows)
    ]
    if section.ratios:
        ratios = {label: round(ratio, 2) for label, ratio in section.ratios.items()}
        lines += ["", f"<!-- ratios {json.dumps([section.title, ratios])} -->"]
    return "\n".join([*lines, ""])


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _cell(value: Any) -> str:
    """Whole numbers in full, and others to three digits."""
    if not _is_number(value):
        return "" if value is None else str(value)
    return f"{value:,.0f}" if isinstance(value, int) or abs(value) >= 99.95 else f"{value:#.3g}"


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.processor()
    return f"{os.cpu_count()} cores of {processor}, with Python {platform.python_version()}"
