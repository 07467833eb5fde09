"""Whole commands, start-up included; the first run ever; and placing a million rows."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.harness import Measurement, Section, data_path, measure, measure_command, yardstick

ROWS, FITTED_ROWS, COMPONENTS, COLUMNS = 1_000_000, 20_000, 20, 20
WORDS = ["red", "green", "blue", "small", "large"]


def write_table(path: Path, rows: int) -> list[int]:
    """Latent classes that each favour one word a column."""
    import numpy as np

    rng = np.random.default_rng(0)
    favourites = rng.integers(len(WORDS), size=(COMPONENTS, COLUMNS))
    classes = rng.integers(COMPONENTS, size=rows)
    whims = rng.integers(len(WORDS), size=(rows, COLUMNS))
    cells = np.array(WORDS, object)[
        np.where(rng.random(whims.shape) < 0.7, favourites[classes], whims)
    ]
    with path.open("w") as file:
        file.write(",".join(f"column {number}" for number in range(COLUMNS)) + "\n")
        file.writelines(",".join(row) + "\n" for row in cells)
    return list(classes)


def set_up(folder: Path) -> Callable[[], None]:
    import mdlframe

    write_table(folder / "new.csv", ROWS)
    classes = write_table(folder / "fitted.csv", FITTED_ROWS)
    return lambda: mdlframe.compare(folder / "fitted.csv", classes).save(folder / "model.json")


def reading(folder: Path) -> Callable[[], int]:
    import mdlframe

    mixture = mdlframe.load(folder / "model.json")
    return lambda: len(mixture.read(folder / "new.csv"))


def assigning(folder: Path) -> Callable[[], int]:
    import mdlframe

    mixture = mdlframe.load(folder / "model.json")
    rows = mixture.read(folder / "new.csv")
    return lambda: len(mixture.assign(rows, jobs=1))


def run() -> Section:
    program = shutil.which("mdlframe", path=Path(sys.executable).parent)
    zoo, mushrooms, groceries = (
        data_path(f"files/{n}.csv") for n in ("zoo", "mushrooms", "groceries")
    )
    rows: list[tuple[Any, ...]] = []

    def row(work: str, ours: Measurement, against: str = "", seconds: float = 0) -> float:
        beside = (against, seconds, ours.cpu / seconds) if against else ("", "", "")
        rows.append((work, ours.cpu, ours.megabytes, *beside))
        return seconds / ours.cpu

    def shown(words: tuple[Any, ...]) -> str:
        return f"`{' '.join(word.name if isinstance(word, Path) else word for word in words)}`"

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Installed packages have their byte code; a checkout may not.
        env = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}

        def whole(*words: Any, repeats: int = 3, **more: str) -> Measurement:
            jobs = ["--jobs", "1"] * (words[0] != "--help")
            return measure_command([program, *words, *jobs], repeats, folder, env | more)

        peer = measure_command([sys.executable, "-c", "import sklearn.cluster"], 5, env=env)
        whole("components", zoo, repeats=1)
        small = whole("components", zoo, repeats=5)
        start = row(shown(("components", zoo)), small, "`import sklearn.cluster`", peer.cpu)
        for words in (
            ("--help",),
            ("inspect", mushrooms),
            ("demo",),
            ("demo", "-o", "out"),
            ("components", mushrooms),
            ("components", groceries),
            ("compress", mushrooms),
            ("mine", data_path("2006/chess.dat"), "--minsup", "1500"),
        ):
            whole(*words, repeats=1)
            row(shown(words), whole(*words, repeats=2))
        for words in (("demo",), ("compress", zoo)):
            first = whole(*words, repeats=1, NUMBA_CACHE_DIR=str(folder / words[0]))
            row(f"{shown(words)}, first run ever", first, "100 yardsticks", 100 * yardstick())
        measure(set_up, folder, repeats=1)
        work = f"Assigning {ROWS:,} rows to {COMPONENTS} components"
        placing = row(
            work, measure(assigning, folder), "reading them", measure(reading, folder).cpu
        )
    return Section(
        "Whole commands",
        "CPU seconds of each command with `--jobs 1`, start-up and reading included. A first run "
        f"compiles its kernels. The last row is a generated table of {COLUMNS} columns, timed in "
        "Python without start-up.",
        ("Work", "Seconds", "MB", "Against", "Its seconds", "Ours over its"),
        rows,
        {
            "components on zoo, against importing scikit-learn": start,
            "assigning a million rows against reading them": placing,
        },
    )
