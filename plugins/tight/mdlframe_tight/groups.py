"""Finding the groups of items that exclude each other, such as the values of a column."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Flags, Floats, Ids, Ints, Words
from mdlframe.bitsets import item_bitsets, kernel, slots_for
from mdlframe.data.transactions import Transactions
from mdlframe_tight.questions import Groups

_SEARCHED_ITEMS = 1024
_NODES_PER_START = 200
_WIDEST_COLUMN = 256


def groups_of(leader: Ids, complete: Flags) -> Groups:
    order = np.argsort(leader, kind="stable")
    follower = np.full(len(leader), -1, np.int32)
    same = leader[order[1:]] == leader[order[:-1]]
    follower[order[:-1][same]] = order[1:][same]
    return Groups(leader, follower, complete)


def no_groups(items: int) -> Groups:
    return groups_of(np.arange(items, dtype=np.int32), np.zeros(items, np.bool_))


def find_groups(data: Transactions) -> tuple[Groups, float]:
    """The groups, and the bits that name them. A table's columns come free, with its items."""
    items, rows = len(data.items), data.total_weight
    leader = _column_leaders(data)
    bits = float(np.count_nonzero(np.bincount(leader[data.columns >= 0])))
    loose = np.flatnonzero(np.bincount(leader, minlength=items)[leader] == 1)
    loose = loose[data.supports[loose] > 0][:_SEARCHED_ITEMS]
    unnamed = items
    for places in _exclusive_sets(data, loose) if len(loose) > 1 else ():
        leader[loose[places]] = loose[places].min()
        bits += _naming_bits(len(places), unnamed)
        unnamed -= len(places)
    complete = np.bincount(leader, data.supports, items)[leader] == rows
    return groups_of(leader, complete), bits


def _column_leaders(data: Transactions) -> Ids:
    leader = np.arange(len(data.items), dtype=np.int32)
    valued = np.flatnonzero(data.columns >= 0)
    _, first, column = np.unique(data.columns[valued], return_index=True, return_inverse=True)
    leader[valued] = valued[first][column]
    if len(valued):
        _dissolve_clashes(data.starts, data.ids, leader)
    return leader


@kernel
def _dissolve_clashes(starts: Ints, ids: Ids, leader: Ids) -> None:
    """A column with two values in one row is no group."""
    last_row, clashes = np.zeros(len(leader), np.int64), np.zeros(len(leader), np.bool_)
    for row in range(len(starts) - 1):
        for cell in range(starts[row], starts[row + 1]):
            clashes[leader[ids[cell]]] |= last_row[leader[ids[cell]]] == row + 1
            last_row[leader[ids[cell]]] = row + 1
    for item in range(len(leader)):
        if clashes[leader[item]]:
            leader[item] = item


def _naming_bits(size: int, items: int) -> float:
    """A group's size and items, and whether it is complete. A group of one is not named."""
    nats = math.lgamma(items + 1) - math.lgamma(size + 1) - math.lgamma(items - size + 1)
    return nats / math.log(2) + 2 * math.log2(size) + 2 if size > 1 else 0.0


@kernel
def _meetings(bitsets: Words) -> Flags:
    meets = np.zeros((len(bitsets), len(bitsets)), np.bool_)
    for first in range(len(bitsets)):
        for second in range(first + 1):
            for word in range(bitsets.shape[1]):
                if bitsets[first, word] & bitsets[second, word]:
                    meets[first, second] = meets[second, first] = True
                    break
    return meets


