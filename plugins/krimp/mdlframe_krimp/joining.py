"""SLIM's loop: try unions in order of their estimated gain, and keep those that shrink the total.

Ranking every pair again after each change would cost far more than the trials. So estimates are
allowed to go stale, and an entry's pairs are looked at again when it comes out on top, or when its
usage has moved far. Each round starts by looking at them all.
"""

import numpy as np

from mdlframe.arrays import Ints
from mdlframe.bitsets import inner_kernel, kernel
from mdlframe_krimp.columns import int64
from mdlframe_krimp.draft import Draft, must_pause, sort_items
from mdlframe_krimp.editing import commit, forget_changes, note_change, prune_one
from mdlframe_krimp.partners import Ranking, estimated_gain, find_partners, most_promising, promise
from mdlframe_krimp.trial import ROUNDING, count_support, pays, stage, trial

NEAR_BEST = 0.95  # a union is tried if it promises this share of the best promise
FAR = 0.1  # an entry is ranked again once its usage has moved by this share
SETTLED = 1e-4  # no round follows one that saved less than this share of the total


@kernel
def join(draft: Draft, ranking: Ranking, doubts: Ints) -> bool:
    """Put the entries in `doubts` up for pruning, then join until no union helps.

    Returns False if a pause came first.
    """
    totals, tally = draft.totals[0], ranking.tally[0]
    while not must_pause(totals):
        if totals.changed:
            if not prune_one(draft):
                _review_changes(draft, ranking)
        elif tally.doubted < len(doubts):
            note_change(draft, doubts[tally.doubted], True)
            tally.doubted += 1
        elif ranking.promises[1] > 0:
            _try_unions(draft, ranking, most_promising(ranking.promises))
        elif tally.bits_before_round - totals.bits > SETTLED * totals.bits + ROUNDING:
            tally.bits_before_round = totals.bits
            for number in range(totals.entries):
                if draft.entries[number].usage:
                    ranking.ranks[number].ranked_usage = draft.entries[number].usage
                    _reopen(ranking, number)
        else:
            return True
    return False


@inner_kernel
def _reopen(ranking: Ranking, number: int) -> None:
    ranking.ranks[number].ceiling = np.inf
    promise(ranking.promises, number, np.inf)


@inner_kernel
def _review_changes(draft: Draft, ranking: Ranking) -> None:
    for index in range(draft.totals[0].changed):
        number = int64(draft.changed[index])
        if _has_moved(draft.entries[number], ranking.ranks[number]):
            _reopen(ranking, number)
    forget_changes(draft)


@inner_kernel
def _has_moved(entry: np.record, rank: np.record) -> bool:
    return bool(abs(entry.usage - rank.ranked_usage) > FAR * rank.ranked_usage)


@inner_kernel
def _try_unions(draft: Draft, ranking: Ranking, number: int) -> None:
    """Try this entry's unions, best first, until one is kept or another entry promises more."""
    promise(ranking.promises, number, np.float64(0))
    count, gains = _rank_unions(draft, ranking, number), ranking.gains
    while count:
        best = 0
        for index in range(count):
            if gains[index] > gains[best]:
                best = index
        gain, partner = gains[best], int64(ranking.partners[best])
        if gain < NEAR_BEST * ranking.promises[1] or _is_kept(draft, ranking, number, partner):
            promise(ranking.promises, number, gain)
            return
        ranking.ranks[number].ceiling = gain - ROUNDING
        if must_pause(draft.totals[0]):
            promise(ranking.promises, number, gain)
            return
        count -= 1
        gains[best], ranking.partners[best] = gains[count], ranking.partners[count]


@inner_kernel
def _rank_unions(draft: Draft, ranking: Ranking, number: int) -> int:
    """List this entry's untried unions that promise a gain. If it has moved, tell its partners."""
    entry, own = draft.entries[number], ranking.ranks[number]
    has_moved, kept, leaves = _has_moved(entry, own), 0, len(ranking.promises) // 2
    if has_moved:
        own.ranked_usage = entry.usage
    for index in range(find_partners(draft, ranking, number) if entry.usage else 0):
        partner = int64(ranking.partners[index])
        other, rank = draft.entries[partner], ranking.ranks[partner]
        together, rank.together = rank.together, 0
        is_own = other.usage > entry.usage or (other.usage == entry.usage and partner < number)
        if partner == number or not (is_own or has_moved):
            continue
        gain = estimated_gain(draft, entry, other, together)
        if is_own and ROUNDING < gain < own.ceiling:
            ranking.partners[kept], ranking.gains[kept] = partner, gain
            kept += 1
        elif not is_own and gain > max(ROUNDING, ranking.promises[leaves + partner]):
            promise(ranking.promises, partner, gain)
            if gain >= rank.ceiling:
                rank.ceiling = np.inf
    return kept


@inner_kernel
def _is_kept(draft: Draft, ranking: Ranking, one: int, other: int) -> bool:
    """Add the union of two entries if that shrinks the total."""
    length = int64(0)
    for part in (one, other):
        entry = draft.entries[part]
        for step in range(entry.length):
            ranking.union[length] = draft.items[entry.start + step]
            length += 1
    start = int64(0)
    sort_items(ranking.union, start, length)
    number = stage(draft, ranking.union, start, length, start)
    count_support(draft, number)
    ranking.tally[0].tried += 1
    bits = trial(draft, number, length)
    enters = pays(draft.entries[number], bits)
    if enters:
        commit(draft, number, bits)
    return enters
