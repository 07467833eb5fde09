"""A split of the rows with a model for each part, and the step that improves it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Ints
from mdlframe.protocols import CanTune, Coder, Model, offers
from mdlframe.search.auto.labels import Doubts, Matrix, drawn_parts, parts_by_label, probabilities
from mdlframe.search.problem import Part, Problem, size_of
from mdlframe.search.solution import Bits, share_bits

Task = tuple[Coder, Part, Sequence[Model]]  # a part to fit, and the models to start from

_NEGLIGIBLE = 1e-4
_ROUNDS_OF_HOPE = 4
_LUCK = 8.0  # a draw comes out this many bits too short at most once in 2**8 times


@dataclass(eq=False)
class Component:
    """`prices` has the model's bits for every row of the problem, once they were needed."""

    part: Part
    model: Model
    prices: Matrix | None = field(default=None, repr=False)
    tried_afresh: bool = False

    @cached_property
    def size(self) -> int:
        return int(self.part.weights.sum())


@dataclass(frozen=True, eq=False)
class Mixture:
    coder: Coder
    components: tuple[Component, ...]
    membership: bool
    doubts: Doubts = ()

    def __len__(self) -> int:
        return len(self.components)

    @property
    def models(self) -> list[Model]:
        return [component.model for component in self.components]

    @cached_property
    def sizes(self) -> Ints:
        return np.array([component.size for component in self.components])

    @cached_property
    def refund(self) -> float:
        return sum(doubt.refund for doubt in self.doubts)

    @cached_property
    def bits(self) -> Bits:
        bits = size_of(self.coder, self.models, self.sizes, self.membership)
        return bits._replace(membership=bits.membership - self.refund)

    @property
    def total(self) -> float:
        return self.bits.total

    def having(self, components: Sequence[Component]) -> "Mixture":
        """Other components under the same code, with no refund for their labels."""
        return Mixture(self.coder, tuple(components), self.membership)

    def tuned(self) -> "Mixture":
        tunable = self.coder
        if not offers(tunable, CanTune):
            return self
        coder, models = tunable.tuned(self.models)
        if coder is self.coder:
            return self
        pairs = zip(self.components, models, strict=True)
        return replace(self, coder=coder, components=tuple(Component(c.part, m) for c, m in pairs))

    def prices(self, problem: Problem) -> list[Matrix]:
        """Each component's bits for every row."""
        unpriced = [component for component in self.components if component.prices is None]
        prices = runtime.parallel_map(_price, [c.model for c in unpriced], problem)
        for component, row_bits in zip(unpriced, prices, strict=True):
            component.prices = row_bits
        return [cast(Matrix, component.prices) for component in self.components]

    def costs(self, problem: Problem) -> Matrix:
        """What each row takes in each component, the naming of the component included."""
        costs = np.array(self.prices(problem))
        costs += share_bits(self.sizes, self.membership).astype(np.float32)[:, None]
        return costs


def _price(problem: Problem, model: Model) -> Matrix:
    return problem.price(model).astype(np.float32)


def model_total(model: Model) -> float:
    return model.model_bits + model.data_bits


def fitted(
    problem: Problem,
    coder: Coder,
    parts: Sequence[Part],
    earlier: Sequence[Model],
    membership: bool,
    doubts: Doubts = (),
) -> Mixture:
    """The mixture of these parts, which all start from the `earlier` models."""
    held, doubts = _not_empty(parts, doubts)
    parts = [parts[index] for index in held]
    models = fit_all(problem, [(coder, part, earlier) for part in parts])
    return Mixture(coder, tuple(map(Component, parts, models)), membership, doubts)


def refitted(
    problem: Problem, earlier: Mixture, parts: Sequence[Part], doubts: Doubts = ()
) -> Mixture:
    """The mixture of these parts, one for each earlier component."""
    held, doubts = _not_empty(parts, doubts)
    components = {index: earlier.components[index] for index in held}
    changed = [index for index in held if not _same(parts[index], components[index].part)]
    tasks = [(earlier.coder, parts[index], [components[index].model]) for index in changed]
    for index, model in zip(changed, fit_all(problem, tasks), strict=True):
        components[index] = Component(parts[index], model)
    return Mixture(earlier.coder, tuple(components.values()), earlier.membership, doubts)


def _not_empty(parts: Sequence[Part], doubts: Doubts) -> tuple[list[int], Doubts]:
    """The numbers of the parts that have rows, and the doubts among those alone."""
    held = [index for index, part in enumerate(parts) if len(part.rows)]
    return held, tuple(doubts[index] for index in held if doubts)


def fit_all(problem: Problem, tasks: Sequence[Task]) -> list[Model]:
    return runtime.parallel_map(fit, tasks, problem, effort=lambda task: len(task[1].rows))


def fit(problem: Problem, task: Task) -> Model:
    return problem.fit(*task)


def _same(one: Part, other: Part) -> bool:
    return all(ours.tobytes() == theirs.tobytes() for ours, theirs in zip(one, other, strict=True))


def reassigned(problem: Problem, mixture: Mixture, rng: np.random.Generator | None) -> Mixture:
    """Move each row to its cheapest component or, given `rng`, to one drawn; then refit."""
    costs = mixture.costs(problem)
    if rng is None or not mixture.membership:
        return refitted(problem, mixture, parts_by_label(problem, costs.argmin(axis=0), len(costs)))
    return refitted(problem, mixture, *drawn_parts(problem, probabilities(costs), rng))


def smallest(*mixtures: Mixture) -> Mixture:
    return min(mixtures, key=lambda mixture: mixture.total)


def refined(
    problem: Problem,
    mixture: Mixture,
    rounds: int,
    rng: np.random.Generator | None,
    tune: bool = True,
    to_beat: float = math.inf,
) -> Mixture:
    """The best of the start and up to `rounds` reassignments.

    Two rounds with next to no gain end it, as do gains that slow down far short of `to_beat`.
    """
    best, idle, gain = mixture, 0, 0.0
    for _ in range(rounds):
        earlier, mixture = mixture, reassigned(problem, mixture, rng)
        unchanged = mixture.components == earlier.components
        mixture = mixture.tuned() if tune else mixture
        tune = mixture.coder is not earlier.coder  # once settled, the settings rarely move again
        earlier_gain, gain = gain, best.total - mixture.total
        best = smallest(best, mixture)
        idle = idle + 1 if gain <= least_gain(best) else 0
        hopeless = gain < earlier_gain and best.total - _ROUNDS_OF_HOPE * max(gain, 0) > to_beat
        if idle == 2 or unchanged or hopeless or len(mixture) == 1:
            break
    return best


def least_gain(mixture: Mixture) -> float:
    """The gain below which another round of the same is not worth its time."""
    return _NEGLIGIBLE * mixture.total + noise(mixture) / 4


def noise(mixture: Mixture) -> float:
    """How far draws move the total: their spread, and the luck of the best among many."""
    return math.sqrt(mixture.refund) + min(mixture.refund, _LUCK)
