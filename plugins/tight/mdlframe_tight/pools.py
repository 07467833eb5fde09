"""Building a cover from a pool of patterns."""

import numpy as np

from mdlframe.arrays import Flags, Ints
from mdlframe.bitsets import inner_kernel, making_kernel, popcount
from mdlframe_tight.cover import ORDER_BITS, Code, Cover, Part, blank_knowledge, count_cover
from mdlframe_tight.lengths import BITS, pattern_bits
from mdlframe_tight.questions import Patterns, holding_rows


@making_kernel
def falling_order(keys: Ints) -> Ints:
    """A Shell sort, which compiles in a fraction of the time that `np.argsort` takes."""
    order = np.empty(len(keys), np.int64)
    for place in range(len(keys)):
        order[place] = place
    gap = len(keys)
    while gap > 1:
        gap = max(1, gap * 5 // 11)
        for place in range(gap, len(keys)):
            moved = order[place]
            while place >= gap and keys[order[place - gap]] < keys[moved]:
                order[place] = order[place - gap]
                place -= gap
            order[place] = moved
    return order


@inner_kernel
def fingerprint(patterns: Patterns, pattern: int) -> int:
    """62 well-mixed bits that depend on the pattern's items alone."""
    mixed = np.uint64(0)
    for cell in range(patterns.starts[pattern], patterns.starts[pattern + 1]):
        mixed = (mixed ^ np.uint64(patterns.items[cell] + 1)) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return int(np.int64(mixed >> np.uint64(2)))


@making_kernel
def cover_of(code: Code, part: Part, pool: Patterns, active: Flags) -> tuple[Cover, Ints]:
    """The cover by the pool's `active` patterns, and where each pattern went.

    Patterns go by length, then support, falling. A repeat, or one that one row or every row holds,
    is left out, and its place is -1.
    """
    size, words = len(pool.starts) - 1, len(part.filled)
    supports, keys = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for word in range(words):
        for pattern in range(size):
            holders = holding_rows(part.present[word], pool, pattern)
            supports[pattern] += part.word_weights[word] * popcount(holders)
    for pattern in range(size):
        length = pool.starts[pattern + 1] - pool.starts[pattern]
        keys[pattern] = length << 50 | supports[pattern] << 20 | fingerprint(pool, pattern) >> 42
    starts, items = np.zeros(size + 1, np.int64), np.empty(len(pool.items), np.int32)
    places, kept, last_key = np.empty(size, np.int64), 0, -1
    kept_active, kept_supports = np.zeros(size, np.bool_), np.zeros(size, np.int64)
    for pattern in falling_order(keys):
        places[pattern] = -1
        if 2 <= supports[pattern] < part.rows and keys[pattern] != last_key:
            _copy(pool, pattern, Patterns(starts, items), kept + 1)
            kept_active[kept], kept_supports[kept] = active[pattern], supports[pattern]
            places[pattern], last_key = kept, keys[pattern]
            kept += 1
    cover = Cover(
        Patterns(starts[: kept + 1], items[: starts[kept]]),
        kept_active[:kept],
        kept_supports[:kept],
        np.zeros((words, kept), np.uint64),
        np.zeros((words, code.pattern_items), np.uint64),
        np.zeros((kept, 5), np.float64),
        np.zeros((len(part.supports), 5), np.float64),
        np.zeros(2, np.float64),
    )
    for word in range(words):
        for pattern in range(kept):
            cover.holders[word, pattern] = holding_rows(part.present[word], cover.patterns, pattern)
    count_cover(code, part, cover, blank_knowledge(code))
    return cover, places


@making_kernel
def active_patterns(cover: Cover) -> Patterns:
    pool, kept = cover.patterns, 0
    starts, items = np.zeros(len(pool.starts), np.int64), np.empty(len(pool.items), np.int32)
    for pattern in range(len(cover.active)):
        if cover.active[pattern]:
            kept += 1
            _copy(pool, pattern, Patterns(starts, items), kept)
    return Patterns(starts[: kept + 1], items[: starts[kept]])


@inner_kernel
def _copy(source: Patterns, pattern: int, target: Patterns, size: int) -> None:
    """Write a pattern as the last of the target's first `size`."""
    target.starts[size] = target.starts[size - 1]
    for cell in range(source.starts[pattern], source.starts[pattern + 1]):
        target.items[target.starts[size]] = source.items[cell]
        target.starts[size] += 1


@inner_kernel
def total_bits(cover: Cover) -> float:
    """The size of the active patterns and of all answers."""
    starts, bits = cover.patterns.starts, 1 + cover.totals[ORDER_BITS]
    for pattern in range(len(cover.active)):
        if cover.active[pattern]:
            bits += pattern_bits(starts[pattern + 1] - starts[pattern], len(cover.item_tallies))
            bits += cover.pattern_tallies[pattern, BITS]
    for item in range(len(cover.item_tallies)):
        bits += cover.item_tallies[item, BITS]
    return float(bits)
