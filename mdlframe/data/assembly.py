"""The last step of every layout: from the items of each column to transactions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Ids, Ints
from mdlframe.data import limits
from mdlframe.data.transactions import Transactions


class Part(NamedTuple):
    """Cell `c` holds the item `names[ids[codes[c]]]`, or none if that id is -1.

    A table's column has one cell a row. Otherwise `starts` says where the cells of each row start.
    """

    names: Sequence[str]
    ids: Ids
    codes: NDArray[Any]
    starts: Ints | None = None
    column: str = ""


def assemble(parts: Sequence[Part], size: int) -> Transactions:
    limits.check_items(sum(len(part.names) for part in parts))
    parts = sorted(parts, key=lambda part: part.column)  # the file's order must change nothing
    number_of: dict[str, int] = {}
    columns: list[int] = []
    lookups = []
    for place, part in enumerate(parts):
        numbers = [number_of.setdefault(name, len(number_of)) for name in part.names]
        columns += [place if part.starts is None else -1] * (len(number_of) - len(columns))
        lookups.append(np.array([*numbers, -1], np.int32)[part.ids])
    names, column_of = list(number_of), np.array(columns, np.int32)
    if all(part.starts is None for part in parts):
        starts, ids = np.arange(size + 1) * len(parts), _side_by_side(parts, lookups, size)
    elif len(parts) == 1 and parts[0].starts is not None:
        starts, ids = parts[0].starts, lookups[0][parts[0].codes]
    else:
        lengths = [1 if part.starts is None else np.diff(part.starts) for part in parts]
        rows = np.concatenate([np.repeat(np.arange(size), length) for length in lengths])
        ids = np.concatenate([ids[part.codes] for part, ids in zip(parts, lookups, strict=True)])
        return Transactions.from_pairs(rows[ids >= 0], ids[ids >= 0], names, size, column_of)
    return Transactions.from_runs(starts, ids, names, column_of)


def _side_by_side(parts: Sequence[Part], lookups: list[Ids], size: int) -> Ids:
    ids = np.empty((size, len(parts)), np.int32)
    step = 1 << 13  # rows that stay in the cache while all their columns are written
    for first in range(0, size, step):
        for place, (part, lookup) in enumerate(zip(parts, lookups, strict=True)):
            ids[first : first + step, place] = lookup.take(part.codes[first : first + step])
    return ids.ravel()
