"""The main loop: split, reassign and dissolve, while the total falls."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Flags, Ints
from mdlframe.protocols import CanFitRows, CanRefit, Coder, offers
from mdlframe.search.auto.labels import Doubts
from mdlframe.search.auto.merging import coarser, dissolved
from mdlframe.search.auto.mixture import (
    Component,
    Mixture,
    fit_all,
    fitted,
    least_gain,
    model_total,
)
from mdlframe.search.auto.settling import Settler
from mdlframe.search.auto.splitting import SAMPLE_ROWS, Split, best_splits
from mdlframe.search.auto.starts import (
    FEW_APART,
    FIRST_TRIES,
    LAST_TRIES,
    MANY_WAYS,
    THREE_OF_FEW,
    TWO_WAYS,
    Start,
)
from mdlframe.search.problem import Part, Problem

FEW_ROWS = 2000  # up to here, further starts cost little
_MOVED_SHARE = 0.2


def grown(
    problem: Problem,
    mixture: Mixture,
    max_k: int,
    rng: np.random.Generator,
    first: Sequence[Start] = FIRST_TRIES,
) -> Iterator[Mixture]:
    """Each mixture that is smaller than the one before. A move is made when earlier ones fail."""
    settler, few = Settler(), len(problem) <= FEW_ROWS
    in_two = _Splitter((*TWO_WAYS, FEW_APART, *(() if few else (THREE_OF_FEW,))), settler)
    in_many = _Splitter(MANY_WAYS, settler)

    def moves(mixture: Mixture) -> Iterator[Mixture]:
        if len(mixture) == 1:
            yield _Splitter(first, settler).split(problem, mixture, max_k, rng)
            if few:
                yield _Splitter(LAST_TRIES, settler).split(problem, mixture, max_k, rng)
            return
        yield in_two.split(problem, mixture, max_k, rng)
        if few:
            yield in_many.split(problem, mixture, max_k, rng)
        yield _mended(problem, mixture, settler, rng)

    while True:
        runtime.progress(f"Splitting: {len(mixture)} so far")
        moved = next(filter(partial(_gains, mixture), moves(mixture)), None)
        if moved is None:
            return
        yield (mixture := moved)


def _gains(mixture: Mixture, moved: Mixture) -> bool:
    return moved.total < mixture.total - (least_gain(mixture) if len(moved) == len(mixture) else 0)


def _mended(
    problem: Problem, mixture: Mixture, settler: Settler, rng: np.random.Generator
) -> Mixture:
    """The first move that gains without a split, or else the last one."""
    for_dissolving, for_settling = rng.spawn(2)
    moves: list[Callable[[], Mixture]] = [
        lambda: _afresh(problem, mixture),
        lambda: dissolved(problem, mixture, for_dissolving),
        lambda: next(coarser(problem, mixture))[1].tuned(),
        lambda: replace(settler).settled(problem, mixture, for_settling),  # it may start unwanted
    ]
    small = len(problem) <= SAMPLE_ROWS  # else moves side by side would take too much memory
    return runtime.in_turn(moves, lambda moved: _gains(mixture, moved), ahead=small)[-1]


@dataclass
class _Splitter:
    """Splits from some starts, and remembers the rows of components that would not.

    Once no more will split, it also gives up on those that did, should other moves restore them.
    """

    starts: Sequence[Start]
    settler: Settler
    unsplittable: list[Ints] = field(default_factory=list)
    split_before: list[Ints] = field(default_factory=list)

    def split(
        self, problem: Problem, mixture: Mixture, max_k: int, rng: np.random.Generator
    ) -> Mixture:
        room = max_k - len(mixture)
        labels = mixture.costs(problem).argmin(axis=0)
        tried = _already_tried(labels, len(mixture), self.unsplittable)
        candidates = [index for index in range(len(mixture)) if room and not tried[index]]
        starts = [start._replace(ways=min(start.ways, room + 1)) for start in self.starts]
        splits = best_splits(problem, mixture, candidates, starts, rng)
        chosen = {}
        for index in sorted(splits, key=lambda index: -splits[index].gain):
            if len(splits[index].components) - 1 <= room:
                chosen[index], room = splits[index], room - len(splits[index].components) + 1
        self.unsplittable += [np.flatnonzero(labels == i) for i in candidates if i not in splits]
        self.split_before += [np.flatnonzero(labels == index) for index in chosen]
        if not splits:
            self.unsplittable, self.split_before = self.unsplittable + self.split_before, []
        return (
            self.settler.settled(problem, with_splits(mixture, chosen), rng) if chosen else mixture
        )


def _already_tried(labels: Ints, k: int, unsplittable: list[Ints]) -> Flags:
    """Whether each component has much the same rows as one that would not split."""
    counts, tried = np.bincount(labels, minlength=k), np.zeros(k, np.bool_)
    for rows in unsplittable:
        kept = np.bincount(labels[rows], minlength=k)
        tried |= kept >= (1 - _MOVED_SHARE) * np.maximum(counts, len(rows))
    return tried


def with_splits(mixture: Mixture, splits: dict[int, Split]) -> Mixture:
    components: list[Component] = []
    for index, component in enumerate(mixture.components):
        components += splits[index].components if index in splits else [component]
    coder = splits[0].coder if len(mixture) == 1 else mixture.coder
    return Mixture(coder, tuple(components), mixture.membership)


def _afresh(problem: Problem, mixture: Mixture) -> Mixture:
    """Refits can cling to what they inherited, so try each part from nothing, once."""
    refits = offers(mixture.coder, CanRefit) or offers(mixture.coder, CanFitRows)
    stale = [component for component in mixture.components if refits and not component.tried_afresh]
    tasks = [(mixture.coder, component.part, ()) for component in stale]
    better = {}
    for component, model in zip(stale, fit_all(problem, tasks), strict=True):
        component.tried_afresh = True
        if model_total(model) < model_total(component.model):
            better[component] = Component(component.part, model, tried_afresh=True)
    components = tuple(better.get(component, component) for component in mixture.components)
    return replace(mixture, components=components)


def under(
    problem: Problem,
    coder: Coder,
    parts: Sequence[Part],
    membership: bool,
    doubts: Doubts = (),
) -> Mixture:
    """These parts fitted afresh by a coder, and once more if tuning changes it."""
    first = fitted(problem, coder, parts, (), membership, doubts).tuned()
    if first.coder is coder:
        return first
    models = fit_all(problem, [(first.coder, c.part, [c.model]) for c in first.components])
    return replace(first, components=tuple(map(Component, parts, models))).tuned()
