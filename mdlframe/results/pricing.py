"""One pass that prices every row under every model, in blocks, and keeps only what is reported."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ints
from mdlframe.interrupts import safe_interrupts
from mdlframe.protocols import Dataset, Model
from mdlframe.search.problem import row_bits
from mdlframe.search.solution import share_bits

_BLOCK_ROWS = 2**14
_BLOCK_CELLS = 2**22
_NEGLIGIBLE_BITS = -500  # nearer to underflow, floats get slow


class Codebook(NamedTuple):
    """Models, with the rows that each was fitted to. The first of equally good ones wins a row."""

    compressor: str
    models: Sequence[Model]
    sizes: Ints
    membership: bool

    @safe_interrupts()
    def row_bits(self, data: Dataset) -> Floats:
        """For each model, its bits for each row."""
        bits = np.empty((len(self.models), len(data)))
        for number, model in enumerate(self.models):
            runtime.checkpoint()
            bits[number] = row_bits(model, data, self.compressor)
        return bits

    def naming_bits(self) -> Floats:
        """What a row pays for naming each model: by its share, or the same for all."""
        return share_bits(self.sizes if self.membership else np.ones_like(self.sizes), True)

    def weigh(self, bits: Floats) -> tuple[Ints, Floats, Floats]:
        """From `row_bits`: each row's best model, the models' probabilities, the mixture's bits."""
        costs = bits + self.naming_bits()[:, None]
        least = costs.min(axis=0)
        odds = np.subtract(least, costs, out=costs)
        best = (odds == 0).argmax(axis=0)
        np.exp2(np.maximum(odds, _NEGLIGIBLE_BITS, out=odds), out=odds)
        total = odds.sum(axis=0)
        odds /= total
        return best, odds, np.maximum(least - np.log2(total), 0.0)


class Prices(NamedTuple):
    """For each row: its best model, and its bits and probability under its own model.

    A row's own model is the best one unless it was given another.
    """

    best: Ints
    bits: Floats
    probabilities: Floats
    mixture_bits: Floats

    def take(self, rows: Ints) -> "Prices":
        return Prices(
            self.best[rows], self.bits[rows], self.probabilities[rows], self.mixture_bits[rows]
        )


def price(
    book: Codebook, data: Dataset, weights: Ints | None = None, given: Ints | None = None
) -> tuple[Prices, Floats]:
    """The rows' prices and, with `weights`, the size of each model's rows under each model."""
    step = min(_BLOCK_ROWS, _BLOCK_CELLS // len(book.models))
    blocks = [slice(start, min(start + step, len(data))) for start in range(0, len(data), step)]
    wave = 2 * runtime.width()
    parts, cross_bits = [], np.zeros((len(book.models), len(book.models)))
    for first in range(0, len(blocks), wave):
        runtime.progress("Placing the rows", first, len(blocks))
        tasks = blocks[first : first + wave]
        for prices, cross in runtime.parallel_map(_price_block, tasks, book, data, weights, given):
            parts.append(prices)
            cross_bits += cross
    return Prices(*map(np.concatenate, zip(*parts, strict=True))), cross_bits


def _price_block(
    book: Codebook, data: Dataset, weights: Ints | None, given: Ints | None, block: slice
) -> tuple[Prices, Floats | float]:
    rows = np.arange(block.start, block.stop)
    bits = book.row_bits(data if len(rows) == len(data) else data.take(rows))
    best, probabilities, mixture_bits = book.weigh(bits)
    own = best if given is None else given[block]
    cells = own, rows - block.start
    prices = Prices(best, bits[cells], probabilities[cells], mixture_bits)
    if weights is None:
        return prices, 0.0
    columns = [np.bincount(own, column * weights[block], len(bits)) for column in bits]
    return prices, np.stack(columns, axis=1)
