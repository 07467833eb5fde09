"""The main loop: split, reassign and dissolve, while the total falls."""

from collections.abc import Iterator, Sequence

import numpy as np

from mdlframe import runtime
from mdlframe.protocols import CanPropose, Coder, Model
from mdlframe.search.auto.merging import dissolved
from mdlframe.search.auto.mixture import (
    Component,
    Doubts,
    Mixture,
    Part,
    drawn_parts,
    fit,
    probabilities,
    reassigned,
    refined,
    refitted,
    smallest,
)
from mdlframe.search.auto.splitting import TWO_WAYS, Split, Start, best_splits
from mdlframe.search.problem import Problem

_ROUNDS = 8
_MANY_WAYS = (Start("proposal", 3), Start("proposal", 5), Start("proposal", 9))
_MOVED_SHARE = 0.2
_OVERLAP_BITS_A_ROW = 0.05


def grown(
    problem: Problem, mixture: Mixture, max_k: int, rng: np.random.Generator
) -> Iterator[Mixture]:
    """Each mixture that is smaller than the one before."""
    unsplittable: list[Part] = []
    while True:
        runtime.progress(
            f"Splitting {len(mixture)} components" if len(mixture) > 1 else "Splitting"
        )
        better = _split_once(problem, mixture, max_k, unsplittable, rng)
        if better.total >= mixture.total:
            better = dissolved(problem, mixture, rng)
        if better.total >= mixture.total:
            return
        yield (mixture := better)


def _split_once(
    problem: Problem,
    mixture: Mixture,
    max_k: int,
    unsplittable: list[Part],
    rng: np.random.Generator,
) -> Mixture:
    room = max_k - len(mixture)
    tried = _already_tried(problem, mixture, unsplittable)
    candidates = [index for index in range(len(mixture)) if room and not tried[index]]
    splits = best_splits(problem, mixture, candidates, TWO_WAYS, rng)
    if len(mixture) == 1 and not splits:  # two parts may lose where more would win
        starts = [start for start in _MANY_WAYS if start.ways <= max_k]
        splits = best_splits(problem, mixture, candidates, starts, rng)
    unsplittable += [mixture.components[i].part for i in candidates if i not in splits]
    if not splits:
        return mixture
    best = sorted(splits, key=lambda index: -splits[index].gain)[:room]
    return settled(problem, with_splits(mixture, {index: splits[index] for index in best}), rng)


def _already_tried(problem: Problem, mixture: Mixture, unsplittable: list[Part]) -> list[bool]:
    """Whether each component has much the same rows as one that would not split."""
    labels = np.zeros(len(problem), np.int64)
    for index, component in enumerate(mixture.components):
        labels[component.part.rows] = index
    counts, tried = np.bincount(labels, minlength=len(mixture)), np.zeros(len(mixture), np.bool_)
    for part in unsplittable:
        kept = np.bincount(labels[part.rows], minlength=len(mixture))
        tried |= kept >= (1 - _MOVED_SHARE) * np.maximum(counts, len(part.rows))
    return list(tried)


def with_splits(mixture: Mixture, splits: dict[int, Split]) -> Mixture:
    components: list[Component] = []
    for index, component in enumerate(mixture.components):
        components += splits[index].components if index in splits else [component]
    coder = splits[0].coder if len(mixture) == 1 else mixture.coder
    return Mixture(coder, tuple(components), mixture.membership)


def settled(problem: Problem, mixture: Mixture, rng: np.random.Generator) -> Mixture:
    """Refit and reassign over all components. Where they overlap, the coder's EM is quicker."""
    mixture = mixture.tuned()
    best = smallest(mixture, reassigned(problem, mixture, rng).tuned())
    coder = best.coder
    if isinstance(coder, CanPropose) and best.refund > _OVERLAP_BITS_A_ROW * problem.total_weight:
        odds = coder.propose(problem.whole(), probabilities(best.costs(problem)).T).T
        best = smallest(best, refitted(problem, best, *drawn_parts(problem, odds, rng)).tuned())
    return refined(problem, best, _ROUNDS - 1, rng)


def under(
    problem: Problem,
    coder: Coder,
    parts: Sequence[Part],
    membership: bool,
    doubts: Doubts | None = None,
) -> Mixture:
    """These parts fitted afresh by a coder, and once more if tuning changes it."""
    earlier: list[list[Model]] = [[] for _ in parts]
    for _ in range(2):
        tasks = [(coder, part, start) for part, start in zip(parts, earlier, strict=True)]
        components = tuple(map(Component, parts, runtime.parallel_map(fit, tasks, problem)))
        mixture = Mixture(coder, components, membership, doubts).tuned()
        if mixture.coder is coder:
            break
        coder, earlier = mixture.coder, [[model] for model in mixture.models]
    return mixture
