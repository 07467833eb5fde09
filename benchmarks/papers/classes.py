"""Table 1 of the 2009 paper: the data sets, their sizes, and how their classes differ."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from benchmarks.harness import Section, measure
from benchmarks.papers.published import PAGE, TABLE_1, beside, labelled


def statistics(name: str) -> Callable[[], tuple[Any, ...]]:
    import mdlframe

    reading, options = labelled(name)

    def work() -> tuple[Any, ...]:
        items, bits = len(reading.dataset.items), round(mdlframe.compress(reading, **options).bits)
        if reading.labels is None:
            return items, None, None, bits, None
        classes = Counter(reading.labels)
        result = mdlframe.compare(reading, compressor="krimp", membership=False, **options)
        purity = 100 * max(classes.values()) / len(reading)
        return items, len(classes), purity, bits, result.dissimilarity

    return work


def run() -> Section:
    rows = []
    for name, paper in TABLE_1.items():
        published = paper.items, paper.classes, paper.purity, paper.bits, paper.dissimilarity
        ours = measure(statistics, name, repeats=1).result
        rows.append((name, f"{paper.miner}, {paper.minsup}", *beside(ours, published)))
    return Section(
        "2009, Table 1: the data and its classes",
        "Purity is the share of the largest class, and bits are KRIMP's total for the whole "
        "database. Dissimilarity is the mean over all pairs of classes. The tables below use the "
        "miner and minimum support given here.",
        (
            *("Data", "Candidates", "Items", "Paper", "Classes", "Paper", "Purity %", "Paper"),
            *("Bits", "Paper", "Dissimilarity", "Paper"),
        ),
        rows,
        page=PAGE,
    )
