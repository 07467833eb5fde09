"""The cover: which patterns are asked of a row, and which of its items they send.

Each function works on one word, that is, on 64 rows at once. Indices are cast to unsigned, which
spares numba a check for negative ones.
"""

from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Flags, Ids, Ints, Words
from mdlframe.bitsets import inline_kernel

PATTERN_ITEMS = 1024  # only this many items, the most frequent, may be in a pattern


class Groups(NamedTuple):
    """Items that exclude each other. A group goes by its first item, the most frequent.

    `follower` is the next item of the group, or -1. A `complete` group has an item in every row,
    so its last item is never asked.
    """

    leader: Ids
    follower: Ids
    complete: Flags


class Patterns(NamedTuple):
    """Pattern `p` holds `items[starts[p]:starts[p + 1]]`, rising."""

    starts: Ints
    items: Ids


NO_PATTERNS = Patterns(np.zeros(1, np.int64), np.zeros(0, np.int32))


class Knowledge(NamedTuple):
    """The rows in which each item is known to be present, and each group is decided."""

    known: Words
    decided: Words
    leader: Ids


@inline_kernel
def asked_rows(state: Knowledge, patterns: Patterns, pattern: int, rows: np.uint64) -> np.uint64:
    """Those of `rows` in which the pattern is still possible, and would tell something new."""
    settled = rows
    for cell in range(patterns.starts[pattern], patterns.starts[pattern + 1]):
        item = np.uint32(patterns.items[np.uint64(cell)])
        rows &= state.known[item] | ~state.decided[np.uint32(state.leader[item])]
        settled &= state.known[item]
    return rows & ~settled


@inline_kernel
def send(state: Knowledge, patterns: Patterns, pattern: int, holders: np.uint64) -> None:
    """In a row that holds the pattern its items are known afterwards, be it asked there or not."""
    for cell in range(patterns.starts[pattern], patterns.starts[pattern + 1]):
        item = np.uint32(patterns.items[np.uint64(cell)])
        state.known[item] |= holders
        state.decided[np.uint32(state.leader[item])] |= holders


@inline_kernel
def forget(state: Knowledge, patterns: Patterns, pattern: int) -> None:
    for cell in range(patterns.starts[pattern], patterns.starts[pattern + 1]):
        item = np.uint32(patterns.items[np.uint64(cell)])
        state.known[item] = 0
        state.decided[np.uint32(state.leader[item])] = 0


@inline_kernel
def holding_rows(present: Words, patterns: Patterns, pattern: int) -> np.uint64:
    rows = ~np.uint64(0)
    for cell in range(patterns.starts[pattern], patterns.starts[pattern + 1]):
        rows &= present[np.uint32(patterns.items[np.uint64(cell)])]
    return rows


@inline_kernel
def pattern_exposure(size: int, mean_pairs: float) -> float:
    """In the sized code, a row offers a pattern as many chances as it has pairs of items."""
    return size * (size - 1) / mean_pairs
