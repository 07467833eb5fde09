"""From the smallest mixture found to the one reported, with its coarser views."""

from dataclasses import dataclass, field

import numpy as np

from mdlframe import runtime
from mdlframe.search.auto.forcing import claims, without_unclaimed
from mdlframe.search.auto.merging import ladder
from mdlframe.search.auto.mixture import Mixture, noise, smallest
from mdlframe.search.problem import Problem
from mdlframe.search.solution import Bits, Merge, Settings


@dataclass
class Found:
    """The best so far, which is what a stopped search returns."""

    problem: Problem
    mixture: Mixture
    single: Mixture
    merges: list[Merge] = field(default_factory=list)
    curve: dict[int, Bits] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


def descend(found: Found) -> list[Mixture]:
    """Record the merges down to one component, and give the mixtures on the way."""
    runtime.progress("Merging into coarser views")
    merges, coarser = ladder(found.problem, found.mixture)
    levels = [found.mixture, *coarser]
    # The last level knows the patterns of all the others, so it may beat the first fit.
    found.single = levels[-1] = smallest(found.single, levels[-1])
    found.merges = merges
    found.curve |= {len(level): level.bits for level in levels}
    return levels


def _renumbered(merges: list[Merge], done: int) -> list[Merge]:
    """The merges after the first `done`, numbering the components that are left by then."""
    left = sorted(set(range(len(merges) + 1)) - {merge.absorbed for merge in merges[:done]})
    return [Merge(left.index(kept), left.index(absorbed)) for kept, absorbed in merges[done:]]


def choose_k(found: Found, settings: Settings, rng: np.random.Generator) -> None:
    """Of the views whose totals differ by no more than the noise of a draw, take the coarsest."""
    problem, capped = found.problem, len(found.mixture) == settings.max_k
    found.mixture = without_unclaimed(problem, found.mixture, rng)
    levels = descend(found)
    best = smallest(*levels)
    flat = [step for step, level in enumerate(levels) if level.total <= best.total + noise(best)]
    step = max((step for step in flat if all(claims(problem, levels[step]))), default=0)
    found.mixture, found.merges = levels[step], _renumbered(found.merges, step)
    k, margin = len(found.mixture), noise(found.mixture)
    last = max(
        at for at, bits in found.curve.items() if bits.total <= best.total + margin or at == k
    )
    if last > k > 1:
        found.notices.append(
            f"The size is nearly flat from k = {k} to {last}; the smallest of these is shown."
        )
    if capped and k == settings.max_k < len(problem):
        found.notices.append(f"--max-k decided: the search stopped at k = {k}.")
