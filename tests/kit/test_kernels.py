import os
import subprocess
import sys

MAIN = """
from mdlframe.bitsets import kernel
from shapes import *

@kernel
def total(shape):
    return doubled(filled(shape.size))

print(total(Shape(3)), len(total.stats.cache_hits))
"""
SHAPES = """
from collections import namedtuple
import numpy as np
from mdlframe.bitsets import inner_kernel, making_kernel

{name} = Shape = namedtuple("{name}", "size")

@making_kernel
def filled(size):
    return np.full(size, {value})

@inner_kernel
def doubled(values):
    return 2 * values[0] * len(values)
"""


def test_a_cached_kernel_follows_changes_to_its_callees_and_types(tmp_path):
    (tmp_path / "main.py").write_text(MAIN)

    def run(name, value):
        (tmp_path / "shapes.py").write_text(SHAPES.format(name=name, value=value))
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", "import main"]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).split()

    assert run("Before", 1) == ["6", "0"]
    assert run("Before", 1) == ["6", "1"]
    assert run("Before", 2) == ["12", "0"]
    assert run("Renamed", 2) == ["12", "0"]
