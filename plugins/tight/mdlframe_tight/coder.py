"""The `tight` compressor, prepared for one database."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdlframe.arrays import Floats, Ints, dot, starts_of
from mdlframe.data.transactions import Transactions
from mdlframe_tight.cover import Code
from mdlframe_tight.fitting import fitted
from mdlframe_tight.groups import find_groups, no_groups
from mdlframe_tight.lengths import (
    PRIOR_BITS,
    best_prior,
    item_prior,
    pattern_prior,
    rates_and_bits,
)
from mdlframe_tight.model import NOT_SEARCHED, TightModel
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
        return self.fit_rows(part, np.arange(len(part)), part.weights, earlier)

    def fit_rows(
        self, data: Transactions, rows: Ints, weights: Ints, earlier: Sequence[TightModel]
    ) -> TightModel:
        start = _joined([model.tariff.patterns for model in earlier])
        searched = earlier[0].searched if len(earlier) == 1 else NOT_SEARCHED
        fit, blank = fitted(self.code, data, rows, weights, start, searched), self.blank
        row_bits = -fit.rows * math.log2(1 - 2.0**-blank.escape_bits)
        if blank.sized:
            row_bits += float(dot(blank.size_bits[data.lengths[rows]], weights))
        return TightModel(
            data.items,
            blank._replace(
                patterns=fit.patterns, pattern_rates=fit.pattern_rates, item_rates=fit.item_rates
            ),
            fit.usages,
            fit.supports,
            fit.naming_bits,
            row_bits + fit.pattern_bits + fit.item_bits,
            fit.item_tallies,
            fit.searched,
            fit.item_bits,
        )

    def _with_items_priced(self, model: TightModel) -> TightModel:
        rates = np.empty(len(model.items))
        bits = rates_and_bits(self.code.item_prior, model.item_tallies, rates)
        return replace(
            model,
            tariff=model.tariff._replace(item_rates=rates),
            data_bits=model.data_bits - model.item_bits + bits,
            searched=NOT_SEARCHED,
            item_bits=bits,
        )

    def tuned(self, models: Sequence[TightModel]) -> tuple["TightCoder", Sequence[TightModel]]:
        prior = best_prior(self.code.item_prior, np.concatenate([m.item_tallies for m in models]))
        if prior == self.code.item_prior:
            return self, models
        coder = replace(self, code=self.code._replace(item_prior=prior))
        return coder, [coder._with_items_priced(model) for model in models]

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
        least_bits = dot(np.log2(whole.total_weight / whole.weights), whole.weights)
        if group_bits > _DEAR_GROUPS * least_bits:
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
    return size_bits, float(nats / math.log(2) - dot(size_bits, counts))


def _coder(whole: Transactions, groups: Groups, once: float, size_bits: Floats) -> TightCoder:
    sized, rows, items = len(size_bits) > 0, whole.total_weight, len(whole.items)
    mean_pairs = max(1.0, float(dot(whole.lengths * (whole.lengths - 1), whole.weights)) / rows)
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
