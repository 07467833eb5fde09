"""Generated databases whose components are known. Each function gives the data and the labels."""

import numpy as np

from mdlframe.data.transactions import Transactions


def _table(cells, values):
    rows, columns = cells.shape
    names = [f"c{column}v{value}" for column in range(columns) for value in range(values)]
    ids = (cells + values * np.arange(columns)).ravel()
    return Transactions.from_pairs(np.repeat(np.arange(rows), columns), ids, names, rows)


def _baskets(rows, ids, items, row_count):
    return Transactions.from_pairs(rows, ids, [f"i{item}" for item in range(items)], row_count)


def _drawn(rng, chances, labels):
    """One value a row, by the chances of the row's component."""
    limits = np.cumsum(chances, axis=1)[:, :-1]
    return (rng.random(len(labels))[:, None] > limits[labels]).sum(axis=1)


def classes(rng, rows=4000, shares=(0.2,) * 5, columns=14, values=4, sharpness=0.5):
    """Latent classes: within a class, the columns are independent."""
    labels = rng.choice(len(shares), rows, p=shares)
    chances = rng.dirichlet([sharpness] * values, (columns, len(shares)))
    return _table(np.column_stack([_drawn(rng, c, labels) for c in chances]), values), labels


def noise_table(rng, rows=4000):
    return classes(rng, rows, shares=(1.0,), columns=10, sharpness=5)


def twin_columns(rng, rows=4000):
    cells = rng.integers(4, size=(rows, 10))
    return _table(np.column_stack([cells, cells[:, 0]]), 4), np.zeros(rows, int)


def noise_baskets(rng, rows=4000, items=40):
    held = rng.random((rows, items)) < rng.uniform(0.05, 0.35, items)
    return _baskets(*np.nonzero(held), items, rows), np.zeros(rows, int)


def _buyers(rng, labels, item_sets, items, chance, noise):
    """Each component buys each of its item sets independently, and stray items besides."""
    held = rng.random((len(labels), items), np.float32) < noise
    for label, own_sets in enumerate(item_sets):
        for item_set in own_sets:
            buyers = np.flatnonzero((labels == label) & (rng.random(len(labels)) < chance))
            held[np.ix_(buyers, item_set)] = True
    return _baskets(*np.nonzero(held), items, len(labels)), labels


def habits(rng, rows=4000, k=4, sets=8, items=80, chance=0.35):
    item_sets = [
        [rng.choice(items, rng.integers(2, 6), replace=False) for _ in range(sets)]
        for _ in range(k)
    ]
    return _buyers(rng, rng.integers(k, size=rows), item_sets, items, chance, 0.02)


def one_population(rng, rows=4000):
    return habits(rng, rows, k=1, sets=16, chance=0.18)


def pairings(rng, rows=4000, k=3, items=36):
    """Every item is equally frequent in every component; only what goes together differs."""
    item_sets = [rng.permutation(items).reshape(-1, 3) for _ in range(k)]
    return _buyers(rng, rng.integers(k, size=rows), item_sets, items, 0.3, 0.01)


def _favouring(rng, sizes, k, items, boost):
    """Zipf-distributed items, of which each component favours 15%, drawn without replacement."""
    labels = rng.integers(k, size=len(sizes))
    tastes = np.where(rng.random((k, items)) < 0.15, boost, 1) / np.arange(1, items + 1) ** 0.8
    rows, ids = [], []
    for block in np.array_split(np.arange(len(sizes)), len(sizes) * items // 10**7 + 1):
        order = np.argsort(rng.exponential(size=(len(block), items)) / tastes[labels[block]])
        row, rank = np.nonzero(np.arange(items) < sizes[block, None])
        rows.append(block[row])
        ids.append(order[row, rank])
    return _baskets(np.concatenate(rows), np.concatenate(ids), items, len(sizes)), labels


def wide(rng, rows=5000, k=6):
    return _favouring(rng, 1 + rng.poisson(12, rows), k, 2000, 13)


def sizes(rng, rows=5000, k=4):
    """Basket sizes vary widely, whatever the component."""
    lengths = np.clip(np.rint(rng.lognormal(1.9, 0.75, rows)), 1, 100)
    return _favouring(rng, lengths, k, 200, 14)


# Each kind of data, with its true k and the adjusted Rand index that a search should reach.
KINDS = {
    "noise baskets": (noise_baskets, 1, 1.0),
    "noise table": (noise_table, 1, 1.0),
    "twin columns": (twin_columns, 1, 1.0),
    "one population with habits": (one_population, 1, 1.0),
    "one population of all sizes": (lambda rng: sizes(rng, k=1), 1, 1.0),
    "5 classes": (classes, 5, 0.9),
    "20 classes": (lambda rng: classes(rng, 5000, (0.05,) * 20, 20), 20, 0.9),
    "classes of 90, 9 and 1%": (lambda rng: classes(rng, 5000, (0.9, 0.09, 0.01)), 3, 0.9),
    "4 sets of habits": (habits, 4, 0.9),
    "3 pairings": (pairings, 3, 0.9),
    "6 tastes among 2,000 items": (wide, 6, 0.9),
    "4 tastes, all sizes": (sizes, 4, 0.75),
}
