"""A quick guess at components: soft EM on independent items, with no patterns.

An item's count is Poisson, at a rate for each row or, in the sized code, for each item bought. A
row is judged by the counts of the other rows, or it would stay wherever it put its rare items.
"""

import math
from functools import partial
from itertools import pairwise

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ids, Ints
from mdlframe.bitsets import inline_kernel, kernel
from mdlframe.data.transactions import Transactions

_SWEEPS = 60
_SETTLED = 1e-3  # the share of the rows that move in a sweep
_PRIOR = 0.5
_SLIGHT = 1e-4  # of a row's probability
_FULL_EVERY = 6
_LANES = 4
_LEAST_STEPS, _MOST_STEPS = 10**6, 2 * 10**7  # of a kernel call

# A component's line of counts has each item's, and then its rows, items and exposure in all.
_ROWS, _CELLS, _EXPOSURE = -3, -2, -1
# A sweep only counts the rows, or moves them among all components, or among those that they are in.
_COUNTING, _AMONG_ALL, _AMONG_OWN = range(3)


def settled(data: Transactions, sized: bool, shares: Floats) -> Floats:
    """Improve each row's probabilities of the components in place, until they stop moving.

    Once the moves shrink, little is lost by sweeping blocks of rows side by side, or by sparing a
    row the components that it has all but left.
    """
    k, cells = shares.shape[1], _PRIOR * len(data.items)
    counts = np.full((k, len(data.items) + 3), _PRIOR)
    counts[:, _CELLS] = cells
    counts[:, _EXPOSURE] = cells if sized else cells * len(data) / max(1, len(data.ids))
    steps = k * (len(data.ids) + 10 * len(data))
    waves = 1 + steps // _MOST_STEPS
    lanes = max(1, min(_LANES, steps // waves // (_LEAST_STEPS + 8 * counts.size)))
    most, calm = 0.0, False
    for sweep in range(_SWEEPS):
        mode = _AMONG_OWN if calm and sweep % _FULL_EVERY else _AMONG_ALL if sweep else _COUNTING
        moved, width = 0.0, lanes if calm else 1
        edges = [len(data) * block // (waves * width) for block in range(waves * width + 1)]
        for first in range(0, waves * width, width):
            moved += _wave(counts, data, sized, shares, mode, edges[first : first + width + 1])
        # From a random start the rows move little at first, and more with every sweep.
        if sweep > 2 and moved < min(_SETTLED * data.total_weight, most / 2):
            break
        most, calm = max(most, moved) if sweep > 1 else 0.0, calm or moved < most
    return shares


def _wave(
    counts: Floats, data: Transactions, sized: bool, shares: Floats, mode: int, edges: list[int]
) -> float:
    """Sweep the blocks between these edges, each unaware of the others' moves."""

    def swept(own: Floats, first: int, end: int) -> float:
        rows = data.starts[first:], data.ids, data.weights[first:end]
        return _sweep(own, *rows, sized, shares[first:], mode)

    if len(edges) == 2:
        runtime.checkpoint()
        return swept(counts, *edges)
    copies = np.repeat(counts[None], len(edges) - 1, axis=0)
    blocks = zip(copies, pairwise(edges), strict=True)
    moves = runtime.in_turn([partial(swept, own, *block) for own, block in blocks])
    counts += (copies - counts).sum(axis=0)
    return sum(moves)


@inline_kernel
def _judge(counts: Floats, ids: Ids, sized: bool, own: float) -> tuple[float, float]:
    """A row's odds of a component, were its `own` share not counted, as x exp(y)."""
    exposure = len(ids) if sized else 1
    scale = 1 / (counts[_EXPOSURE] - own * exposure)
    log, product = -exposure * (counts[_CELLS] - own * len(ids)) * scale, counts[_ROWS] - own
    for item in ids:
        product *= (counts[np.uint32(item)] - own) * scale
        if product < 1e-100:
            log, product = log + math.log(product), 1.0
    return product, log


@inline_kernel
def _count(counts: Floats, ids: Ids, sized: bool, weight: float) -> None:
    counts[_ROWS] += weight
    counts[_CELLS] += weight * len(ids)
    counts[_EXPOSURE] += weight * (len(ids) if sized else 1)
    for item in ids:
        counts[np.uint32(item)] += weight


@kernel
def _sweep(
    counts: Floats, starts: Ints, ids: Ids, weights: Ints, sized: bool, shares: Floats, mode: int
) -> float:
    """Count or move the rows one by one. Gives how many moved, in all."""
    k, moved = shares.shape[1], 0.0
    parts, odds, logs = np.zeros(k, np.int64), np.zeros(k, np.float64), np.zeros(k, np.float64)
    for row in range(len(weights)):
        items, share = ids[starts[row] : starts[row + 1]], shares[row]
        size, best, norm = 0, -np.inf, 0.0
        for part in range(k):
            parts[size] = part
            size += mode == _AMONG_ALL or (mode == _AMONG_OWN and share[part] > 2 * _SLIGHT)
            if mode == _COUNTING:
                _count(counts[part], items, sized, share[part] * weights[row])
        for at in range(size):
            odds[at], logs[at] = _judge(counts[parts[at]], items, sized, share[parts[at]])
            best = max(best, logs[at])
        for at in range(size):
            odds[at] *= math.exp(logs[at] - best)
            norm += odds[at]
        for at in range(size):
            step = odds[at] / norm - share[parts[at]]
            if abs(step) > _SLIGHT:
                share[parts[at]] += step
                _count(counts[parts[at]], items, sized, step * weights[row])
                moved += abs(step) * weights[row] / 2
    return moved
