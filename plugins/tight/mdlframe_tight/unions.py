"""Candidate patterns: unions of two entries that are used together more often than by chance.

An entry is an item that may be in a pattern or, numbered after those, a pattern.
"""

import math

import numpy as np

from mdlframe.arrays import Floats, Ids, Ints, Words
from mdlframe.bitsets import inner_kernel, lowest_bit, making_kernel, popcount
from mdlframe_tight.cover import Code, Cover, Part, blank_knowledge
from mdlframe_tight.lengths import BITS_PER_NAT, YES
from mdlframe_tight.pools import falling_order, fingerprint
from mdlframe_tight.questions import Knowledge, Patterns, asked_rows, send

_LEAST_USAGE = 3


@inner_kernel
def _usage_word(part: Part, cover: Cover, state: Knowledge, word: int, users: Words) -> None:
    """For each entry, the rows of one word that use it."""
    items = len(state.known)
    for pattern in range(len(cover.active)):
        users[items + pattern], holders = 0, cover.holders[word, pattern]
        if holders and cover.active[pattern]:
            users[items + pattern] = asked_rows(state, cover.patterns, pattern, holders)
            send(state, cover.patterns, pattern, holders)
    for item in range(items):
        users[item] = part.present[word, item] & ~state.known[item]
        state.known[item] = state.decided[item] = 0


@making_kernel
def _used_together(code: Code, part: Part, cover: Cover, entries: Ints) -> Ids:
    """For each two of `entries`, the later one first, the number of rows that use both."""
    together, state = np.zeros((len(entries), len(entries)), np.int32), blank_knowledge(code)
    users = np.zeros(code.pattern_items + len(cover.active), np.uint64)
    live, live_users = np.zeros(len(entries), np.int64), np.zeros(len(entries), np.uint64)
    by_row, row_sizes = np.empty((64, len(entries)), np.int32), np.zeros(64, np.int64)
    for word in range(len(part.filled)):
        _usage_word(part, cover, state, word, users)
        weight, size, uses = part.word_weights[word], 0, 0
        for place in range(len(entries)):
            if users[entries[place]]:
                live[size], live_users[size] = place, users[entries[place]]
                size, uses = size + 1, uses + popcount(users[entries[place]])
        for later in range(size):
            counts, rows = together[live[later]], live_users[later]
            if uses > 6 * size:  # dense: a popcount a pair beats walking the rows
                for earlier in range(later):
                    counts[live[earlier]] += weight * popcount(rows & live_users[earlier])
                continue
            while rows:
                row = lowest_bit(rows)
                rows &= rows - np.uint64(1)
                for earlier in range(row_sizes[row]):
                    counts[by_row[row, earlier]] += weight
                by_row[row, row_sizes[row]] = live[later]
                row_sizes[row] += 1
        for row in range(64):
            row_sizes[row] = 0
    return together


@inner_kernel
def _surprise(both: float, chance: float, first: float, second: float, rows: float) -> float:
    """The bits by which a 2 by 2 table differs from the one with `chance` in its first cell."""
    nats = 0.0
    for seen, expected in (
        (both, chance),
        (first - both, first - chance),
        (second - both, second - chance),
        (rows - first - second + both, rows - first - second + chance),
    ):
        if seen > 0:
            nats += seen * math.log(seen / expected)
    return nats * BITS_PER_NAT


@inner_kernel
def _score_pairs(part: Part, together: Ids, usages: Floats, singles: int) -> int:
    """Replace each count by its surprise in 16ths of a bit, or by 0. Counts those left.

    The surprise must pay for naming an item; for a new pattern, from the first `singles`, two.
    """
    rows, lift, found = float(part.rows), _size_lift(part), 0
    for later in range(len(usages)):
        first = usages[later]
        threshold = math.log2(len(part.supports)) * (2 if later < singles else 1)
        for earlier in range(later):
            both, second = float(together[later, earlier]), usages[earlier]
            if both == 0:
                continue
            together[later, earlier] = 0
            chance = max(lift * first * second / rows, first + second - rows + 0.5)
            if both < _LEAST_USAGE or both <= chance:
                continue
            spread = chance * (1 - first / rows) * (1 - second / rows)
            if (both - chance) ** 2 * BITS_PER_NAT > threshold * spread:  # χ² bounds the surprise
                surprise = _surprise(both, chance, first, second, rows)
                if surprise > threshold:
                    together[later, earlier] = min(16 * surprise, 2.0**30)
                    found += 1
    return found


