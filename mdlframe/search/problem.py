"""A database as the searches see it: distinct rows with weights, and checked calls to a plugin."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from mdlframe.arrays import Floats, Ints
from mdlframe.errors import PluginError
from mdlframe.protocols import (
    CanFitRows,
    CanPropose,
    CanRefit,
    Coder,
    Dataset,
    HasDistinct,
    HasSharedBits,
    Model,
    offers,
)
from mdlframe.records import Compressor
from mdlframe.search.solution import Bits, membership_bits


class Part(NamedTuple):
    """Rows of a problem, rising, and how many copies of each."""

    rows: Ints
    weights: Ints


@dataclass(frozen=True, eq=False)
class Problem:
    """Row `r` of `rows` stands for `weights[r]` rows of the database."""

    rows: Any
    weights: Ints
    compressor: str
    takes_weights: bool

    @classmethod
    def of(cls, dataset: Dataset, compressor: Compressor) -> tuple[Self, Ints]:
        """The problem, and for each row of `dataset` its number in the problem."""
        if isinstance(dataset, HasDistinct):
            rows, inverse = dataset.distinct()
            weights = np.bincount(inverse)
            ones = rows.weighted(np.ones_like(weights))  # type: ignore[attr-defined]
            return cls(ones, weights, compressor.name, compressor.weighted), inverse
        numbers = np.arange(len(dataset))
        return cls(dataset, np.ones_like(numbers), compressor.name, False), numbers

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def total_weight(self) -> int:
        return int(self.weights.sum())

    def everything(self) -> Part:
        return Part(np.arange(len(self)), self.weights)

    def subset(self, rows: Ints, weights: Ints) -> Self:
        """The problem of splitting only these rows, with `weights` copies of each."""
        return replace(self, rows=self.rows.take(rows), weights=weights)

    def whole(self) -> Any:
        """The database, as the compressor takes it."""
        return self.part(*self.everything())

    def part(self, rows: Ints, weights: Ints) -> Any:
        """`weights` copies of each of these rows, which rise, as the compressor takes them."""
        if self.takes_weights:
            return (self.rows if len(rows) == len(self) else self.rows.take(rows)).weighted(weights)
        return self.rows.take(np.repeat(rows, weights))

    def fit(self, coder: Coder, part: Part, earlier: Sequence[Model] = ()) -> Model:
        if offers(coder, CanFitRows):
            model = coder.fit_rows(self.rows, *part, earlier)
        elif earlier and offers(coder, CanRefit):
            model = coder.refit(self.part(*part), earlier)
        else:
            model = coder.fit(self.part(*part))
        if not (0 <= model.model_bits < math.inf and 0 <= model.data_bits < math.inf):
            raise PluginError(
                f"compressor '{self.compressor}' gave a model of {model.model_bits} model bits "
                f"and {model.data_bits} data bits; both must be finite and not negative"
            )
        return model

    def propose(self, coder: CanPropose, start: Floats) -> Floats:
        """The coder's better guess than `start`, with a line for each component."""
        odds = np.asarray(coder.propose(self.whole(), start))
        if odds.shape != start.shape or not np.all(np.abs(odds.sum(axis=1) - 1) < 0.5):
            raise PluginError(
                f"compressor '{self.compressor}' proposed no probabilities; "
                "it must give each row one for each component, and they must sum to 1"
            )
        return odds.T

    def price(self, model: Model) -> Floats:
        return row_bits(model, self.rows, self.compressor)


def row_bits(model: Model, data: Dataset, compressor: str) -> Floats:
    """The model's bits for each row, refused unless they can be code lengths."""
    bits = np.asarray(model.row_bits(data), np.float64)
    if bits.shape != (len(data),):
        raise PluginError(
            f"compressor '{compressor}' gave row bits of shape {bits.shape} for {len(data)} rows; "
            "it must give one number a row"
        )
    if len(bits) and not (bits.min() >= 0 and bits.max() < math.inf):
        wrong = bits[~((bits >= 0) & (bits < math.inf))][0]
        raise PluginError(
            f"compressor '{compressor}' gave a row {wrong} bits; "
            "a length must be finite and not negative"
        )
    return bits


def size_of(coder: Coder, models: Sequence[Model], sizes: Ints, membership: bool) -> Bits:
    """The size of a database split into parts with these models and numbers of rows."""
    shared = coder.shared_bits() if offers(coder, HasSharedBits) else 0.0
    return Bits(
        shared + math.fsum(model.model_bits for model in models),
        math.fsum(model.data_bits for model in models),
        membership_bits(sizes) if membership else 0.0,
    )
