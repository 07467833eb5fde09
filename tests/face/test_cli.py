import json
import os
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

import mdlframe
from mdlframe.api import patterns
from mdlframe.results.itemsets import quoted
from tests.face import naive
from tests.face.conftest import animal_rows, blocks, read_rows, write_rows


def test_components_json_is_complete_and_adds_up(run, animals):
    found = run("components", animals, "--label", "kind", "--json").json
    bits = found["bits"]
    assert found["k"] == 3
    assert [c["size"] for c in found["components"]] == np.bincount(found["labels"]).tolist()
    assert [c["size"] for c in found["components"]] == [90, 60, 30]
    assert bits["total"] == pytest.approx(bits["model"] + bits["data"] + bits["membership"])
    assert found["gain"] == pytest.approx(1 - bits["total"] / bits["single"])
    assert found["scores"] == pytest.approx({"purity": 1, "nmi": 1, "ari": 1})
    assert found["dissimilarity"] > 1
    assert set(found["components"][0]["patterns"][0]) == {"items", "usage", "support", "bits"}
    assert (found["run"]["compressor"], found["run"]["method"]) == ("tight", "auto")


def test_one_component_is_a_verdict(run, tmp_path):
    path = write_rows(tmp_path / "same.csv", [["tea", "jam"], ["tea"]] * 10)
    assert "no components found" in run("components", path, "-o", "out").out
    found = run("components", path, "--json").json
    assert (found["k"], found["dissimilarity"]) == (1, None)
    assert found["gain"] == pytest.approx(0)


@pytest.mark.parametrize("method", ["data-driven", "model-driven"])
def test_the_papers_methods_use_the_papers_score(run, animals, method):
    command = "components", animals, "--method", method, "-k", 3, "--minsup", 10
    found = run(*command, "--json").json
    assert (found["run"]["compressor"], found["bits"]["membership"]) == ("krimp", 0)
    assert found["run"]["restarts"] == (10 if method == "data-driven" else 1)
    assert found["gain_with_membership"] < found["gain"]
    report = run(*command, "-o", "out").out
    assert f"the gain would be {found['gain_with_membership']:.1%}" in report
    assert ("dropped" in report) == ("entries" in found) == (method == "model-driven")


def test_the_model_driven_entries_are_those_that_components_use(run, animals):
    found = run("components", animals, "--method", "model-driven", "-k", 2, "--json").json
    tables = [[pattern["items"] for pattern in c["patterns"]] for c in found["components"]]
    assert found["entries"]
    for entry in found["entries"]:
        assert entry["components"] == [
            c for c, table in enumerate(tables) if entry["items"] in table
        ]


def test_compare_takes_a_column_a_file_of_labels_or_a_file_a_group(run, tmp_path):
    rows, labels = blocks(3)
    write_rows(tmp_path / "all.csv", rows)
    write_rows(tmp_path / "labels.txt", [[label] for label in labels])
    for shop in set(labels):
        write_rows(tmp_path / shop, [r for r, g in zip(rows, labels, strict=True) if g == shop])
    options = "--layout", "basket", "--json"
    by_file = run("compare", "all.csv", "--label-file", "labels.txt", *options).json
    by_files = run("compare", "shop 0", "shop 1", "shop 2", *options).json
    assert [by_file["components"][label]["name"] for label in by_file["labels"]] == labels
    assert by_files["labels"] == by_file["labels"]
    assert by_files["bits"] == pytest.approx(by_file["bits"])


def test_compare_reports_the_given_labels_even_where_they_fit_badly(run, tmp_path):
    header, *rows = (row[:-2] for row in animal_rows())
    rows[0][-1] = "fish"
    path = write_rows(tmp_path / "a.csv", [header, *rows])
    found = run("compare", path, "--label", "kind", "--json", "-o", "out").json
    assert (found["labels"][0], found["agreement"]) == (2, pytest.approx(179 / 180))
    assert read_rows("out/rows.csv")[0]["closest"] == "0"


def test_a_view_reaches_the_json_and_the_rows(run, animals):
    found = run("components", animals, "--view", 2, "--json", "-o", "out").json
    assert [int(row["group"]) for row in read_rows("out/rows.csv")] == found["view"]["labels"]
    assert set(found["view"]["labels"]) == {0, 1}


def test_many_components_are_shown_coarser(run, tmp_path):
    path = write_rows(tmp_path / "many.csv", blocks(18)[0])
    report = run("components", path, "-k", 18, "--layout", "basket").out
    assert "--view 18" in report
    assert len(report.splitlines()) <= 28


def test_compress_and_sweep_agree(run, baskets):
    table = run("compress", baskets, "--minsup", "2%", "--json").json
    curve = run("sweep", baskets, "--set", "minsup=12", "--json").json["curve"]
    bits = table["bits"]
    assert bits["standard"] > bits["total"] == pytest.approx(bits["model"] + bits["data"])
    assert (
        table["candidates"]
        == run("mine", baskets, "--minsup", 12, "--count", "--json").json["count"]
    )
    assert curve[-1]["bits"] == pytest.approx(bits["total"])
    assert mdlframe.compress(baskets, minsup=12).bits == bits["total"]
    for command in ("compress", "sweep"):
        report = run(command, baskets, "--minsup", 12).out
        assert f"{bits['total']:,.0f} bits" in report
        assert "█" in report


