"""Reading large generated files, beside pandas."""

import multiprocessing
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks.harness import Section, measure

ROWS, LINES = 1_000_000, 5_000_000
WORDS = ["red", "green", "dark blue", "yes", "no", "north", "south", "small", "large", "other"]


def table(path: Path, mixed: bool = False, quote: str = "") -> None:
    import numpy as np

    rng = np.random.default_rng(0)
    words = np.array([f"{quote}{word}{quote}" for word in WORDS], object)
    columns = [words[rng.integers(0, 2 + place % 9, ROWS)] for place in range(20)]
    if mixed:
        columns[0] = (f"C{row:07}" for row in range(ROWS))
        for place in (1, 2, 3):
            columns[place] = map("{:.2f}".format, rng.gamma(2, 30 * place, ROWS).tolist())
            columns[place + 3] = map(str, rng.integers(18, 90, ROWS).tolist())
    _write(path, [f"column {letter}" for letter in "abcdefghijklmnopqrst"], columns)


def order_lines(path: Path, shuffled: bool = False) -> None:
    import numpy as np

    rng = np.random.default_rng(0)
    orders = rng.integers(0, LINES // 8, LINES) + 100_000
    products = np.array([f"product {number}" for number in range(20_000)], object)
    columns = [
        map(str, (orders if shuffled else np.sort(orders)).tolist()),
        products[rng.zipf(1.2, LINES) % len(products)],
        map(str, rng.integers(1, 6, LINES).tolist()),
    ]
    _write(path, ["order_id", "product", "quantity"], columns)


def _write(path: Path, header: list[str], columns: list[Iterable[str]]) -> None:
    with path.open("w") as file:
        file.write(",".join(header) + "\n")
        file.writelines(",".join(row) + "\n" for row in zip(*columns, strict=True))


CASES = {
    "Table of words": (table, False),
    "Table of quoted words": (table, False, '"'),
    "Table with an id and numbers": (table, True),
    "Order lines": (order_lines, False),
    "Order lines, shuffled": (order_lines, True),
}


def ours(path: Path) -> Callable[[], int]:
    from mdlframe.data import read

    return lambda: len(read(path))


def pandas(path: Path) -> Callable[[], int]:
    import pandas

    def work() -> int:
        frame = pandas.read_csv(path, dtype=str)
        return len([pandas.factorize(frame[name]) for name in frame])

    return work


def run() -> Section:
    rows, ratios = [], {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        for name, (write, *arguments) in CASES.items():
            # In a child, since a measured process starts from its parent's peak memory.
            writer = multiprocessing.get_context("spawn").Process(
                target=write, args=(path, *arguments)
            )
            writer.start()
            writer.join()
            we, peer = measure(ours, path, repeats=1), measure(pandas, path, repeats=1)
            ratios[f"reading, {name.lower()}, against pandas"] = ratio = peer.cpu / we.cpu
            rows.append((name, we.result, we.cpu, peer.cpu, ratio, we.megabytes, peer.megabytes))
    return Section(
        "Reading",
        f"CPU seconds and peak memory to read a generated CSV file of {ROWS:,} rows and 20 "
        f"columns, or of {LINES:,} order lines. `mdlframe.read` is given no options, and ends with "
        "transactions. The peer does less: `pandas.read_csv` with text columns, and `factorize` "
        "on each.",
        ("File", "Rows read", "Seconds", "pandas seconds", "Times as fast", "MB", "pandas MB"),
        rows,
        ratios,
    )
