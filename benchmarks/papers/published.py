"""The figures of van Leeuwen, Vreeken and Siebes (2009), and our runs under its settings."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from benchmarks.harness import Section, data_path, measure

PAGE = "papers.md"
TIMING = "Seconds are CPU time on one thread, mining and loading the kernels included."


class Statistics(NamedTuple):
    """A row of Table 1. Retail has no classes."""

    items: int
    classes: int | None
    purity: float | None
    miner: str
    minsup: int
    bits: int
    dissimilarity: float | None


class Outcome(NamedTuple):
    """A row of Table 2 or 3. Gain and purity are percentages."""

    k: int
    gain: float
    purity: float | None
    dissimilarity: float | None


TABLE_1 = {
    "adult": Statistics(95, 2, 76.1, "closed", 20, 841_604, 0.8),
    "anneal": Statistics(65, 6, 76.2, "eclat", 1, 21_559, 6.3),
    "chess-krk": Statistics(40, 18, 16.2, "eclat", 10, 516_623, 1.3),
    "mushroom": Statistics(117, 2, 51.8, "closed", 1, 272_600, 8.4),
    "nursery": Statistics(21, 9, 33.3, "closed", 1, 240_537, 4.2),
    "pageblocks": Statistics(33, 11, 89.8, "eclat", 1, 7_160, 10.6),
    "retail": Statistics(16_470, None, None, "eclat", 16, 10_101_135, None),
}
MODEL_DRIVEN = {
    "adult": Outcome(2, 8.7, 76.1, 6.44),
    "anneal": Outcome(19, 18.1, 80.8, 5.96),
    "chess-krk": Outcome(6, 14.5, 18.2, 2.86),
    "mushroom": Outcome(12, 25.7, 88.2, 11.32),
    "nursery": Outcome(14, 11.7, 45.0, 1.77),
    "pageblocks": Outcome(6, 46.4, 91.5, 804.9),
}
DATA_DRIVEN = {
    "adult": Outcome(177, 40.3, 82.2, 31.7),
    "anneal": Outcome(2, 4.8, 76.2, 3.7),
    "chess-krk": Outcome(13, 18.2, 17.8, 2.9),
    "mushroom": Outcome(20, 14.7, 75.6, 7.8),
    "nursery": Outcome(8, 15.0, 43.4, 3.6),
    "pageblocks": Outcome(30, 70.3, 92.5, 19.6),
    "retail": Outcome(2, 25.5, None, 0.10),
}


def labelled(name: str) -> tuple[Any, dict[str, Any]]:
    """The data set with its classes, and the options that the paper ran KRIMP with."""
    from mdlframe.data import read, read_labels

    reading, statistics = read(data_path(f"2009/{name}.dat")), TABLE_1[name]
    if statistics.classes:
        reading = replace(reading, labels=read_labels(data_path(f"2009/{name}.labels")))
    return reading, {"miner": statistics.miner, "minsup": statistics.minsup, "jobs": 1}


def components(
    name: str, method: str, k: int | None, restarts: int | None = None
) -> Callable[[], Outcome]:
    import mdlframe

    reading, options = labelled(name)

    def work() -> Outcome:
        result = mdlframe.find_components(reading, k, method=method, restarts=restarts, **options)
        purity = 100 * result.scores["purity"] if result.scores else None
        return Outcome(result.k, 100 * result.gain, purity, result.dissimilarity)

    return work


def beside(ours: tuple[Any, ...], theirs: tuple[Any, ...]) -> list[Any]:
    return [figure for pair in zip(ours, theirs, strict=True) for figure in pair]


def methods_section(title: str, how: str, method: str, published: dict[str, Outcome]) -> Section:
    rows = []
    for name, paper in published.items():
        run = measure(components, name, method, paper.k, 10, repeats=1)
        rows.append((name, *beside(run.result, paper), run.cpu))
    columns = beside(("k", "Gain %", "Purity %", "Dissimilarity"), ("Paper",) * 4)
    return Section(title, f"{how} {TIMING}", ("Data", *columns, "Seconds"), rows, page=PAGE)
