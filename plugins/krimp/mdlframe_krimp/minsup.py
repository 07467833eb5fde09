"""`minsup=auto`: go down until the size stops falling, or the candidates grow too many."""

from collections.abc import Iterator
from itertools import pairwise

from mdlframe import runtime
from mdlframe.data.transactions import Transactions
from mdlframe.records import Miner
from mdlframe_krimp.descent import Descent

BUDGET = 1_000_000
BUDGET_ROWS = 100_000
FLAT_SHARE = 0.01
FEW_CANDIDATES = 10_000  # so quick to try that a flat curve is no reason to stop


def budget_for(data: Transactions) -> int:
    """A trial's time grows with the distinct rows, so large databases get fewer candidates."""
    return BUDGET * BUDGET_ROWS // max(len(data), BUDGET_ROWS)


def descend(descent: Descent, data: Transactions, miner: Miner, budget: int) -> tuple[int, str]:
    """Halve the support while it pays. Returns where `descent` stopped, and the reason."""
    halves = [descent.reached >> times for times in range(descent.reached.bit_length())]
    sizes = [descent.bits]

    def stops() -> Iterator[int]:
        for above, wanted in pairwise(halves):
            yield (minsup := _lowest_within(budget, data, miner, wanted, above))
            if minsup > wanted:
                return

    def has_flattened() -> bool:
        runtime.progress("Choosing the minimum support")
        sizes.append(descent.bits)
        return descent.reached in halves and descent.candidates > FEW_CANDIDATES and _is_flat(sizes)

    runtime.progress("Choosing the minimum support")
    flat = descent.down_through(stops(), has_flattened)
    return descent.reached, "lowest" if descent.reached == 1 else "flat" if flat else "budget"


def explained(minsup: int, reason: str, budget: int) -> str:
    why = {
        "budget": f"going lower would pass the budget of {budget:,} candidates. A larger "
        "--set budget=N, --miner closed or --compressor slim may compress better",
        "flat": f"the curve had flattened, with under {FLAT_SHARE:.0%} of the saving coming from "
        "the last two halvings of the support",
        "lowest": "every candidate was tried",
    }
    return f"The minimum support was set to {minsup:,}: {why[reason]}."


def _is_flat(sizes: list[float]) -> bool:
    return len(sizes) > 3 and sizes[-3] - sizes[-1] < FLAT_SHARE * (sizes[0] - sizes[-1])


def _lowest_within(budget: int, data: Transactions, miner: Miner, low: int, high: int) -> int:
    """The lowest support from `low` up whose candidates fit the budget, as those of `high` do."""
    tried = low
    while low < high:
        if miner.count(data, tried, budget) <= budget:
            high = tried
        else:
            low = tried + 1
        tried = (low + high) // 2
    return high
