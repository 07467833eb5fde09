"""The default's total size on the 2009 paper's data, and the auto search on the paper's terms."""

import numpy as np

from benchmarks.harness import Section, data_path, measure

# The smaller total of the paper's two methods: its KRIMP size, less the better gain.
PAPER = {
    "adult": 502_400,
    "anneal": 17_657,
    "chess-krk": 422_600,
    "mushroom": 202_500,
    "nursery": 204_500,
    "pageblocks": 2_127,
}


def components(name, options):
    import mdlframe

    path = data_path(f"2009/{name}.dat")
    reading, classes = mdlframe.read(path), path.with_suffix(".labels").read_text().split()
    weights = reading.dataset.distinct()[0].weights
    floor = round(weights @ np.log2(weights.sum() / weights))

    def work():
        result = mdlframe.find_components(reading, jobs=1, **options)
        counts = np.zeros((result.k, len(set(classes))))
        np.add.at(counts, (result.labels, np.unique(classes, return_inverse=True)[1]), 1)
        purity = counts.max(axis=1).sum() / len(classes)
        return result.k, round(result.bits.total), floor, purity

    return work


def run():
    rows = []
    for name, paper in PAPER.items():
        default = measure(components, name, {}, repeats=1)
        slim = measure(components, name, {"compressor": "slim", "membership": False}, repeats=1)
        rows.append([f"`2009/{name}`", *default.result, *slim.result[:2], paper])
    method = (
        "The default charges for everything. The floor is the number of rows times the entropy of "
        "the distinct rows, which no such code can go below. The last three columns do not pay for "
        "membership, as in the paper: `--compressor slim --no-membership`, with one start, against "
        "the better of the paper's two methods."
    )
    columns = ["Data", "k", "Bits", "Floor", "Purity", "k, slim", "Bits, slim", "Bits, paper"]
    return Section("Total size", method, columns, rows)
