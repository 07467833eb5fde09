"""A tiny compressor that is not KRIMP, and rows with planted groups."""

from dataclasses import dataclass

import numpy as np

from mdlframe.data.transactions import Transactions
from mdlframe.options import set_up
from mdlframe.records import Compressor
from mdlframe.registry import installed
from mdlframe.search.problem import Problem


@dataclass(frozen=True)
class Counts:
    """Sends each item by its frequency."""

    supports: np.ndarray

    @property
    def bits(self):
        return -np.log2((self.supports + 0.1) / (self.supports + 0.1).sum())

    @property
    def model_bits(self):
        return 40.0

    @property
    def data_bits(self):
        return float(self.supports @ self.bits)

    def row_bits(self, data):
        owners = np.repeat(np.arange(len(data)), data.lengths)
        return np.bincount(owners, self.bits[data.ids], len(data))


class CountsCoder:
    def __init__(self, *_):
        self.parts = []

    def fit(self, part):
        self.parts.append(part)
        return Counts(part.supports)


COUNTS = Compressor("counts", "Item frequencies.", CountsCoder, load=None, weighted=True)


def planted(groups, rows=60, seed=0, own=3, shared=0):
    """Each row has `own` of its group's 5 items, and `shared` of 8 that all groups have."""
    rng = np.random.default_rng(seed)
    return Transactions.from_rows(
        [f"{group}-{item}" for item in rng.permutation(5)[:own]]
        + [f"any-{item}" for item in rng.permutation(8)[:shared]]
        for group in range(groups)
        for _ in range(rows)
    )


def prepared(data, compressor=COUNTS, **options):
    if isinstance(compressor, str):
        compressor = installed().compressors[compressor]
    problem, _ = Problem.of(data, compressor)
    return problem, compressor.prepare(problem.whole(), set_up(compressor, options, installed()))


def labels(problem, solution):
    return np.argmin([problem.price(model) for model in solution.models], axis=0).tolist()
