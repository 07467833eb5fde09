"""How many rows of each component hold each item, and each pattern of any component."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mdlframe.arrays import Ids, Ints
from mdlframe.data.transactions import Transactions
from mdlframe.interrupts import safe_interrupts
from mdlframe.results.placement import Placement

_BLOCK_ROWS = 2**14


@dataclass(frozen=True, eq=False)
class Profile:
    """`counts[c, f]` rows of component `c` hold feature `f`: first the items, then the patterns."""

    items: tuple[str, ...]
    columns: Ids
    patterns: list[tuple[int, ...]]
    counts: Ints
    sizes: Ints

    @classmethod
    @safe_interrupts()
    def of(cls, placement: Placement, itemsets: Iterable[tuple[str, ...]]) -> Self:
        data: Transactions = placement.entries
        number_of = {name: number for number, name in enumerate(data.items)}
        named = (names for names in itemsets if len(names) > 1 and number_of.keys() >= set(names))
        patterns = sorted({tuple(sorted(number_of[name] for name in names)) for names in named})
        if patterns:
            from mdlframe.results.supports import SupportCounter

            counter = SupportCounter(patterns, len(data.items))
        counts = np.zeros((len(placement.sizes), len(data.items) + len(patterns)), np.int64)
        for own, entries in zip(counts, placement.members, strict=True):
            for start in range(0, len(entries), _BLOCK_ROWS):
                block = entries[start : start + _BLOCK_ROWS]
                part = data.take(block).weighted(placement.weights[block])
                own[: len(data.items)] += part.supports
                if patterns:
                    own[len(data.items) :] += counter.supports(part)
        return cls(data.items, data.columns, patterns, counts, placement.sizes)

    def grouped(self, groups: list[list[int]]) -> Self:
        """The profile of coarser components, each made of some of these."""
        counts = np.array([self.counts[members].sum(axis=0) for members in groups])
        sizes = np.array([self.sizes[members].sum() for members in groups])
        return replace(self, counts=counts, sizes=sizes)

    @cached_property
    def totals(self) -> Ints:
        totals: Ints = self.counts.sum(axis=0)
        return totals

    @cached_property
    def values(self) -> dict[int, list[int]]:
        """The items of each table column."""
        values: dict[int, list[int]] = {}
        for item in np.flatnonzero(self.columns >= 0).tolist():
            values.setdefault(int(self.columns[item]), []).append(item)
        return values

    @cached_property
    def feature_of(self) -> dict[frozenset[str], int]:
        features = range(len(self.totals))
        return {frozenset(self.names(self.itemset(feature))): feature for feature in features}

    def itemset(self, feature: int) -> tuple[int, ...]:
        items = len(self.items)
        return (feature,) if feature < items else self.patterns[feature - items]

    def names(self, items: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.items[item] for item in items)

    def subject(self, item: int) -> int:
        """What an item speaks of: the same number for all the values of one column."""
        return item if self.columns[item] < 0 else -1 - int(self.columns[item])

    def column_name(self, column: int) -> str:
        return self.items[self.values[column][0]].partition("=")[0]
