"""Candidates in KRIMP's order, a band at a time, so that memory does not grow with their number."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Ids, Ints
from mdlframe.bitsets import kernel
from mdlframe.errors import InputError
from mdlframe.records import Itemsets
from mdlframe_krimp.columns import Records
from mdlframe_krimp.sources import Source

BAND_CELLS = 40_000_000
GROUP_CELLS = 1_000_000_000  # a group is ordered as a whole, at 4 bytes an item


class Order(NamedTuple):
    """Numbers the groups of equal support and length, by falling support, then falling length."""

    top_support: int
    longest: int

    def first_group(self, support: int) -> int:
        return (self.top_support - support) * self.longest

    def support(self, group: int) -> int:
        return self.top_support - group // self.longest


class Band(NamedTuple):
    """Candidates sorted by group. A key is `group << shift | start`, with `start` in `items`."""

    keys: Ints
    items: Records
    shift: int
    order: Order
    expected: int = 0  # the candidates of all bands, if there are several
    completes: int = 0  # the lowest support that was asked for, if this is the last band


def bands(source: Source, order: Order, lowest: int, highest: int) -> Iterator[Band]:
    """The sets of `source` with a support in this range. One pass does if they fit in one band."""
    first, end = order.first_group(highest), order.first_group(lowest - 1)
    if first >= end:
        return
    if band := _collected(source, order, first, end, BAND_CELLS):
        yield band._replace(completes=lowest)
        return
    expected, plan = source.count(lowest), list(_planned(source.sets(lowest, highest), order))
    for left, (start, stop, cells) in zip(reversed(range(len(plan))), plan, strict=True):
        band = _collected(source, order, start, stop, cells)
        assert band, "the miner gave other sets on its second pass"
        yield band._replace(expected=expected, completes=0 if left else lowest)
        del band


def _collected(source: Source, order: Order, first: int, end: int, limit: int) -> Band | None:
    """The band of the groups from `first` up to `end`, unless they hold over `limit` items."""
    keys, items = np.empty(0, np.int64), np.empty(0, np.uint32)
    shift, count, cells = 63 - end.bit_length(), 0, 0
    for batch in source.sets(order.support(end - 1), order.support(first)):
        runtime.checkpoint()
        keys = _with_room(keys, count, len(batch.supports), limit // 4)
        items = _with_room(items, cells, len(batch.ids), limit)
        count, cells = _stash(*batch, order, first, end, shift, keys, items, count, cells)
        if cells > limit:
            return None
    keys = keys[:count]
    keys.sort()
    return Band(keys, items[:cells], shift, order)


def _with_room(array: Records, filled: int, more: int, expected: int) -> Records:
    """Room that is never written to takes no memory, so a second batch gets all it may need."""
    if filled + more <= len(array):
        return array
    larger = np.empty(2 * (max(expected, filled) + more) if filled else more, array.dtype)
    larger[:filled] = array[:filled]
    return larger


@kernel
def _stash(
    starts: Ints,
    ids: Ids,
    supports: Ints,
    order: Order,
    first: int,
    end: int,
    shift: int,
    keys: Ints,
    items: Records,
    count: int,
    cells: int,
) -> tuple[int, int]:
    for index in range(len(supports)):
        length = starts[index + 1] - starts[index]
        group = (order.top_support - supports[index] + 1) * order.longest - length
        if first <= group < end:
            keys[count] = group << shift | cells
            for step in range(length):
                items[np.uint64(cells + step)] = ids[np.uint64(starts[index] + step)]
            count += 1
            cells += length
    return count, cells


def _planned(batches: Iterable[Itemsets], order: Order) -> Iterator[tuple[int, int, int]]:
    """Runs of groups that fill a band, or one group that is larger, with their numbers of items."""
    sizes: dict[int, int] = {}
    for batch in batches:
        runtime.checkpoint()
        groups = (order.top_support - batch.supports + 1) * order.longest - np.diff(batch.starts)
        found, counts = np.unique(groups, return_counts=True)
        for group, count in zip(found.tolist(), counts.tolist(), strict=True):
            sizes[group] = sizes.get(group, 0) + count * (order.longest - group % order.longest)
    largest = max(sizes, key=sizes.__getitem__)
    if sizes[largest] > GROUP_CELLS:
        raise InputError(
            f"the candidates of one length and support {order.support(largest):,} hold more than "
            f"the limit of {GROUP_CELLS:,} items; use a higher --minsup, --minsup auto, "
            "--miner closed, or --compressor slim"
        )
    start, last, cells = min(sizes), 0, 0
    for group in sorted(sizes):
        if cells and cells + sizes[group] > BAND_CELLS:
            yield start, last + 1, cells
            start, cells = group, 0
        last, cells = group, cells + sizes[group]
    yield start, last + 1, cells
