"""A quick guess at components: soft EM on independent items, with no patterns."""

import math

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ids, Ints
from mdlframe.bitsets import kernel
from mdlframe.data.transactions import Transactions

_SWEEPS = 60
_SETTLED = 2e-4
_PRIOR = 0.5


def settled(data: Transactions, sized: bool, shares: Floats) -> Floats:
    """Improve each row's probabilities of the components in place, until they stop moving."""
    counts = np.zeros((len(data.items) + 3, shares.shape[1]))
    _sweep(data.starts, data.ids, data.weights, sized, shares, counts, False)
    for _ in range(_SWEEPS):
        runtime.checkpoint()
        moved = _sweep(data.starts, data.ids, data.weights, sized, shares, counts, True)
        if moved < _SETTLED:
            break
    return shares


@kernel
def _sweep(
    starts: Ints, ids: Ids, weights: Ints, sized: bool, shares: Floats, counts: Floats, update: bool
) -> float:
    """Visit each row, and give the mean change. Without `update`, only count the rows in.

    An item's count is Poisson, at a rate per row or, if `sized`, per item bought. A row is judged
    by the counts of the other rows, or it would stay wherever it put its rare items. The last three
    lines of `counts` hold each component's rows, exposure and items.
    """
    k, items = shares.shape[1], len(counts) - 3
    rows, exposures, cells = counts[items], counts[items + 1], counts[items + 2]
    odds, logs, own = np.zeros(k, np.float64), np.zeros(k, np.float64), np.zeros(k, np.float64)
    moved, total, prior_cells = 0.0, 0, _PRIOR * items
    prior_exposure = prior_cells if sized else prior_cells * len(weights) / max(1, len(ids))
    for row in range(len(weights)):
        first, end, weight = starts[row], starts[row + 1], weights[row]
        length = end - first
        exposure = length if sized else 1
        for part in range(k):
            own[part] = shares[row, part] if update else 0.0
        if update:
            best, norm = -np.inf, 0.0
            for part in range(k):
                seen = exposures[part] - own[part] * exposure + prior_exposure
                expected = exposure * (cells[part] - own[part] * length + prior_cells) / seen
                logs[part] = -length * math.log(seen) - expected
                odds[part] = rows[part] - own[part] + _PRIOR
            for cell in range(first, end):
                for part in range(k):
                    odds[part] *= counts[ids[cell], part] - own[part] + _PRIOR
                if (cell - first) % 24 == 23:  # before the product overflows
                    for part in range(k):
                        logs[part], odds[part] = logs[part] + math.log(odds[part]), 1.0
            for part in range(k):
                logs[part] += math.log(odds[part])
                best = max(best, logs[part])
            for part in range(k):
                odds[part] = math.exp(logs[part] - best)
                norm += odds[part]
            for part in range(k):
                shares[row, part] = odds[part] / norm
        for part in range(k):
            own[part] = weight * (shares[row, part] - own[part])
            rows[part] += own[part]
            exposures[part] += own[part] * exposure
            cells[part] += own[part] * length
            moved += abs(own[part])
        for cell in range(first, end):
            for part in range(k):
                counts[ids[cell], part] += own[part]
        total += weight
    return moved / total
