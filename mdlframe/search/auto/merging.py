"""Ways to fewer components: dissolving one, and merging two."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, dot
from mdlframe.search.auto.labels import Matrix, joint_doubt, united
from mdlframe.search.auto.mixture import (
    Component,
    Mixture,
    fit,
    fit_all,
    model_total,
    reassigned,
    refined,
    smallest,
)
from mdlframe.search.auto.splitting import SAMPLE_ROWS
from mdlframe.search.problem import Problem
from mdlframe.search.solution import Merge, share_bits

_DISSOLVED, _PAIRS = 3, 4  # how many are tried
_LAST_FEW = 4


def without(
    problem: Problem, mixture: Mixture, index: int, rng: np.random.Generator | None
) -> Mixture:
    """The mixture after one component's rows have gone to the others."""
    others = mixture.components[:index] + mixture.components[index + 1 :]
    return refined(problem, reassigned(problem, mixture.having(others), rng), 1, rng)


def dissolved(problem: Problem, mixture: Mixture, rng: np.random.Generator) -> Mixture:
    """Try to do without each of the components whose rows are cheapest to move."""
    costs, losses = mixture.costs(problem), []
    for index, component in enumerate(mixture.components):
        rows, weights = component.part
        elsewhere = np.delete(costs[:, rows], index, axis=0).min(axis=0, initial=np.inf)
        losses.append(dot(elsewhere - costs[index, rows], weights) - _overhead(component))
    tried = np.argsort(losses)[: min(_DISSOLVED, len(mixture) - 1)].tolist()
    small = len(problem) <= SAMPLE_ROWS
    if not small:  # a bit a row is more than a refit wins back, and here a trial is dear
        tried = [index for index in tried if losses[index] <= mixture.sizes[index]]
    trials = [partial(without, problem, mixture, index, rng.spawn(1)[0]) for index in tried]
    tries = runtime.in_turn(trials, lambda fewer: fewer.total < mixture.total, ahead=small)
    return smallest(mixture, *tries)


def _overhead(component: Component) -> float:
    """What a component takes beyond the bits of its rows: its model, and learning it."""
    assert component.prices is not None
    rows, weights = component.part
    return float(model_total(component.model) - dot(component.prices[rows], weights))


def coarser(problem: Problem, mixture: Mixture) -> Iterator[tuple[Merge, Mixture]]:
    """Merge the two components that are cheapest to merge, again and again, down to one."""
    names, large = list(range(len(mixture))), len(problem) > SAMPLE_ROWS
    fitted: dict[tuple[Component, Component], Component] = {}
    under = _bits_of_parts(mixture, np.array(mixture.prices(problem)))
    while len(mixture) > 1:
        pairs = _closest_pairs(mixture, under)[: 1 if large else _PAIRS]
        keys = [(mixture.components[one], mixture.components[other]) for one, other in pairs]
        new = [key for key in keys if key not in fitted]
        tasks = [
            (mixture.coder, united(problem, (a.part, b.part)), [a.model, b.model]) for a, b in new
        ]
        models = fit_all(problem, tasks)
        fitted |= {k: Component(t[1], m) for k, t, m in zip(new, tasks, models, strict=True)}
        options = [
            _merged(problem, mixture, *pair, fitted[key])
            for pair, key in zip(pairs, keys, strict=True)
        ]
        best = min(range(len(pairs)), key=lambda option: options[option].total)
        mixture, (one, other) = options[best], pairs[best]
        fitted = {key: value for key, value in fitted.items() if not set(key) & set(keys[best])}
        yield Merge(names[one], names.pop(other)), mixture
        under[one] += under[other]
        under = np.delete(np.delete(under, other, axis=0), other, axis=1)
        under[:, one] = _bits_of_parts(mixture, mixture.prices(problem)[one])


def _bits_of_parts(mixture: Mixture, prices: Matrix) -> Floats:
    return np.array([dot(prices[..., c.part.rows], c.part.weights) for c in mixture.components])


def ladder(problem: Problem, mixture: Mixture) -> tuple[list[Merge], list[Mixture]]:
    """The merges down to one component, and the mixture after each.

    The last merge leaves no choice and takes longest, so it is fitted beside those before it.
    """
    if len(mixture) == 1:
        return [], []
    merging = coarser(problem, mixture)
    steps = list(islice(merging, max(0, len(mixture) - _LAST_FEW)))
    few = steps[-1][1] if steps else mixture
    task = few.coder, problem.everything(), few.models
    later, whole = runtime.both(
        lambda: list(islice(merging, len(few) - 2)), lambda: fit(problem, task)
    )
    merges = [merge for merge, _ in steps + later]
    (other,) = set(range(1, len(mixture))) - {merge.absorbed for merge in merges}
    levels = [*(level for _, level in steps + later), few.having([Component(task[1], whole)])]
    return [*merges, Merge(0, other)], runtime.in_turn([level.tuned for level in levels])


def _closest_pairs(mixture: Mixture, under: Floats) -> list[tuple[int, int]]:
    """A merge is guessed to cost the smaller part's rows times the log of their extra bits.

    `under[i, j]` has the bits of part i under model j.
    """
    under = under + np.outer(mixture.sizes, share_bits(mixture.sizes, mixture.membership))
    extra = np.maximum(under - under.diagonal()[:, None], 0) / mixture.sizes[:, None]
    apart = np.minimum(extra, extra.T)
    guess = np.minimum.outer(mixture.sizes, mixture.sizes) * np.log1p(apart) ** 2
    ones, others = np.triu_indices(len(mixture), 1)
    closest = np.argsort(guess[ones, others], kind="stable")[:_PAIRS]
    return list(zip(ones[closest].tolist(), others[closest].tolist(), strict=True))


def _merged(problem: Problem, mixture: Mixture, one: int, other: int, both: Component) -> Mixture:
    components, doubts = list(mixture.components), list(mixture.doubts)
    components[one] = both
    del components[other]
    if doubts:
        doubts[one] = joint_doubt(problem, (doubts[one], doubts.pop(other)), both.part)
    return replace(mixture, components=tuple(components), doubts=tuple(doubts))
