"""Where work runs, how it reports progress, and how it is stopped.

The public API opens a run with `running`. Searches and plugins then call `parallel_map`,
`checkpoint` and `progress` without holding anything, so coders stay easy to pickle.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias, TypeVar

from mdlframe.errors import InputError

T = TypeVar("T")
Listener: TypeAlias = Callable[[str, int, int | None], None]
StopReason: TypeAlias = Literal["time-limit", "interrupt"]


class Stopped(BaseException):
    """Raised by `checkpoint`. Like KeyboardInterrupt, it passes through `except Exception`."""


@dataclass(frozen=True)
class _Run:
    executor: Executor | None = None
    width: int = 1
    listener: Listener | None = None
    deadline: float | None = None
    abandoned: threading.Event = field(default_factory=threading.Event)


_IDLE = _Run()
_current: ContextVar[_Run] = ContextVar("run", default=_IDLE)


@contextmanager
def _within(run: _Run) -> Iterator[None]:
    token = _current.set(run)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def running(jobs: int | None = None, listener: Listener | None = None) -> Iterator[None]:
    """Run the block's parallel work on `jobs` threads, or on all cores."""
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    threads = jobs or os.cpu_count() or 1
    with (
        ThreadPoolExecutor(threads) as pool,
        _within(_Run(pool if threads > 1 else None, threads, listener)),
    ):
        yield


def width() -> int:
    """How many tasks `parallel_map` runs at once from here. Results must not depend on it."""
    return _current.get().width


def parallel_map(function: Callable[..., T], tasks: Iterable[Any], *shared: Any) -> list[T]:
    """`[function(*shared, task) for task in tasks]`, in parallel unless called from a task.

    A cluster is sent each `shared` value only once, and needs a module-level `function`.
    """
    run, tasks = _current.get(), list(tasks)
    if run.executor is None or len(tasks) < 2:
        return [_checked(function, *shared, task) for task in tasks]
    inner = _Run(deadline=run.deadline)
    futures = [run.executor.submit(_in_thread, inner, function, (*shared, task)) for task in tasks]
    try:
        return [future.result() for future in futures]
    finally:
        inner.abandoned.set()


def _checked(function: Callable[..., T], *arguments: Any) -> T:
    checkpoint()
    return function(*arguments)


def _in_thread(run: _Run, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    with _within(run):
        return _checked(function, *arguments)


def checkpoint() -> None:
    """Call between kernel calls in a long loop, so that Ctrl-C and time limits are answered."""
    run = _current.get()
    if run.abandoned.is_set() or (run.deadline is not None and time.monotonic() > run.deadline):
        raise Stopped


def progress(stage: str, done: int = 0, total: int | None = None) -> None:
    """Tell whoever is watching what is going on. Calls from inside a task are dropped."""
    if listener := _current.get().listener:
        listener(stage, done, total)


@dataclass
class Stop:
    reason: StopReason | None = None


@contextmanager
def until_stopped(deadline: float | None) -> Iterator[Stop]:
    """Leave the block quietly at Ctrl-C, or at `deadline` on the monotonic clock, and say why."""
    stop = Stop()
    try:
        with _within(replace(_current.get(), deadline=deadline)):
            yield stop
    except Stopped:
        if deadline is None:
            raise
        stop.reason = "time-limit"
    except KeyboardInterrupt:
        stop.reason = "interrupt"
