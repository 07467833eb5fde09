import numpy as np

from mdlframe.data.transactions import Transactions
from mdlframe_tight.coder import prepare


def random_rows(seed, columns=3, loose=5, rows=150):
    """Noisy copies of a few rows: columns, of which the last has gaps, and loose items."""
    rng = np.random.default_rng(seed)
    cells = rng.integers(3, size=(4, columns))[labels := rng.integers(4, size=rows)]
    cells = np.where(rng.random(cells.shape) < 0.1, rng.integers(3, size=cells.shape), cells)
    held = (rng.random((4, loose)) < 0.5)[labels] ^ (rng.random((rows, loose)) < 0.08)
    return [
        [f"c{c}v{v}" for c, v in enumerate(values) if (c, v) != (columns - 1, 0)]
        + [f"i{item}" for item in np.flatnonzero(items)]
        for values, items in zip(cells, held, strict=True)
    ]


def fits(rows):
    """The merged database, with the coder and the tuned model of each code."""
    data, _ = Transactions.from_rows(rows).distinct()
    first = prepare(data)
    for coder in (first, *first.alternatives()):
        coder, models = coder.tuned([coder.fit(data)])
        yield data, coder, coder.refit(data, models)


def as_sets(data):
    return [set(data.row(r).tolist()) for r in np.repeat(np.arange(len(data)), data.weights)]
