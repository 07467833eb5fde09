"""A result as one page that needs no network and no script."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from mdlframe.protocols import HasDetails
from mdlframe.report import charts
from mdlframe.report.examples import examples
from mdlframe.report.findings import common_items, findings, telling_ids
from mdlframe.report.maps import Map, positions
from mdlframe.report.reading import summary
from mdlframe.report.svg import colour, shortened
from mdlframe.results.result import Result
from mdlframe.results.traits import Trait
from mdlframe.results.verdict import inheritance
from mdlframe.wording import counted, figure, percent, visible

_HEAT_ROWS = 40
_MOST_ENTRIES = 60_000  # in all the code tables together; more would stall a browser
_MOST_CLASSES = 40
_MOST_MATRIX = 256
_PANELS = 12


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("mdlframe.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else visible(value),
    )
    templates.filters |= {"counted": counted, "figure": figure, "percent": percent}
    templates.filters |= {"colour": colour, "whole": "{:,.0f}".format}
    return templates


def _overview(result: Result) -> dict[str, Any]:
    return {
        "result": result,
        "summary": summary(result.reading),
        "findings": list(findings(result)),
        "common": common_items(result),
        "ids": [telling_ids(result.reading, component) for component in result.components],
        "classed": bool(result.scores) and not result.given_names,
    }


def notebook_display(result: Result) -> str:
    return _templates().get_template("notebook.html").render(_overview(result))


def page(result: Result, map_columns: tuple[str, str] | None = None) -> str:
    fitted = len(result.solution.models)
    curve = result.solution.curve | {fitted: result.bits}
    names = [component.name for component in result.components]
    context = _overview(result) | {
        "curve": sorted(curve.items()),
        "total_chart": charts.total_chart(curve, fitted),
        "parts_chart": charts.parts_chart(curve),
        "tree": result.k > 1 and charts.tree_chart(result.merges, names),
        "heat_map": _heat_map(result),
        "matrix": result.k > 1 and _matrix(result, names),
        "classes": _classes(result),
        "map": map_columns and Map(*positions(result.reading, map_columns), result.labels),
        "panels": range(min(result.k, _PANELS) * (result.k > 1)),
        "inheritance": inheritance(result),
        "examples": examples(result),
        "details": [m.details() if isinstance(m, HasDetails) else None for m in result.models],
        "most_entries": _most_entries([len(table) for table in result.patterns]),
    }
    return _templates().get_template("page.html").render(context)


def _most_entries(lengths: list[int]) -> int:
    return max(lengths) if sum(lengths) <= _MOST_ENTRIES else _MOST_ENTRIES // len(lengths)


def _heat_map(result: Result) -> Markup | None:
    profile = result.describer.profile
    traits = list({frozenset(trait.items): trait for trait in _heat_traits(result)}.values())
    if profile is None or not traits:
        return None
    counts = [
        sum(profile.counts[:, profile.feature_of[frozenset(items)]] for items in alternatives)
        for trait in traits
        for alternatives in [[(item,) for item in trait.items] if trait.either else [trait.items]]
    ]
    shares = np.array(counts) / profile.sizes
    title = "The share of each component's rows that hold each pattern"
    names, shades = [trait.text(2) for trait in traits], shares / (shares.max() or 1)
    return charts.heat_map(title, names, range(result.k), shares, shades, percent)


def _heat_traits(result: Result) -> Iterator[Trait]:
    """Each component's strongest traits and, if there is room, its most used pattern."""
    room = min(8, math.ceil(_HEAT_ROWS / result.k))
    for component, table in zip(result.components[: 2 * _HEAT_ROWS], result.patterns, strict=False):
        patterns = [pattern for pattern in table if len(pattern.items) > 1] if room > 2 else []
        most_used = sorted(patterns, key=lambda pattern: -pattern.usage)[: room // 3]
        yield from component.traits[: room - len(most_used)]
        if result.k > 1:
            yield from (Trait(pattern.items[::-1], 0, 0, 0) for pattern in most_used)


def _matrix(result: Result, names: list[str]) -> Markup:
    order = [c for c in charts.leaf_order(result.merges) if c < _MOST_MATRIX]
    values = result.dissimilarities[np.ix_(order, order)]
    shades = np.log1p(np.maximum(values, 0)) ** 2
    return charts.heat_map(
        "The dissimilarity of each pair of components",
        [f"{shortened(names[c], 22)} · {c}" for c in order],
        order,
        values,
        shades / (shades.max() or 1),
        lambda value: (
            f"{value:.2f}" if value < 1 else f"{value:.1f}" if value < 9.95 else f"{value:.0f}"
        ),
    )


def _classes(result: Result) -> dict[str, Any] | None:
    """Components against classes or, for known groups, against where their rows are shortest."""
    names, counts = list(result.describer.class_names), result.describer.class_counts
    if result.given_names:
        placement, counts = result.placement, np.zeros_like(counts)
        np.add.at(counts, (placement.labels, placement.prices.best), placement.weights)
    if len(names) > _MOST_CLASSES:
        names = [*names[:_MOST_CLASSES], f"{len(names) - _MOST_CLASSES:,} others"]
        counts = np.column_stack([counts[:, :_MOST_CLASSES], counts[:, _MOST_CLASSES:].sum(axis=1)])
    return {"names": names, "counts": counts.tolist()} if names else None
