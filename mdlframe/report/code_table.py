"""One code table, and its size against the minimum support, in a terminal."""

import numpy as np
from rich.console import Group, RenderableType

from mdlframe.data import Transactions
from mdlframe.protocols import CurvePoint
from mdlframe.report.reading import summary
from mdlframe.report.terminal import bar, details_report, grid, notes, text
from mdlframe.results.code_table import CodeTable, Sweep
from mdlframe.wording import counted, figure

_ENTRIES = 15
_PATTERN_WIDTH = 42
_PLOT_WIDTH, _PLOT_HEIGHT = 64, 10
_SWEEP_ROWS = 6


def code_table_report(table: CodeTable, everything: bool = False) -> RenderableType:
    entries = table.patterns
    parts = _head(table)
    if entries:
        worth = sorted(range(len(entries)), key=lambda e: -entries[e].usage * len(entries[e].items))
        shown = entries if everything else [entries[e] for e in sorted(worth[:_ENTRIES])]
        data = table.reading.dataset
        is_items = isinstance(data, Transactions)
        supports = dict(zip(data.items, data.supports.tolist(), strict=True)) if is_items else {}
        longest = max(entry.bits for entry in shown) or 1
        rows = (
            (
                text(" + ".join(entry.items if everything else _telling(entry.items, supports))),
                text(f"{entry.usage:,}"),
                text(f"{entry.support:,}"),
                text(f"{entry.bits:.1f}"),
                bar(entry.bits / longest, 12),
            )
            for entry in shown
        )
        heads = ("code table", "usage", "support", "bits", "code length")
        parts += ["", grid("~>>><" if everything else "…>>><", rows, heads)]
        if len(shown) < len(entries):
            rest = (
                f"These {len(shown)} of {len(entries):,} entries cover most; --all shows the rest."
            )
            parts.append(text(rest, "dim"))
    return Group(*parts, details_report(table.details, everything), notes(table.details.notices))


def _telling(items: tuple[str, ...], supports: dict[str, int]) -> list[str]:
    """As many of the rarest items as fit: long patterns all start with the same common ones."""
    shown = sorted(items, key=lambda item: supports.get(item, 0))
    for kept in range(len(items) - 1, 0, -1):
        if len(" + ".join(shown)) > _PATTERN_WIDTH:
            shown = [*shown[:kept], f"{len(items) - kept} more"]
    return shown


def _head(table: CodeTable) -> list[RenderableType]:
    size = f"{table.compressor}: {table.bits:,.0f} bits"
    if standard := table.standard_bits:
        size += f", {table.bits / standard:.1%} of the standard {standard:,.0f}"
    split = f"model {table.model_bits:,.0f}, data {table.data_bits:,.0f}"
    if others := [f"{n} {bits:,.0f}" for n, bits in table.details.bits.items() if n != "standard"]:
        split += f" ({', '.join(others)})"
    figures = [
        f"{name.replace('_', ' ')} {figure(value)}" for name, value in table.details.figures.items()
    ]
    if table.patterns:
        longer = sum(len(entry.items) > 1 for entry in table.patterns)
        singles = counted(len(table.patterns) - longer, "single item")
        figures.insert(0, f"{counted(longer, 'pattern')} and {singles} in use")
    return [
        text(summary(table.reading), "dim"),
        notes(table.reading.notices, "dim"),
        text(size, "bold"),
        text(f"Bits: {split}"),
        *([text("; ".join(figures))] if figures else []),
    ]


def sweep_report(sweep: Sweep) -> RenderableType:
    points = sweep.points
    marks = np.geomspace(points[0].setting, points[-1].setting, _SWEEP_ROWS).round()
    rows = (
        [text(f"{number:,.0f}") for number in point]
        for point in dict.fromkeys(_at(points, support) for support in marks)
    )
    return Group(
        *_head(sweep.table)[:3],
        "",
        _plot(points),
        "",
        grid(">>>>", rows, ("minimum support", "bits", "candidates", "patterns")),
        notes(sweep.table.details.notices),
    )


def _at(points: list[CurvePoint], support: float) -> CurvePoint:
    """The point of the lowest support that is not below this one."""
    return points[max(0, sum(point.setting >= support for point in points) - 1)]


def _plot(points: list[CurvePoint]) -> RenderableType:
    """Columns that rise from zero, with the support falling to the right on a log scale."""
    supports = np.geomspace(points[0].setting, points[-1].setting, _PLOT_WIDTH).round()
    bits = np.array([_at(points, support).bits for support in supports])
    eighths = np.round(8 * _PLOT_HEIGHT * bits / (bits.max() or 1)).astype(int)
    labels = {_PLOT_HEIGHT: bits.max(), _PLOT_HEIGHT // 2: bits.max() / 2}
    rows = [
        (
            text(f"{labels[level]:,.0f}" if level in labels else "bits" * (level == 1), "dim"),
            text("".join(" ▁▂▃▄▅▆▇█"[e] for e in np.clip(eighths - 8 * (level - 1), 0, 8)), "blue"),
        )
        for level in range(_PLOT_HEIGHT, 0, -1)
    ]
    step = _PLOT_WIDTH // 4
    ticks = "".join(f"{support:<{step},.0f}" for support in supports[::step]).rstrip()
    axis = ticks + f"{supports[-1]:>{_PLOT_WIDTH - len(ticks)},.0f}"
    return grid("><", [*rows, (text("support", "dim"), text(axis, "dim"))], gap=1)
