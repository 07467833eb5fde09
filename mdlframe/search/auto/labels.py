"""From each row's costs in the components to their parts, by firm labels or by drawn ones.

Components may overlap. A row's label is then drawn from its probabilities, and the bits of that
draw are refunded (bits-back coding), so that no bits go to a distinction that the data leaves open.
"""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Floats, Ints, dot
from mdlframe.search.problem import Part, Problem

Matrix = NDArray[np.floating[Any]]  # a line for each component, a column for each row

_CERTAIN = 1 - 1e-3
_SLIGHT = 1e-4


class Doubt(NamedTuple):
    """The rows that could draw one label, their chances of it, and the refund of those that did."""

    rows: Ints
    chances: Floats
    refund: float


Doubts = tuple[Doubt, ...]  # one for each component, or none if the labels are firm


def probabilities(costs: Matrix) -> Matrix:
    """Turn costs into each row's probabilities of the components, in place."""
    np.subtract(costs.min(axis=0), costs, out=costs)
    np.exp2(np.maximum(costs, -100, out=costs), out=costs)
    costs /= costs.sum(axis=0)
    return costs


def parts_by_label(problem: Problem, labels: Ints, k: int) -> list[Part]:
    rows = labels.astype(np.uint16).argsort(kind="stable")
    copies, ends = problem.weights[rows], accumulate(np.bincount(labels, minlength=k).tolist())
    return [Part(rows[start:end], copies[start:end]) for start, end in pairwise([0, *ends])]


def drawn_parts(
    problem: Problem, odds: Matrix, rng: np.random.Generator
) -> tuple[list[Part], Doubts]:
    """Give each copy of each row a label drawn from its probabilities, but for slight ones."""
    odds = np.ascontiguousarray(odds, np.float32)
    possible = odds > np.where(odds.max(axis=0) > _CERTAIN, np.float32(0.5), np.float32(_SLIGHT))
    # In doubles these sums are exact, so a row's last possible label takes all its other copies.
    whole = odds.sum(axis=0, dtype=np.float64, where=possible)
    odds_left, copies_left, parts, doubts = whole.copy(), problem.weights.copy(), [], []
    for line, is_possible in zip(odds, possible, strict=True):
        (rows,) = is_possible.nonzero()
        own, later, left = line[rows], odds_left[rows], copies_left[rows]
        copies, chances = rng.binomial(left, own / later), own / whole[rows]
        odds_left[rows], copies_left[rows] = later - own, left - copies
        (held,) = copies.nonzero()
        parts.append(Part(rows[held], copies[held]))
        doubts.append(Doubt(rows, chances, -float(dot(np.log2(chances), copies))))
    return parts, tuple(doubts)


def united(problem: Problem, parts: Iterable[Part]) -> Part:
    copies = np.zeros(len(problem), np.int64)
    for rows, weights in parts:
        copies[rows] += weights
    (rows,) = copies.nonzero()
    return Part(rows, copies[rows])


def joint_doubt(problem: Problem, doubts: Iterable[Doubt], part: Part) -> Doubt:
    """Several labels taken as one, which the copies in `part` drew."""
    chances = np.zeros(len(problem))
    for doubt in doubts:
        chances[doubt.rows] += doubt.chances
    (rows,) = np.minimum(chances, 1, out=chances).nonzero()
    return Doubt(rows, chances[rows], -float(dot(np.log2(chances[part.rows]), part.weights)))
