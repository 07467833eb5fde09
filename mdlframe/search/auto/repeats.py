"""Telling components from the effect of rows that were entered several times."""

from dataclasses import replace

import numpy as np

from mdlframe.search.auto.growing import under
from mdlframe.search.auto.mixture import Mixture
from mdlframe.search.auto.splitting import carried_over, sample_of
from mdlframe.search.problem import Problem

_REPEATS_WORTH_A_CHECK = 1.1
_LIKELY_REPEATS = 8  # times the number that one component predicts


def rests_on_repeats(
    problem: Problem, mixture: Mixture, single: Mixture, rng: np.random.Generator
) -> bool:
    """Whether the split stops paying without the repeats that one component cannot explain."""
    if mixture.total >= single.total or problem.total_weight == len(problem):
        return False
    expected = problem.total_weight * np.exp2(-single.costs(problem)[0], dtype=np.float64)
    # Where no row occurs just once, all repeats are suspect, however well they are predicted.
    allowed = 1 + (_LIKELY_REPEATS * expected).astype(np.int64) * (problem.weights.min() == 1)
    thinned = replace(problem, weights=np.minimum(problem.weights, allowed))
    if problem.total_weight < _REPEATS_WORTH_A_CHECK * thinned.total_weight:
        return False
    thinned = sample_of(thinned, rng)
    whole = under(thinned, mixture.coder, [thinned.everything()], mixture.membership)
    split = carried_over(thinned, mixture, rng).tuned()
    return len(split) == 1 or split.total >= whole.total
