"""Bitsets over rows, for plugins' kernels. Importing this module imports numba.

Weighted rows are counted without unpacking them: a row takes one slot for each binary digit of its
weight, and the 64 slots of a word share one weight. A count is then `popcount(word) * weight`.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from mdlframe.arrays import Ids, Ints, Words
from mdlframe.jit import inline_kernel, inner_kernel, kernel, making_kernel

__all__ = [
    "Slots",
    "count",
    "inline_kernel",
    "inner_kernel",
    "item_bitsets",
    "kernel",
    "lowest_bit",
    "making_kernel",
    "popcount",
    "slots_for",
]


@intrinsic  # type: ignore[untyped-decorator]
def _ctpop(_context: Any, _word: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, words: builder.ctpop(words[0])


@kernel
def popcount(word: np.uint64) -> int:
    ones: int = _ctpop(word)
    return ones


@kernel
def lowest_bit(word: np.uint64) -> int:
    """The position of the lowest bit that is set; 64 if none is."""
    return popcount(~word & (word - np.uint64(1)))


@kernel
def count(bitset: Words, word_weights: Ints) -> int:
    """The number of rows in a bitset, each counted by its weight."""
    total = 0
    for word in range(len(bitset)):
        total += popcount(bitset[word]) * word_weights[word]
    return total


class Slots(NamedTuple):
    """Bit `slot % 64` of word `slot // 64` stands for row `rows[slot]`; -1 is no row."""

    rows: Ints
    word_weights: Ints


@kernel
def slots_for(weights: Ints) -> Slots:
    """Lay out rows of these weights, in their order within each binary digit."""
    digit_rows = np.zeros(63, np.int64)
    for weight in weights:
        digit = 0
        while weight >> digit:
            digit_rows[digit] += weight >> digit & 1
            digit += 1
    words = 0
    for digit in range(63):
        words += (digit_rows[digit] + 63) // 64
    rows, word_weights = np.full(64 * words, -1, np.int64), np.zeros(words, np.int64)
    slot = 0
    for digit in range(63):
        if digit_rows[digit]:
            for row in range(len(weights)):
                if weights[row] >> digit & 1:
                    rows[slot], word_weights[slot // 64] = row, 1 << digit
                    slot += 1
            slot = (slot + 63) // 64 * 64
    return Slots(rows, word_weights)


@kernel
def item_bitsets(starts: Ints, ids: Ids, slots: Slots, places: Ints, size: int) -> Words:
    """`size` bitsets, of which number `places[item]` holds the rows with that item.

    An item whose place is -1, or which lies past the end of `places`, gets no bitset.
    """
    bitsets = np.zeros((size, len(slots.word_weights)), np.uint64)
    for slot, row in enumerate(slots.rows):
        if row >= 0:
            bit = np.uint64(1) << np.uint64(slot % 64)
            for cell in range(starts[row], starts[row + 1]):
                if ids[cell] < len(places) and places[ids[cell]] >= 0:
                    bitsets[places[ids[cell]], slot // 64] |= bit
    return bitsets
