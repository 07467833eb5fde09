"""Making any rows fit for the questions.

A row that they cannot send takes an escape. That lists its faults (an unknown item, a second item
of a group, no item of a complete group), and the questions send what is left.
"""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from mdlframe.arrays import Floats, Ids, Ints, Words
from mdlframe.bitsets import kernel
from mdlframe.data.transactions import Transactions
from mdlframe_tight.questions import PATTERN_ITEMS, Groups


class Regular(NamedTuple):
    """Rows without their faults, and the bits that list those.

    With m items, id `m + leader` stands for a complete group that the row lacks. `present` and
    `lacking` hold the same as bitsets, by word and item, for the items that patterns may hold.
    """

    starts: Ints
    ids: Ids
    fault_bits: Floats
    present: Words
    lacking: Words


_latest: WeakKeyDictionary[Transactions, tuple[Groups, Regular]] = WeakKeyDictionary()


def regular(data: Transactions, groups: Groups) -> Regular:
    """All the models of a result price the same rows, so this is kept as long as the rows are."""
    kept = _latest.get(data)
    if kept and (kept[0] is groups or all(map(np.array_equal, kept[0], groups))):
        return kept[1]
    items = len(groups.leader)
    # An unknown item is spelt out, and ended by a byte that UTF-8 never uses.
    names = np.array([8.0 * len(name.encode(errors="replace")) + 8 for name in data.items[items:]])
    complete = np.flatnonzero(groups.complete & (groups.leader == np.arange(items)))
    shape = (len(data) + 63) // 64, min(items, PATTERN_ITEMS)
    rows = Regular(
        np.zeros(len(data) + 1, np.int64),
        np.empty(len(data.ids) + len(data) * len(complete), np.int32),
        np.zeros(len(data)),
        np.zeros(shape, np.uint64),
        np.zeros(shape, np.uint64),
    )
    _admit(groups, complete, data.starts, data.ids, names, rows)
    _latest[data] = groups, rows
    return rows


@kernel
def _admit(
    groups: Groups, complete: Ints, starts: Ints, ids: Ids, names: Floats, rows: Regular
) -> None:
    items, width, end = len(groups.leader), rows.present.shape[1], 0
    last_seen = np.zeros(items, np.int64)
    fault = math.log2(2.0 * items + 1) + 1  # which fault it is, and whether another follows
    for row in range(len(starts) - 1):
        bit, decided = np.uint64(1) << np.uint64(row % 64), 0
        for cell in range(starts[row], starts[row + 1]):
            item = np.uint32(ids[cell])
            if item >= items:
                rows.fault_bits[row] += fault + names[item - items]
            elif last_seen[groups.leader[item]] == row + 1:
                rows.fault_bits[row] += fault
            else:
                last_seen[groups.leader[item]] = row + 1
                rows.ids[end], end, decided = item, end + 1, decided + groups.complete[item]
                if item < width:
                    rows.present[row // 64, item] |= bit
        for place in range(len(complete) if decided < len(complete) else 0):
            leader = complete[place]
            if last_seen[leader] != row + 1:
                rows.fault_bits[row] += fault
                rows.ids[end], end = items + leader, end + 1
                if leader < width:
                    rows.lacking[row // 64, leader] |= bit
        rows.starts[row + 1] = end
