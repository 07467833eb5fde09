"""The kernel that offers a band's candidates to a draft, and prunes after each that enters."""

import numpy as np

from mdlframe.arrays import Ints
from mdlframe.bitsets import inline_kernel, kernel
from mdlframe_krimp.bands import Band
from mdlframe_krimp.columns import Records, int64
from mdlframe_krimp.draft import Draft, must_pause
from mdlframe_krimp.editing import commit, forget_changes, least_used
from mdlframe_krimp.trial import pays, stage, trial
from mdlframe_krimp.verdicts import FAILS, PAYS, TRYING, first_open, record, verdict_on
from mdlframe_krimp.waiting import order_one, screen

POINT = np.dtype(
    [("support", np.int64), ("bits", np.float64), ("candidates", np.int64), ("patterns", np.int64)]
)


@kernel
def offer(
    draft: Draft,
    band: Band,
    pruning: bool,
    waiting: Records,
    points: Records,
    cursors: Records,
    verdicts: Ints,
) -> bool:
    """Go on through the band until it is done, or a pause is due."""
    totals, cursor, keys = draft.totals[0], cursors[0], band.keys
    while not must_pause(totals):
        support = band.order.top_support - cursor.group // band.order.longest
        length = band.order.longest - cursor.group % band.order.longest
        queued = least_used(draft) if pruning else -1
        if queued < 0:
            forget_changes(draft)
        if queued >= 0 or (cursor.ordered and not cursor.heaped):
            _try_one(draft, band, queued, length, support, waiting, cursor, verdicts)
        elif cursor.key < len(keys) and keys[cursor.key] >> band.shift == cursor.group:
            screen(draft, band, length, waiting, cursor)
        elif cursor.heaped:
            order_one(waiting, cursor, band.items, length)
            totals.work += 8
        else:
            if cursor.key:
                cursor.points += cursor.points == 0 or points[cursor.points - 1].support != support
                point = points[cursor.points - 1]
                point.support, point.bits, point.patterns = support, totals.bits, totals.patterns
                point.candidates = cursor.before + cursor.key
            if cursor.key == len(keys):
                return True
            cursor.group = keys[cursor.key] >> band.shift
    return False


@inline_kernel
def _try_one(
    draft: Draft,
    band: Band,
    queued: int,
    length: int,
    support: int,
    waiting: Records,
    cursor: np.record,
    verdicts: Ints,
) -> None:
    """Decide on the `queued` entry or, if there is none, on the next candidate.

    If another thread is trying that one, leave it undecided and try a later candidate.
    """
    edits, slot, candidates = draft.totals[0].edits, cursor.offered, len(band.keys)
    if queued >= 0:
        slot = candidates + cursor.pruned % (len(verdicts) - candidates)
    verdict = verdict_on(verdicts, slot, edits)
    later = first_open(verdicts, cursor.offered, cursor.ordered, edits) if verdict == TRYING else -1
    if verdict != FAILS:
        if queued >= 0 and later < 0:
            number, level = queued, int64(draft.entries[queued].length)
        else:
            slot = cursor.offered + max(later, 0)
            start = waiting[cursor.ordered - max(later, 0)].start
            number, level = stage(draft, band.items, start, length, support), length - 1
        record(verdicts, slot, edits, TRYING)
        bits = trial(draft, number, level)
        verdict = PAYS if pays(draft.entries[number], bits) else FAILS
        record(verdicts, slot, edits, verdict)
    if later >= 0:
        return
    if queued >= 0:
        draft.entries[queued].is_queued = False
        cursor.pruned += 1
    else:
        cursor.offered += 1
        cursor.ordered -= 1
    if verdict == PAYS:
        commit(draft, number, bits)
