"""No search at all: the size of a split that the user already knows."""

from collections.abc import Sequence

import numpy as np

from mdlframe import runtime
from mdlframe.protocols import CanTune, Coder, HasAlternatives, Model
from mdlframe.search.problem import Part, Problem, size_of
from mdlframe.search.solution import Bits, Solution


def fit_whole(problem: Problem, coder: Coder) -> Solution:
    """The whole database as one component."""
    coder, models, bits = _best_code(problem, coder, [problem.everything()])
    sizes = (problem.total_weight,)
    return Solution(coder, models, sizes, bits, models[0], bits.total, False, {1: bits})


def fit_groups(
    problem: Problem, coder: Coder, groups: Sequence[Part], membership: bool
) -> Solution:
    """The given groups as the components, beside the whole database as one."""
    whole = fit_whole(problem, coder)
    coder, models, bits = _best_code(problem, coder, groups, membership)
    sizes = tuple(int(weights.sum()) for _, weights in groups)
    curve = {1: whole.bits, len(groups): bits}
    return Solution(coder, models, sizes, bits, whole.single, whole.single_bits, membership, curve)


def _best_code(
    problem: Problem, coder: Coder, groups: Sequence[Part], membership: bool = False
) -> tuple[Coder, tuple[Model, ...], Bits]:
    """The groups under whichever of the compressor's codes makes them smallest."""
    sizes = np.array([weights.sum() for _, weights in groups])
    fits = []
    for code in (coder, *(coder.alternatives() if isinstance(coder, HasAlternatives) else ())):
        runtime.progress(f"Fitting {len(groups)} groups" if len(groups) > 1 else "Compressing")
        models: Sequence[Model] = runtime.parallel_map(_fit, groups, problem, code)
        if isinstance(code, CanTune):
            code, models = code.tuned(models)
        fits.append((code, tuple(models), size_of(code, models, sizes, membership)))
    return min(fits, key=lambda fit: fit[2].total)


def _fit(problem: Problem, coder: Coder, group: Part) -> Model:
    return problem.fit(coder, group)
