"""The state of a fit: one part's rows as bitsets, and the tallies of a pool of patterns."""

import math
from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Flags, Floats, Ids, Ints, Words
from mdlframe.bitsets import (
    inline_kernel,
    inner_kernel,
    lowest_bit,
    making_kernel,
    popcount,
    slots_for,
)
from mdlframe_tight.lengths import (
    ASKED,
    BITS,
    BITS_PER_NAT,
    YES,
    YES_EXPOSURE,
    Prior,
    answer_bits,
    log_gamma,
)
from mdlframe_tight.questions import (
    Groups,
    Knowledge,
    Patterns,
    asked_rows,
    pattern_exposure,
    send,
)

# A fifth column of the tallies. For a pattern: the log exposure summed over its yeses, in bits.
# For an item: its exposure in the rows where a pattern sent it.
LOG_EXPOSURE = HIDDEN = 4
# The places in `Cover.totals`.
UNSENT, ORDER_BITS = range(2)


class Code(NamedTuple):
    """What all parts share. Only items numbered below `pattern_items` may be in a pattern."""

    groups: Groups
    item_prior: Prior
    pattern_prior: Prior
    pattern_items: int
    mean_pairs: float


class Rows(NamedTuple):
    """The `chosen` rows of a database, with `weights` copies of each."""

    starts: Ints
    ids: Ids
    chosen: Ints
    weights: Ints


class Part(NamedTuple):
    """Rows in weighted slots. `present[word, item]` has the slots that hold the item."""

    starts: Ints
    ids: Ids
    slot_rows: Ints
    word_weights: Ints
    filled: Words
    present: Words
    supports: Ints
    rows: int
    exposure: float
    sized: bool
    mean_pairs: float


class Cover(NamedTuple):
    """A pool of patterns in cover order, of which the `active` ones are in the model.

    `holders[word, pattern]` has the slots that hold a pattern, and `sent[word, item]` those where
    an active pattern sends the item. `totals` has the number of items left to the single
    questions and, in the sized code, what the log exposures of their yeses take off.
    """

    patterns: Patterns
    active: Flags
    supports: Ints
    holders: Words
    sent: Words
    pattern_tallies: Floats
    item_tallies: Floats
    totals: Floats


@making_kernel
def part_of(code: Code, given: Rows) -> Part:
    starts, ids, chosen, weights = given
    slots = slots_for(weights)
    words = len(slots.word_weights)
    filled, present = np.zeros(words, np.uint64), np.zeros((words, code.pattern_items), np.uint64)
    supports, rows, exposure = np.zeros(len(code.groups.leader), np.int64), 0, 0.0
    for slot in range(len(slots.rows)):
        row, word, bit = slots.rows[slot], slot // 64, np.uint64(1) << np.uint64(slot % 64)
        if row >= 0:
            row = slots.rows[slot] = chosen[row]
            weight, size = slots.word_weights[word], starts[row + 1] - starts[row]
            filled[word] |= bit
            rows += weight
            exposure += weight * pattern_exposure(size, code.mean_pairs)
            for cell in range(starts[row], starts[row + 1]):
                supports[ids[cell]] += weight
                if ids[cell] < code.pattern_items:
                    present[word, ids[cell]] |= bit
    sized = code.item_prior.sized
    return Part(
        starts,
        ids,
        slots.rows,
        slots.word_weights,
        filled,
        present,
        supports,
        rows,
        exposure if sized else float(rows),
        sized,
        code.mean_pairs,
    )


@making_kernel
def blank_knowledge(code: Code) -> Knowledge:
    items = code.pattern_items
    return Knowledge(np.zeros(items, np.uint64), np.zeros(items, np.uint64), code.groups.leader)


@inline_kernel
def _slot_exposure(part: Part, slot: int) -> float:
    row = part.slot_rows[slot]
    return pattern_exposure(part.starts[row + 1] - part.starts[row], part.mean_pairs)


@inline_kernel
def exposure_of(part: Part, word: int, rows: np.uint64) -> float:
    """The exposure of a pattern to these rows."""
    if not part.sized:
        return float(part.word_weights[word] * popcount(rows))
    exposure = 0.0
    while rows:
        exposure += _slot_exposure(part, 64 * word + lowest_bit(rows))
        rows &= rows - np.uint64(1)
    return float(part.word_weights[word] * exposure)


