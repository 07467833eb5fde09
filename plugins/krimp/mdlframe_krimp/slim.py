"""SLIM (Smets and Vreeken, 2012): grow the table from unions of entries that are used together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Ids, Ints, starts_of
from mdlframe.bitsets import kernel
from mdlframe.data.transactions import Transactions
from mdlframe.protocols import Details
from mdlframe_krimp.coder import TableCoder
from mdlframe_krimp.draft import Draft, finished, must_pause, resumed, standard_draft
from mdlframe_krimp.editing import commit, note_change
from mdlframe_krimp.joining import join
from mdlframe_krimp.partners import ranking_for, with_room
from mdlframe_krimp.table import CodeTable
from mdlframe_krimp.trial import count_support, stage, trial

LEVELS = 2


@dataclass(frozen=True)
class SlimCoder(TableCoder):
    def fit(self, part: Transactions) -> CodeTable:
        return self.refit(part, ())

    def refit(self, part: Transactions, earlier: Sequence[CodeTable]) -> CodeTable:
        """Start from the entries of the earlier tables, prune them, and go on joining."""
        draft = standard_draft(part, LEVELS)
        if earlier:
            draft = _with_entries(draft, *_entries_of(earlier))
        ranking = ranking_for(draft)
        while not join(draft, ranking):
            draft = resumed(draft)
            ranking = with_room(ranking, draft)
            runtime.checkpoint()
            runtime.progress("Compressing", int(ranking.tally[0]["tried"]))
        report = Details(figures={"candidates": int(ranking.tally[0]["tried"])})
        return self.reported(CodeTable(*finished(draft, part), report=report), part)


def _entries_of(tables: Sequence[CodeTable]) -> tuple[Ints, Ids]:
    """The different entries of these tables, longest first."""
    if len(tables) == 1:
        return tables[0].starts, tables[0].ids
    entries = dict.fromkeys(tuple(entry) for table in tables for entry in table.entries())
    ordered = sorted(entries, key=len, reverse=True)
    ids = np.array([item for entry in ordered for item in entry], np.int32)
    return starts_of(np.array([len(entry) for entry in ordered], np.int64)), ids


def _with_entries(draft: Draft, starts: Ints, ids: Ids) -> Draft:
    done = 0
    while (done := _insert(draft, starts, ids.view(np.uint32), done)) < len(starts) - 1:
        draft = resumed(draft)
        runtime.checkpoint()
    return resumed(draft)


@kernel
def _insert(draft: Draft, starts: Ints, items: Ids, done: int) -> int:
    """Add the entries that some row can use, whatever they cost, and queue them for pruning."""
    while done < len(starts) - 1 and not must_pause(draft.totals[0]):
        length = starts[done + 1] - starts[done]
        number = stage(draft, items, starts[done], length, np.int64(0))
        count_support(draft, number)
        bits = trial(draft, number, length)
        if draft.entries[number].change:
            commit(draft, number, bits)
            note_change(draft, number, np.bool_(True))
        done += 1
    return done
