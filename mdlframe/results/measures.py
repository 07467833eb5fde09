"""How well components match known classes, and how much they differ from each other."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Floats, Ints


class Classes(NamedTuple):
    """Known classes, largest first, and each row's number among them."""

    names: tuple[str, ...]
    numbers: Ints

    @classmethod
    def of(cls, labels: Sequence[str]) -> "Classes":
        seen: dict[str, int] = {}
        numbers = np.array([seen.setdefault(label, len(seen)) for label in labels], np.int64)
        sizes = np.bincount(numbers)
        names = sorted(seen, key=lambda name: (-sizes[seen[name]], name))
        return cls(tuple(names), np.argsort([seen[name] for name in names])[numbers])


def contingency(first: Ints, second: Ints, weights: Ints | None = None) -> Ints:
    """How many rows have each pair of labels."""
    shape = int(first.max()) + 1, int(second.max()) + 1
    counts = np.bincount(first * shape[1] + second, weights, shape[0] * shape[1])
    return counts.astype(np.int64).reshape(shape)


def xlogx(counts: Any) -> Floats:
    products: Floats = counts * np.log2(np.maximum(counts, 1))
    return products


def entropy_bits(counts: NDArray[Any]) -> float:
    """The bits that it takes to say, for every row, which of these counts it belongs to."""
    return float(xlogx(counts.sum()) - xlogx(counts).sum())


def shared_bits(table: Ints) -> float:
    """The mutual information of a table's two labellings, times the number of rows."""
    apart = entropy_bits(table.sum(axis=0)) + entropy_bits(table.sum(axis=1))
    return max(0.0, apart - entropy_bits(table))


def scores(table: Ints) -> dict[str, float]:
    """Purity, normalised mutual information and adjusted Rand index of components by classes."""
    components, classes = table.sum(axis=1), table.sum(axis=0)
    entropy = (entropy_bits(components) + entropy_bits(classes)) / 2
    both, first, second, pairs = map(_pairs, (table, components, classes, table.sum()))
    chance = first * second / pairs if pairs else 0.0
    room = (first + second) / 2 - chance
    return {
        "purity": float(table.max(axis=1).sum() / table.sum()),
        "nmi": min(1.0, shared_bits(table) / entropy) if entropy else 1.0,
        "ari": (both - chance) / room if room else 1.0,
    }


def _pairs(counts: Any) -> int:
    return int(np.sum(counts * (counts - 1) // 2))


def dissimilarities(cross_bits: Floats) -> Floats:
    """For each pair of parts, the larger relative growth of one when sent with the other's model.

    `cross_bits[i, j]` is the size of part `i` under model `j`. A part that its own model sends for
    nothing counts as one bit, which keeps the ratio finite.
    """
    own = cross_bits.diagonal()[:, None]
    growth = (cross_bits - own) / np.maximum(own, 1.0)
    larger: Floats = np.maximum(growth, growth.T)
    return larger
