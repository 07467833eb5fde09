"""The first guesses from which a split is refined. Each kind finds what the others miss."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from mdlframe.arrays import Floats, Ints
from mdlframe.protocols import CanPropose, Coder, offers
from mdlframe.search.auto.mixture import Component, Mixture
from mdlframe.search.auto.openings import Opening
from mdlframe.search.problem import Part, Problem
from mdlframe.search.solution import Settings


class Start(NamedTuple):
    """How to divide a component into `ways` parts.

    `proposal` asks the coder; `seeds` gathers rows around a few unlike ones; `worst` sets the
    worst-coded tenth apart; and `apart` gives each distinct row a part, if there are that few.
    """

    kind: Literal["proposal", "seeds", "worst", "random", "apart"]
    ways: int = 2
    most_rows: float = math.inf
    opening: Opening | None = None

    def suits(self, component: Component) -> bool:
        distinct = len(component.part.rows)
        if component.size > self.most_rows:
            return False
        if self.kind == "apart":
            return 2 < distinct <= min(self.ways, component.size // 2)
        return distinct >= self.ways

    def labels(self, problem: Problem, unsplit: Mixture, rng: np.random.Generator) -> Ints:
        if self.kind == "seeds":
            return _around_seeds(problem, unsplit, self.ways, rng)
        if self.kind != "worst":
            return rng.permutation(len(problem)) % self.ways
        order = np.argsort(-unsplit.costs(problem)[0], kind="stable")[:-1]
        before = np.cumsum(problem.weights[order]) - problem.weights[order]
        labels = np.zeros(len(problem), np.int64)
        labels[order] = before < problem.total_weight / 10
        return labels


# Starts with one large part go first: idle threads can only help the others.
TWO_WAYS = (Start("worst"), Start("random"), Start("proposal"))
FEW_APART = Start("apart", 16)
# Two parts may lose where more would win, above all among few rows.
THREE_OF_FEW = Start("proposal", 3, most_rows=256)
MANY_WAYS = (Start("proposal", 3), Start("proposal", 5), Start("proposal", 9), Start("apart", 64))
FIRST_TRIES = TWO_WAYS + MANY_WAYS
LAST_TRIES = (
    *(Start("proposal", ways) for ways in range(2, 10)),
    *(Start("random", ways) for ways in range(2, 10)),
)


def with_openings(
    problem: Problem, coder: Coder, settings: Settings, rng: np.random.Generator
) -> list[Start]:
    """The first tries, with proposals that need not wait for the model of the whole."""
    most = min(settings.k or settings.max_k, len(problem)) if offers(coder, CanPropose) else 0
    starts = []
    for start in FIRST_TRIES:
        if start.kind == "proposal" and start.ways <= most:
            opening = Opening(coder, start.ways, settings.membership, int(rng.integers(2**63)))
            start = start._replace(opening=opening)
        starts.append(start)
    return starts


def without_proposals(starts: Sequence[Start]) -> list[Start]:
    """For a coder that cannot propose. Seeds are a matter of luck, so they get two tries."""
    seeded = [start._replace(kind="seeds") for start in starts if start.kind == "proposal"]
    return [start for start in starts if start.kind != "proposal"] + 2 * seeded


def _around_seeds(problem: Problem, unsplit: Mixture, ways: int, rng: np.random.Generator) -> Ints:
    """Each row joins the seed whose model, fitted to that seed alone, prices it lowest."""

    def prices(row: int) -> Floats:
        alone = Part(np.array([row]), np.ones(1, np.int64))
        return problem.price(problem.fit(unsplit.coder, alone))

    usual = unsplit.costs(problem)[0] + 1
    by_seed = [prices(int(rng.integers(len(problem))))]
    while len(by_seed) < ways:  # the next seed is far from the others, but no outlier
        by_distance = np.argsort(np.min(by_seed, axis=0) / usual, kind="stable")
        by_seed.append(prices(by_distance[len(problem) * 9 // 10]))
    return np.asarray(np.argmin(by_seed, axis=0))
