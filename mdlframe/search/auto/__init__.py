"""The default search, for any compressor: grow from one component while the total falls."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from mdlframe import runtime
from mdlframe.errors import InputError
from mdlframe.protocols import Coder, HasAlternatives, offers
from mdlframe.search.auto.forcing import claims, exactly, shares_that_fill, without_unclaimed
from mdlframe.search.auto.growing import FEW_ROWS, grown, under
from mdlframe.search.auto.merging import coarser
from mdlframe.search.auto.mixture import Mixture, everything, noise, smallest
from mdlframe.search.auto.splitting import carried_over, sample_of
from mdlframe.search.problem import Problem
from mdlframe.search.solution import Bits, Merge, Settings, Solution

_CLOSE = 1.1
_REPEATS_WORTH_A_CHECK = 1.1
_LIKELY_REPEATS = 8


@dataclass
class _Found:
    """The best so far, which is what a stopped search returns."""

    problem: Problem
    mixture: Mixture
    single: Mixture
    merges: list[Merge] = field(default_factory=list)
    curve: dict[int, Bits] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


def search(problem: Problem, coder: Coder, settings: Settings) -> Solution:
    if settings.k and settings.k > len(problem):
        raise InputError(
            f"equal rows share a component, and the data has only {len(problem):,} distinct rows, "
            f"so it cannot have {settings.k:,} components; choose a smaller k"
        )
    rng = np.random.default_rng(settings.seed)
    runtime.progress("Compressing the whole database")
    sample = sample_of(problem, rng)
    coders = [coder, *(coder.alternatives() if offers(coder, HasAlternatives) else ())]
    singles = runtime.parallel_map(_single, [(c, settings.membership) for c in coders], sample)
    start = smallest(*singles)
    single = start if sample is problem else carried_over(problem, start, None).tuned()
    found = _Found(problem, single, single)
    with runtime.until_stopped(settings.deadline) as stop:
        if settings.k != 1:
            _find(found, sample, singles, settings, rng)
    mixture, single = found.mixture, found.single
    if found.problem is not problem:
        mixture = smallest(single, carried_over(problem, mixture, rng))
    if stop.reason and settings.k not in (None, len(mixture)):
        found.notices.append(f"The search stopped before it had {settings.k} components.")
    shares = shares_that_fill(problem, mixture) if settings.k == len(mixture) else mixture.sizes
    return Solution(
        mixture.coder,
        tuple(mixture.models),
        tuple(shares.tolist()),
        mixture.bits,
        single.models[0],
        single.total,
        settings.membership,
        dict(sorted((found.curve | {1: single.bits, len(mixture): mixture.bits}).items())),
        tuple(found.merges),
        tuple(found.notices),
        stop.reason,
    )


def _single(problem: Problem, task: tuple[Coder, bool]) -> Mixture:
    return under(problem, task[0], [everything(problem)], task[1])


def _find(
    found: _Found,
    sample: Problem,
    singles: list[Mixture],
    settings: Settings,
    rng: np.random.Generator,
) -> None:
    problem, single, max_k = found.problem, found.single, settings.k or settings.max_k
    found.problem, found.mixture = sample, smallest(*singles)
    for _ in range(settings.restarts):
        for mixture in _grown_under_best_code(sample, singles, max_k, rng):
            found.mixture = smallest(found.mixture, mixture)
    if sample is not problem:
        runtime.progress("Extending the sample's components to all rows")
        extended = single
        if len(found.mixture) > 1:
            extended = smallest(single, carried_over(problem, found.mixture, rng).tuned())
        found.problem, found.mixture = problem, extended
        for mixture in grown(problem, found.mixture, max_k, rng):
            found.mixture = mixture
    if settings.k:
        found.mixture = exactly(problem, found.mixture, settings.k, rng)
        _descend(found)
    else:
        _choose_k(found, settings, rng)
    if _rests_on_repeats(problem, found.mixture, single, rng):
        found.notices.append(
            "The split only reflects how often whole rows are repeated: "
            "without the repeats, it saves nothing."
        )


def _grown_under_best_code(
    problem: Problem, singles: list[Mixture], max_k: int, rng: np.random.Generator
) -> Iterator[Mixture]:
    """Grow under each code that comes close for one component; others may take over the best."""
    best = smallest(*singles)
    limit = math.inf if len(problem) <= FEW_ROWS else _CLOSE * best.total
    for single in sorted(singles, key=lambda single: single.total):
        if single.total > limit and len(best) > 1:
            parts = [component.part for component in best.components]
            start = under(problem, single.coder, parts, best.membership, best.doubts)
        else:
            start = single
        if start.total <= (limit if start is single else best.total):
            for mixture in chain([start], grown(problem, start, max_k, rng)):
                yield (best := smallest(best, mixture))


def _descend(found: _Found) -> list[Mixture]:
    """Record the merges down to one component, and give the mixtures on the way."""
    runtime.progress("Merging into coarser views")
    steps = list(coarser(found.problem, found.mixture))
    levels = [found.mixture, *(mixture for _, mixture in steps)]
    # The last level knows the patterns of all the others, so it may beat the first fit.
    found.single = levels[-1] = smallest(found.single, levels[-1])
    found.merges = [merge for merge, _ in steps]
    found.curve |= {len(level): level.bits for level in levels}
    return levels


def _renumbered(merges: list[Merge], done: int) -> list[Merge]:
    """The merges after the first `done`, numbering the components that are left by then."""
    left = sorted(set(range(len(merges) + 1)) - {merge.absorbed for merge in merges[:done]})
    return [Merge(left.index(kept), left.index(absorbed)) for kept, absorbed in merges[done:]]


def _choose_k(found: _Found, settings: Settings, rng: np.random.Generator) -> None:
    """Of the views whose totals differ by no more than the noise of a draw, take the coarsest."""
    problem, capped = found.problem, len(found.mixture) == settings.max_k
    found.mixture = without_unclaimed(problem, found.mixture, rng)
    levels = _descend(found)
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
        found.notices.append(f"--max-k decided: the search stopped at {k} components.")


def _rests_on_repeats(
    problem: Problem, mixture: Mixture, single: Mixture, rng: np.random.Generator
) -> bool:
    """Whether the split stops paying without the repeats that one component cannot explain."""
    if len(mixture) == 1 or problem.total_weight == len(problem):
        return False
    expected = problem.total_weight * np.exp2(-single.costs(problem)[0], dtype=np.float64)
    allowed = 1 + (_LIKELY_REPEATS * expected).astype(np.int64) * (problem.weights.min() == 1)
    thinned = replace(problem, weights=np.minimum(problem.weights, allowed))
    if problem.total_weight < _REPEATS_WORTH_A_CHECK * thinned.total_weight:
        return False
    thinned = sample_of(thinned, rng)
    whole = under(thinned, mixture.coder, [everything(thinned)], mixture.membership)
    split = carried_over(thinned, mixture, rng).tuned()
    return len(split) == 1 or split.total >= whole.total
