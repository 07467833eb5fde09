"""Counting the rows that hold each of many item sets."""

from collections.abc import Sequence

import numpy as np

from mdlframe.arrays import Ints, Words, starts_of
from mdlframe.bitsets import item_bitsets, kernel, popcount, slots_for
from mdlframe.data.transactions import Transactions


class SupportCounter:
    def __init__(self, itemsets: Sequence[Sequence[int]], item_count: int) -> None:
        # Rare items go first, so that most words are ruled out by one look.
        cells = [item for itemset in itemsets for item in sorted(itemset, reverse=True)]
        items, self._cells = np.unique(np.array(cells, np.int64), return_inverse=True)
        self._starts = starts_of(np.array([len(itemset) for itemset in itemsets], np.int64))
        self._places = np.full(item_count, -1, np.int64)
        self._places[items] = np.arange(len(items))
        self._size = len(items)

    def supports(self, data: Transactions) -> Ints:
        slots = slots_for(data.weights)
        bitsets = item_bitsets(data.starts, data.ids, slots, self._places, self._size)
        supports = np.zeros_like(self._starts[1:])
        _count(bitsets, slots.word_weights, self._starts, self._cells, supports)
        return supports


@kernel
def _count(bitsets: Words, word_weights: Ints, starts: Ints, cells: Ints, supports: Ints) -> None:
    for itemset in range(len(supports)):
        for word in range(len(word_weights)):
            rows, cell = bitsets[cells[starts[itemset]], word], starts[itemset] + 1
            while rows and cell < starts[itemset + 1]:
                rows &= bitsets[cells[cell], word]
                cell += 1
            supports[itemset] += popcount(rows) * word_weights[word]
