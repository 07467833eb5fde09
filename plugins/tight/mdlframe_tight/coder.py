"""The `tight` compressor, prepared for one database."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdlframe.arrays import Floats, starts_of
from mdlframe.data.transactions import Transactions
from mdlframe_tight.cover import ORDER_BITS, Code
from mdlframe_tight.fitting import best_cover
from mdlframe_tight.groups import find_groups, no_groups
from mdlframe_tight.lengths import (
    BITS,
    PRIOR_BITS,
    YES,
    best_prior,
    item_prior,
    naming_bits,
    pattern_prior,
    rates_and_bits,
)
from mdlframe_tight.model import TightModel
from mdlframe_tight.pools import active_patterns
from mdlframe_tight.pricing import Tariff
from mdlframe_tight.proposal import settled
from mdlframe_tight.questions import NO_PATTERNS, PATTERN_ITEMS, Groups, Patterns

_CHOICE_OF_CODE_BITS = math.log2(3)
_DEAR_GROUPS = 0.02  # of the least size that any code could reach


@dataclass(frozen=True, eq=False)
class TightCoder:
    """`blank` is the tariff of a model that has seen no rows."""

    code: Code
    blank: Tariff
    once: float
    others: tuple["TightCoder", ...] = ()

    def shared_bits(self) -> float:
        return self.once

    def alternatives(self) -> Sequence["TightCoder"]:
        return self.others

    def fit(self, part: Transactions) -> TightModel:
        return self.refit(part, ())

    def refit(self, part: Transactions, earlier: Sequence[TightModel]) -> TightModel:
        start = _joined([model.tariff.patterns for model in earlier])
        searched = earlier[0].searched if len(earlier) == 1 else None
        cover, supports, searched = best_cover(self.code, part, start, searched)
        patterns, tallies = active_patterns(cover), cover.pattern_tallies[cover.active]
        pattern_rates = np.empty(len(tallies))
        rates_and_bits(self.code.pattern_prior, tallies, pattern_rates)
        other_bits = tallies[:, BITS].sum() + cover.totals[ORDER_BITS]
        other_bits -= part.total_weight * math.log2(1 - 2.0**-self.blank.escape_bits)
        if self.blank.sized:
            other_bits += self.blank.size_bits[part.lengths] @ part.weights
        model = TightModel(
            part.items,
            self.blank._replace(patterns=patterns, pattern_rates=pattern_rates),
            np.concatenate([tallies[:, YES], cover.item_tallies[:, YES]]).astype(np.int64),
            np.concatenate([cover.supports[cover.active], supports]),
            naming_bits(patterns.starts, len(part.items)),
            float(other_bits),
            cover.item_tallies,
            searched,
        )
        return self._with_items_priced(model)

    def _with_items_priced(self, model: TightModel) -> TightModel:
        rates = np.empty(len(model.items))
        bits = rates_and_bits(self.code.item_prior, model.item_tallies, rates)
        return replace(
            model,
            tariff=model.tariff._replace(item_rates=rates),
            data_bits=model.data_bits - model.item_bits + bits,
            item_bits=bits,
        )

    def tuned(self, models: Sequence[TightModel]) -> tuple["TightCoder", Sequence[TightModel]]:
        prior = best_prior(self.code.item_prior, np.concatenate([m.item_tallies for m in models]))
        if prior == self.code.item_prior:
            return self, models
        coder = replace(self, code=self.code._replace(item_prior=prior))
        return coder, [coder._with_items_priced(replace(m, searched=None)) for m in models]

    def propose(self, part: Transactions, start: Floats) -> Floats:
        return settled(part, self.blank.sized, np.array(start, np.float64, order="C"))


def _joined(pools: Sequence[Patterns]) -> Patterns:
    if len(pools) < 2:
        return pools[0] if pools else NO_PATTERNS
    lengths = np.concatenate([np.diff(pool.starts) for pool in pools])
    return Patterns(starts_of(lengths), np.concatenate([pool.items for pool in pools]))


def prepare(whole: Transactions) -> TightCoder:
    """The plain code, with the alternatives that may do better on this database."""
    groups, group_bits = find_groups(whole)
    loose, others = no_groups(len(whole.items)), []
    if (whole.columns < 0).any():
        if 2 * whole.supports[groups.complete].sum() < whole.supports.sum():  # else it is a table
            size_bits, regret = _size_code(whole)
            others.append(_coder(whole, loose, regret, size_bits))
        if group_bits > _DEAR_GROUPS * whole.weights @ np.log2(whole.total_weight / whole.weights):
            others.append(_coder(whole, loose, 0.0, np.zeros(0)))
    return replace(_coder(whole, groups, group_bits, np.zeros(0)), others=tuple(others))


def _size_code(whole: Transactions) -> tuple[Floats, float]:
    """The bits of each row size, and what learning them adds. The prior is 1 / (s + 1)(s + 2)."""
    counts = np.bincount(whole.lengths, whole.weights, len(whole.items) + 1)
    sizes = np.arange(len(counts))
    prior, rows = 1 / ((sizes + 1) * (sizes + 2)), whole.total_weight
    size_bits = np.log2((rows + 1) / (counts + prior))
    seen = np.flatnonzero(counts)
    nats = math.lgamma(rows + 1) - sum(
        math.lgamma(counts[size] + prior[size]) - math.lgamma(prior[size]) for size in seen
    )
    return size_bits, float(nats / math.log(2) - counts @ size_bits)


def _coder(whole: Transactions, groups: Groups, once: float, size_bits: Floats) -> TightCoder:
    sized, rows, items = len(size_bits) > 0, whole.total_weight, len(whole.items)
    mean_pairs = max(1.0, float(whole.lengths * (whole.lengths - 1) @ whole.weights) / rows)
    pattern_items = min(items, PATTERN_ITEMS)
    code = Code(groups, item_prior(sized), pattern_prior(sized), pattern_items, mean_pairs)
    escape_bits, no_rates = _escape_bits(whole), np.zeros(0)
    blank = Tariff(groups, sized, size_bits, mean_pairs, escape_bits, NO_PATTERNS, *[no_rates] * 2)
    return TightCoder(code, blank, once + PRIOR_BITS + _CHOICE_OF_CODE_BITS)


def _escape_bits(whole: Transactions) -> float:
    """More than the dearest row would take with its items sent one by one."""
    item_bits = np.log2((whole.total_weight + 1) / (whole.supports + 0.5))
    running = np.concatenate([[0], np.cumsum(item_bits[whole.ids])])
    return math.log2(2 * whole.total_weight + 2) + float(np.diff(running[whole.starts]).max())
