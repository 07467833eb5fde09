"""Switching one pattern on or off, at the cost of the rows that hold it."""

from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Floats, Ints, Words
from mdlframe.bitsets import inline_kernel, inner_kernel, making_kernel, popcount
from mdlframe_tight.cover import (
    UNSENT,
    Code,
    Cover,
    Part,
    blank_knowledge,
    exposure_of,
    reprice_group,
    reprice_items,
    reprice_pattern,
    tally_singles,
    tally_yeses,
)
from mdlframe_tight.lengths import ASKED, YES, pattern_bits
from mdlframe_tight.questions import Knowledge, Patterns, asked_rows, forget, send

APART, OVERLAPS, CONFLICTS = range(3)
_ROUNDING = 1e-6


class Effect(NamedTuple):
    """What one pattern does when it is on, with the scratch space for working that out.

    `gained` is its own tally and `lost` what it takes from each later one. `fresh[word, i]` has the
    rows where no other pattern sends its i-th item. `own_item` has its item in each group, or -1.
    """

    gained: Floats
    lost: Floats
    fresh: Words
    own_item: Ints
    relation: Ints
    listed: Ints
    state: Knowledge


@inner_kernel
def _relate(cover: Cover, effect: Effect, trial: int) -> int:
    """Find how each active pattern meets the trial one. Lists and counts those that block it."""
    patterns, leader, blockers = cover.patterns, effect.state.leader, 0
    for pattern in range(len(cover.active)):
        relation = APART
        if cover.active[pattern] and pattern != trial:
            for cell in range(patterns.starts[pattern], patterns.starts[pattern + 1]):
                own = effect.own_item[leader[patterns.items[cell]]]
                if own >= 0:
                    relation = max(relation, OVERLAPS if own == patterns.items[cell] else CONFLICTS)
        if relation == CONFLICTS and pattern < trial:
            effect.listed[blockers] = pattern
            blockers += 1
        effect.relation[pattern] = relation if pattern > trial else APART
        for column in range(effect.lost.shape[1]):
            effect.lost[pattern, column] = 0
    return blockers


@inline_kernel
def _others_known(effect: Effect, patterns: Patterns, pattern: int) -> np.uint64:
    """The rows in which the pattern has nothing to tell beyond the trial pattern's items."""
    rows = ~np.uint64(0)
    for cell in range(patterns.starts[pattern], patterns.starts[pattern + 1]):
        item = patterns.items[cell]
        if effect.own_item[effect.state.leader[item]] != item:
            rows &= effect.state.known[item]
    return rows


@inline_kernel
def _measure_word(part: Part, cover: Cover, effect: Effect, trial: int, word: int) -> np.uint64:
    """Cover the trial pattern's rows without it, noting its effect. Gives the rows that use it."""
    patterns, state, holders = cover.patterns, effect.state, cover.holders[word]
    rows, used = holders[trial], np.uint64(0)
    for pattern in range(len(holders)):
        shared, relation = holders[pattern] & rows, effect.relation[pattern]
        if relation == CONFLICTS:
            lost = asked_rows(state, patterns, pattern, rows)
            effect.lost[pattern, ASKED] += exposure_of(part, word, lost)
        elif pattern == trial:
            used = asked_rows(state, patterns, pattern, rows)
        elif shared and cover.active[pattern]:
            if relation == OVERLAPS:
                lost = asked_rows(state, patterns, pattern, shared)
                lost &= _others_known(effect, patterns, pattern)
                effect.lost[pattern, ASKED] += exposure_of(part, word, lost)
                tally_yeses(part, word, lost, effect.lost[pattern])
            send(state, patterns, pattern, shared)
    first = patterns.starts[trial]
    for cell in range(first, patterns.starts[trial + 1]):
        effect.fresh[word, cell - first] = rows & ~state.known[patterns.items[cell]]
    for pattern in range(len(holders)):
        if holders[pattern] & rows:
            forget(state, patterns, pattern)
    return used


@inner_kernel
def _measure(part: Part, cover: Cover, effect: Effect, trial: int) -> None:
    patterns, leader = cover.patterns, effect.state.leader
    for cell in range(patterns.starts[trial], patterns.starts[trial + 1]):
        effect.own_item[leader[patterns.items[cell]]] = patterns.items[cell]
    blockers = _relate(cover, effect, trial)
    for column in range(len(effect.gained)):
        effect.gained[column] = part.exposure if column == ASKED else 0
    for word in range(len(part.filled)):
        skipped = cover.holders[word, trial]
        if skipped:
            used = _measure_word(part, cover, effect, trial, word)
            tally_yeses(part, word, used, effect.gained)
            skipped &= ~used
        for blocker in range(blockers):
            skipped |= cover.holders[word, effect.listed[blocker]]
        effect.gained[ASKED] -= exposure_of(part, word, skipped)
    for cell in range(patterns.starts[trial], patterns.starts[trial + 1]):
        effect.own_item[leader[patterns.items[cell]]] = -1


