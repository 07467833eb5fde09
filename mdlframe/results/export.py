"""A result as JSON, as tidy columns, and as the files of an output folder."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mdlframe.arrays import Json
from mdlframe.protocols import Details
from mdlframe.results.assignment import patterns_json
from mdlframe.results.components import Component
from mdlframe.results.files import RESULT_FILES, Columns, Writer, write_csv, write_whole
from mdlframe.results.traits import saved_bits
from mdlframe.results.verdict import inheritance

if TYPE_CHECKING:
    from mdlframe.results.result import Result


def as_json(result: "Result", view: int | None) -> Json:
    bits = result.bits
    document = {
        "k": result.k,
        "verdict": result.verdict,
        "labels": result.labels.tolist(),
        "gain": result.gain,
        "gain_with_membership": result.gain_with_membership,
        "bits": {"total": bits.total, **bits._asdict(), "single": result.single_bits},
        "dissimilarity": result.dissimilarity,
        "dissimilarities": result.dissimilarities.tolist(),
        "components": [
            _component_json(component) | {"patterns": patterns_json(table)}
            for component, table in zip(result.components, result.patterns, strict=True)
        ],
        "curve": [
            {"k": int(k), "total": size.total, **size._asdict()}
            for k, size in sorted(result.solution.curve.items())
        ],
        "merges": [list(merge) for merge in result.merges],
        "details": details_json(result.details),
        "run": result.provenance,
        "notices": result.notices,
    }
    if result.scores:
        document["scores"] = result.scores
    if result.given_names:
        document["agreement"] = agreement(result)
    if fates := inheritance(result):
        document["entries"] = [
            {"items": list(items), "components": users} for items, users in fates.users.items()
        ]
    if view is not None:
        coarse = result.view(view)
        groups = [_component_json(g) | {"components": list(g.members)} for g in coarse.groups]
        document["view"] = {"k": len(groups), "labels": coarse.labels.tolist(), "groups": groups}
    return document


def _component_json(component: Component) -> Json:
    traits = [trait._asdict() | {"items": list(trait.items)} for trait in component.traits]
    classes = {"classes": component.classes} if component.classes else {}
    return {"name": component.name, "size": component.size, "traits": traits, **classes}


def details_json(details: Details) -> Json:
    tables = [
        {"title": title, "columns": list(columns), "rows": list(map(list, rows))}
        for title, columns, rows in details.tables
    ]
    return {"bits": details.bits, "figures": details.figures, "tables": tables}


def agreement(result: "Result") -> float:
    """The share of the rows that their own group sends in the fewest bits."""
    placement = result.placement
    return float(np.average(placement.prices.best == placement.labels, weights=placement.weights))


def component_columns(result: "Result") -> Columns:
    components = result.components
    columns = {
        "component": np.arange(result.k),
        "name": [component.name for component in components],
        "size": result.placement.sizes,
        "share": [component.share for component in components],
        "model_bits": [model.model_bits for model in result.models],
        "data_bits": [model.data_bits for model in result.models],
        "traits": ["; ".join(trait.text() for trait in c.traits) for c in components],
    }
    if result.scores:
        columns["class"] = [next(iter(component.classes)) for component in components]
        columns["purity"] = [max(component.classes.values()) for component in components]
    return columns


def pattern_columns(result: "Result") -> Columns:
    """Every entry of every code table, with its share of the rows inside and outside."""
    owners = np.repeat(np.arange(result.k), [len(table) for table in result.patterns])
    patterns = [pattern for table in result.patterns for pattern in table]
    columns: dict[str, Any] = {
        "component": owners,
        "pattern": [" + ".join(pattern.items) for pattern in patterns],
        "length": np.array([len(pattern.items) for pattern in patterns], np.int64),
        "usage": np.array([pattern.usage for pattern in patterns], np.int64),
        "support": np.array([pattern.support for pattern in patterns], np.int64),
        "bits": np.array([pattern.bits for pattern in patterns], np.float64),
    }
    if profile := result.describer.profile:
        features = np.array([profile.feature_of.get(frozenset(p.items), -1) for p in patterns], int)
        inside = np.where(features < 0, 0, profile.counts[owners, features])
        total = np.where(features < 0, 0, profile.totals[features])
        sizes, rows = profile.sizes[owners], len(result.reading)
        columns["share_inside"] = inside / sizes
        columns["share_outside"] = (total - inside) / np.maximum(rows - sizes, 1)
        columns["bits_saved"] = saved_bits(inside, total, sizes, rows)
    return columns


def row_columns(result: "Result", view: int | None = None) -> Columns:
    columns = dict(result.rows.columns())
    if result.given_names:
        columns["closest"] = result.placement.prices.best[result.placement.entry_of]
    if view is not None:
        coarse = result.view(view)
        columns["group"] = coarse.labels
        columns["group_name"] = [coarse.groups[label].name for label in coarse.labels.tolist()]
    return columns


def write_folder(
    result: "Result", folder: Path, view: int | None, map_columns: tuple[str, str] | None
) -> None:
    writers: list[Writer] = [
        lambda file: file.write(result.mixture.text()),
        partial(write_csv, row_columns(result, view)),
        partial(write_csv, pattern_columns(result)),
        lambda file: file.write(result.to_html(map_columns)),
    ]
    paths = (folder / name for name in RESULT_FILES)
    write_whole(dict(zip(paths, writers, strict=True)), result.reading.paths)
