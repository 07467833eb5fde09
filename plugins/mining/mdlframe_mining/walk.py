"""The depth-first walk over item sets that both miners share, run in short steps."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from mdlframe import runtime
from mdlframe.data.transactions import Transactions
from mdlframe.records import Itemsets
from mdlframe_mining.families import Families, Query, listed, no_families, set_count
from mdlframe_mining.narrow import OUTER_WORDS, no_narrow
from mdlframe_mining.wide import at_root, room_for, walk

STEP_WORK = 1 << 20  # nodes copied between checkpoints: some milliseconds
SPARE_NODES = 1 << 13


def mine(
    data: Transactions, min_support: int, max_support: int | None, closed: bool
) -> Iterator[Itemsets]:
    highest = data.total_weight if max_support is None else min(max_support, data.total_weight)
    if min_support <= highest:
        for families in _steps(data, Query(int(min_support), int(highest), closed)):
            yield from listed(families)


def count(data: Transactions, min_support: int, limit: int | None, closed: bool) -> int:
    sets = 0
    if min_support <= data.total_weight:
        for families in _steps(data, Query(int(min_support), 0, closed)):
            sets = set_count(families)
            if limit is not None and sets > limit:
                break
    return sets


def _steps(data: Transactions, query: Query) -> Iterator[Families]:
    """Walk all the frequent sets, pausing whenever the log is full or a step's work is done."""
    if query.min_support < 1:
        raise ValueError(f"the minimum support must be at least 1, not {query.min_support}")
    wide, narrow = at_root(data), no_narrow(2 * len(data) + SPARE_NODES)
    families = no_families(int(data.lengths.max()))
    while not walk(wide, narrow, families, query, STEP_WORK):
        yield families
        runtime.checkpoint()
        wanted, nodes = wide.state[0], narrow.state[0]["wanted_nodes"]
        wide = wide._replace(
            branches=_grown(wide.branches, wanted["wanted_branches"]),
            cells=_grown(wide.cells, wanted["wanted_cells"]),
        )
        narrow = narrow._replace(
            nodes=_grown(narrow.nodes, nodes), outer=_grown(narrow.outer, nodes * OUTER_WORDS)
        )
    yield families


def _grown(array: NDArray[Any], wanted: int) -> NDArray[Any]:
    if wanted <= len(array):
        return array
    grown = room_for(wanted, array.dtype)
    grown[: len(array)] = array
    return grown
