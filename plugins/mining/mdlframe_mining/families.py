"""Families of item sets: some required items, with any subset of some optional ones.

An item that is in every row of a set is optional, since adding it leaves the support as it is. So
one step of the walk finds 2^n sets, and counts them without listing any. The only closed set of a
family is the one with all its items.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Ids, Ints
from mdlframe.bitsets import inner_kernel, kernel, lowest_bit
from mdlframe.records import Itemsets

BATCH_SETS = 1 << 16
BATCH_CELLS = 1 << 19
_HEADER = 3


class Query(NamedTuple):
    min_support: int
    max_support: int
    closed: bool


class Families(NamedTuple):
    """The items of the family being visited, and the families found.

    `log[1:log[0]]` holds each family as its support, its numbers of required and optional items,
    and those items. `tally[n]` counts the families with n optional items, logged or not.
    """

    required: Ids
    optional: Ids
    log: Ints
    tally: Ints


def no_families(longest: int) -> Families:
    """Room for families of up to `longest` items."""
    log = np.empty(BATCH_CELLS // 2 + 4 * longest, np.int64)
    log[0] = 1
    path = np.empty((2, longest + 1), np.int32)
    return Families(path[0], path[1], log, np.zeros(longest + 1, np.int64))


def set_count(families: Families) -> int:
    """How many sets the families found so far hold."""
    tally = families.tally
    return sum(int(tally[optional]) << optional for optional in tally.nonzero()[0].tolist())


@inner_kernel
def has_room(families: Families) -> bool:
    return bool(families.log[0] + _HEADER + len(families.required) <= len(families.log))


@inner_kernel
def record(families: Families, query: Query, support: int, required: int, optional: int) -> None:
    """Note the family of the first so many required and optional items."""
    free = 0 if query.closed else optional
    families.tally[free] += 1
    families.tally[0] -= required + optional == free  # the empty set does not count
    if support <= query.max_support:
        log = families.log
        end = log[0] + _HEADER
        log[end - 3], log[end - 2], log[end - 1] = support, required + optional - free, free
        for place in range(required):
            log[end + place] = families.required[place]
        end += required
        for place in range(optional):
            log[end + place] = families.optional[place]
        log[0] = end + optional


def listed(families: Families) -> Iterator[Itemsets]:
    """Empty the log into batches of item sets."""
    log, family, subset = families.log, 1, 0
    while family < log[0]:
        starts, supports = np.empty(BATCH_SETS + 1, np.int64), np.empty(BATCH_SETS, np.int64)
        ids = np.empty(BATCH_CELLS + len(families.required), np.int32)
        sets, family, subset = _list(log, family, subset, starts, ids, supports)
        if sets:
            yield Itemsets(starts[: sets + 1], ids[: starts[sets]], supports[:sets])
    log[0] = 1


@kernel
def _list(
    log: Ints, family: int, subset: int, starts: Ints, ids: Ids, supports: Ints
) -> tuple[int, int, int]:
    """Fill one batch, from this subset of this family on. Also returns where to go on."""
    sets = cell = starts[0] = 0
    while family < log[0] and sets < BATCH_SETS and cell < BATCH_CELLS:
        first, required, optional = family + _HEADER, log[family + 1], log[family + 2]
        for place in range(required):
            ids[np.uint64(cell + place)] = log[np.uint64(first + place)]
        cell += required
        rest = subset
        while rest:
            ids[cell] = log[first + required + lowest_bit(np.uint64(rest))]
            cell += 1
            rest &= rest - 1
        if required or subset:
            supports[sets], starts[sets + 1] = log[family], cell
            sets += 1
        subset += 1
        if subset >> min(optional, 63):
            family, subset = first + required + optional, 0
    return sets, family, subset
