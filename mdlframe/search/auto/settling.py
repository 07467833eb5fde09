"""Refitting and reassigning over all components, after a move."""

from dataclasses import dataclass

import numpy as np

from mdlframe.protocols import CanPropose, offers
from mdlframe.search.auto.labels import drawn_parts, probabilities
from mdlframe.search.auto.mixture import Mixture, noise, refined, refitted, smallest
from mdlframe.search.problem import Problem

_ROUNDS = 8
_OVERLAP_BITS_A_ROW = 0.05
_CLEAR_LOSS = 8  # times the noise of a draw


@dataclass
class Settler:
    """Where components overlap, the coder's proposal is quicker than reassigning.

    One that clearly loses is blind to what sets these components apart, and is not asked again.
    """

    asks_coder: bool = True

    def settled(self, problem: Problem, mixture: Mixture, rng: np.random.Generator) -> Mixture:
        best = refined(problem, mixture.tuned(), 1, rng)
        coder, overlap = best.coder, best.refund > _OVERLAP_BITS_A_ROW * problem.total_weight
        if self.asks_coder and overlap and offers(coder, CanPropose):
            start = probabilities(best.costs(problem)).T.astype(np.float64)
            parts, doubts = drawn_parts(problem, problem.propose(coder, start), rng)
            proposal = refitted(problem, best, parts, doubts).tuned()
            self.asks_coder = proposal.total < best.total + _CLEAR_LOSS * noise(best)
            best = smallest(best, proposal)
        return refined(problem, best, _ROUNDS - 1, rng, tune=best.coder is not mixture.coder)
