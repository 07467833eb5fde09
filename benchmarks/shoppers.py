"""Whether segments of real baskets hold up on baskets that were not fitted."""

import numpy as np

from benchmarks import peers
from benchmarks.harness import Section, data_path, measure

FILES = ("groceries.csv", "Market_Basket_Optimisation.csv")


def _halves(name):
    from mdlframe.data import read

    data = read(data_path(f"files/{name}")).dataset
    order = np.random.default_rng(0).permutation(len(data))
    return data.take(order[len(data) // 5 :]), data.take(order[: len(data) // 5])


def _summary(fitted, labels, bits):
    from sklearn.metrics import normalized_mutual_info_score as nmi

    quartiles = np.searchsorted(np.quantile(fitted.lengths, [0.25, 0.5, 0.75]), fitted.lengths)
    by_item = max(nmi(holds, labels) for holds in peers.one_hot(fitted).T.astype(int))
    largest = np.bincount(labels).max() / len(labels)
    return len(set(labels)), largest, nmi(quartiles, labels), by_item, f"{bits:.2f}"


def mdlframe(name, k):
    from mdlframe import find_components

    fitted, held_out = _halves(name)

    def work():
        result = find_components(fitted, k=k, jobs=1)
        return _summary(fitted, result.labels, result.assign(held_out).outlier_scores.mean())

    return work


def stepmix(name):
    fitted, held_out = _halves(name)

    def work():
        model = peers.best_stepmix(peers.one_hot(fitted), "binary")
        bits = -model.score(peers.one_hot(held_out)) / np.log(2)
        return _summary(fitted, model.predict(peers.one_hot(fitted)), bits)

    return work


def run():
    rows = []
    for name in FILES:
        rows += [
            [f"`{name}`", "mdlframe", *measure(mdlframe, name, None, repeats=1).result],
            ["", "mdlframe, `-k 1`", *measure(mdlframe, name, 1, repeats=1).result],
            ["", "StepMix, BIC", *measure(stepmix, name, repeats=1).result],
        ]
    method = (
        "Fitted to four fifths of the baskets. The NMI of the segments is with basket size in "
        "quartiles, and with the one item that explains them best. Bits are the mean for a "
        "held-out basket under the whole mixture. The groceries are from Hahsler, Hornik and "
        "Reutterer (2006); the second file is course data of unknown origin."
    )
    columns = ["Data", "Tool", "k", "Largest share", "NMI, size", "NMI, item", "Held-out bits"]
    return Section("Shopper segments", method, columns, rows)
