"""The calls that treat a database as one: compressing it, and mining its item sets."""

import logging
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from mdlframe import runtime
from mdlframe.api.start import Choice
from mdlframe.data import Transactions, read
from mdlframe.errors import InputError
from mdlframe.interrupts import safe_interrupts
from mdlframe.options import absolute_support
from mdlframe.protocols import HasCurve
from mdlframe.records import Itemsets, Miner
from mdlframe.registry import installed
from mdlframe.results.code_table import CodeTable, Sweep
from mdlframe.search import known

if TYPE_CHECKING:
    from mdlframe.results.itemsets import MinedSets

MOST_WRITTEN = 1_000_000_000
MOST_HELD = 100_000_000
_AUTO_SETS = 10_000
_UNCOUNTED_SETS = 2**21

log = logging.getLogger(__name__)


@safe_interrupts()
def compress(
    data: Any,
    *,
    compressor: str = "krimp",
    jobs: int | None = None,
    progress: runtime.Listener | None = None,
    options: Mapping[str, Any] | None = None,
    **more_options: Any,
) -> CodeTable:
    """Fit one code table. Any other keyword, such as `minsup`, is an option of the compressor."""
    choice = Choice.of(compressor, {**(options or {}), **more_options})
    reading = read(data, kind=choice.compressor.takes)
    with runtime.running(jobs, progress):
        problem, _, coder = choice.prepare(reading.dataset)
        return CodeTable(reading, compressor, known.fit_whole(problem, coder))


def sweep(data: Any, **arguments: Any) -> Sweep:
    """The size at each minimum support down to `minsup`, from one run of `compress`."""
    table = compress(data, **arguments)
    if not isinstance(table.model, HasCurve) or not table.model.curve():
        raise InputError(
            f"compressor '{table.compressor}' passes through no minimum supports here, so there is "
            "nothing to sweep; try the compressor 'krimp'"
        )
    return Sweep(table, table.model.curve())


@safe_interrupts()
def mine(data: Any, minsup: int | str = "auto", *, miner: str = "eclat") -> "MinedSets":
    """The item sets that at least `minsup` rows hold: a count, a share such as `2%`, or `auto`."""
    from mdlframe.results.itemsets import MinedSets

    mining = Mining.of(data, minsup, miner)
    return MinedSets(mining.data.items, mining.minsup, list(mining.batches(MOST_HELD)))


class Mining(NamedTuple):
    data: Transactions
    minsup: int
    miner: Miner

    @classmethod
    def of(cls, source: Any, minsup: int | str, name: str) -> "Mining":
        miner, data = installed().miners[name], read(source).dataset
        if str(minsup).strip().lower() != "auto":
            return cls(data, absolute_support(minsup, data.total_weight), miner)
        support = bisect_left(
            range(data.total_weight),
            True,
            lo=min(2, data.total_weight),
            key=lambda support: miner.count(data, support, _AUTO_SETS) <= _AUTO_SETS,
        )
        log.info("Minimum support %s, chosen to give at most %s sets.", support, f"{_AUTO_SETS:,}")
        return cls(data, support, miner)

    def count(self, limit: int | None = None) -> int:
        return int(self.miner.count(self.data, self.minsup, limit))

    def batches(self, limit: int) -> Iterator[Itemsets]:
        """The sets, or none if they exceed `limit`. Only a long listing is counted beforehand."""
        batches, first, sets = iter(self.miner.mine(self.data, self.minsup)), [], 0
        for batch in batches:
            first.append(batch)
            if (sets := sets + len(batch.supports)) > _UNCOUNTED_SETS:
                break
        if sets > _UNCOUNTED_SETS and self.count(limit) > limit:
            raise InputError(
                f"a minimum support of {self.minsup:,} gives more item sets than the limit of "
                f"{limit:,}; raise it, use the miner 'closed', or only count them"
            )
        yield from first
        yield from batches
