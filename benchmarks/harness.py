"""Measuring one piece of work in a child process, and what a section hands back."""

import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from timeit import timeit
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("MDLFRAME_DATA", ROOT.parent / "shared" / "data"))
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
ENOUGH_SECONDS = 4.0  # work is not repeated once it has taken this long
TURNS = 12

Job = Callable[..., Callable[[], Any]]


class Unavailable(Exception):
    """A section cannot run here. Its table is left as it is."""


class Measurement(NamedTuple):
    """Seconds of the quickest run, the peak megabytes of the process, and what the work gave."""

    cpu: float
    wall: float
    megabytes: float
    result: Any


@dataclass(frozen=True)
class Section:
    """A table. `method` says how it was measured; `ratios` are peer time over ours, to chart."""

    title: str
    method: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    ratios: dict[str, float] = field(default_factory=dict)
    page: str = "performance.md"


def data_path(name: str) -> Path:
    if not (DATA / name).exists():
        raise Unavailable(f"{DATA / name} is absent; set MDLFRAME_DATA to the public data's folder")
    return DATA / name


def measure(job: Job, *arguments: Any, repeats: int = 3) -> Measurement:
    """In a fresh process, call `job(*arguments)` to set up, and time the function that it returns.

    `job` is a module-level function. A run that compiled a kernel is made again in a new process.
    Load data only inside jobs: a child's peak memory is never below its parent's.
    """
    os.environ.update(ONE_THREAD)
    for _ in range(2):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            measurement, compiled = pool.submit(_timed, job, arguments, repeats).result()
        if not compiled:
            break
    _log(" ".join([job.__name__, *map(str, arguments)]), measurement)
    return measurement


def _timed(job: Job, arguments: tuple[Any, ...], repeats: int) -> tuple[Measurement, bool]:
    work, times = job(*arguments), []
    while len(times) < repeats and sum(cpu for cpu, _ in times) < ENOUGH_SECONDS:
        cpu, wall = time.process_time(), time.perf_counter()
        result = work()
        times.append((time.process_time() - cpu, time.perf_counter() - wall))
    cpus, walls = zip(*times, strict=True)
    peak = _megabytes(resource.getrusage(resource.RUSAGE_SELF))
    return Measurement(min(cpus), min(walls), peak, result), _compiled_kernels()


def two_threads_against_one(job: Job, *arguments: Any) -> float:
    """How many times as fast a job is with `jobs=2` as with 1, by the quickest wall time of each.

    The machine's pace drifts by more than the difference, so they take turns in one process.
    """
    return float(measure(_taking_turns, job, *arguments, repeats=1).result)


def _taking_turns(job: Job, *arguments: Any) -> Callable[[], float]:
    works = [job(*arguments, jobs=jobs) for jobs in (1, 2)]
    assert works[0]() == works[1]()

    def ratio() -> float:
        turns = [[timeit(work, "gc.enable()", number=1) for work in works] for _ in range(TURNS)]
        one, two = map(min, zip(*turns, strict=True))
        return one / two

    return ratio


def _compiled_kernels() -> bool:
    """Whether this process missed the cache of a kernel."""
    return any(
        type(value).__name__ == "CPUDispatcher" and value.stats.cache_path and value._cache_misses
        for name, module in list(sys.modules.items())
        if name.startswith("mdlframe")
        for value in vars(module).values()
    )


def measure_command(
    command: Sequence[Any],
    repeats: int = 3,
    cwd: Path | None = None,
    env: dict[str, str] | None = None,
) -> Measurement:
    """Time a whole command, start-up included. The result is its standard output."""
    runs: list[Measurement] = []
    while len(runs) < repeats and (len(runs) < 2 or runs[-1].cpu < ENOUGH_SECONDS):
        runs.append(_run([str(word) for word in command], cwd, ONE_THREAD | (env or {})))
    quickest = min(runs, key=lambda run: run.cpu)._replace(wall=min(run.wall for run in runs))
    _log(" ".join(map(str, command)), quickest)
    return quickest


def _run(command: list[str], cwd: Path | None, env: dict[str, str]) -> Measurement:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            command, stdout=output, stderr=errors, cwd=cwd, env=os.environ | env
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode:
            raise RuntimeError(f"{command} ended with {child.returncode}: {errors.read()}")
        return Measurement(usage.ru_utime + usage.ru_stime, wall, _megabytes(usage), output.read())


def _megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def _log(what: str, measurement: Measurement) -> None:
    print(f"  {what}: {measurement.cpu:.3f} s, {measurement.megabytes:.0f} MB", file=sys.stderr)


def plain_rows(path: Path) -> list[list[int]]:
    """The rows of a file as peers take them."""
    from mdlframe.data import read

    data = read(path).dataset
    return [data.row(row).tolist() for row in range(len(data))]


@cache
def yardstick() -> float:
    """CPU seconds that pyfim takes to count chess's closed sets: a unit that travels."""
    return measure(_count_closed_sets, data_path("2006/chess.dat"), repeats=5).cpu


def _count_closed_sets(path: Path) -> Callable[[], Any]:
    import fim

    rows = plain_rows(path)
    return lambda: len(fim.fpgrowth(rows, target="c", supp=-1500, report="#"))
