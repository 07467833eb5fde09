"""Trying to split components, each as a small problem of its own."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.protocols import CanPropose, Coder, Model, offers
from mdlframe.search.auto.labels import parts_by_label
from mdlframe.search.auto.mixture import Component, Mixture, fit, fitted, reassigned, refined
from mdlframe.search.auto.openings import proposed
from mdlframe.search.auto.starts import Start, without_proposals
from mdlframe.search.problem import Part, Problem

SAMPLE_ROWS = 16_384
_ROUNDS = 12
_DRAWN_ROUNDS = 1
_NO_ROWS = np.zeros(0, np.int64)


class Split(NamedTuple):
    """The parts that replace a component, the coder of their models, and the bits saved."""

    gain: float
    coder: Coder
    components: tuple[Component, ...]

    @property
    def merit(self) -> float:
        """A loss counts for each row set apart, or a forced split would cut off one odd row."""
        return self.gain / (1 if self.gain > 0 else min(c.size for c in self.components))


class _Trial(NamedTuple):
    coder: Coder
    part: Part
    model: Model
    membership: bool
    tune: bool
    start: Start
    forced: bool
    seed: int


def best_splits(
    problem: Problem,
    mixture: Mixture,
    candidates: Sequence[int],
    starts: Sequence[Start],
    rng: np.random.Generator,
    forced: bool = False,
) -> dict[int, Split]:
    """For each candidate component the best split that pays or, if `forced`, that loses least."""
    if not offers(mixture.coder, CanPropose):
        starts = without_proposals(starts)
    owners, trials = [], []
    for index in sorted(candidates, key=lambda index: -len(mixture.components[index].part.rows)):
        component = mixture.components[index]
        for start in starts:
            if start.suits(component):
                settings = mixture.membership, len(mixture) == 1, start, forced
                seed = int(rng.integers(2**63))
                trials.append(
                    _Trial(mixture.coder, component.part, component.model, *settings, seed)
                )
                owners.append(index)
    best: dict[int, Split] = {}
    for index, split in zip(owners, runtime.parallel_map(_split, trials, problem), strict=True):
        if split and (index not in best or split.merit > best[index].merit):
            best[index] = split
    return best


def sample_of(problem: Problem, rng: np.random.Generator) -> Problem:
    """The problem itself or, if it is large, a random sample of its rows' copies."""
    if len(problem) <= SAMPLE_ROWS * 5 // 4:
        return problem
    copies = rng.binomial(problem.weights, SAMPLE_ROWS / len(problem))
    return problem.subset(np.flatnonzero(copies), copies[copies > 0])


def carried_over(problem: Problem, mixture: Mixture, rng: np.random.Generator | None) -> Mixture:
    """A mixture that was fitted to a sample, refitted to all of `problem`."""
    # The sample's row numbers mean nothing here; its weights still give the shares.
    strangers = [Component(c.part._replace(rows=_NO_ROWS), c.model) for c in mixture.components]
    return reassigned(problem, mixture.having(strangers), rng)


def _split(whole: Problem, trial: _Trial) -> Split | None:
    rng = np.random.default_rng(trial.seed)
    problem = whole.subset(*trial.part)
    unsplit = Mixture(
        trial.coder, (Component(problem.everything(), trial.model),), trial.membership
    )
    sample = sample_of(problem, rng)
    if sample is problem:
        split = _from_start(problem, unsplit, trial, rng)
    else:
        model = fit(sample, (trial.coder, sample.everything(), [trial.model]))
        unsplit_sample = unsplit.having([Component(sample.everything(), model)])
        split = _from_start(sample, unsplit_sample, trial, rng)
        if split.total >= unsplit_sample.total and not trial.forced:
            return None
        split = carried_over(problem, split, None if trial.forced else rng)
    # Alone, a part pays for its free shares by its own size; in the mixture, by that of all rows.
    share_bits = np.log2(whole.total_weight / unsplit.sizes[0]) / 2 if trial.membership else 0
    gain = unsplit.total - split.total - (len(split) - 1) * share_bits
    if len(split) == 1 or (gain <= 0 and not trial.forced):
        return None
    components = tuple(
        Component(Part(trial.part.rows[c.part.rows], c.part.weights), c.model)
        for c in split.components
    )
    return Split(float(gain), split.coder, components)


def _from_start(
    problem: Problem, unsplit: Mixture, trial: _Trial, rng: np.random.Generator
) -> Mixture:
    """Firm labels amplify a faint start; drawn labels then find what overlap saves."""
    drawing = trial.membership and not trial.forced
    first = _first(problem, unsplit, trial.start, drawing, rng)
    drawn = bool(first.doubts)
    first = first.tuned() if trial.tune else first
    to_beat = math.inf if trial.forced else unsplit.total
    best = refined(problem, first, _ROUNDS, rng if drawn else None, trial.tune, to_beat)
    if drawing and not drawn and len(best) > 1:
        best = refined(problem, best, _DRAWN_ROUNDS, rng, trial.tune, to_beat)
    return first if len(best) == 1 else best


def _first(
    problem: Problem, unsplit: Mixture, start: Start, drawing: bool, rng: np.random.Generator
) -> Mixture:
    if start.opening:
        return start.opening.mixture(problem)
    ways = min(start.ways, len(problem))
    if start.kind == "proposal":
        parts, doubts = proposed(problem, unsplit.coder, ways, drawing, rng)
    else:
        parts, doubts = parts_by_label(problem, start.labels(problem, unsplit, rng), ways), ()
    return fitted(problem, unsplit.coder, parts, unsplit.models, unsplit.membership, doubts)
