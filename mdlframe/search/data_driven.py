"""Data-driven component identification: Algorithm 3 of van Leeuwen, Vreeken and Siebes (2009).

Deal the rows into k parts, fit a model to each, move every row to the model that sends it in the
fewest bits, and repeat. The size need not fall in every round, so the smallest round counts.
"""

import hashlib
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ints
from mdlframe.protocols import Coder, Model
from mdlframe.search.ladder import Ladder
from mdlframe.search.problem import Part, Problem
from mdlframe.search.solution import Settings, Solution, share_bits

MAX_ROUNDS = 25
PARTS_PER_WORKER = 8


def _digest(part: Part) -> bytes:
    return hashlib.sha256(part.rows.tobytes() + part.weights.tobytes()).digest()


class Fit(NamedTuple):
    """A part's model, and its bits for each row of the problem."""

    model: Model
    row_bits: Floats


def search(problem: Problem, coder: Coder, settings: Settings) -> Solution:
    ladder = Ladder(problem, coder, settings)
    with runtime.until_stopped(settings.deadline) as stop:
        for ks in ladder.steps():
            stage, total = f"Trying k = {', '.join(map(str, ks))}", len(ks) * settings.restarts
            runs = (_Run(problem, settings, k, n) for k in ks for n in range(settings.restarts))
            runtime.progress(stage, 0, total * MAX_ROUNDS)
            for rounds in _advance(problem, coder, ladder, runs):
                runtime.progress(stage, rounds, total * MAX_ROUNDS)
    return ladder.solution(stop.reason)


class _Run:
    """One random start. Parts are known by their digests, so an unchanged one is fitted once."""

    def __init__(self, problem: Problem, settings: Settings, k: int, restart: int) -> None:
        self.k, self.restart, self.rounds_left = k, restart, MAX_ROUNDS
        self._membership, self._row_count = settings.membership, len(problem)
        self._fits: dict[bytes, Fit] = {}
        self._seen: set[tuple[bytes, ...]] = set()
        copies = np.repeat(np.arange(len(problem)), problem.weights)
        rng = np.random.default_rng([settings.seed, k, restart])
        self._place(copies, np.ones_like(copies), rng.permutation(len(copies)) % k)

    def _place(self, rows: Ints, weights: Ints, owners: Ints) -> None:
        """Make the parts that are not empty. The run ends at a partition that it has had."""
        places, merged = np.unique(owners * self._row_count + rows, return_inverse=True)
        weights = np.bincount(merged, weights).astype(np.int64)
        owners, rows = np.divmod(places, self._row_count)
        bounds = np.diff(owners, prepend=-1, append=-1).nonzero()[0]
        self._parts = [Part(rows[start:end], weights[start:end]) for start, end in pairwise(bounds)]
        self._digests = tuple(map(_digest, self._parts))
        self._fits = {key: self._fits[key] for key in self._digests if key in self._fits}
        if self._digests in self._seen:
            self.rounds_left = 0
        self._seen.add(self._digests)

    def unfitted(self) -> dict[bytes, Part]:
        parts = zip(self._digests, self._parts, strict=True)
        return {key: part for key, part in parts if key not in self._fits}

    def end_round(self, fitted: dict[bytes, Fit], ladder: Ladder) -> None:
        self._fits |= fitted
        fits = [self._fits[key] for key in self._digests]
        sizes = np.array([part.weights.sum() for part in self._parts])
        ladder.offer(self.k, self.restart, [fit.model for fit in fits], sizes)
        self.rounds_left -= 1
        owners = _new_owners(self._parts, fits, share_bits(sizes, self._membership))
        rows, weights = map(np.concatenate, zip(*self._parts, strict=True))
        self._place(rows, weights, owners)


def _advance(problem: Problem, coder: Coder, ladder: Ladder, runs: Iterator[_Run]) -> Iterator[int]:
    """Take as many runs at a time as keep the workers busy. Yields the rounds done or spared."""
    width, rounds = runtime.width(), 0
    wanted = PARTS_PER_WORKER * (width - 1) + 1
    active: list[_Run] = []
    while True:
        while sum(run.k for run in active) < wanted and (more := list(islice(runs, 1))):
            active += more
        if not active:
            return
        parts = {key: part for run in active for key, part in run.unfitted().items()}
        fits = runtime.parallel_map(_fit, parts.values(), problem, coder)
        for run in active:
            rounds += run.rounds_left
            run.end_round(dict(zip(parts, fits, strict=True)), ladder)
            rounds -= run.rounds_left
        active = [run for run in active if run.rounds_left]
        yield rounds


def _fit(problem: Problem, coder: Coder, part: Part) -> Fit:
    model = problem.fit(coder, part)
    return Fit(model, problem.price(model))


def _new_owners(parts: list[Part], fits: list[Fit], shares: Floats) -> Ints:
    """The part for each row of each part in turn. A row moves only to a strictly shorter code."""
    least = np.full_like(fits[0].row_bits, np.inf)
    cheapest, staying = np.zeros(len(least), np.int64), []
    for number, (part, fit) in enumerate(zip(parts, fits, strict=True)):
        bits = fit.row_bits + shares[number]
        np.maximum(cheapest, (bits < least) * number, out=cheapest)
        np.minimum(least, bits, out=least)
        staying.append(bits[part.rows])
    return np.concatenate(
        [
            np.where(least[part.rows] < staying[number], cheapest[part.rows], number)
            for number, part in enumerate(parts)
        ]
    )
