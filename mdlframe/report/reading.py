"""What was read from a file."""

from collections import Counter
from pathlib import Path

from rich.console import Group, RenderableType

from mdlframe.arrays import Json
from mdlframe.data import Reading, Transactions
from mdlframe.protocols import HasRowText
from mdlframe.report.terminal import bar, grid, notes, text
from mdlframe.results.rows import row_id
from mdlframe.wording import counted, listed, percent

_LAYOUTS = {"basket": "baskets", "table": "a table", "long": "order lines", "one-hot": "one-hot"}
_ITEMS = 10
_ROWS = 3


def summary(reading: Reading) -> str:
    """One line on the source, its rows and its items."""
    facts = [counted(len(reading), "row")]
    if isinstance(data := reading.dataset, Transactions):
        facts.append(counted(len(data.items), "item"))
    if reading.layout:
        facts.append(f"read as {_LAYOUTS.get(reading.layout, reading.layout)}")
    return f"{Path(reading.name).name}: " * bool(reading.name) + ", ".join(facts)


def reading_json(reading: Reading) -> Json:
    data, supports = reading.dataset, {}
    if isinstance(data, Transactions):
        supports = dict(zip(data.items, data.supports.tolist(), strict=True))
    return {
        "layout": reading.layout,
        "reader": reading.reader,
        "rows": len(reading),
        "items": supports,
        "classes": None if reading.labels is None else dict(Counter(reading.labels).most_common()),
        "notices": list(reading.notices),
    }


def reading_report(reading: Reading) -> RenderableType:
    data = reading.dataset
    parts: list[RenderableType] = [text(summary(reading), "bold"), notes(reading.notices)]
    if reading.labels is not None:
        classes = [f"{name} ({rows:,})" for name, rows in Counter(reading.labels).most_common()]
        parts.append(text(f"Known classes: {listed(classes, 8)}"))
    if isinstance(data, Transactions) and data.items:
        lengths = data.lengths
        span = (
            "" if lengths.min() == lengths.max() else f", from {lengths.min()} to {lengths.max()}"
        )
        shares = data.supports[:_ITEMS] / len(data)
        rows = (
            (text(name), text(f"{support:,}"), text(percent(share)), bar(share / shares[0], 20))
            for name, support, share in zip(data.items, data.supports, shares, strict=False)
        )
        parts.append(text(f"Items a row: {lengths.mean():.3g} on average{span}"))
        parts += ["", grid("…>><", rows, ("most common items", "rows", "", ""))]
    if isinstance(data, HasRowText):
        first = range(min(_ROWS, len(reading)))
        examples = ((text(row_id(reading, row)), text(data.row_text(row))) for row in first)
        parts += ["", grid("<…", examples, ("id", "first rows"))]
    return Group(*parts)
