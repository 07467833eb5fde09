"""Where work runs, how it reports progress, and how it is stopped.

The public API opens a run with `running`. Searches and plugins then call `parallel_map`,
`checkpoint` and `progress` without holding anything, so coders stay easy to pickle.
"""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, cast

from mdlframe.crew import Batch, Crew
from mdlframe.errors import InputError

if TYPE_CHECKING:
    from mdlframe.cluster import Cluster

T = TypeVar("T")
U = TypeVar("U")
Listener: TypeAlias = Callable[[str, int, int | None], None]
StopReason: TypeAlias = Literal["time-limit", "interrupt"]


class Stopped(BaseException):
    """Raised by `checkpoint`. Like KeyboardInterrupt, it passes through `except Exception`."""


@dataclass(frozen=True)
class _Run:
    crew: Crew | None = None
    cluster: "Cluster | None" = None
    width: int = 1
    listener: Listener | None = None
    deadline: float | None = None
    abandoned: Callable[[], bool] = lambda: False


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
def running(
    jobs: int | None = None, listener: Listener | None = None, scheduler: Any = None
) -> Iterator[None]:
    """Run the block's parallel work on `jobs` threads, or on all cores.

    With `scheduler`, the address of a Dask scheduler or a `distributed.Client`, it runs there.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    if scheduler is not None:
        with (
            _connected(scheduler) as cluster,
            _within(_Run(cluster=cluster, width=cluster.width(), listener=listener)),
        ):
            yield
        return
    threads = jobs or _cores()
    with (
        closing(Crew(threads)) as crew,
        _within(_Run(crew if threads > 1 else None, width=threads, listener=listener)),
    ):
        yield


def _cores() -> int:
    """The cores that this process may use: in a batch job, far fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _connected(scheduler: Any) -> AbstractContextManager["Cluster"]:
    try:
        from mdlframe.cluster import connected
    except ModuleNotFoundError:
        raise InputError(
            "a scheduler needs Dask; install it with: pip install 'mdlframe[dask]'"
        ) from None
    return connected(scheduler)


def width() -> int:
    """How many tasks are worth handing to `parallel_map` at once. Results must not depend on it."""
    return _current.get().width


def parallel_map(
    function: Callable[..., T],
    tasks: Iterable[Any],
    *shared: Any,
    effort: Callable[[Any], float] | None = None,
) -> list[T]:
    """`[function(*shared, task) for task in tasks]`, on whichever threads or workers are free.

    A task may run in another process, so it returns its result and changes nothing. A cluster is
    sent a `shared` object once in a run; a list, dict, set or array, once in a call. Threads start
    with the tasks of most `effort`, so that they end together.
    """
    run, tasks = _current.get(), list(tasks)
    if run.cluster is not None and len(tasks) > 1:
        return run.cluster.map(function, tasks, shared)
    calls = [partial(function, *shared, task) for task in tasks]
    if not (effort and run.crew) or run.crew.has_backlog():
        return in_turn(calls)
    order = sorted(range(len(tasks)), key=lambda index: -effort(tasks[index]))
    results = in_turn([calls[index] for index in order])
    return [result for _, result in sorted(zip(order, results, strict=True))]


def in_turn(
    calls: Sequence[Callable[[], T]], enough: Callable[[T], bool] | None = None, ahead: bool = True
) -> list[T]:
    """The calls' results in order, up to the first that is `enough`. They stay in this process.

    With `ahead`, idle threads start on later calls, so no call may depend on what another one does.
    """
    run = _current.get()
    results: list[T] = []
    for done, call in enumerate(calls):
        if ahead and run.crew and done < len(calls) - 1 and not run.crew.has_backlog():
            rest = [partial(_beside, run, call) for call in calls[done:]]
            return results + run.crew.work_through(Batch(rest, enough))
        checkpoint()
        results.append(call())
        if enough and enough(results[-1]):
            break
    return results


def both(first: Callable[[], T], second: Callable[[], U]) -> tuple[T, U]:
    """The results of two unlike calls, made as by `in_turn`."""
    one, other = in_turn([first, second])
    return cast(T, one), cast(U, other)


def piped(things: Iterator[T], use: Callable[[T], bool], before: Callable[[], object]) -> bool:
    """Call `before`, then `use` each thing until one is enough. Gives whether one was.

    Meanwhile an idle thread gets the next thing. A lone thread never holds two.
    """

    def following() -> list[T]:
        return list(islice(things, 1))

    def used(held: list[T]) -> bool:
        return use(held.pop())

    outcome: Any = both(before, following)[1]
    while outcome and outcome is not True:
        calls: list[Callable[[], Any]] = [_heard(partial(used, outcome)), following]
        outcome = in_turn(calls, enough=lambda result: result is True)[-1]
    return bool(outcome)


def meanwhile(call: Callable[[], T], extras: Sequence[Callable[[], object]]) -> T:
    """The result of `call`. Until it is there, and no longer, idle threads make the `extras`."""
    return cast(T, in_turn([_heard(call), *extras], enough=lambda _: True)[0])


def _heard(call: Callable[[], T]) -> Callable[[], T]:
    """The same call, whose progress is told even if it is made as a task."""
    listener = _current.get().listener

    def heard() -> T:
        with _within(replace(_current.get(), listener=listener)):
            return call()

    return heard


def _beside(run: _Run, call: Callable[[], T], unwanted: Callable[[], bool]) -> T:
    return as_task(call, lambda: unwanted() or run.abandoned(), run.deadline, run.crew)


def as_task(
    call: Callable[[], T],
    abandoned: Callable[[], bool],
    deadline: float | None,
    crew: Crew | None = None,
) -> T:
    """Make a call on a worker. Its checkpoints stop it once nobody waits for its result."""
    with _within(_Run(crew, deadline=deadline, abandoned=abandoned)):
        checkpoint()
        return call()


def checkpoint() -> None:
    """Call between kernel calls in a long loop, so that Ctrl-C and time limits are answered."""
    run = _current.get()
    if run.abandoned() or (run.deadline is not None and time.monotonic() > run.deadline):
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
        logging.getLogger(__name__).info("Stopping with the best so far; Ctrl-C again gives up.")
