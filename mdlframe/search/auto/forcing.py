"""Making sure of the number of components: each must be the cheapest for some row."""

import numpy as np

from mdlframe.arrays import Floats, Ints
from mdlframe.errors import InputError
from mdlframe.search.auto.growing import with_splits
from mdlframe.search.auto.merging import without
from mdlframe.search.auto.mixture import Mixture, reassigned
from mdlframe.search.auto.settling import Settler
from mdlframe.search.auto.splitting import best_splits
from mdlframe.search.auto.starts import TWO_WAYS
from mdlframe.search.problem import Problem
from mdlframe.search.solution import share_bits

_BIDS_EACH = 200
_ROWS_EACH_TO_DRAW = 10


def claims(problem: Problem, mixture: Mixture) -> Ints:
    """For each component, the number of distinct rows that are cheapest there."""
    return np.bincount(mixture.costs(problem).argmin(axis=0), minlength=len(mixture))


def without_unclaimed(problem: Problem, mixture: Mixture, rng: np.random.Generator) -> Mixture:
    while not (counts := claims(problem, mixture)).all():
        mixture = without(problem, mixture, int(counts.argmin()), rng)
    return mixture


def exactly(problem: Problem, mixture: Mixture, k: int, rng: np.random.Generator) -> Mixture:
    """Make the splits that lose least, until there are `k` components."""
    # Drawn labels spread the copies of a row, which among few rows can make two parts the same.
    firm, settled = len(problem) < _ROWS_EACH_TO_DRAW * k, Settler().settled
    if firm and len(mixture) < k:
        mixture = reassigned(problem, mixture, None)
    while len(mixture) < k:
        splits = best_splits(problem, mixture, range(len(mixture)), TWO_WAYS, rng, forced=True)
        best = sorted(splits, key=lambda index: -splits[index].merit)[: (k - len(mixture) + 1) // 2]
        mixture = with_splits(mixture, {index: splits[index] for index in best})
        refined = reassigned(problem, mixture, None) if firm else settled(problem, mixture, rng)
        if len(refined) == len(mixture) and claims(problem, refined).all():
            mixture = refined
    return mixture


def shares_that_fill(problem: Problem, mixture: Mixture) -> Floats:
    """The components' sizes, raised where needed until each is the cheapest for some row.

    Components that were forced can be so alike that the largest would take every row.
    """
    # The search's own prices are rounded, and may decide a near-tie otherwise than the assignment.
    prices = np.array([problem.price(model) for model in mixture.models])
    shares = mixture.sizes.astype(np.float64)
    for bid in range(_BIDS_EACH * len(mixture)):
        offers = prices + share_bits(shares, mixture.membership)[:, None]
        counts = np.bincount(offers.argmin(axis=0), minlength=len(mixture))
        if counts.all():
            return shares
        if not mixture.membership:
            break
        empty = int(counts.argmin())
        margins = np.unique((offers[empty] - offers.min(axis=0)).round(4))
        own = len(mixture.components[empty].part.rows) // (2 + bid // len(mixture)) ** 2
        wanted = min(own, max(0, len(margins) - 2))
        shares[empty] *= np.exp2(margins[wanted : wanted + 2].mean() + 1e-4)
    raise InputError(
        f"the rows differ too little to hold {len(mixture)} components apart: "
        "one of them is the best fit for no row; choose a smaller k"
    )
