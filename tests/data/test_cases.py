"""Awkward and real files, each with the way in which it must be read."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from mdlframe import cli
from mdlframe.data import read
from mdlframe.errors import InputError

INPUTS = Path(__file__).parent / "inputs"
CASES = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))


def check(path, case, capsys):
    status = cli.run(["inspect", str(path), "--json", *case["options"]])
    output = capsys.readouterr()
    if "error" in case:
        assert (status, output.out) == (2, "")
        assert case["error"] in output.err
        return
    found = json.loads(output.out)
    for key in case.keys() & {"layout", "rows", "items"}:
        assert found[key] == case[key], path.name
    assert case.get("some_items", {}).items() <= found["items"].items()
    assert case.get("notice", "") in " ".join(found["notices"])


@pytest.mark.parametrize("name", CASES)
def test_awkward_file(name, capsys):
    check(INPUTS / name, CASES[name], capsys)


def test_real_files(data_dir, capsys):
    for name, case in json.loads((data_dir / "files/expected.json").read_text()).items():
        check(data_dir / "files" / name, case, capsys)


@pytest.mark.parametrize(
    ("name", "rows", "items"),
    [
        ("bms1.dat", 59_601, 497),
        ("connect.dat.gz", 67_557, 129),
        ("fruithut.spmf.txt.gz", 181_970, 1_265),
    ],
)
def test_large_files_need_no_options(data_dir, name, rows, items):
    reading = read(data_dir / "large" / name)
    assert (reading.layout, len(reading), len(reading.dataset.items)) == ("basket", rows, items)


@pytest.mark.parametrize("name", ["Groceries_dataset.csv", "online_retail_2010-12-01.csv"])
def test_real_order_lines_ask_for_their_columns(data_dir, name):
    with pytest.raises(InputError, match=r"--id .* --item "):
        read(data_dir / "files" / name)


def test_standard_input_is_read_without_numba():
    script = (
        "import sys, mdlframe.data as data; print(data.read('-').dataset.items);"
        "print({'numba', 'pandas', 'narwhals'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input="tea,jam\ntea\n", capture_output=True, text=True
    )
    assert done.stdout == "('tea', 'jam')\nset()\n"
