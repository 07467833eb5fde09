"""Finding a part's patterns: try the best unions, prune, and repeat until nothing is gained."""

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Ints
from mdlframe.data.transactions import Transactions
from mdlframe_tight.cover import Code, Cover, Part, part_of
from mdlframe_tight.lengths import YES
from mdlframe_tight.pools import cover_of
from mdlframe_tight.questions import Patterns
from mdlframe_tight.trials import try_moves
from mdlframe_tight.unions import pool_with_unions, ranked_pairs

_UNIONS_PER_ROUND = 50


def best_cover(code: Code, data: Transactions, start: Patterns) -> tuple[Part, Cover]:
    part = part_of(code, data.starts, data.ids, data.weights)
    cover, _ = cover_of(code, part, start, len(start.starts) - 1)
    _prune(code, part, cover, np.arange(len(cover.active)))
    tried = np.zeros(1021 + 2 * len(data), np.int64)
    while len(pairs := ranked_pairs(code, part, cover)):
        active = int(np.count_nonzero(cover.active))
        pool, moves = pool_with_unions(cover, pairs, tried, max(_UNIONS_PER_ROUND, active // 2))
        if not len(moves):
            break
        cover, places = cover_of(code, part, pool, active)
        before = cover.pattern_tallies[:, YES].copy()
        before[~cover.active] = np.inf
        if not _try_all(code, part, cover, np.where(moves < 0, -1, places[moves])):
            break
        _prune(code, part, cover, np.flatnonzero(cover.pattern_tallies[:, YES] < before))
    return part, cover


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