@inline_kernel
def tally_yeses(part: Part, word: int, rows: np.uint64, tally: Floats) -> None:
    weight = part.word_weights[word]
    tally[YES] += weight * popcount(rows)
    while rows and part.sized:
        exposure = _slot_exposure(part, 64 * word + lowest_bit(rows))
        tally[YES_EXPOSURE] += weight * exposure
        tally[LOG_EXPOSURE] += weight * math.log2(exposure)
        rows &= rows - np.uint64(1)


@inner_kernel
def tally_singles(part: Part, cover: Cover, word: int, rows: np.uint64, sign: int) -> float:
    """Add or take away what these rows leave to the sized code's single questions.

    An item's exposure is the number of items of the row that are still unsent when it comes up.
    Gives the change in the total.
    """
    weight, sent, change = sign * part.word_weights[word], cover.sent[word], 0.0
    while rows:
        bit = rows & ~(rows - np.uint64(1))
        row, unsent = part.slot_rows[64 * word + lowest_bit(rows)], 0
        rows ^= bit
        for cell in range(part.starts[row + 1] - 1, part.starts[row] - 1, -1):
            item = part.ids[cell]
            if item < len(sent) and sent[item] & bit:
                cover.item_tallies[item, HIDDEN] += weight * unsent
            else:
                unsent += 1
                cover.item_tallies[item, YES_EXPOSURE] += weight * unsent
        change -= weight * log_gamma(unsent + 1.0) * BITS_PER_NAT
    cover.totals[ORDER_BITS] += change
    return change


@inline_kernel
def _reprice(prior: Prior, tally: Floats) -> float:
    before = tally[BITS]
    tally[BITS] = answer_bits(prior, tally[YES], tally[ASKED], tally[YES_EXPOSURE])
    return float(tally[BITS] - before)


@inline_kernel
def reprice_pattern(code: Code, tally: Floats) -> float:
    """Bring a tally's bits up to date, and give their change. So do the next two."""
    change = _reprice(code.pattern_prior, tally)
    tally[BITS] -= tally[LOG_EXPOSURE]
    return float(change - tally[LOG_EXPOSURE])


@inner_kernel
def reprice_group(code: Code, part: Part, tallies: Floats, leader: int) -> float:
    """In the plain code an item is asked wherever its group is still undecided."""
    follower, undecided, change = code.groups.follower, float(part.rows), 0.0
    item = leader
    while item >= 0:
        undecided -= part.supports[item] - tallies[item, YES]
        item = follower[item]
    item = leader
    while item >= 0:
        implied = code.groups.complete[item] and follower[item] < 0
        tallies[item, ASKED] = 0 if implied else undecided
        undecided -= tallies[item, YES]
        change += _reprice(code.item_prior, tallies[item])
        item = follower[item]
    return change


@inner_kernel
def reprice_items(code: Code, cover: Cover, end: int) -> float:
    """In the sized code an item is exposed to every unsent item from itself on."""
    tallies, unsent, change = cover.item_tallies, cover.totals[UNSENT], 0.0
    for item in range(end):
        tallies[item, ASKED] = unsent - tallies[item, HIDDEN]
        unsent -= tallies[item, YES]
        change += _reprice(code.item_prior, tallies[item])
    return change


@inner_kernel
def count_cover(code: Code, part: Part, cover: Cover, state: Knowledge) -> None:
    """Fill in the tallies of a new cover."""
    patterns, tallies, items = cover.patterns, cover.pattern_tallies, cover.item_tallies
    for item in range(len(items)):
        items[item, YES] = part.supports[item]
    for word in range(len(part.filled)):
        filled = part.filled[word]
        for pattern in range(len(cover.active)):
            if cover.active[pattern]:
                asked = asked_rows(state, patterns, pattern, filled)
                tallies[pattern, ASKED] -= exposure_of(part, word, filled & ~asked)
                holders = cover.holders[word, pattern]
                if holders:
                    tally_yeses(part, word, asked & holders, tallies[pattern])
                    send(state, patterns, pattern, holders)
        for item in range(code.pattern_items):
            cover.sent[word, item] = state.known[item]
            items[item, YES] -= part.word_weights[word] * popcount(state.known[item])
            state.known[item] = state.decided[item] = 0
        if part.sized:
            tally_singles(part, cover, word, filled, 1)
    for pattern in range(len(cover.active)):
        if cover.active[pattern]:
            tallies[pattern, ASKED] += part.exposure
            reprice_pattern(code, tallies[pattern])
    for item in range(len(items)):
        cover.totals[UNSENT] += items[item, YES]
        if not part.sized and code.groups.leader[item] == item:
            reprice_group(code, part, items, item)
    if part.sized:
        reprice_items(code, cover, len(items))
