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
from mdlframe_krimp.columns import int64
from mdlframe_krimp.draft import Draft, finished, must_pause, resumed, standard_draft
from mdlframe_krimp.editing import commit, forget_changes
from mdlframe_krimp.joining import join
from mdlframe_krimp.partners import Ranking, ranking_for, with_room
from mdlframe_krimp.table import CodeTable
from mdlframe_krimp.trial import count_support, stage, trial

# Some unions pay only together. A first pass that spells entries at this share of their price
# lets them in, and a second pass at the full price prunes those that do not earn it.
DISCOUNT = 0.5


@dataclass(frozen=True)
class SlimCoder(TableCoder):
    def fit(self, part: Transactions) -> CodeTable:
        return self.refit(part, ())

    def refit(self, part: Transactions, earlier: Sequence[CodeTable]) -> CodeTable:
        """Start from the entries of the earlier tables, prune them, and go on joining."""
        draft = standard_draft(part)
        standard_total = draft.totals[0]["bits"]
        ranking = ranking_for(draft)
        if earlier:
            draft = _with_entries(draft, *_entries_of(earlier))
        else:
            _scale_spelling(draft, DISCOUNT)
            draft, ranking = _joined(draft, ranking)
            _scale_spelling(draft, 1 / DISCOUNT)
        draft, ranking = _joined(draft, ranking)
        if draft.totals[0]["bits"] > standard_total:
            draft, ranking = _joined(standard_draft(part), ranking)
        report = Details(figures={"candidates": int(ranking.tally[0]["tried"])})
        return self.reported(CodeTable(*finished(draft, part), report=report), part)


def _joined(draft: Draft, ranking: Ranking) -> tuple[Draft, Ranking]:
    """Prune the whole table, least used entries first, and then join."""
    usages = draft.entries["usage"][len(draft.taken) : draft.totals[0]["entries"]]
    doubts = len(draft.taken) + np.argsort(usages, kind="stable")
    ranking.tally[0]["doubted"], ranking.tally[0]["bits_before_round"] = 0, np.inf
    while not join(draft, ranking := with_room(ranking, draft), doubts):
        draft = resumed(draft)
        runtime.checkpoint()
        runtime.progress("Compressing", int(ranking.tally[0]["tried"]))
    return draft, ranking


def _scale_spelling(draft: Draft, factor: float) -> None:
    spelling = draft.entries["standard_bits"]
    draft.totals[0]["bits"] += (factor - 1) * spelling[draft.entries["usage"] > 0].sum()
    spelling *= factor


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
    """Add the entries that some row can use, whatever they cost."""
    while done < len(starts) - 1 and not must_pause(draft.totals[0]):
        length = starts[done + 1] - starts[done]
        number = stage(draft, items, starts[done], length, int64(0))
        count_support(draft, number)
        bits = trial(draft, number, length)
        if draft.entries[number].change:
            commit(draft, number, bits)
            forget_changes(draft)
        done += 1
    return done
