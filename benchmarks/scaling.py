"""The default search on large inputs, and on a second thread."""

import numpy as np

from benchmarks import planted
from benchmarks.harness import (
    TURNS,
    Section,
    data_path,
    measure,
    two_threads_against_one,
    yardstick,
)

GENERATED = {
    "10 classes, 20 columns": lambda rng, rows: planted.classes(rng, rows, (0.1,) * 10, 20),
    "4 tastes, baskets of all sizes": planted.sizes,
}
LARGE = ("2009/retail.dat", "large/connect.dat.gz", "large/fruithut.spmf.txt.gz")
THREADED = ("2009/mushroom.dat", "2009/adult.dat")


def components(name, rows=None, jobs=1):
    import mdlframe

    if rows:
        data, _ = GENERATED[name](np.random.default_rng(0), rows)
    else:
        data = mdlframe.read(data_path(name)).dataset
    mdlframe.find_components(data.take(np.arange(50)), jobs=1)  # loads the kernels
    return lambda: (len(data), mdlframe.find_components(data, jobs=jobs).k)


def _row(name, measured, remark=""):
    cpu = measured.cpu
    return [name, *measured.result, cpu, cpu / yardstick(), measured.megabytes, remark]


def run():
    rows = []
    for name in GENERATED:
        small, large = (measure(components, name, n, repeats=1) for n in (100_000, 1_000_000))
        rows += [_row(name, small), _row(name, large, f"{large.cpu / small.cpu:.1f} times as long")]
    rows += [_row(f"`{name}`", measure(components, name, repeats=1)) for name in LARGE]
    for name in THREADED:
        remark = f"two threads: {two_threads_against_one(components, name):.2f} times as fast"
        rows.append(_row(f"`{name}`", measure(components, name), remark))
    method = (
        "`find_components` with no options. Seconds are CPU time on one thread, without start-up "
        f"or reading. One thread and two take {TURNS} turns each in one process, and their "
        "quickest wall times are compared. MB includes generating or reading the data."
    )
    columns = ["Data", "Rows", "k", "Seconds", "Yardsticks", "MB", ""]
    return Section("Large inputs and threads", method, columns, rows)
