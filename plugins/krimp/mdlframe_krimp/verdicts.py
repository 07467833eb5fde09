"""How two threads share one descent.

Each edits a draft of its own, in the same way. Most trials change nothing, so a thread skips those
that the other has found to fail, and tries later candidates while the other has the next trial in
hand. Neither ever waits, and the table is the same whatever their timing.
"""

import numpy as np

from mdlframe.arrays import Ints
from mdlframe.bitsets import inline_kernel
from mdlframe_krimp.bands import Band
from mdlframe_krimp.draft import Draft

# A verdict holds for one state of the table, so it is stored with the number of edits until then.
OPEN, TRYING, FAILS, PAYS, KINDS = range(5)
_FURTHEST = 32


def open_verdicts(draft: Draft, band: Band) -> Ints:
    """A slot for each candidate's trial in turn, and then a ring for the trials of pruning.

    The ring has room for every entry, so it cannot come round between two edits.
    """
    return np.zeros(2 * len(band.keys) + int(draft.totals[0]["entries"]), np.int64)


@inline_kernel
def verdict_on(verdicts: Ints, slot: int, edits: int) -> int:
    """Above `PAYS` if the slot is for a later state already."""
    return int(max(OPEN, verdicts[slot] - KINDS * edits))


@inline_kernel
def record(verdicts: Ints, slot: int, edits: int, verdict: int) -> None:
    # A thread that lags must not wipe out what it will need.
    verdicts[slot] = max(verdicts[slot], KINDS * edits + verdict)


@inline_kernel
def first_open(verdicts: Ints, first: int, count: int, edits: int) -> int:
    """How far past slot `first` an open trial comes before the next edit, or else -1."""
    for ahead in range(min(count, _FURTHEST)):
        verdict = verdict_on(verdicts, first + ahead, edits)
        if verdict == OPEN or verdict >= PAYS:
            return ahead if verdict == OPEN else -1
    return -1