def test_mine_lists_every_set_in_every_form(run, tmp_path):
    rows = [
        ["tea", "green tea", 'say "hi"'],
        ["tea", "(5)", "#1", "café"],
        ["tea", "green tea"],
    ] * 4
    path = write_rows(tmp_path / "odd.csv", rows)
    subsets = {frozenset(s) for row in rows for n in range(1, 5) for s in combinations(row, n)}
    expected = {items: naive.support(rows, items) for items in subsets}
    listed = run("mine", path, "--minsup", 1, "--json").json
    assert {frozenset(s["items"]): s["support"] for s in listed["itemsets"]} == expected
    assert {frozenset(items): n for items, n in mdlframe.mine(path, 1)} == expected
    lines = run("mine", path, "--minsup", 1).out
    assert lines.splitlines() == [
        " ".join([*map(quoted, s["items"]), f"({s['support']})"]) for s in listed["itemsets"]
    ]
    (tmp_path / "sets.txt").write_text(lines, encoding="utf-8")
    given = run("compress", path, "--candidates", "sets.txt", "--json").json
    assert given["bits"] == run("compress", path, "--minsup", 1, "--json").json["bits"]


def test_mine_chooses_the_lowest_support_within_its_budget(baskets, monkeypatch):
    monkeypatch.setattr(patterns, "_AUTO_SETS", 100)
    mined = mdlframe.mine(baskets)
    assert len(mined) <= 100 < len(mdlframe.mine(baskets, mined.minsup - 1))


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("components missing.csv", "missing.csv"),
        ("components empty.csv", "empty"),
        ("components binary.csv", "binary.csv"),
        ("components a.csv -k 999", "number of rows"),
        ("components a.csv -k 0", "from 1 up"),
        ("components a.csv -k 9 --max-k 3", "give only one"),
        ("components a.csv -k many", "-k"),
        ("components a.csv --method best", "data-driven"),
        ("components a.csv --compressor zip", "tight"),
        ("components a.csv --time-limit 0", "time limit"),
        ("components a.csv --jobs 0", "jobs"),
        ("components a.csv --view 0", "--view"),
        ("components a.csv --map lat,lon", "-o DIR"),
        ("components a.csv --map lat -o out", "two column names"),
        ("components a.csv --map coat,lon -o out", "latitude"),
        ("components a.csv -o a.csv", "not a folder"),
        ("components a.csv --label kind --label-file a.csv", "only one"),
        ("compare a.csv", "--label"),
        ("compress a.csv --minsup none", "'none'"),
        ("compress a.csv --set prune", "KEY=VALUE"),
        ("compress a.csv --minsup 2 --set minsup=3", "both"),
        ("sweep a.csv --compressor slim", "krimp"),
        ("mine a.csv --miner deep", "eclat"),
        ("mine long.dat --minsup 1", "limit"),
        ("frobnicate", "frobnicate"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(run, tmp_path, command, words):
    write_rows(tmp_path / "a.csv", animal_rows())
    (tmp_path / "empty.csv").touch()
    (tmp_path / "binary.csv").write_bytes(bytes(range(256)) * 4)
    (tmp_path / "long.dat").write_text("1 2\n" + " ".join(map(str, range(40))))
    run(*command.split())  # a run that has to compile says so, whichever test comes first
    status, out, err = run(*command.split())
    *notices, error = err.splitlines()
    assert (status, out) == (2, "")
    assert command.startswith("mine") or not notices
    assert error.startswith("error: ")
    assert words in error


def test_ctrl_c_prints_the_best_so_far_and_exits_with_130(run, baskets, monkeypatch):
    def interrupt(stage, done=0, total=None):
        if stage != "Placing the rows":
            raise KeyboardInterrupt

    monkeypatch.setattr(mdlframe.runtime, "progress", _after(2, interrupt))
    status, out, err = run("components", baskets, "--json", "--jobs", 1)
    assert status == 130
    assert len(json.loads(out)["labels"]) == 600
    assert "interrupted" in err


def _after(calls, function):
    waited = iter(range(calls))
    return lambda *arguments: next(waited, None) is None and function(*arguments)


def test_ctrl_c_during_a_kernel_does_not_crash():
    script = """
import _thread, signal, threading, numpy
from mdlframe.bitsets import slots_for
from mdlframe.interrupts import safe_interrupts

signal.signal(signal.SIGINT, signal.default_int_handler)
weights = numpy.full(100_000, 255)
slots_for(weights)
for _ in range(10):
    try:
        with safe_interrupts():
            threading.Timer(0.002, _thread.interrupt_main).start()
            while True:
                slots_for(weights), numpy.sqrt(weights).sum(), sorted(range(50_000))
    except KeyboardInterrupt:
        print("stopped")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.count(b"stopped")) == (0, 10)


def test_a_time_limit_is_no_failure(run, baskets):
    found = run("components", baskets, "--time-limit", 1e-9, "--json").json
    assert any("time limit" in notice for notice in found["notices"])


def test_plugins_lists_options(run):
    report = run("plugins").out
    assert all(word in report for word in ("tight", "slim", "closed", "--set prune=true"))


@pytest.mark.parametrize("command", ["--help", "plugins", "inspect"])
def test_light_commands_do_not_import_numba(animals, command):
    script = (
        "import sys; from mdlframe import cli; assert cli.run(sys.argv[1:]) == 0; "
        "assert 'numba' not in sys.modules"
    )
    arguments = [command, animals] if command == "inspect" else [command]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True, capture_output=True)


def test_the_first_run_says_that_it_compiles_and_keeps_the_json_clean(tmp_path):
    script = (
        "import numpy; from mdlframe.cli.output import watching; from mdlframe import bitsets\n"
        "with watching(): bitsets.count(numpy.ones(1, 'u8'), numpy.ones(1, 'i8'))"
    )
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=cold, capture_output=True, text=True)
    assert (done.stdout, done.stderr.split()[0]) == ("", "Compiling")
