"""KRIMP (Siebes, Vreeken and van Leeuwen, 2006): keep each candidate that shrinks the total."""

import hashlib
from dataclasses import dataclass, field, replace

from mdlframe.arrays import Ids, Ints
from mdlframe.data.transactions import Transactions
from mdlframe.options import absolute_support
from mdlframe.protocols import Details
from mdlframe.records import Miner, Setup
from mdlframe_krimp import minsup as auto
from mdlframe_krimp.coder import TableCoder
from mdlframe_krimp.descent import Descent
from mdlframe_krimp.draft import finished
from mdlframe_krimp.sources import Given, Mined, read_candidates
from mdlframe_krimp.table import KrimpTable


@dataclass(frozen=True)
class KrimpCoder(TableCoder):
    """`fitted` holds the table of the whole database, if choosing `minsup` has already made it."""

    prune: bool
    miner: Miner
    minsup: int = 1
    given: tuple[Ints, Ids] | None = None
    fitted: dict[bytes, KrimpTable] = field(default_factory=dict)
    report: Details = field(default_factory=Details)

    def fit(self, part: Transactions) -> KrimpTable:
        may_be_whole = self.fitted and part.total_weight == self.whole_rows
        if may_be_whole and (table := self.fitted.get(_digest(part))):
            return table
        descent = self.descent(part)
        descent.down_to(self.minsup)
        return self.table(descent, part)

    def descent(self, part: Transactions) -> Descent:
        source = Given(*self.given, part) if self.given else Mined(self.miner, part)
        return Descent(part, source, self.prune)

    def table(self, descent: Descent, part: Transactions) -> KrimpTable:
        table = KrimpTable(
            *finished(descent.draft, part),
            report=Details(figures={"candidates": descent.candidates, "minsup": self.minsup}),
            points=descent.points(self.minsup),
        )
        return self.reported(table, part)

    def details(self) -> Details:
        return self.report


def prepare(data: Transactions, setup: Setup) -> KrimpCoder:
    options, rows = setup.options, data.total_weight
    assert setup.miner
    coder = KrimpCoder(options.sanitize, rows, options.prune, setup.miner)
    is_auto = str(options.minsup).strip().lower() == "auto"
    minsup = 1 if is_auto else absolute_support(options.minsup, rows)
    figures: dict[str, str | int | float] = {"minsup": minsup}
    if options.candidates:
        starts, ids, notices = read_candidates(options.candidates, data.items)
        report = Details(figures=figures, notices=notices)
        return replace(coder, minsup=minsup, given=(starts, ids), report=report)
    if not is_auto:
        return replace(coder, minsup=minsup, report=Details(figures=figures))
    descent, budget = coder.descent(data), options.budget or auto.budget_for(data)
    minsup, reason = auto.descend(descent, data, setup.miner, budget)
    report = Details(
        figures={"minsup": minsup},
        notices=[auto.explained(minsup, reason, budget)],
    )
    coder = replace(coder, minsup=minsup, report=report)
    return replace(coder, fitted={_digest(data): coder.table(descent, data)})


def _digest(data: Transactions) -> bytes:
    digest = hashlib.sha256()
    for array in (data.starts, data.ids, data.weights):
        digest.update(array.tobytes())
    return digest.digest()
