"""The page's pictures: size against k, the merge tree and heat maps."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from mdlframe.arrays import Floats
from mdlframe.report.svg import colour, label, picture, shortened, tag, text_width, ticks
from mdlframe.search.solution import Bits, Merge

_WIDTH, _HEIGHT, _TOP, _BOTTOM, _RIGHT = 400, 230, 14, 38, 12
_LINE = 20
_NAME_LETTERS, _LEAF_LETTERS = 28, 48
_SHADES = 20
_MOST_NUMBERED = 24


@dataclass(frozen=True)
class _Axes:
    """k across and bits upward."""

    most_k: int
    low: float
    high: float

    @property
    def left(self) -> float:
        return 10 + text_width(f"{self.high:,.0f}")

    def x(self, k: float) -> float:
        return self.left + (k - 0.5) / self.most_k * (_WIDTH - self.left - _RIGHT)

    def y(self, bits: float) -> float:
        share = (bits - self.low) / (self.high - self.low)
        return _HEIGHT - _BOTTOM - share * (_HEIGHT - _BOTTOM - _TOP)

    def frame(self) -> Iterator[Markup]:
        for bits in ticks(self.low, self.high, least_step=1):
            y = self.y(bits)
            yield tag("line", x1=self.left, x2=_WIDTH - _RIGHT, y1=y, y2=y, kind="rule")
            yield label(f"{bits:,.0f}", self.left - 6, y, "end", kind="soft")
        for k in ticks(1, self.most_k, 8, least_step=1):
            yield label(f"{k:.0f}", self.x(k), _HEIGHT - _BOTTOM + 12, "middle", kind="soft")
        yield label("components, k", (_WIDTH + self.left) / 2, _HEIGHT - 8, "middle", kind="soft")


def total_chart(curve: dict[int, Bits], chosen: int) -> Markup:
    totals = {k: curve[k].total for k in sorted(curve)}
    low, high = min(totals.values()), max(totals.values())
    margin = max((high - low) * 0.12, 2)
    axes = _Axes(max(totals), max(low - margin, 0), high + margin)
    points = " ".join(f"{axes.x(k):.1f},{axes.y(bits):.1f}" for k, bits in totals.items())
    dots = (
        tag(
            "circle",
            tag("title", f"k = {k}: {bits:,.0f} bits"),
            cx=axes.x(k),
            cy=axes.y(bits),
            r=5 if k == chosen else 2.5 if len(totals) < 60 else 1,
            kind="chosen" if k == chosen else "data",
        )
        for k, bits in totals.items()
    )
    line = tag("polyline", points=points, kind="curve")
    return picture("Total bits against k", _WIDTH, _HEIGHT, [*axes.frame(), line, *dots])


def parts_chart(curve: dict[int, Bits]) -> Markup:
    axes = _Axes(max(curve), 0, max(1, *(bits.total for bits in curve.values())))
    width = max(1, min(36, 0.8 * (axes.x(2) - axes.x(1))))
    bars = []
    for k, bits in curve.items():
        top = 0.0
        for part in ("data", "model", "membership"):
            base, top = top, top + max(getattr(bits, part), 0)
            hint = tag("title", f"k = {k}: {getattr(bits, part):,.0f} {part} bits")
            x, y, height = axes.x(k) - width / 2, axes.y(top), axes.y(base) - axes.y(top)
            bars.append(tag("rect", hint, x=x, y=y, width=width, height=height, kind=part))
    return picture(
        "Data, model and membership bits against k", _WIDTH, _HEIGHT, [*axes.frame(), *bars]
    )


def leaf_order(merges: Sequence[Merge]) -> list[int]:
    """The components, with those that merge early side by side."""
    leaves = {component: [component] for component in range(len(merges) + 1)}
    for kept, absorbed in merges:
        leaves[kept] += leaves.pop(absorbed)
    return leaves[0]


def tree_chart(merges: Sequence[Merge], names: Sequence[str]) -> Markup:
    """Cutting the tree at a number on its axis leaves that many groups."""
    k, top = len(names), 34
    width = min(30 * k, 150 if k <= 20 else 340)

    def x_of(groups: float) -> float:
        return float(8 + width * np.log(groups + 0.5) / np.log(k + 1))

    parts = [label("groups", 0, 6, kind="soft")]
    for groups in (n for n in (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000) if n <= k):
        x = x_of(groups - 0.5)
        parts.append(tag("line", x1=x, x2=x, y1=top - 4, y2=top + k * _LINE, kind="rule"))
        parts.append(label(str(groups), x, top - 12, "middle", kind="soft"))
    tips, end = {}, x_of(k + 0.5)
    for line, component in enumerate(leaf_order(merges)):
        y = top + (line + 0.5) * _LINE
        tips[component] = end, y
        parts.append(tag("circle", cx=end + 4, cy=y, r=4, fill=colour(component)))
        parts.append(label(f"{component} {names[component]}", end + 13, y, most=_LEAF_LETTERS))
    branches = ""
    for step, (kept, absorbed) in enumerate(merges):
        (x1, y1), (x2, y2), x = tips[kept], tips.pop(absorbed), x_of(k - step - 1)
        branches += f"M{x1:.1f} {y1:.1f}H{x:.1f}V{y2:.1f}H{x2:.1f}"
        tips[kept] = x, (y1 + y2) / 2
    parts.append(tag("path", d=f"{branches}M{tips[0][0]:.1f} {tips[0][1]:.1f}H4", kind="branch"))
    widest = max(text_width(shortened(f"{k} {name}", _LEAF_LETTERS)) for name in names)
    return picture("The merge tree", end + 16 + widest, top + k * _LINE, parts)


def heat_map(
    title: str,
    rows: Sequence[str],
    columns: Sequence[int],
    values: Floats,
    shades: Floats,
    written: Callable[[float], str],
) -> Markup:
    """A row of cells for each name, a column for each component. `shades` run from 0 to 1."""
    numbered = len(columns) <= _MOST_NUMBERED
    width, height, top = (38 if len(columns) < 12 else 33, 22, 26) if numbered else (14, 14, 32)
    left = 8 + round(max(text_width(shortened(name, _NAME_LETTERS)) for name in rows))
    parts = [
        label(name, left - 6, top + (row + 0.5) * height, "end", _NAME_LETTERS)
        for row, name in enumerate(rows)
    ]
    for column, component in enumerate(columns):
        x = left + (column + 0.5) * width
        y, angle = (top - 14.0, 0) if numbered else (top - 18.0, -90)
        parts.append(
            label(str(component), x, y, "middle", transform=f"rotate({angle} {x:.1f} {y})")
        )
        band = {"x": x - width / 2, "y": top - 5, "width": width - 1, "height": 3}
        parts.append(tag("rect", **band, fill=colour(component)))
    # One path for each shade keeps a map of 200 by 200 cells small.
    levels = np.round(np.clip(shades, 0, 1) * _SHADES).astype(int)
    outline = f"h{width - 1}v{height - 1}h{1 - width}"
    for level in np.unique(levels).tolist():
        cells = "".join(
            f"M{left + column * width:.0f} {top + row * height}{outline}"
            for row, column in np.argwhere(levels == level).tolist()
        )
        parts.append(tag("path", d=cells, kind="heat", fill_opacity=0.05 + 0.95 * level / _SHADES))
    for row, column in np.argwhere(values * numbered).tolist():
        x, y = left + (column + 0.5) * width, top + (row + 0.5) * height
        kind = "cell dark" if levels[row, column] > 0.6 * _SHADES else "cell"
        parts.append(label(written(values[row, column]), x - 0.5, y - 0.5, "middle", kind=kind))
    return picture(title, left + len(columns) * width, top + len(rows) * height, parts)
