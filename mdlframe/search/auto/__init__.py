"""The default search, for any compressor: grow from one component while the total falls."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from mdlframe import runtime
from mdlframe.errors import InputError
from mdlframe.protocols import Coder, HasAlternatives, offers
from mdlframe.search.auto.choosing import Found, choose_k, descend
from mdlframe.search.auto.forcing import exactly, shares_that_fill
from mdlframe.search.auto.growing import FEW_ROWS, grown, under
from mdlframe.search.auto.mixture import Mixture, smallest
from mdlframe.search.auto.repeats import rests_on_repeats
from mdlframe.search.auto.splitting import carried_over, sample_of
from mdlframe.search.auto.starts import FIRST_TRIES, Start, with_openings
from mdlframe.search.problem import Problem
from mdlframe.search.solution import Settings, Solution

_CLOSE = 1.1
_MARGIN = 0.5  # of what a code loses on one component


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
    # Several codes keep several threads busy; one leaves them free for the first splits.
    first = with_openings(sample, coder, settings, rng) if len(coders) == 1 else FIRST_TRIES
    singles = runtime.meanwhile(
        lambda: runtime.parallel_map(_single, [(c, settings.membership) for c in coders], sample),
        [partial(start.opening.mixture, sample) for start in first if start.opening],
    )
    start = smallest(*singles)
    single = start if sample is problem else carried_over(problem, start, None).tuned()
    found = Found(problem, single, single)
    with runtime.until_stopped(settings.deadline) as stop:
        if settings.k != 1:
            _find(found, sample, singles, first, settings, rng)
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
    return under(problem, task[0], [problem.everything()], task[1])


def _find(
    found: Found,
    sample: Problem,
    singles: list[Mixture],
    first: Sequence[Start],
    settings: Settings,
    rng: np.random.Generator,
) -> None:
    problem, single, max_k = found.problem, found.single, settings.k or settings.max_k
    found.problem, found.mixture = sample, smallest(*singles)
    for _ in range(settings.restarts):
        for mixture in _grown_under_best_code(sample, singles, first, max_k, rng):
            found.mixture = smallest(found.mixture, mixture)
        first = FIRST_TRIES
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
        descend(found)
    else:
        choose_k(found, settings, rng)
    if rests_on_repeats(problem, found.mixture, single, rng):
        found.notices.append(
            "The split only reflects how often whole rows are repeated: "
            "without the repeats, it saves nothing."
        )


def _grown_under_best_code(
    problem: Problem,
    singles: list[Mixture],
    tries: Sequence[Start],
    max_k: int,
    rng: np.random.Generator,
) -> Iterator[Mixture]:
    """Grow under each code that comes close for one component; others may take over the best.

    A code that starts behind can spend components on what the first gets for free, such as the
    sizes of baskets. So with many rows, where that can pay, it must win by a margin.
    """
    first = best = smallest(*singles)
    few = len(problem) <= FEW_ROWS
    limit = math.inf if few else _CLOSE * first.total
    for single in sorted(singles, key=lambda single: single.total):
        to_beat = best.total - (0 if few else _MARGIN * (single.total - first.total))
        if single.total > limit and len(best) > 1:
            parts = [component.part for component in best.components]
            start = under(problem, single.coder, parts, best.membership, best.doubts)
        else:
            start = single
        if start.total <= (limit if start is single else to_beat):
            for mixture in chain([start], grown(problem, start, max_k, rng, tries)):
                if mixture.total < to_beat:
                    yield (best := mixture)
