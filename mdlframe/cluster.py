"""`runtime.parallel_map` on a Dask cluster.

Arguments travel as pickles, since Dask would otherwise search every tuple and dataclass in them for
tasks. A shared value is the result of a task, so the scheduler can restore it if a worker is lost.
"""

import gc
import logging
import pickle
import time
import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import cloudpickle
import numpy as np
from distributed import Client, KilledWorker, get_worker, wait
from distributed.utils import silence_logging_cmgr

from mdlframe import runtime
from mdlframe.errors import InputError, MdlframeError

T = TypeVar("T")

CONNECT_SECONDS = 4
NO_WORKERS_SECONDS = 120
POLL_SECONDS = 0.2
KEPT_VALUES = 16
BATCHES_PER_THREAD = 4  # a task costs the scheduler more than fitting a small part takes

log = logging.getLogger(__name__)


@contextmanager
def connected(scheduler: Any) -> Iterator["Cluster"]:
    """The cluster at an address, or that of a client, which is left open."""
    client = scheduler if isinstance(scheduler, Client) else _dial(scheduler)
    try:
        yield Cluster(client)
    finally:
        if client is not scheduler:
            with silence_logging_cmgr(logging.CRITICAL):  # it logs a traceback if cut off
                client.close()


def _dial(address: Any) -> Client:
    gc.collect()  # Dask deadlocks if an earlier, failed client is collected while this one starts
    try:
        if address == "":  # Dask would start a cluster of its own
            raise ValueError(address)
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"no Dask scheduler answers at '{address}'; give the address that `dask scheduler` "
            "prints, such as tcp://HOST:8786, or leave it out to run on this machine"
        ) from error


class Cluster:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._sent: OrderedDict[int, tuple[Any, Any]] = OrderedDict()
        with self._plain_errors():
            self._threads = self._count_threads()
        if not self._threads:
            log.warning("The Dask cluster has no workers yet; waiting for one.")

    def width(self) -> int:
        return max(2, self._threads)

    def _count_threads(self) -> int:
        return sum(self._client.nthreads().values())

    def map(self, function: Callable[..., T], tasks: list[Any], shared: Sequence[Any]) -> list[T]:
        size = max(1, len(tasks) // (BATCHES_PER_THREAD * self.width()))
        batches = [
            cloudpickle.dumps((function, tasks[start : start + size]))
            for start in range(0, len(tasks), size)
        ]
        with self._plain_errors():
            values = [self._on_workers(value) for value in shared]
            futures = [self._submit(_run_batch, batch, *values) for batch in batches]
            try:
                self._wait(futures)
                return [
                    result
                    for batch in self._client.gather(futures)
                    for result in pickle.loads(batch)
                ]
            finally:
                for future in futures:
                    future.release()

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)

    def _on_workers(self, value: Any) -> Any:
        """A future of the value. The entry holds the value too, so that its id stays its own."""
        if id(value) in self._sent:
            self._sent.move_to_end(id(value))
            return self._sent[id(value)][1]
        future = self._submit(_unpickled, cloudpickle.dumps(value))
        if not isinstance(value, list | dict | set | np.ndarray):
            self._sent[id(value)] = value, future
            if len(self._sent) > KEPT_VALUES:
                self._sent.popitem(last=False)
        return future

    def _wait(self, futures: list[Any]) -> None:
        staffed = time.monotonic()
        while True:
            runtime.checkpoint()
            with self._client.as_current(), suppress(TimeoutError):
                wait(futures, POLL_SECONDS)
                return
            if self._count_threads():
                staffed = time.monotonic()
            elif time.monotonic() > staffed + NO_WORKERS_SECONDS:
                raise MdlframeError(
                    f"the Dask cluster has had no workers for {NO_WORKERS_SECONDS} seconds; "
                    "start one with `dask worker ADDRESS`"
                )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise MdlframeError(
                "Dask workers keep dying on the same task; give each more memory, or see their logs"
            ) from error
        except ModuleNotFoundError as error:
            raise MdlframeError(
                f"a Dask worker cannot import '{error.name}'; install the same packages there"
            ) from error
        except Exception as error:
            lost = isinstance(error, CancelledError | ConnectionError)
            if not lost and self._client.status == "running":
                raise
            raise MdlframeError(
                "the connection to the Dask scheduler is closed; check that it runs, and try again"
            ) from error


def _unpickled(value: bytes) -> Any:
    return pickle.loads(value)


def _run_batch(batch: bytes, *shared: Any) -> bytes | None:
    function, tasks = pickle.loads(batch)
    worker = get_worker()
    state = worker.state.tasks[worker.get_current_task()]

    def abandoned() -> bool:
        return bool(state.state == "cancelled")

    try:
        calls = (partial(function, *shared, task) for task in tasks)
        return bytes(cloudpickle.dumps([runtime.as_task(call, abandoned, None) for call in calls]))
    except runtime.Stopped:
        return None
