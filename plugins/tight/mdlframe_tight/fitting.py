"""Finding a part's patterns: try the best unions, prune, and repeat until nothing is gained."""

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ints, starts_of
from mdlframe.data.transactions import Transactions
from mdlframe_tight.cover import Code, Cover, Part, part_of
from mdlframe_tight.lengths import YES
from mdlframe_tight.pools import active_patterns, cover_of, total_bits
from mdlframe_tight.questions import NO_PATTERNS, Patterns
from mdlframe_tight.trials import try_moves
from mdlframe_tight.unions import pool_with_unions, ranked_pairs

_UNIONS_PER_ROUND = 50
_MOST_PATTERNS = 1000  # no round starts beyond this, since each trial walks them all
_WORTH_ANOTHER_PASS = 10
_DRIFT = 0.06
_SEARCHED_ROWS, _SEARCHED_CELLS = 20_480, 400_000  # whichever allows more


def best_cover(
    code: Code, data: Transactions, start: Patterns, searched: Floats | None
) -> tuple[Cover, Ints, Floats]:
    """The cover of `data`, the items' supports, and the items' usages at the last search.

    Without drift from the `searched` usages, the patterns of `start` are only counted again.
    """
    sample = _sample(data)
    part, cover = _counted(code, sample, start)
    if searched is None or _has_drifted(cover, searched):
        cover = improved(code, part, cover)
        searched = cover.item_tallies[: code.pattern_items, YES].copy()
    if sample is not data:
        part, cover = _counted(code, data, active_patterns(cover))
    return cover, part.supports, searched


def _counted(code: Code, data: Transactions, patterns: Patterns) -> tuple[Part, Cover]:
    runtime.checkpoint()
    part = part_of(code, data.starts, data.ids, data.weights)
    return part, cover_of(code, part, patterns, len(patterns.starts) - 1)[0]


def _sample(data: Transactions) -> Transactions:
    """Evenly spaced rows of a large part. More rows mean more patterns, each dearer to try."""
    share = max(_SEARCHED_ROWS / max(1, len(data)), _SEARCHED_CELLS / max(1, len(data.ids)))
    if share >= 1:
        return data
    copies: Ints = np.diff(starts_of(data.weights) * share // 1).astype(np.int64)
    return data.take(np.flatnonzero(copies)).weighted(copies[copies > 0])


def _has_drifted(cover: Cover, searched: Floats) -> bool:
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
    while (active := int(np.count_nonzero(cover.active))) < _MOST_PATTERNS:
        wanted = max(_UNIONS_PER_ROUND, active // 2)
        pool, moves = pool_with_unions(cover, ranked_pairs(code, part, cover), tried, wanted)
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
