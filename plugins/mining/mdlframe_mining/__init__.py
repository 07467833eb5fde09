"""The miners `eclat` and `closed`. Their kernels are imported on first use."""

from collections.abc import Iterator
from functools import partial

from mdlframe.data.transactions import Transactions
from mdlframe.hookspecs import hookimpl
from mdlframe.records import Itemsets, Miner


def _mine(
    data: Transactions, min_support: int, max_support: int | None = None, *, closed: bool
) -> Iterator[Itemsets]:
    from mdlframe_mining.walk import mine

    return mine(data, min_support, max_support, closed)


def _count(data: Transactions, min_support: int, limit: int | None = None, *, closed: bool) -> int:
    from mdlframe_mining.walk import count

    return count(data, min_support, limit, closed)


ECLAT = Miner(
    "eclat",
    "All frequent item sets.",
    partial(_mine, closed=False),
    partial(_count, closed=False),
)
CLOSED = Miner(
    "closed",
    "The frequent item sets that no item can join without lowering their support.",
    partial(_mine, closed=True),
    partial(_count, closed=True),
)


@hookimpl
def mdlframe_miners() -> Iterator[Miner]:
    yield ECLAT
    yield CLOSED
