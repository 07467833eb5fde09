"""Covering any rows with a finished table, 64 rows at a time."""

from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ids, Ints
from mdlframe.bitsets import kernel, lowest_bit
from mdlframe.data.transactions import Transactions

STEP_ROWS = 1 << 14


class Covered(NamedTuple):
    """The bits of each row, and how often each entry is used, counting rows by their weight."""

    row_bits: Floats
    usages: Ints


def covered(
    data: Transactions, starts: Ints, ids: Ids, entry_bits: Floats, item_bits: Floats
) -> Covered:
    """Cover with the entries `ids[starts[e]:starts[e + 1]]` in turn, and then with single items."""
    rows, row_bits = (data.starts, data.ids, data.weights), np.empty(len(data))

    def usages_from(first: int) -> Ints:
        end, usages = min(len(data), first + STEP_ROWS), np.zeros(len(entry_bits), np.int64)
        _cover(rows, first, end, starts, ids, entry_bits, item_bits, row_bits, usages)
        return usages

    steps = [partial(usages_from, first) for first in range(0, max(1, len(data)), STEP_ROWS)]
    return Covered(row_bits, reduce(np.add, runtime.in_turn(steps)))


@kernel
def _cover(
    rows: tuple[Ints, Ids, Ints],
    first: int,
    end: int,
    starts: Ints,
    ids: Ids,
    entry_bits: Floats,
    item_bits: Floats,
    row_bits: Floats,
    usages: Ints,
) -> None:
    """`free[item]` has a bit for each row of the word in which the item is not yet covered."""
    row_starts, row_ids, weights = rows
    free, one = np.zeros(len(item_bits), np.uint64), np.uint64(1)
    for base in range(first, end, 64):
        for row in range(base, min(end, base + 64)):
            row_bits[row] = 0.0
            for cell in range(np.uint64(row_starts[row]), np.uint64(row_starts[row + 1])):
                free[np.uint32(row_ids[cell])] |= one << np.uint64(row - base)
        for entry in range(len(entry_bits)):
            start, stop = np.uint64(starts[entry]), np.uint64(starts[entry + 1])
            used = free[np.uint32(ids[stop - one])] & free[np.uint32(ids[stop - one - one])]
            if used:
                for cell in range(start, stop):
                    used &= free[np.uint32(ids[cell])]
            if used:
                for cell in range(start, stop):
                    free[np.uint32(ids[cell])] ^= used
            usage, bits = 0, entry_bits[entry]
            while used:
                user = np.uint64(base + lowest_bit(used))
                row_bits[user] += bits
                usage, used = usage + weights[user], used & (used - one)
            usages[entry] += usage
        for row in range(base, min(end, base + 64)):
            bits, bit = row_bits[row], one << np.uint64(row - base)
            for cell in range(np.uint64(row_starts[row]), np.uint64(row_starts[row + 1])):
                item = np.uint32(row_ids[cell])
                bits += item_bits[item] * (free[item] & bit != np.uint64(0))
                free[item] &= ~bit
            row_bits[row] = bits
