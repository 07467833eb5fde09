import threading

import pytest

from mdlframe import runtime
from mdlframe.errors import InputError


def nested(offset, task):
    return runtime.width(), runtime.parallel_map(lambda number: offset + number, range(task))


def test_results_keep_their_order_and_tasks_do_not_fan_out():
    with runtime.running(3):
        assert runtime.width() == 3
        assert runtime.parallel_map(nested, [2, 0, 1], 10) == [(1, [10, 11]), (1, []), (1, [10])]


def test_an_error_in_one_task_stops_the_others():
    started, stopped = threading.Event(), []

    def task(fails):
        if fails:
            started.wait()
            raise InputError("no luck")
        try:
            while True:
                started.set()
                runtime.checkpoint()
        finally:
            stopped.append(True)

    with pytest.raises(InputError, match="no luck"), runtime.running(2):
        runtime.parallel_map(task, [True, False])
    assert stopped == [True]


def test_fewer_than_one_job_is_refused():
    with pytest.raises(InputError, match="at least 1, not 0"), runtime.running(0):
        pass
