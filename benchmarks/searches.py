"""The two searches of the 2009 paper beside its authors' times."""

from statistics import geometric_mean

from benchmarks.harness import Section, measure, yardstick
from benchmarks.krimp import KRIMP, RECORDED_YARDSTICK, peer_binary, peer_source, run_peer
from benchmarks.papers.published import DATA_DRIVEN, components

RECORDED_SECONDS = {"anneal": 78.0, "nursery": 14.0, "chess-krk": 6.5, "mushroom": 15.0}


def _recorded_seconds(name: str) -> float:
    return RECORDED_SECONDS[name] * yardstick() / RECORDED_YARDSTICK


def _peer_seconds(name: str, k: int, binary: str | None) -> float:
    if binary is None:
        return _recorded_seconds(name)
    case = next(case for case in KRIMP if case.data == f"2009/{name}")
    task = (
        "taskClass=cluster command=ontwardb clType=ontwardb algo=single-ccoverpartial "
        f"pruneStrategy=pop dbName=rows iscType={'closed' if case.miner == 'closed' else 'all'} "
        f"iscMinSup={case.minsup} iscOrder=d numParts={k} initStylee=random "
        "ontwarStylee=keeponswappin directional=0 bestSzDif=0 seed=1"
    )
    return run_peer(case, binary, task, repeats=1).cpu


def run() -> Section:
    rows, binary = [], peer_binary()
    for name in RECORDED_SECONDS:
        k = DATA_DRIVEN[name].k
        peer = _peer_seconds(name, k, binary)
        ours = measure(components, name, "data-driven", k, 1)
        speeds = peer / ours.cpu, _recorded_seconds(name) / ours.cpu
        rows.append((name, k, ours.result.gain, ours.cpu, peer, *speeds, ours.megabytes))
    ratio, recorded = (geometric_mean(row[column] for row in rows) for column in (5, 6))
    adult = measure(components, "adult", "model-driven", 2).cpu
    return Section(
        "The searches of the 2009 paper",
        "CPU seconds of one data-driven run on one thread, without start-up or reading, with the "
        f"paper's k, miner and minimum support. {peer_source(binary)} "
        "A run's time depends on its settings and its luck, so the last ratio is against earlier, "
        "shorter runs of the C++, scaled by the yardstick. "
        "The model-driven search on adult at k = 2, for which the "
        f"paper reports 80 hours, takes {adult:.2f} s ({adult / yardstick():.1f} yardsticks).",
        ("Data", "k", "Gain %", "Seconds", "C++ seconds", "Times as fast", "As recorded", "MB"),
        [*rows, ("geometric mean", "", "", "", "", ratio, recorded, "")],
        {"One data-driven run against its authors' C++": min(ratio, recorded)},
    )
