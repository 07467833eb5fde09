import threading
import time
import weakref
from functools import partial

import numpy as np
import pytest

from mdlframe import runtime
from mdlframe.errors import InputError

PATIENCE = 30  # seconds; only a broken test waits this long


def until_unwanted(started, stopped):
    try:
        while True:
            started.set()
            runtime.checkpoint()
    finally:
        stopped.append(True)


@pytest.mark.parametrize("jobs", [1, 2, 3, 8])
@pytest.mark.parametrize("seed", range(5))
def test_nested_batches_give_the_results_of_one_thread_and_use_no_more_than_asked(jobs, seed):
    lock, busy, most = threading.Lock(), set(), [0]

    def tree(path):
        rng = np.random.default_rng([seed, len(path), *path])
        if len(path) == 3 or (path and rng.random() < 0.3):
            with lock:
                busy.add(path)
                most[0] = max(most[0], len(busy))
            time.sleep(rng.random() / 2000)
            busy.discard(path)
            return sum(path)
        children = [(*path, child) for child in range(rng.integers(2, 6))]
        if rng.random() < 0.5:
            return runtime.in_turn([partial(tree, c) for c in children], lambda result: result == 3)
        return runtime.parallel_map(tree, children, effort=lambda child: child[-1] % 3)

    expected = tree(())
    with runtime.running(jobs):
        assert runtime.width() == jobs
        assert tree(()) == expected
    assert most[0] <= jobs


def test_a_thread_that_falls_idle_helps_inside_the_last_task():
    meeting = threading.Barrier(2, timeout=PATIENCE)
    last_began = threading.Event()

    def last():
        last_began.set()
        return runtime.in_turn([meeting.wait, meeting.wait])

    with runtime.running(2):
        _, arrivals = runtime.both(partial(last_began.wait, PATIENCE), last)
    assert sorted(arrivals) == [0, 1]


def test_an_error_in_one_task_stops_the_others():
    started, stopped = threading.Event(), []

    def fail():
        started.wait(PATIENCE)
        raise InputError("no luck")

    with pytest.raises(InputError, match="no luck"), runtime.running(2):
        runtime.both(fail, partial(until_unwanted, started, stopped))
    assert stopped == [True]


def test_work_that_was_begun_ahead_is_dropped_with_its_errors():
    started, stopped = threading.Event(), []
    with runtime.running(3):
        extras = [lambda: 1 / 0, partial(until_unwanted, threading.Event(), [])]
        assert runtime.meanwhile(lambda: time.sleep(0.01) or "done", extras) == "done"
        wait = partial(started.wait, PATIENCE)
        assert runtime.meanwhile(wait, [partial(until_unwanted, started, stopped)]) is True
    assert stopped == [True]


@pytest.mark.parametrize(("jobs", "ahead"), [(1, True), (3, False)])
def test_nothing_is_begun_ahead_without_threads_or_leave(jobs, ahead):
    made = []
    calls = [partial(lambda n: made.append(n) or n, n) for n in range(5)]
    with runtime.running(jobs):
        assert runtime.in_turn(calls, lambda n: n == 2, ahead) == made == [0, 1, 2]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("last", [2, 9])
def test_a_pipe_keeps_order_and_progress_and_holds_a_thing_a_thread(jobs, last):
    alive, heard, held = weakref.WeakValueDictionary(), [], []

    def made(number):
        held.append(len(alive))
        return alive.setdefault(number, np.array([number]))

    def use(thing):
        runtime.progress("using", int(thing[0]))
        return bool(thing[0] == last)

    with runtime.running(jobs, lambda _, done, __: heard.append(done)):
        enough = runtime.piped(map(made, range(5)), use, before=lambda: heard.append("before"))
    assert enough == (last < 5)
    assert heard == ["before", *range(min(last + 1, 5))]
    assert max(held) < jobs


def test_fewer_than_one_job_is_refused():
    with pytest.raises(InputError, match="at least 1, not 0"), runtime.running(0):
        pass
