"""Model-driven component identification: Algorithm 2 of van Leeuwen, Vreeken and Siebes (2009).

Start from k copies of the whole database's model, and keep removing the entry whose removal leaves
the smallest size. The compressor runs the trials; this module says when to stop and what is best.
"""

import math
from collections.abc import Iterator, Sequence

from mdlframe import runtime
from mdlframe.arrays import Ints
from mdlframe.errors import InputError
from mdlframe.protocols import CanEliminate, Coder, Elimination, Model
from mdlframe.search.ladder import Ladder
from mdlframe.search.problem import Problem
from mdlframe.search.solution import Settings, Solution, membership_bits

PATIENCE = 30  # steps without gain: the first removals from a copy often cost bits


def search(problem: Problem, coder: Coder, settings: Settings) -> Solution:
    if not isinstance(coder, CanEliminate):
        raise InputError(
            f"compressor '{problem.compressor}' cannot eliminate entries, which the model-driven "
            "method needs; choose another method, or a compressor such as krimp"
        )
    ladder = Ladder(problem, coder, settings)
    shared = problem, coder, ladder.single, settings.membership
    best_so_far: dict[int, Elimination] = {}
    with runtime.until_stopped(settings.deadline) as stop:
        for ks in _batches(ladder, runtime.width()):
            stage = f"Trying k = {', '.join(map(str, ks))}"
            runtime.progress(stage)
            if len(ks) > 1:
                for k, best in zip(ks, runtime.parallel_map(_best, ks, *shared), strict=True):
                    ladder.offer(k, 0, *best)
            else:  # run here, so that a stop does not lose it
                for gains, state in enumerate(_improvements(*shared, ks[0])):
                    best_so_far[ks[0]] = state
                    runtime.progress(stage, gains)
                _hand_over(best_so_far, ladder)
    _hand_over(best_so_far, ladder)
    return ladder.solution(stop.reason)


def _batches(ladder: Ladder, size: int) -> Iterator[list[int]]:
    for ks in ladder.steps():
        for start in range(0, len(ks), size):
            yield ks[start : start + size]


def _hand_over(states: dict[int, Elimination], ladder: Ladder) -> None:
    for k, state in states.items():
        ladder.offer(k, 0, state.models(), state.sizes)
    states.clear()


def _best(
    problem: Problem, coder: CanEliminate, single: Model, membership: bool, k: int
) -> tuple[Sequence[Model], Ints]:
    for state in _improvements(problem, coder, single, membership, k):
        best = state
    return best.models(), best.sizes


def _improvements(
    problem: Problem, coder: CanEliminate, single: Model, membership: bool, k: int
) -> Iterator[Elimination]:
    """The states that are smaller than all before them."""
    least, idle = math.inf, 0
    for state in coder.eliminations(problem.whole(), single, k):
        bits = state.bits + (membership_bits(state.sizes) if membership else 0)
        idle += 1
        if bits < least:
            least, idle = bits, 0
            yield state
        if idle == PATIENCE:
            return
        runtime.checkpoint()
