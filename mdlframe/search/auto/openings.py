"""The coder's proposals, and those that are made while the whole database is still being fitted."""

from dataclasses import dataclass

import numpy as np

from mdlframe.protocols import CanPropose, Coder, offers
from mdlframe.search.auto.labels import Doubts, drawn_parts, parts_by_label
from mdlframe.search.auto.mixture import Mixture, fitted
from mdlframe.search.problem import Part, Problem


def proposed(
    problem: Problem, coder: Coder, ways: int, drawing: bool, rng: np.random.Generator
) -> tuple[list[Part], Doubts]:
    assert offers(coder, CanPropose)
    odds = problem.propose(coder, rng.dirichlet(np.ones(ways), len(problem)))
    if drawing:
        return drawn_parts(problem, odds, rng)
    return parts_by_label(problem, odds.argmax(axis=0), ways), ()


@dataclass(eq=False)
class Opening:
    """A proposed split of the whole, fitted from nothing. It is the same whenever it is made."""

    coder: Coder
    ways: int
    membership: bool
    seed: int
    made: Mixture | None = None

    def mixture(self, problem: Problem) -> Mixture:
        if self.made is None:
            rng = np.random.default_rng(self.seed)
            parts, doubts = proposed(problem, self.coder, self.ways, self.membership, rng)
            self.made = fitted(problem, self.coder, parts, (), self.membership, doubts)
        return self.made
