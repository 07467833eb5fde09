"""How the two searches of the 2009 paper choose k, and keep the best split that they meet."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Ints
from mdlframe.protocols import Coder, Model
from mdlframe.runtime import StopReason
from mdlframe.search.problem import Problem, size_of
from mdlframe.search.solution import Bits, Settings, Solution

REACH = 4  # the climb ends at this many times the best k
RESOLUTION = 1.15  # values of k closer than this differ less than two runs of one k do


class Split(NamedTuple):
    models: Sequence[Model]
    sizes: Ints
    bits: Bits


class Ladder:
    """Hands out the values of k to run, and is told what the runs find."""

    def __init__(self, problem: Problem, coder: Coder, settings: Settings) -> None:
        runtime.progress("Compressing the whole")
        self._coder, self._settings = coder, settings
        self._rows = problem.total_weight
        self.single = problem.fit(coder, problem.everything())
        self._whole = self._split([self.single], np.array([self._rows]))
        self._runs: dict[tuple[int, int], tuple[int, Bits]] = {}
        self._best, self._best_rank = self._whole, (math.inf, 1, 0)
        if settings.k in (None, 1):
            self.offer(1, 0, [self.single], self._whole.sizes)

    def steps(self) -> Iterator[list[int]]:
        """Double k while that may pay, then close in on the best. A step's runs are independent."""
        if self._settings.k is not None:
            if self._settings.k > 1:
                yield [self._settings.k]
            return
        tried, limit = {1}, min(self._settings.max_k, self._rows)
        while step := sorted(self._climb(limit) - tried or self._between(tried) - tried):
            yield step
            tried.update(step)

    def _climb(self, limit: int) -> set[int]:
        reach = REACH * max(2, self._best_k)
        return {min(2**power, limit) for power in range(reach.bit_length())}

    def _between(self, tried: set[int]) -> set[int]:
        best = self._best_k
        below = max((k for k in tried if k < best), default=best)
        above = min((k for k in tried if k > best), default=best)
        gaps = (below, best), (best, above)
        return {round(math.sqrt(low * high)) for low, high in gaps if high > RESOLUTION * low}

    @property
    def _best_k(self) -> int:
        return self._best_rank[1]

    def offer(self, k: int, restart: int, models: Sequence[Model], sizes: Ints) -> None:
        """Note a state of a run that began with `k` parts. The order of runs does not matter."""
        split = self._split(models, sizes)
        known = self._runs.get((k, restart))
        if known is None or split.bits.total < known[1].total:
            self._runs[k, restart] = len(models), split.bits
        if (rank := (split.bits.total, k, restart)) < self._best_rank:
            self._best, self._best_rank = split, rank

    def _split(self, models: Sequence[Model], sizes: Ints) -> Split:
        return Split(models, sizes, size_of(self._coder, models, sizes, self._settings.membership))

    def solution(self, stopped: StopReason | None) -> Solution:
        curve: dict[int, Bits] = {}
        for k, bits in sorted([(1, self._whole.bits), *self._runs.values()], key=_by_k_and_size):
            curve.setdefault(k, bits)
        return Solution(
            coder=self._coder,
            models=tuple(self._best.models),
            sizes=tuple(self._best.sizes.tolist()),
            bits=self._best.bits,
            single=self.single,
            single_bits=self._whole.bits.total,
            membership=self._settings.membership,
            curve=curve,
            notices=() if stopped else tuple(self._notices()),
            stopped=stopped,
        )

    def _notices(self) -> Iterator[str]:
        asked, limit, found = self._settings.k, self._settings.max_k, len(self._best.models)
        if asked is not None and found < asked:
            yield f"Of the {asked} components asked for, {asked - found} ended up with no rows."
        if asked is None and self._best_k == limit < self._rows:
            yield (
                f"The limit of {limit} components decided k, and more may compress better; "
                "raise it with --max-k."
            )


def _by_k_and_size(point: tuple[int, Bits]) -> tuple[int, float]:
    return point[0], point[1].total
