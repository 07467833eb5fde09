"""Ways to fewer components: dissolving one, and merging two."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mdlframe import runtime
from mdlframe.search.auto.mixture import (
    Component,
    Doubts,
    Matrix,
    Mixture,
    fit,
    model_total,
    reassigned,
    refined,
)
from mdlframe.search.auto.splitting import SAMPLE_ROWS
from mdlframe.search.problem import Part, Problem
from mdlframe.search.solution import Merge

_TRIED = 3


def without(
    problem: Problem, mixture: Mixture, index: int, rng: np.random.Generator | None
) -> Mixture:
    """The mixture after one component's rows have gone to the others."""
    others = mixture.components[:index] + mixture.components[index + 1 :]
    return refined(problem, reassigned(problem, mixture.having(others), rng).tuned(), 1, rng)


def dissolved(problem: Problem, mixture: Mixture, rng: np.random.Generator) -> Mixture:
    """Try to do without each of the components whose rows are cheapest to move."""
    costs, losses = mixture.costs(problem), []
    for index, component in enumerate(mixture.components):
        rows, weights = component.part
        elsewhere = np.delete(costs[:, rows], index, axis=0).min(axis=0, initial=np.inf)
        losses.append(weights @ (elsewhere - costs[index, rows]) - _overhead(component))
    for index in np.argsort(losses)[: min(_TRIED, len(mixture) - 1)].tolist():
        if len(problem) > SAMPLE_ROWS and losses[index] > mixture.sizes[index]:
            continue  # a bit a row is more than a refit wins back, and here a trial is dear
        smaller = without(problem, mixture, index, rng)
        if smaller.total < mixture.total:
            return smaller
    return mixture


def _overhead(component: Component) -> float:
    """What a component takes beyond the bits of its rows: its model, and learning it."""
    assert component.prices is not None
    rows, weights = component.part
    return float(model_total(component.model) - weights @ component.prices[rows])


def coarser(problem: Problem, mixture: Mixture) -> Iterator[tuple[Merge, Mixture]]:
    """Merge the two components that are cheapest to merge, again and again, down to one."""
    names, large = list(range(len(mixture))), len(problem) > SAMPLE_ROWS
    fitted: dict[tuple[Component, Component], Component] = {}
    while len(mixture) > 1:
        pairs = _closest_pairs(mixture, mixture.costs(problem))[: 1 if large else _TRIED]
        keys = [(mixture.components[one], mixture.components[other]) for one, other in pairs]
        new = [key for key in keys if key not in fitted]
        tasks = [(mixture.coder, _united(a.part, b.part), [a.model, b.model]) for a, b in new]
        models = runtime.parallel_map(fit, tasks, problem)
        fitted |= {k: Component(t[1], m) for k, t, m in zip(new, tasks, models, strict=True)}
        options = [
            _merged(mixture, *pair, fitted[key]) for pair, key in zip(pairs, keys, strict=True)
        ]
        best = min(range(len(pairs)), key=lambda option: options[option].total)
        mixture, (one, other) = options[best], pairs[best]
        fitted = {key: value for key, value in fitted.items() if not set(key) & set(keys[best])}
        yield Merge(names[one], names.pop(other)), mixture.tuned()


def _closest_pairs(mixture: Mixture, costs: Matrix) -> list[tuple[int, int]]:
    """A merge is guessed to cost the smaller part's rows times the log of their extra bits."""
    under = np.array([costs[:, c.part.rows] @ c.part.weights for c in mixture.components])
    extra = np.maximum(under - under.diagonal()[:, None], 0) / mixture.sizes[:, None]
    apart = np.minimum(extra, extra.T)
    guess = np.minimum.outer(mixture.sizes, mixture.sizes) * np.log1p(apart) ** 2
    ones, others = np.triu_indices(len(mixture), 1)
    closest = np.argsort(guess[ones, others], kind="stable")[:_TRIED]
    return list(zip(ones[closest].tolist(), others[closest].tolist(), strict=True))


def _united(one: Part, other: Part) -> Part:
    rows, place = np.unique(np.concatenate([one.rows, other.rows]), return_inverse=True)
    weights = np.bincount(place, np.concatenate([one.weights, other.weights]))
    return Part(rows, weights.astype(np.int64))


def _merged(mixture: Mixture, one: int, other: int, united: Component) -> Mixture:
    components = list(mixture.components)
    components[one] = united
    del components[other]
    if not mixture.doubts or len(components) == 1:
        return mixture.having(components)
    labels, copies, odds = mixture.doubts
    labels = np.where(labels == other, one, labels - (labels > other))
    merged_odds = np.delete(odds, other, axis=0)
    merged_odds[one] += odds[other]
    return replace(mixture.having(components), doubts=Doubts(labels, copies, merged_odds))