@inner_kernel
def _switch_items(code: Code, part: Part, cover: Cover, effect: Effect, trial: int) -> float:
    """Move the trial pattern's fresh items between it and the single questions."""
    first, end = cover.patterns.starts[trial], cover.patterns.starts[trial + 1]
    items, sign, change = cover.patterns.items[first:end], 1 if cover.active[trial] else -1, 0.0
    for word in range(len(part.filled)):
        rows = cover.holders[word, trial]
        if rows:
            if part.sized:
                change += tally_singles(part, cover, word, rows, -1)
            for place in range(len(items)):
                moved = sign * part.word_weights[word] * popcount(effect.fresh[word, place])
                cover.sent[word, items[place]] ^= effect.fresh[word, place]
                cover.item_tallies[items[place], YES] -= moved
                cover.totals[UNSENT] -= moved
            if part.sized:
                change += tally_singles(part, cover, word, rows, 1)
    if part.sized:
        return change + reprice_items(code, cover, items[-1] + 1)
    for item in items:
        change += reprice_group(code, part, cover.item_tallies, code.groups.leader[item])
    return change


@inner_kernel
def _switch(code: Code, part: Part, cover: Cover, effect: Effect, trial: int) -> float:
    """Switch the pattern that was measured last, and give the change in bits."""
    cover.active[trial] = not cover.active[trial]
    sign, tallies = 1 if cover.active[trial] else -1, cover.pattern_tallies
    change = sign * _naming_bits(part, cover, trial) + _switch_items(
        code, part, cover, effect, trial
    )
    for pattern in range(trial, len(tallies)):
        if pattern == trial or effect.lost[pattern, ASKED]:
            for column in range(len(effect.gained)):
                own = effect.gained[column] if pattern == trial else 0
                tallies[pattern, column] += sign * (own - effect.lost[pattern, column])
            change += reprice_pattern(code, tallies[pattern])
    return change


@inline_kernel
def _naming_bits(part: Part, cover: Cover, pattern: int) -> float:
    length = cover.patterns.starts[pattern + 1] - cover.patterns.starts[pattern]
    return pattern_bits(length, len(part.supports))


@inner_kernel
def _try(code: Code, part: Part, cover: Cover, effect: Effect, move: Ints) -> bool:
    """Switch `move[0]` if that pays, alone or with dropping its parents, the rest of `move`."""
    hope = 0.0  # about the most that dropping the parents can save
    for parent in move[1:]:
        if parent >= 0 and cover.active[parent]:
            hope += _naming_bits(part, cover, parent) + np.log2(part.rows)
    _measure(part, cover, effect, move[0])
    change = _switch(code, part, cover, effect, move[0])
    dropped, measured_last = 0, True  # a bit for each place in `move`
    for place in range(1, len(move) if change < hope else 0):
        if move[place] >= 0 and cover.active[move[place]]:
            _measure(part, cover, effect, move[place])
            step, measured_last = _switch(code, part, cover, effect, move[place]), False
            if step < 0:
                change, dropped = change + step, dropped | 1 << place
            else:
                _switch(code, part, cover, effect, move[place])
    if change < -_ROUNDING:
        return True
    for place in range(len(move)):
        if place == 0 or dropped >> place & 1:
            if not measured_last:
                _measure(part, cover, effect, move[place])
            _switch(code, part, cover, effect, move[place])
    return False


@making_kernel
def try_moves(
    code: Code, part: Part, cover: Cover, moves: Ints, budget: int
) -> tuple[int, int, int]:
    """Try moves until `budget` is spent. Gives how many were tried and kept, and the work done."""
    size, words = len(cover.active), len(part.filled)
    longest = cover.patterns.starts[1]
    effect = Effect(
        np.zeros(5, np.float64),
        np.zeros((size, 5), np.float64),
        np.zeros((words, longest), np.uint64),
        np.zeros(code.pattern_items, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        blank_knowledge(code),
    )
    for item in range(code.pattern_items):
        effect.own_item[item] = -1
    tried = kept = work = 0
    while tried < len(moves) and work < budget:
        trial = moves[tried, 0]
        if trial >= 0:
            kept += _try(code, part, cover, effect, moves[tried])
            work += min(words, cover.supports[trial]) * (size + 2000 * part.sized) + 50 * size
        tried += 1
    return tried, kept, work
