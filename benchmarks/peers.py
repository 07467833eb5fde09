"""Other clustering tools, each choosing its own k, as their users would run them."""

import time
import warnings

import numpy as np

MAX_K = 30
SILHOUETTE_ROWS = 10_000
KMODES_ROWS = 2_000
BIC_PATIENCE = 5
STEPMIX_SECONDS = 180  # a full sweep on adult would take most of an hour


def one_hot(data):
    matrix = np.zeros((len(data), len(data.items)), np.float32)
    matrix[np.repeat(np.arange(len(data)), data.lengths), data.ids] = 1
    return matrix


def as_table(data):
    """A column for each group of exclusive items, so that peers are not misled by one-hot data."""
    from mdlframe_tight.groups import find_groups

    _, column = np.unique(find_groups(data.distinct()[0])[0].leader, return_inverse=True)
    cells = np.zeros((len(data), column.max() + 1), np.int64)
    cells[np.repeat(np.arange(len(data)), data.lengths), column[data.ids]] = data.ids + 1
    return np.column_stack([np.unique(values, return_inverse=True)[1] for values in cells.T])


def kmeans(data):
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    matrix = one_hot(data)

    def silhouette(labels):
        return silhouette_score(matrix, labels, sample_size=SILHOUETTE_ROWS, random_state=0)

    def sweep():
        warnings.simplefilter("ignore")
        fits = (KMeans(k, random_state=0).fit_predict(matrix) for k in range(2, MAX_K + 1))
        return max(fits, key=silhouette)

    return sweep


def best_stepmix(matrix, measurement):
    """The model with the least BIC. The sweep ends once several k in a row have not lowered it."""
    from stepmix.stepmix import StepMix

    warnings.simplefilter("ignore")
    best, least, start = None, np.inf, time.process_time()
    for k in range(1, MAX_K + 1):
        model = StepMix(k, measurement=measurement, random_state=0, verbose=0, progress_bar=0)
        bic = model.fit(matrix).bic(matrix)
        if bic < least:
            best, least = model, bic
        if k >= best.n_components + BIC_PATIENCE or time.process_time() > start + STEPMIX_SECONDS:
            break
    return best


def stepmix(data):
    table = as_table(data)
    baskets = table.shape[1] > 0.9 * len(data.items) or table.max() <= 1
    matrix, measurement = (one_hot(data), "binary") if baskets else (table, "categorical")
    return lambda: best_stepmix(matrix, measurement).predict(matrix)


def kmodes(data):
    from kmodes.kmodes import KModes

    table = as_table(data)
    sample = np.random.default_rng(0).permutation(table)[:KMODES_ROWS]

    def sweep():
        models = [KModes(k, n_init=1, random_state=0).fit(sample) for k in range(1, MAX_K + 1)]
        costs = np.array([model.cost_ for model in models])
        elbow = np.argmax(np.linspace(costs[0], costs[-1], len(costs)) - costs)
        return models[elbow].predict(table)

    return sweep
