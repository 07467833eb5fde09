"""How often the default finds what was planted, on freshly generated data."""

from statistics import median

import numpy as np

from benchmarks import planted
from benchmarks.harness import Section, measure

SEEDS = range(2000, 2010)


def recover(kind):
    from sklearn.metrics import adjusted_rand_score

    from mdlframe import find_components

    databases = [planted.KINDS[kind][0](np.random.default_rng(seed)) for seed in SEEDS]

    def work():
        results = ((find_components(data, jobs=1), labels) for data, labels in databases)
        return [(r.k, adjusted_rand_score(labels, r.labels)) for r, labels in results]

    return work


def run():
    rows = []
    for kind, (_, k, least_index) in planted.KINDS.items():
        measured = measure(recover, kind, repeats=1)
        right = sum(found == k and index >= least_index for found, index in measured.result)
        index = median(index for _, index in measured.result)
        rows.append(
            [kind, k, least_index, f"{right} of {len(SEEDS)}", index, measured.cpu / len(SEEDS)]
        )
    method = (
        "Ten databases of 4,000 or 5,000 rows from each generator in `benchmarks/planted.py`. A "
        "run is right if it has the true k and reaches the adjusted Rand index (ARI) shown. "
        "Seconds are CPU time for one database on one thread, without start-up."
    )
    columns = ["Data", "True k", "Least ARI", "Right", "Median ARI", "Seconds"]
    return Section("Finding what was planted", method, columns, rows)
