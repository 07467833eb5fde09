"""The two searches of the 2009 paper beside its authors' times."""

from statistics import geometric_mean

from benchmarks.harness import Section, measure, yardstick
from benchmarks.krimp import RECORDED_YARDSTICK
from benchmarks.papers.published import DATA_DRIVEN, components

RECORDED_SECONDS = {"anneal": 78.0, "nursery": 14.0, "chess-krk": 6.5, "mushroom": 15.0}


def run() -> Section:
    rows = []
    for name, recorded in RECORDED_SECONDS.items():
        k, peer = DATA_DRIVEN[name].k, recorded * yardstick() / RECORDED_YARDSTICK
        ours = measure(components, name, "data-driven", k, 1)
        rows.append((name, k, ours.result.gain, ours.cpu, peer, peer / ours.cpu, ours.megabytes))
    ratio = geometric_mean(row[5] for row in rows)
    adult = measure(components, "adult", "model-driven", 2).cpu
    return Section(
        "The searches of the 2009 paper",
        "CPU seconds of one data-driven run on one thread, without start-up or reading, with the "
        "paper's k, miner and minimum support. The authors' C++ did not run here: its times were "
        f"recorded where the yardstick took {RECORDED_YARDSTICK} s, and are scaled to this "
        f"machine's {yardstick():.2f} s. The model-driven search on adult at k = 2, for which the "
        f"paper reports 80 hours, takes {adult:.2f} s ({adult / yardstick():.1f} yardsticks).",
        ("Data", "k", "Gain %", "Seconds", "C++ seconds", "Times as fast", "MB"),
        [*rows, ("geometric mean", "", "", "", "", ratio, "")],
        {"One data-driven run against its authors' C++": ratio},
    )
