"""A fitted `tight` model."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ints, Json, dot
from mdlframe.data.transactions import Transactions
from mdlframe.protocols import Details, Pattern
from mdlframe_tight.escapes import regular
from mdlframe_tight.pricing import Tariff, item_prices, price_rows

NOT_SEARCHED = np.zeros(0)
_ROWS_PER_CALL = 1 << 15


@dataclass(frozen=True, eq=False)
class TightModel:
    """`usages` and `supports` count the patterns, then the items.

    The last three fields serve refits and are not saved: the items' tallies, their usages when
    patterns were last searched for, and their share of `data_bits`.
    """

    items: tuple[str, ...]
    tariff: Tariff
    usages: Ints
    supports: Ints
    model_bits: float
    data_bits: float
    item_tallies: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    searched: Floats = field(default_factory=lambda: NOT_SEARCHED)
    item_bits: float = 0.0

    def row_bits(self, data: Transactions) -> Floats:
        rows = regular(data, self.tariff.groups)
        bits = np.empty(64 * len(rows.present))
        for first in range(0, len(data), _ROWS_PER_CALL):
            runtime.checkpoint()
            price_rows(self.tariff, rows, first, bits[first : first + _ROWS_PER_CALL])
        return bits[: len(data)]

    def item_sets(self) -> list[list[int]]:
        starts, items = (array.tolist() for array in self.tariff.patterns)
        return [items[start:end] for start, end in pairwise(starts)]

    def patterns(self) -> list[Pattern]:
        """The bits are those of a yes; in the sized code, at an exposure of one."""
        item_sets = self.item_sets()
        return [self._entry(item_sets, entry, 1) for entry in np.flatnonzero(self.usages).tolist()]

    def cover(self, data: Transactions, row: int) -> list[Pattern]:
        """The entries that get a yes. The rest of the row's bits go to noes, and to any escape."""
        ids = data.row(row)[data.row(row) < len(self.items)]
        held = set(ids[np.unique(self.tariff.groups.leader[ids], return_index=True)[1]].tolist())
        item_sets, unsent, cover = self.item_sets(), set(held), []
        pairs = len(held) * (len(held) - 1) / self.tariff.mean_pairs
        for entry, items in enumerate(item_sets):
            if held.issuperset(items) and not unsent.isdisjoint(items):
                unsent -= set(items)
                cover.append(self._entry(item_sets, entry, pairs))
        for sent, item in enumerate(sorted(unsent)):
            cover.append(self._entry(item_sets, len(item_sets) + item, len(unsent) - sent))
        return cover

    def _entry(self, item_sets: list[list[int]], entry: int, exposure: float) -> Pattern:
        tariff, item = self.tariff, entry - len(item_sets)
        rate = tariff.pattern_rates[entry] if item < 0 else tariff.item_rates[item]
        if item >= 0 and not tariff.sized:
            bits = float(self._plain_item_bits[item])
        else:
            bits = -math.log2(-math.expm1(-rate * (exposure if tariff.sized else 1)))
        names = tuple(self.items[i] for i in (item_sets[entry] if item < 0 else [item]))
        return Pattern(names, int(self.usages[entry]), int(self.supports[entry]), bits)

    @cached_property
    def _plain_item_bits(self) -> Floats:
        """An item's yes, with the noes to the earlier items of its group."""
        prices, items = item_prices(self.tariff), len(self.items)
        return prices[:items] - prices[items:-1]

    def details(self) -> Details:
        supports = self.supports[len(self.tariff.pattern_rates) :]
        supports = supports[supports > 0]
        standard = float(dot(np.log2(supports.sum() / supports), supports + 2))
        return Details({"standard": standard}, {"code": "sized" if self.tariff.sized else "plain"})

    def to_json(self) -> Json:
        from mdlframe_tight.saving import dump

        return dump(self)
