"""The cover of a part: inherited patterns counted again or, after enough change, a new search."""

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ints, starts_of
from mdlframe.data.transactions import Transactions
from mdlframe_tight.cover import Code, Cover, Part, part_of
from mdlframe_tight.lengths import YES
from mdlframe_tight.pools import active_patterns, cover_of
from mdlframe_tight.questions import Patterns
from mdlframe_tight.rounds import improved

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
