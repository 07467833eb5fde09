"""The two algorithms of the 2009 paper, written slowly and obviously."""

from collections import Counter
from math import inf, log2

import numpy as np

TIE = 1e-7


def data_driven(problem, coder, k, seed, membership):
    """The size of each of 25 rounds, with every copy of a row on its own and every part refitted."""
    rows = np.repeat(np.arange(len(problem)), problem.weights)
    owners = np.random.default_rng([seed, k, 0]).permutation(len(rows)) % k
    for _ in range(25):
        parts = {owner: rows[owners == owner] for owner in sorted(set(owners))}
        models = {owner: coder.fit(problem.rows.take(part)) for owner, part in parts.items()}
        shares = {owner: membership * log2(len(rows) / len(part)) for owner, part in parts.items()}
        yield (
            sum(model.model_bits + model.data_bits for model in models.values())
            + sum(shares[owner] for owner in owners)
            + membership * (len(parts) - 1) * log2(len(rows)) / 2
        )
        bits = {owner: models[owner].row_bits(problem.rows) + shares[owner] for owner in parts}
        for place, row in enumerate(rows):
            cheapest = min(bits, key=lambda owner, row=row: bits[owner][row])
            if bits[cheapest][row] < bits[owners[place]][row]:
                owners[place] = cheapest
