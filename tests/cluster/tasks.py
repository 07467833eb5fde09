"""Functions that the workers import."""

import os
import time
from contextlib import suppress
from pathlib import Path

from distributed import WorkerPlugin

from mdlframe import runtime
from mdlframe.errors import InputError


class Counted:
    """Counts how often it is pickled."""

    def __init__(self, value):
        self.value, self.pickled = value, 0

    def __getstate__(self):
        self.pickled += 1
        return vars(self)


def add(counted, offsets, task):
    time.sleep(0.01)
    return counted.value + sum(offsets) + task, os.getpid()


def refuse(task):
    raise InputError(f"task {task} is refused")


def spin(folder, task):
    try:
        Path(folder, f"started-{task}").touch()
        while True:
            runtime.checkpoint()
            time.sleep(0.01)
    finally:
        Path(folder, f"ended-{task}").touch()


class DieOnce(WorkerPlugin):
    """Ends the first worker to start its fifth task, without a word to the scheduler."""

    def __init__(self, marker):
        self.marker, self.started = marker, 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started == 5:
            with suppress(FileExistsError):
                self.marker.touch(exist_ok=False)
                os._exit(1)
