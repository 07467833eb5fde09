"""Finding a part's patterns: try the best unions, prune, and repeat until nothing is gained."""

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ints
from mdlframe_tight.cover import Code, Cover, Part
from mdlframe_tight.lengths import YES
from mdlframe_tight.pools import cover_of, total_bits
from mdlframe_tight.questions import NO_PATTERNS
from mdlframe_tight.trials import try_moves
from mdlframe_tight.unions import pool_with_unions, ranked_pairs

_UNIONS_PER_ROUND = 50
_WORTH_ANOTHER_PASS = 10
_DRIFT = 0.06


def has_drifted(cover: Cover, searched: Floats) -> bool:
    """Whether the items' usages differ enough from those at the last search to merit another."""
    change = np.abs(cover.item_tallies[: len(searched), YES] - searched)
    return bool(change.max(initial=0) > _DRIFT * searched.max(initial=0))


def improved(code: Code, part: Part, cover: Cover) -> Cover:
    _prune(code, part, cover, np.arange(len(cover.active)))
    if cover.active.any():  # inherited patterns can each pay, and yet lose together
        bare, _ = cover_of(code, part, NO_PATTERNS, 0)
        cover = min(cover, bare, key=total_bits)
    while True:
        cover, kept = _with_unions(code, part, cover)
        # A union that failed may pay after many others were kept; then all get another trial.
        if kept < _WORTH_ANOTHER_PASS + np.count_nonzero(cover.active) / 5:
            return cover
        _prune(code, part, cover, np.arange(len(cover.active)))


def _with_unions(code: Code, part: Part, cover: Cover) -> tuple[Cover, int]:
    tried, total = np.zeros(1021 + 128 * len(part.filled), np.int64), 0
    while len(pairs := ranked_pairs(code, part, cover)):
        active = int(np.count_nonzero(cover.active))
        pool, moves = pool_with_unions(cover, pairs, tried, max(_UNIONS_PER_ROUND, active // 2))
        if not len(moves):
            break
        cover, places = cover_of(code, part, pool, active)
        before = np.where(cover.active, cover.pattern_tallies[:, YES], np.inf)
        kept = _try_all(code, part, cover, np.where(moves < 0, -1, places[moves]))
        if not kept:
            break
        _prune(code, part, cover, np.flatnonzero(cover.pattern_tallies[:, YES] < before))
        total += kept
    return cover, total


def _prune(code: Code, part: Part, cover: Cover, suspects: Ints) -> None:
    """Drop those of the suspects that do not pay, the least used first."""
    suspects = suspects[cover.active[suspects]]
    order = np.argsort(cover.pattern_tallies[suspects, YES], kind="stable")
    _try_all(code, part, cover, suspects[order].reshape(-1, 1))


def _try_all(code: Code, part: Part, cover: Cover, moves: Ints) -> int:
    total = 0
    while len(moves):
        runtime.checkpoint()
        tried, kept = try_moves(code, part, cover, moves)
        moves, total = moves[tried:], total + kept
    return total
