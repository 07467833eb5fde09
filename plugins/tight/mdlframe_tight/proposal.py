"""A quick guess at components: soft EM on independent items, with no patterns.

An item's count is Poisson, at a rate for each row or, in the sized code, for each item bought. A
row is judged by the counts of the other rows, or it would stay wherever it put its rare items.
"""

import math
from typing import NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ids, Ints
from mdlframe.bitsets import inline_kernel, kernel
from mdlframe.data.transactions import Transactions

_SWEEPS = 60
_SETTLED = 1e-3  # the share of the rows that move in a sweep
_STEPS_PER_CALL = 2 * 10**7
_PRIOR = 0.5


class Counts(NamedTuple):
    """For each component: how often it has each item, and its rows, items and exposure in all."""

    items: Floats
    rows: Floats
    cells: Floats
    exposure: Floats
    sized: bool


def settled(data: Transactions, sized: bool, shares: Floats) -> Floats:
    """Improve each row's probabilities of the components in place, until they stop moving."""
    k, cells = shares.shape[1], _PRIOR * len(data.items)
    exposure = cells if sized else cells * len(data) / max(1, len(data.ids))
    totals = [np.full(k, prior) for prior in (_PRIOR, cells, exposure)]
    counts = Counts(np.full((k, len(data.items)), _PRIOR), totals[0], totals[1], totals[2], sized)
    block = 1 + _STEPS_PER_CALL * len(data) // (k * (len(data.ids) + 10 * len(data)))
    most = 0.0
    for sweep in range(_SWEEPS):
        moved = 0.0
        for first in range(0, len(data), block):
            runtime.checkpoint()
            rows = data.starts[first:], data.ids, data.weights[first : first + block]
            moved += _sweep(counts, *rows, shares[first:], sweep > 0)
        # From a random start the rows move little at first, and more with every sweep.
        if sweep > 2 and moved < min(_SETTLED * data.total_weight, most / 2):
            break
        most = max(most, moved) if sweep > 1 else 0.0
    return shares


@inline_kernel
def _judge(counts: Counts, ids: Ids, shares: Floats, odds: Floats, logs: Floats) -> None:
    """Leave in `odds` the row's probabilities, were it not yet counted with its present shares."""
    exposure, best, norm = len(ids) if counts.sized else 1, -np.inf, 0.0
    for part in range(len(shares)):
        own, items = shares[part], counts.items[part]
        scale = 1 / (counts.exposure[part] - own * exposure)
        log = -exposure * (counts.cells[part] - own * len(ids)) * scale
        product = counts.rows[part] - own
        for item in ids:
            product *= (items[item] - own) * scale
            if product < 1e-100:
                log, product = log + math.log(product), 1.0
        odds[part], logs[part], best = product, log, max(best, log)
    for part in range(len(shares)):
        odds[part] *= math.exp(logs[part] - best)
        norm += odds[part]
    for part in range(len(shares)):
        odds[part] /= norm


@kernel
def _sweep(
    counts: Counts, starts: Ints, ids: Ids, weights: Ints, shares: Floats, counted: bool
) -> float:
    """Move the rows one by one or, if they are not yet `counted`, count them. Gives the move."""
    k, moved = shares.shape[1], 0.0
    odds, logs = np.zeros(k, np.float64), np.zeros(k, np.float64)
    for row in range(len(weights)):
        items = ids[starts[row] : starts[row + 1]]
        if counted:
            _judge(counts, items, shares[row], odds, logs)
        for part in range(k):
            step = odds[part] - shares[row, part] if counted else shares[row, part]
            if abs(step) > 1e-4 or not counted:
                shares[row, part] += step * counted
                step *= weights[row]
                counts.rows[part] += step
                counts.cells[part] += step * len(items)
                counts.exposure[part] += step * (len(items) if counts.sized else 1)
                for item in items:
                    counts.items[part, item] += step
                moved += abs(step) / 2
    return moved
