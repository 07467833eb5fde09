"""Small databases, and the compressors as the engine calls them."""

import numpy as np

from mdlframe.data.transactions import Transactions
from mdlframe.options import set_up
from mdlframe.registry import installed


def prepared(data, name="krimp", **options):
    compressor = installed().compressors[name]
    return compressor.prepare(data, set_up(compressor, options, installed()))


def fitted(data, name="krimp", **options):
    return prepared(data, name, **options).fit(data)


def planted(seed, rows=None, items=None, themes=5):
    """Rows of one or two short themes and some noise, equal ones merged."""
    rng = np.random.default_rng(seed)
    rows, items = rows or rng.integers(1, 100), items or rng.integers(3, 10)
    sets = [rng.choice(items, rng.integers(1, 4), replace=False) for _ in range(themes)]
    listed = [
        [
            *(item for theme in rng.choice(themes, rng.integers(3)) for item in sets[theme]),
            *rng.choice(items, rng.integers(2)),
        ]
        for _ in range(rows)
    ]
    return Transactions.from_rows([map(str, row) for row in listed]).distinct()[0]


def rows_of(data):
    return [frozenset(data.row(r).tolist()) for r in np.repeat(range(len(data)), data.weights)]


def entries_of(table):
    return [frozenset(entry) for entry in table.entries()]
