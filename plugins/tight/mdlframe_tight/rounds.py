"""Finding a part's patterns: try the best unions, prune, and repeat until nothing is gained."""

from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Flags, Floats, Ints
from mdlframe.bitsets import inner_kernel, making_kernel
from mdlframe_tight.cover import Code, Cover, Part
from mdlframe_tight.lengths import YES
from mdlframe_tight.pools import cover_of, falling_order, total_bits
from mdlframe_tight.questions import Patterns
from mdlframe_tight.trials import try_moves
from mdlframe_tight.unions import pool_with_unions, ranked_pairs

_UNIONS_PER_ROUND = 50
_MOST_PATTERNS = 1000  # no round starts beyond this, since each trial walks them all
_WORTH_ANOTHER_PASS = 10

# What the moves in hand are: none yet, removals of inherited patterns, unions, removals, or none.
STARTING, _INHERITED, _JOINING, _PRUNING, ENDED = range(5)


class Search(NamedTuple):
    """Where the search for patterns stands.

    `usages` are those from before this round's unions, and `tried` has the unions of this pass.
    """

    stage: int
    pool: Patterns
    active: Flags
    moves: Ints = np.zeros((0, 1), np.int64)
    usages: Floats = np.zeros(0)
    tried: Ints = np.zeros(0, np.int64)
    kept: int = 0
    kept_in_pass: int = 0


@making_kernel
def advanced(
    code: Code, part: Part, cover: Cover, search: Search, budget: int
) -> tuple[Cover, Search]:
    """Go on from the cover of the search's pool, until the search ends or `budget` is spent."""
    stage, _, _, moves, usages, tried, kept, kept_in_pass = search
    while budget > 0 and stage != ENDED:
        if len(moves):
            made, paid, work = try_moves(code, part, cover, moves, budget)
            moves, kept, budget = moves[made:], kept + paid, budget - work
        elif stage in (_INHERITED, _PRUNING):
            if stage == _INHERITED:
                cover = _or_bare(code, part, cover)
            cover, moves, usages = _with_unions(code, part, cover, tried)
            stage, kept = _JOINING, 0
            budget -= 32 * len(part.filled) * (len(cover.active) + code.pattern_items)
        elif stage == _JOINING and kept:
            stage, moves, kept_in_pass = _PRUNING, _removals(cover, usages), kept_in_pass + kept
        elif stage == _JOINING and kept_in_pass < _WORTH_ANOTHER_PASS + _active(cover) / 5:
            stage = ENDED
        else:  # a union that failed may pay after many others were kept, so a new pass tries all
            stage, kept_in_pass = _INHERITED if stage == STARTING else _PRUNING, 0
            moves = _removals(cover, usages[:0])
            tried = np.zeros(1021 + 128 * len(part.filled), np.int64)
    search = Search(stage, cover.patterns, cover.active, moves, usages, tried, kept, kept_in_pass)
    return cover, search


@making_kernel
def _or_bare(code: Code, part: Part, cover: Cover) -> Cover:
    """Inherited patterns can each pay, and yet lose together."""
    if not _active(cover):
        return cover
    none = Patterns(cover.patterns.starts[:1], cover.patterns.items[:0])
    bare = cover_of(code, part, none, cover.active[:0])[0]
    return bare if total_bits(bare) < total_bits(cover) else cover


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
        flags = np.zeros(len(pool.starts) - 1, np.bool_)
        for pattern in range(active):
            flags[pattern] = True
        cover, places = cover_of(code, part, pool, flags)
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
