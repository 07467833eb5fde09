"""Making sure of the number of components: each must be the cheapest for some row."""

import numpy as np

from mdlframe.errors import InputError
from mdlframe.search.auto.growing import with_splits
from mdlframe.search.auto.merging import without
from mdlframe.search.auto.mixture import Mixture, reassigned, smallest
from mdlframe.search.auto.splitting import TWO_WAYS, best_splits
from mdlframe.search.problem import Problem

_ROUNDS = 8


def claims(problem: Problem, mixture: Mixture) -> list[int]:
    """For each component, the number of rows that are cheapest there."""
    return list(np.bincount(mixture.costs(problem).argmin(axis=0), minlength=len(mixture)))


def without_unclaimed(problem: Problem, mixture: Mixture, rng: np.random.Generator) -> Mixture:
    while 0 in (counts := claims(problem, mixture)):
        mixture = without(problem, mixture, counts.index(0), rng)
    return mixture


def exactly(problem: Problem, mixture: Mixture, k: int, rng: np.random.Generator) -> Mixture:
    """Make the splits that lose least, until there are `k` components."""
    if k > len(problem):
        raise InputError(
            f"the data has only {len(problem):,} distinct rows, and equal rows share a component, "
            f"so it cannot have {k:,}; choose a smaller k"
        )
    mixture = without_unclaimed(problem, mixture, rng)
    if len(mixture) == k:
        return mixture
    mixture = reassigned(problem, mixture, None)
    while len(mixture) < k:
        splits = best_splits(problem, mixture, range(len(mixture)), TWO_WAYS, rng, forced=True)
        best = sorted(splits, key=lambda index: -splits[index].gain)[: (k - len(mixture) + 1) // 2]
        mixture = with_splits(mixture, {index: splits[index] for index in best})
    rounds = [mixture]
    while len(rounds) <= _ROUNDS and all(claims(problem, rounds[-1])):
        rounds.append(reassigned(problem, rounds[-1], None))
    return smallest(*rounds[:-1] or rounds)
