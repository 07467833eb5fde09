"""Both miners beside pyfim, with every set listed."""

from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from benchmarks.harness import Section, data_path, measure, plain_rows

CASES = {
    "dense": [
        ("2006/chess.dat", 1500),
        ("2006/mushroom.dat", 724),
        ("2009/adult.dat", 20),
        ("large/connect.dat.gz", 50_000),
    ],
    "sparse": [
        ("2009/retail.dat", 16),
        ("2009/retail.dat", 5),
        ("large/bms1.dat", 36),
        ("large/fruithut.spmf.txt.gz", 10),
    ],
}
TARGETS = {"eclat": "s", "closed": "c"}


def ours(path: Path, miner: str, minsup: int) -> Callable[[], int]:
    from mdlframe.data import read
    from mdlframe.registry import installed

    data, mine = read(path).dataset, installed().miners[miner].mine
    return lambda: sum(len(batch.supports) for batch in list(mine(data, minsup)))


def pyfim(path: Path, miner: str, minsup: int, algorithm: str) -> Callable[[], int]:
    import fim

    rows, mine = plain_rows(path), getattr(fim, algorithm)
    return lambda: len(mine(rows, target=TARGETS[miner], supp=-minsup, report="a"))


def run() -> Section:
    rows, ratios = [], {}
    for kind, cases in CASES.items():
        for miner in TARGETS:
            found = []
            for name, minsup in cases:
                case = data_path(name), miner, minsup
                we = measure(ours, *case)
                peer = min(measure(pyfim, *case, algorithm) for algorithm in ("eclat", "fpgrowth"))
                found.append(peer.cpu / we.cpu)
                sets, seconds = (we.result, peer.result), (we.cpu, peer.cpu, found[-1])
                label = f"`{name.partition('.')[0]}`"
                rows.append((label, miner, minsup, *sets, *seconds, we.megabytes, peer.megabytes))
            ratios[f"{miner}, {kind} data, against pyfim"] = geometric_mean(found)
    return Section(
        "Mining",
        "CPU seconds on one thread, without start-up or reading, to list and keep every set: ours "
        "as arrays, pyfim's as Python tuples. The peer is the faster of pyfim's `eclat` and "
        "`fpgrowth`, which leave out a set that is in every row. The first four data sets are "
        "dense, and the others sparse.",
        (
            *("Data", "Miner", "Support", "Sets", "pyfim sets"),
            *("Seconds", "pyfim seconds", "Times as fast", "MB", "pyfim MB"),
        ),
        rows,
        ratios,
    )
