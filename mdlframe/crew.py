"""Threads that share out batches of calls, however deeply the batches are nested.

Whoever opens a batch makes its first call and works through it, and idle threads join in. So a
batch never waits for a thread.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

_DEEPEST = 8  # a caller that waits keeps its thread, so each level of nesting may need new ones


class Batch:
    """Calls in the order in which one thread would make them. An error ends it, as does `enough`.

    Each call is given a function that tells whether its result is no longer wanted.
    """

    def __init__(
        self, calls: Sequence[Callable[..., Any]], enough: Callable[[Any], bool] | None
    ) -> None:
        self.calls, self.enough = calls, enough
        self.claimed, self.end = 0, len(calls)
        self.outcomes: dict[int, tuple[Any, BaseException | None]] = {}
        self.awaited: threading.Event | None = None

    def is_done(self) -> bool:
        return self.claimed >= self.end and all(i in self.outcomes for i in range(self.end))

    def results(self) -> list[Any]:
        outcomes = [self.outcomes[index] for index in range(self.end)]
        if error := outcomes[-1][1]:
            raise error
        return [result for result, _ in outcomes]


class Crew:
    """At most `size` threads work at a time, the caller's among them.

    A caller that must wait gives up its turn, and gets that of the thread that ends its batch.
    """

    def __init__(self, size: int) -> None:
        self._pool = ThreadPoolExecutor(_DEEPEST * size)
        self._lock = threading.Lock()
        self._open: list[Batch] = []
        self._free_turns = size - 1

    def close(self) -> None:
        self._pool.shutdown()

    def has_backlog(self) -> bool:
        """Whether a thread that fell idle would find work, so that a new batch is not needed."""
        return any(batch.claimed < batch.end and not batch.enough for batch in self._open)

    def work_through(self, batch: Batch) -> list[Any]:
        try:
            with self._lock:
                self._open.append(batch)
                batch.claimed = 1
                self._recruit(len(batch.calls) - 1)
            self._attempt(batch, 0)
            while claim := self._claim([batch]):
                self._attempt(*claim)
            with self._lock:
                if not batch.is_done():
                    batch.awaited = threading.Event()
                    self._free_turns += 1
                    self._recruit(any(other.claimed < other.end for other in self._open))
            if batch.awaited:
                batch.awaited.wait()
            return batch.results()
        finally:
            with self._lock:
                batch.end = 0
                self._open = [other for other in self._open if other is not batch]

    def _recruit(self, wanted: int) -> None:
        for _ in range(min(wanted, self._free_turns)):
            self._free_turns -= 1
            self._pool.submit(self._help)

    def _help(self) -> None:
        while claim := self._claim(None):
            if self._attempt(*claim):
                return

    def _claim(self, own: list[Batch] | None) -> tuple[Batch, int] | None:
        """A caller's next call. A helper's is from the oldest batch, and a sure one if possible."""
        with self._lock:
            for batch in own or sorted(self._open, key=lambda batch: batch.enough is not None):
                if batch.claimed < batch.end:
                    batch.claimed += 1
                    return batch, batch.claimed - 1
            self._free_turns += not own
            return None

    def _attempt(self, batch: Batch, index: int) -> bool:
        """Make one call. Gives whether this thread's turn has passed to the batch's caller."""
        result = error = None
        try:
            result = batch.calls[index](lambda: index >= batch.end)
            last = batch.enough is not None and batch.enough(result)
        except BaseException as raised:
            on_main = threading.current_thread() is threading.main_thread()
            if on_main and isinstance(raised, KeyboardInterrupt):
                raise
            error, last = raised, True
        with self._lock:
            batch.outcomes[index] = result, error
            if last:
                batch.end = min(batch.end, index + 1)
            if batch.awaited and not batch.awaited.is_set() and batch.is_done():
                batch.awaited.set()
                return True
            return False
