"""Finding a part's patterns: try the best unions, prune, and repeat until nothing is gained.

All of it is one kernel, since a small part's rounds take less time than Python takes to call them,
and since Python would hold up the other threads.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdlframe import runtime
from mdlframe.arrays import Floats, Ints
from mdlframe.bitsets import inner_kernel, kernel, making_kernel
from mdlframe_tight.cover import Code, Cover, Part
from mdlframe_tight.lengths import YES
from mdlframe_tight.pools import cover_of, falling_order, total_bits
from mdlframe_tight.questions import Patterns
from mdlframe_tight.trials import try_moves
from mdlframe_tight.unions import pool_with_unions, ranked_pairs

_UNIONS_PER_ROUND = 50
_MOST_PATTERNS = 1000  # no round starts beyond this, since each trial walks them all
_WORTH_ANOTHER_PASS = 10
_WORK_PER_CALL = 2 * 10**7

# What the moves in hand are: none yet, the removal of inherited patterns, unions, or removals.
_STARTING, _INHERITED, _JOINING, _PRUNING = range(4)
_STATE = np.dtype([(name, np.int64) for name in ("stage", "kept", "kept_in_pass")])


class Search(NamedTuple):
    """`usages` are the patterns' before this round's unions; `tried` has this pass's unions."""

    cover: Cover
    moves: Ints
    usages: Floats
    tried: Ints
    state: NDArray[Any]


def improved(code: Code, part: Part, cover: Cover) -> Cover:
    tried = np.zeros(1021 + 128 * len(part.filled), np.int64)
    search = Search(cover, np.zeros((0, 1), np.int64), np.zeros(0), tried, np.zeros(1, _STATE))
    while True:
        search, done = _advance(code, part, search)
        if done:
            return search.cover
        runtime.checkpoint()


@kernel
def _advance(code: Code, part: Part, search: Search) -> tuple[Search, bool]:
    """Go on for a moment. Gives where to resume, and whether the search has ended."""
    cover, moves, usages, tried, states = search
    state, work = states[0], 0
    while work < _WORK_PER_CALL:
        if len(moves):
            made, kept, spent = try_moves(code, part, cover, moves, _WORK_PER_CALL - work)
            moves, work, state.kept = moves[made:], work + spent, state.kept + kept
            continue
        if state.stage == _INHERITED and _active(cover):  # each can pay, and all lose together
            none = Patterns(cover.patterns.starts[:1], cover.patterns.items[:0])
            bare = cover_of(code, part, none, np.int64(0))[0]
            cover = bare if total_bits(bare) < total_bits(cover) else cover
        elif state.stage == _JOINING and state.kept:
            state.kept_in_pass += state.kept
            state.stage, moves = _PRUNING, _removals(cover, usages)
            continue
        if state.stage == _INHERITED or state.stage == _PRUNING:
            cover, moves, usages = _with_unions(code, part, cover, tried)
            state.stage, state.kept = _JOINING, 0
            work += len(part.filled) * (len(cover.active) + code.pattern_items) * 32
            continue
        # A union that failed may pay after many others were kept; then all get another trial.
        if (
            state.stage == _JOINING
            and state.kept_in_pass < _WORTH_ANOTHER_PASS + _active(cover) / 5
        ):
            return Search(cover, moves, usages, tried, states), True
        state.stage = _INHERITED if state.stage == _STARTING else _PRUNING
        state.kept_in_pass, moves = 0, _removals(cover, usages[:0])
        for place in range(len(tried)):
            tried[place] = 0
    return Search(cover, moves, usages, tried, states), False


@inner_kernel
def _active(cover: Cover) -> int:
    active = 0
    for pattern in range(len(cover.active)):
        active += cover.active[pattern]
    return active


@making_kernel
def _with_unions(code: Code, part: Part, cover: Cover, tried: Ints) -> tuple[Cover, Ints, Floats]:
    """The cover with the best untried unions in its pool, the moves that try them, and usages."""
    active = _active(cover)
    if active >= _MOST_PATTERNS:
        return cover, np.zeros((0, 3), np.int64), np.zeros(0, np.float64)
    wanted = max(_UNIONS_PER_ROUND, active // 2)
    pool, moves = pool_with_unions(cover, ranked_pairs(code, part, cover), tried, wanted)
    if len(moves):
        cover, places = cover_of(code, part, pool, active)
        for move in range(len(moves)):
            for side in range(3):
                moves[move, side] = -1 if moves[move, side] < 0 else places[moves[move, side]]
    usages = np.zeros(len(cover.active), np.float64)
    for pattern in range(len(usages)):
        usages[pattern] = cover.pattern_tallies[pattern, YES] if cover.active[pattern] else np.inf
    return cover, moves, usages


@making_kernel
def _removals(cover: Cover, usages: Floats) -> Ints:
    """Moves that drop each pattern, the least used first; given `usages`, only those that fell."""
    keys, found = np.zeros(len(cover.active), np.int64), 0
    for pattern in range(len(keys)):
        usage = cover.pattern_tallies[pattern, YES]
        if cover.active[pattern] and (not len(usages) or usage < usages[pattern]):
            keys[found] = -(int(usage) * len(keys) + pattern)
            found += 1
    moves = np.zeros((found, 1), np.int64)
    for place, key in enumerate(falling_order(keys[:found])):
        moves[place, 0] = -keys[key] % len(keys)
    return moves