def _exclusive_sets(data: Transactions, loose: Ints) -> Iterator[list[int]]:
    """Sets worth naming, as places in `loose`: first those that cover every row, then the rest."""
    places = np.full(len(data.items), -1)
    places[loose] = np.arange(len(loose))
    slots = slots_for(np.ones(len(data), np.int64))
    filled = np.packbits(slots.rows >= 0, bitorder="little").view(np.uint64)
    bitsets = item_bitsets(data.starts, data.ids, slots, places, len(loose))
    meets, supports, rows = _meetings(bitsets), data.supports[loose], data.total_weight
    free = np.ones(len(loose), np.bool_)
    for start in np.flatnonzero(supports * _WIDEST_COLUMN >= rows).tolist():
        runtime.checkpoint()
        if free[start]:
            eligible, uncovered = free & ~meets[start], filled & ~bitsets[start]
            rest = _exact_cover(bitsets, meets, eligible, uncovered, count())
            if rest is not None and _pays(supports[[start, *rest]], rows, len(data.items)):
                free[[start, *rest]] = False
                yield [start, *rest]
    left = np.flatnonzero(free)
    for group in _merged(meets[np.ix_(left, left)], supports[left], rows, len(data.items)):
        yield left[group].tolist()


def _exact_cover(
    bitsets: Words, meets: Flags, eligible: Flags, uncovered: Words, nodes: Iterator[int]
) -> list[int] | None:
    """Eligible items that hold each uncovered row once. Branches on a row with few choices."""
    if not uncovered.any():
        return []
    choices = np.flatnonzero(eligible)
    if next(nodes) >= _NODES_PER_START or not len(choices):
        return None
    held = bitsets[choices] & uncovered
    so_far = np.bitwise_or.accumulate(held)
    if (so_far[-1] != uncovered).any():
        return None
    forced = uncovered & ~np.bitwise_or.reduce(held[1:] & so_far[:-1], initial=0)
    if forced.any():
        branches = choices[(held & forced).any(axis=1)][:1]
    else:
        word = np.flatnonzero(uncovered)[0]
        branches = choices[held[:, word] & uncovered[word] & ~(uncovered[word] - 1) != 0]
    for item in branches.tolist():
        rest = _exact_cover(
            bitsets, meets, eligible & ~meets[item], uncovered & ~bitsets[item], nodes
        )
        if rest is not None:
            return [item, *rest]
    return None


def _x_log_x(x: Floats | Ints) -> Floats:
    return np.asarray(x * np.log2(np.maximum(x, 1)))


def _pays(supports: Ints, rows: int, items: int) -> bool:
    saved = (len(supports) - 1) * rows * math.log2(rows) - _x_log_x(rows - supports).sum()
    return bool(saved > _naming_bits(len(supports), items))


def _merged(meets: Flags, supports: Ints, rows: int, items: int) -> list[list[int]]:
    """Merge groups that never occur together, the best first, while that pays."""
    naming = np.array(
        [_naming_bits(max(1, min(s, items)), items) for s in range(2 * len(meets) + 1)]
    )
    members, sizes = [[item] for item in range(len(meets))], np.ones(len(meets), np.int64)

    def gains(one: Ints, other: Ints) -> Floats:
        lacking_one, lacking_other = rows - supports[one], rows - supports[other]
        saved = _x_log_x(lacking_one + lacking_other - rows) + rows * math.log2(rows)
        saved -= _x_log_x(lacking_one) + _x_log_x(lacking_other)
        named = naming[sizes[one] + sizes[other]] - naming[sizes[one]] - naming[sizes[other]]
        return np.asarray(saved - named)

    one, other = np.nonzero(np.triu(~meets))
    gain = gains(one, other)
    while len(gain) and gain.max() > 0:
        runtime.checkpoint()
        kept, absorbed = one[gain.argmax()], other[gain.argmax()]
        members[kept], members[absorbed] = members[kept] + members[absorbed], []
        sizes[kept] += sizes[absorbed]
        supports[kept] += supports[absorbed]
        meets[kept] = meets[:, kept] = meets[kept] | meets[absorbed]
        meets[absorbed] = meets[:, absorbed] = True
        apart = ~meets[one, other]
        one, other, gain = one[apart], other[apart], gain[apart]
        changed = (one == kept) | (other == kept)
        gain[changed] = gains(one[changed], other[changed])
    return [group for group in members if len(group) > 1]
