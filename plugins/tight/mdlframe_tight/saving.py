"""A model as JSON data. Rates are saved as they are used, so no later prior can change a price."""

from collections.abc import Sequence

import numpy as np

from mdlframe.arrays import Floats, Json, starts_of
from mdlframe_tight.groups import groups_of
from mdlframe_tight.model import TightModel
from mdlframe_tight.pricing import Tariff
from mdlframe_tight.questions import PATTERN_ITEMS, Patterns


def dump(model: TightModel) -> Json:
    tariff = model.tariff
    saved = {
        "code": "sized" if tariff.sized else "plain",
        "model_bits": model.model_bits,
        "data_bits": model.data_bits,
        "escape_bits": tariff.escape_bits,
        "patterns": model.item_sets(),
        "rates": [*tariff.pattern_rates.tolist(), *tariff.item_rates.tolist()],
        "usages": model.usages.tolist(),
        "supports": model.supports.tolist(),
    }
    if tariff.sized:
        return saved | {"size_bits": tariff.size_bits.tolist(), "mean_pairs": tariff.mean_pairs}
    complete = np.unique(tariff.groups.leader[tariff.groups.complete])
    return saved | {"leaders": tariff.groups.leader.tolist(), "complete": complete.tolist()}


def load(saved: Json, vocabulary: Sequence[str]) -> TightModel:
    """Raises ValueError for anything that would make a kernel read out of bounds."""
    items, sized = len(vocabulary), {"plain": False, "sized": True}[saved["code"]]
    item_sets = saved["patterns"]
    entries = len(item_sets) + items
    cells = [item for item_set in item_sets for item in item_set]
    members = _numbers(cells, "patterns", min(items, PATTERN_ITEMS))
    leader = _numbers(range(items) if sized else saved["leaders"], "leaders", items, items)
    if (leader[leader.astype(int)] != leader).any() or (leader > np.arange(items)).any():
        raise ValueError("a group's leader is not its first item")
    rates = _numbers(saved["rates"], "rates", length=entries)
    mean_pairs, escape_bits = (
        float(saved["mean_pairs"] if sized else 1),
        float(saved["escape_bits"]),
    )
    if not (rates.all() and mean_pairs > 0 and escape_bits > 0):
        raise ValueError("rates, mean_pairs and escape_bits must be above 0")
    tariff = Tariff(
        groups_of(leader.astype(np.int32), np.isin(leader, [] if sized else saved["complete"])),
        sized,
        _numbers(saved["size_bits"], "size_bits", length=items + 1) if sized else np.zeros(0),
        mean_pairs,
        escape_bits,
        Patterns(starts_of(np.array([len(s) for s in item_sets], int)), members.astype(np.int32)),
        rates[: len(item_sets)],
        rates[len(item_sets) :],
    )
    return TightModel(
        tuple(vocabulary),
        tariff,
        _numbers(saved["usages"], "usages", length=entries).astype(np.int64),
        _numbers(saved["supports"], "supports", length=entries).astype(np.int64),
        float(saved["model_bits"]),
        float(saved["data_bits"]),
    )


def _numbers(values: Json, name: str, below: float = np.inf, length: int | None = None) -> Floats:
    numbers = np.array(values, np.float64)
    if numbers.shape != (len(values) if length is None else length,):
        raise ValueError(f"'{name}' has the wrong length")
    if not ((numbers >= 0) & (numbers < below)).all():
        raise ValueError(f"'{name}' has a number out of range")
    return numbers
