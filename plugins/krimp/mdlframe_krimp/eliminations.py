"""The steps of the model-driven search on copies of one code table (2009, Algorithm 2)."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Flags, Ints, dot
from mdlframe.data.transactions import Transactions
from mdlframe.protocols import Elimination
from mdlframe_krimp import removals
from mdlframe_krimp.copies import Copies, cover_rows, database_of, price_rows, row_steps
from mdlframe_krimp.table import CodeTable


def eliminations(data: Transactions, table: CodeTable, k: int) -> Iterator[Elimination]:
    search = _Search(data, table, k)
    yield search.state()
    while removal := search.best_removal():
        search.remove(*removal)
        yield search.state()


class _Search:
    """Copies that have never held a row are all alike, so only the first of them is `live`."""

    def __init__(self, data: Transactions, table: CodeTable, k: int) -> None:
        self.data, self.table, self.database = data, table, database_of(data, table)
        entries, codes = len(table.usages), len(table.all_usages)
        self.copies = Copies(
            np.ones((k, entries), np.bool_),
            np.zeros(len(data), np.int64),
            np.zeros((k, codes), np.int64),
            np.empty((k, len(data.ids) + len(data)), np.int32),
            np.full((k, codes), -1.0),
            np.zeros((k, len(data))),
        )
        for first, end in row_steps(len(data)):
            cover_rows(self.database, self.copies, first, end)
        self.first_covers = self.copies.covers[0].copy()
        self.trials = removals.no_trials(self.database, self.copies)
        self.ledger = removals.empty_ledger(table, k, data.total_weight)
        self.live = 1
        self._settle()

    def _settle(self) -> None:
        """Bring the codes and prices up to date with the usages."""
        copies = self.copies
        if self.live < len(copies.kept) and (copies.owners == self.live - 1).any():
            copies.covers[self.live] = self.first_covers
            self.live += 1
        usages = copies.usages[: self.live]
        codes = usages.sum(axis=1) + copies.kept[: self.live].sum(axis=1) + len(self.table.names)
        bits = np.log2(np.maximum(codes, 1)[:, None] / (usages + 1))
        for copy in (bits != copies.bits[: self.live]).any(axis=1).nonzero()[0].tolist():
            runtime.checkpoint()
            copies.bits[copy] = bits[copy]
            price_rows(self.database, copies, copy)
        removals.find_rivals(copies, self.trials, self.live)
        self.ledger.sent[: self.live] = usages.sum(axis=1)
        self.ledger.different[: self.live] = np.count_nonzero(usages, axis=1)

    def best_removal(self) -> tuple[int, int] | None:
        """The copy and the entry, among the entries that their own copy uses."""
        self.trials.heads[: self.live] = -1
        moves = 0
        for first, end in row_steps(len(self.data)):
            moves = removals.plan_moves(self.database, self.copies, self.trials, first, end, moves)
        if not moves:
            return None
        growths = np.full((self.live, self.copies.kept.shape[1]), np.inf)
        for copy in range(self.live):
            runtime.checkpoint()
            removals.try_removals(self.copies, self.trials, self.ledger, copy, growths[copy])
        return divmod(int(np.argmax(growths < growths.min() + removals.TIE)), growths.shape[1])

    def remove(self, copy: int, entry: int) -> None:
        """Make the removal as it was tried, and then let all rows move under the new codes."""
        removals.remove(self.database, self.copies, self.trials, copy, entry)
        self._settle()
        removals.reassign(self.database, self.copies, self.trials)
        self._settle()

    def state(self) -> Elimination:
        usages, ledger = self.copies.usages[: self.live], self.ledger
        bits = dot(np.log2(np.maximum(ledger.sent, 1)), ledger.sent + ledger.different)
        bits += ((usages > 0) * ledger.standard - ledger.savings[usages]).sum()
        owners, kept = self.copies.owners.copy(), self.copies.kept[: self.live].copy()
        sizes = np.bincount(owners, self.data.weights).astype(np.int64)
        return Elimination(float(bits), sizes[sizes > 0], partial(self._tables, kept, owners))

    def _tables(self, kept: Flags, owners: Ints) -> list[CodeTable]:
        return [
            self.table.recounted(self.data.take(np.flatnonzero(owners == copy)), kept[copy])
            for copy in np.unique(owners)
        ]
