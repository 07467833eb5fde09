"""Table 2 of Siebes, Vreeken and van Leeuwen (2006), and the chess figures of its text."""

from collections.abc import Callable

from benchmarks.harness import Section, data_path, measure
from benchmarks.papers.published import PAGE, beside

ALGORITHMS = {
    "Naive": {"prune": False, "sanitize": False},
    "Compress-and-Sanitize": {"prune": False, "sanitize": True},
    "Compress-and-Prune": {"prune": True, "sanitize": False},
    "All-out": {"prune": True, "sanitize": True},
}
MINSUPS = {"mushroom": 724, "chess": 1500}
# Entries, bits of the table, bits of noise, and total bits.
PUBLISHED = {
    ("mushroom", "eclat", "Naive"): (338, 9901, 0, 435_878),
    ("mushroom", "eclat", "Compress-and-Sanitize"): (338, 9901, 0, 435_878),
    ("mushroom", "eclat", "Compress-and-Prune"): (282, 8252, 0, 431_739),
    ("mushroom", "eclat", "All-out"): (282, 8252, 0, 431_739),
    ("mushroom", "closed", "Naive"): (149, 4754, 0, 512_445),
    ("mushroom", "closed", "Compress-and-Sanitize"): (149, 4754, 0, 512_445),
    ("mushroom", "closed", "Compress-and-Prune"): (147, 4631, 0, 512_246),
    ("mushroom", "closed", "All-out"): (147, 4631, 0, 512_246),
    ("chess", "eclat", "Compress-and-Prune"): (186, None, None, 304_034),
    ("chess", "closed", "Compress-and-Prune"): (174, None, None, 329_870),
}


def compressed(name: str, miner: str, algorithm: str) -> Callable[[], tuple[int, ...]]:
    import mdlframe

    reading = mdlframe.read(data_path(f"2006/{name}.dat"))
    options = {"miner": miner, "minsup": MINSUPS[name], **ALGORITHMS[algorithm]}

    def work() -> tuple[int, ...]:
        table = mdlframe.compress(reading, jobs=1, options=options)
        bits = table.model_bits, table.details.bits["noise"], table.bits
        return len(table.patterns), *map(round, bits)

    return work


def run() -> Section:
    rows = []
    for case, published in PUBLISHED.items():
        ours = measure(compressed, *case, repeats=1).result
        rows.append((*case, *beside(ours, published), f"{ours[-1] / published[-1] - 1:+.1%}"))
    return Section(
        "2006, Table 2: the four algorithms",
        "Mushroom at support 724, and from the paper's text, chess at 1,500. Sizes are in bits. "
        "Entries are those in use, single items included.",
        (
            *("Data", "Miner", "Algorithm", "Entries", "Paper", "Table", "Paper"),
            *("Noise", "Paper", "Total", "Paper", "Larger by"),
        ),
        rows,
        page=PAGE,
    )