@making_kernel
def ranked_pairs(code: Code, part: Part, cover: Cover) -> Ints:
    """The pairs of entries whose joint use is a surprise, the greatest first."""
    items, size, singles = code.pattern_items, 0, 0
    entries = np.zeros(items + len(cover.active), np.int64)
    usages = np.zeros(len(entries), np.float64)
    for entry in range(len(entries)):
        tally = cover.item_tallies[entry] if entry < items else cover.pattern_tallies[entry - items]
        if _LEAST_USAGE <= tally[YES] < part.rows:
            entries[size], usages[size] = entry, tally[YES]
            size, singles = size + 1, singles + (entry < items)
    scores = _used_together(code, part, cover, entries[:size])
    found = _score_pairs(part, scores, usages[:size], singles)
    pairs, keys, found = np.zeros((found, 2), np.int64), np.zeros(found, np.int64), 0
    for later in range(size):
        for earlier in range(later):
            if scores[later, earlier]:
                pairs[found, 0], pairs[found, 1] = entries[later], entries[earlier]
                keys[found] = scores[later, earlier]
                found += 1
    ranked = np.zeros((found, 2), np.int64)
    for rank, pair in enumerate(falling_order(keys)):
        ranked[rank, 0], ranked[rank, 1] = pairs[pair, 0], pairs[pair, 1]
    return ranked


@inner_kernel
def _size_lift(part: Part) -> float:
    """How much more often than by chance two items meet, only because rows differ in size."""
    cells = 0
    for support in part.supports:
        cells += support
    return part.exposure * part.mean_pairs * part.rows / cells**2 if part.sized and cells else 1.0


@inner_kernel
def _append(cover: Cover, entry: int, pool: Patterns, pattern: int) -> None:
    """Add an entry's items to the last pattern of a pool, keeping them distinct and rising."""
    source, single = entry - cover.sent.shape[1], entry < cover.sent.shape[1]
    first = 0 if single else cover.patterns.starts[source]
    for cell in range(first, 1 if single else cover.patterns.starts[source + 1]):
        item = entry if single else cover.patterns.items[cell]
        place = end = pool.starts[pattern + 1]
        while place > pool.starts[pattern] and pool.items[place - 1] > item:
            place -= 1
        if place == pool.starts[pattern] or pool.items[place - 1] != item:
            for moved in range(end, place, -1):
                pool.items[moved] = pool.items[moved - 1]
            pool.items[place] = item
            pool.starts[pattern + 1] += 1


@making_kernel
def pool_with_unions(cover: Cover, pairs: Ints, tried: Ints, wanted: int) -> tuple[Patterns, Ints]:
    """The active patterns, then the first untried unions; and each union with its two parents.

    `tried` is a hash table of fingerprints. It forgets on a collision, which only costs a trial.
    """
    items, known = cover.sent.shape[1], len(cover.active)
    longest = cover.patterns.starts[1] if known else 1
    pool = Patterns(
        np.zeros(known + wanted + 1, np.int64),
        np.empty(len(cover.patterns.items) + 2 * longest * wanted, np.int32),
    )
    places, size = np.zeros(items + known, np.int64), 0
    for entry in range(items + known):
        places[entry] = -1
        if entry >= items and cover.active[entry - items]:
            pool.starts[size + 1] = pool.starts[size]
            _append(cover, entry, pool, size)
            places[entry], size = size, size + 1
    moves, unions = np.zeros((wanted, 3), np.int64), 0
    for pair in range(len(pairs)):
        if unions == wanted:
            break
        pool.starts[size + 1] = pool.starts[size]
        for side in range(2):
            _append(cover, pairs[pair, side], pool, size)
            moves[unions, 1 + side] = places[pairs[pair, side]]
        mark = fingerprint(pool, size)
        if tried[mark % len(tried)] != mark:
            tried[mark % len(tried)], moves[unions, 0] = mark, size
            size, unions = size + 1, unions + 1
    return Patterns(pool.starts[: size + 1], pool.items[: pool.starts[size]]), moves[:unions]
