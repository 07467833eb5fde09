"""For each item, the rows that hold it and the rows where it is still free, as sparse bitsets."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from mdlframe import runtime
from mdlframe.arrays import Ids, Ints, Words
from mdlframe.bitsets import inline_kernel, inner_kernel, kernel, lowest_bit, popcount, slots_for
from mdlframe.data.transactions import Transactions

Records: TypeAlias = NDArray[Any]

# Numba compiles a callee again for each literal, and for each width of integer, unless cast so.
int64 = cast(Callable[[Any], int], np.int64)

ZERO, ONE, ALL = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)
ROWS = np.dtype([("word", np.uint32), ("mask", np.uint64)], align=True)
LEVELS_BYTES = 1 << 28


class Columns(NamedTuple):
    """Level 0 holds an item's rows, and level n those where no entry longer than n covers it.

    Only words in which the item occurs are stored. `filled[level, item, block]` has a bit for each
    of 64 words, set if that word is not empty, and `first[item, block]` is where they start in
    `masks[level]`.
    """

    masks: Words
    filled: Words
    first: NDArray[np.uint32]


def columns_of(data: Transactions, slot_rows: Ints, levels: int) -> Columns:
    """Columns with nothing covered yet. Levels past the second are kept only if they are small."""
    shape = (len(data.items), (len(slot_rows) + 4095) // 4096)
    filled, first = np.zeros(shape, np.uint64), np.empty(shape, np.uint32)
    masks = _transposed(data.starts, data.ids, slot_rows, filled, first)
    room = min(LEVELS_BYTES, 8 * data.ids.nbytes + (1 << 20))
    levels = max(2, min(levels, room // (masks.nbytes + filled.nbytes + 1)))
    return Columns(masks[None].repeat(levels, 0), filled[None].repeat(levels, 0), first)


@kernel
def _transposed(
    starts: Ints, ids: Ids, slot_rows: Ints, filled: Words, first: NDArray[np.uint32]
) -> Words:
    for slot in range(len(slot_rows)):
        row, word = slot_rows[slot], slot >> 6
        if row >= 0:
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                filled[np.uint32(ids[cell]), word >> 6] |= bit(word)
    stored = 0
    for item in range(filled.shape[0]):
        for block in range(filled.shape[1]):
            first[item, block] = stored
            stored += popcount(filled[item, block])
    masks = np.zeros(stored, np.uint64)
    for slot in range(len(slot_rows)):
        row, word = slot_rows[slot], slot >> 6
        if row >= 0:
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                at = np.uint32(ids[cell]), word >> 6
                masks[place(first[at], filled[at], word)] |= bit(slot)
    return masks


@inner_kernel
def bit(position: int) -> np.uint64:
    return ONE << np.uint64(position & 63)


@inner_kernel
def place(first: int, stored: np.uint64, word: int) -> np.uint64:
    """Where `word` lies in `masks`, given the start of its block and the words stored for it."""
    return np.uint64(first + popcount(stored & (bit(word) - ONE)))


@inline_kernel
def find_rows(
    columns: Columns, level: int, items: Records, start: int, end: int, rows: Records
) -> int:
    """List the words of rows where all of `items[start:end]` are free at `level`; count them.

    It stops when `rows` is full. Level 0 stands in for a level that is not kept, so the rows may
    be more than were asked for.
    """
    masks, filled, first = columns
    depth, found = np.uint64(level if level < len(masks) else 0), 0
    for block in range(filled.shape[2]):
        live = ALL
        for cell in range(np.uint64(start), np.uint64(end)):
            live &= filled[depth, items[cell], block]
        while live:
            word, mask = 64 * block + lowest_bit(live), ALL
            live &= live - ONE
            for cell in range(np.uint64(start), np.uint64(end)):
                item = items[cell]
                mask &= masks[depth, place(first[item, block], filled[0, item, block], word)]
            rows[np.uint64(found)].word, rows[np.uint64(found)].mask = word, mask
            found += bool(mask)
            if found == len(rows):
                return found
    return found


@inner_kernel
def flip(columns: Columns, item: int, length: int, word: int, mask: np.uint64) -> None:
    """Note that an entry of this length starts or stops covering `item` in these rows."""
    masks, filled, first = columns
    block = word >> 6
    stored = place(first[item, block], filled[0, item, block], word)
    for level in range(1, min(length, len(masks))):
        masks[level, stored] ^= mask
        others = filled[level, item, block] & ~bit(word)
        filled[level, item, block] = others | (bit(word) if masks[level, stored] else ZERO)


def supports_in(data: Transactions, starts: Ints, ids: Ids) -> Ints:
    """The support of each of the item sets `ids[starts[s]:starts[s + 1]]`."""
    slot_rows, word_weights = slots_for(data.weights)
    columns, items = columns_of(data, slot_rows, 0), ids.view(np.uint32)
    rows, supports = np.empty(len(word_weights), ROWS), np.zeros(len(starts) - 1, np.int64)
    step = 1 + (1 << 22) // (1 + len(word_weights))
    for first in range(0, len(supports), step):
        runtime.checkpoint()
        _count(columns, word_weights, starts[first:], items, rows, supports[first : first + step])
    return supports


@kernel
def _count(
    columns: Columns, weights: Ints, starts: Ints, items: Records, rows: Records, supports: Ints
) -> None:
    for number in range(len(supports)):
        words = find_rows(columns, int64(0), items, starts[number], starts[number + 1], rows)
        for index in range(words):
            supports[number] += popcount(rows[index].mask) * weights[rows[index].word]
