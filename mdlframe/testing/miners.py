"""What compressors rely on in a miner."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise
from typing import ClassVar

import numpy as np

from mdlframe.data import Transactions
from mdlframe.records import Miner

Itemset = frozenset[int]


class MinerSuite:
    """Set `miner`. If it lists only some of the frequent sets, say which in `is_listed`."""

    miner: ClassVar[Miner]

    def is_listed(self, itemset: Itemset, supports: Mapping[Itemset, int]) -> bool:
        """Whether the miner should list this set. `supports` has every set that some row holds."""
        return True

    def _found(self, data: Transactions, low: int, high: int | None = None) -> dict[Itemset, int]:
        return dict(self._listed(data, low, high))

    def _listed(self, data: Transactions, low: int, high: int | None) -> list[tuple[Itemset, int]]:
        return [
            (frozenset(batch.ids[first:end].tolist()), support)
            for batch in list(self.miner.mine(data, low, high))
            for (first, end), support in zip(
                pairwise(batch.starts.tolist()), batch.supports.tolist(), strict=True
            )
        ]

    def _check(self, data: Transactions, low: int, high: int | None = None) -> None:
        supports = _supports(data)
        wanted = {
            itemset: support
            for itemset, support in supports.items()
            if low <= support <= (high or support) and self.is_listed(itemset, supports)
        }
        wrong = [(set(s), n) for s, n in self._found(data, low, high).items() ^ wanted.items()]
        assert not wrong, f"for supports from {low} to {high}, extra or missing: {wrong[:3]}"

    def test_batches_are_arrays_of_the_right_types(self) -> None:
        for batch in self.miner.mine(next(_databases()), 2):
            types = [getattr(array, "dtype", None) for array in batch]
            assert types == [np.int64, np.int32, np.int64], "wanted int64, int32 and int64 arrays"

    def test_the_sets_and_supports_are_right(self) -> None:
        for data in _databases():
            for low in (1, 2, 7):
                self._check(data, low)

    def test_no_set_is_listed_twice(self) -> None:
        for data in _databases():
            assert len(self._listed(data, 2, None)) == len(self._found(data, 2)), "sets repeat"

    def test_the_highest_support_is_kept_to(self) -> None:
        for data in _databases():
            self._check(data, 3, 6)
            self._check(data, 4, 4)

    def test_rows_count_by_their_weights(self) -> None:
        for data in _databases():
            self._check(data.weighted(1 + np.arange(len(data)) % 5), 9)

    def test_there_may_be_nothing_to_find(self) -> None:
        data = next(_databases())
        self._check(data, len(data) + 1)
        self._check(data.take(np.flatnonzero(data.lengths == 0)), 1)

    def test_the_count_is_that_of_the_listing(self) -> None:
        for data in _databases():
            sets = len(self._listed(data, 2, None))
            assert self.miner.count(data, 2) == self.miner.count(data, 2, sets) == sets

    def test_a_count_past_its_limit_says_so(self) -> None:
        for data in _databases():
            if limit := len(self._listed(data, 2, None)) // 2:
                assert self.miner.count(data, 2, limit) > limit, "it must come out above the limit"


def _databases() -> Iterator[Transactions]:
    """Sparse rows, one of them empty; dense rows; and a part, whose items are out of order."""
    rng = np.random.default_rng(0)
    for density in (0.3, 0.7):
        rows = [[f"i{item}" for item in range(8) if rng.random() < density] for _ in range(30)]
        data = Transactions.from_rows([*rows, []])
        yield data
    yield data.take(np.arange(3))


def _supports(data: Transactions) -> Counter[Itemset]:
    supports = Counter[Itemset]()
    for row, weight in enumerate(data.weights.tolist()):
        items = data.row(row).tolist()
        for size in range(1, len(items) + 1):
            supports.update(dict.fromkeys(map(frozenset, combinations(items, size)), weight))
    return supports
