"""The example plugin and the manual's examples, used from outside as their authors would."""

import json
import runpy
import subprocess
import sys
import tomllib

import pytest

from mdlframe.data import Source, read_groups
from mdlframe.registry import installed
from mdlframe.testing import CompressorSuite, MinerSuite, ReaderSuite
from tests.kit.conftest import EXAMPLE, manual_example

MARKOV = (EXAMPLE / "mdlframe_markov.py").read_text(encoding="utf-8")
mixed_lines = runpy.run_path(str(EXAMPLE / "make_lines.py"))["mixed_lines"]

# Level by level, with sets of row numbers: nothing but what the manual says of miners.
APRIORI = """
import numpy as np
from mdlframe.hookspecs import hookimpl
from mdlframe.records import Itemsets, Miner

def mine(data, min_support, max_support=None):
    holders = [{r for r in range(len(data)) if i in data.row(r)} for i in range(len(data.items))]
    level = {(): set(range(len(data)))}
    while level:
        level = {
            (*itemset, item): both
            for itemset, rows in level.items()
            for item in range(max(itemset, default=-1) + 1, len(holders))
            if data.weights[list(both := rows & holders[item])].sum() >= min_support
        }
        for itemset, rows in level.items():
            support = data.weights[list(rows)].sum()
            if max_support is None or support <= max_support:
                ids = np.array(itemset[::-1], np.int32)
                yield Itemsets(np.array([0, len(ids)]), ids, np.array([support]))

@hookimpl
def mdlframe_miners():
    count = lambda data, min_support, limit=None: sum(1 for _ in mine(data, min_support))
    yield Miner("apriori", "Level by level.", mine, count)
"""


def passes(suite, **attributes):
    checks = type("Checks", (suite,), attributes)()
    for name in vars(suite):
        if name.startswith("test_"):
            getattr(checks, name)()
    return True


def answer(result):
    status, output, errors = result
    assert status == 0, errors
    return json.loads(output)


def mixed_file(folder, count, seed=0):
    sources, lines = zip(*mixed_lines(count, seed), strict=True)
    (folder / "lines.txt").write_text("\n".join(lines), encoding="utf-8")
    (folder / "sources.txt").write_text("\n".join(map(str, sources)))
    return folder / "lines.txt", "--label-file", folder / "sources.txt"


@pytest.mark.parametrize("seed", range(3))
def test_markov_finds_three_sources(install, run, tmp_path, seed):
    install(markov=MARKOV)
    file = mixed_file(tmp_path, 300, seed)
    found = answer(run("components", *file, "--compressor", "markov", "--json"))
    assert found["k"] == 3
    assert found["scores"]["ari"] >= 0.9


@pytest.mark.parametrize(("compressor", "holds_rows"), [("markov", False), ("zlib", True)])
def test_reports_saving_assign_and_explain(install, run, tmp_path, compressor, holds_rows):
    install(markov=MARKOV, deflate=manual_example("import zlib"))
    file, out = mixed_file(tmp_path, 120), tmp_path / "out"
    result = run("components", *file, "--compressor", compressor, "-o", out, "--json")
    found = answer(result)
    assert (found["k"], found["scores"]["ari"] >= 0.9) == (3, True)
    assert ("holds your rows" in result[2]) == holds_rows
    first_line = mixed_lines(120)[0][1]
    assert (first_line in (out / "model.json").read_text(encoding="utf-8")) == holds_rows
    assert (out / "report.html").stat().st_size
    assert answer(run("assign", out / "model.json", file[0], "--json"))["labels"] == found["labels"]
    assert first_line in run("explain", out / "model.json", file[0], "--row", 1)[1]


def test_markov_options(install, run, tmp_path):
    install(markov=MARKOV)
    assert "--set order=2" in run("plugins")[1]
    compress = "compress", mixed_file(tmp_path, 200)[0], "--compressor", "markov", "--json"
    sizes = [answer(run(*compress, "--set", f"order={n}"))["bits"]["total"] for n in (0, 1)]
    assert sizes[1] < 0.8 * sizes[0]
    assert run(*compress, "--set", "order=-1")[2].startswith(
        "error: compressor 'markov': the order"
    )


def test_several_files_of_another_kind(install, tmp_path):
    install(markov=MARKOV)
    (tmp_path / "a").write_text("one\ntwo")
    (tmp_path / "b").write_text("three\n")
    reading = read_groups([tmp_path / "a", tmp_path / "b"], kind="lines")
    assert (reading.dataset.lines, reading.labels) == (("one", "two", "three"), ["a", "a", "b"])


def test_the_example_passes_its_own_tests():
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    assert project["entry-points"]["mdlframe"] == {"markov": "mdlframe_markov"}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests"]
    done = subprocess.run(command, cwd=EXAMPLE, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_manuals_compressors(install, run, baskets):
    deflate = manual_example("import zlib")
    assert len(deflate.splitlines()) <= 20
    install(coins=manual_example("class Coins"), deflate=deflate.replace("takes =", "#"))
    for name in ("coins", "zlib"):
        assert passes(CompressorSuite, compressor=installed().compressors[name])
    command = "components", baskets, "--compressor", "coins", "--set", "prior=1", "--json"
    for method in (["-k", 2], ["-k", 2, "--method", "data-driven"]):
        assert answer(run(*command, *method))["labels"][:4] in ([0, 1, 0, 1], [1, 0, 1, 0])


def test_the_manuals_miner_feeds_krimp(install, run, baskets):
    install(pairs=manual_example("def mine"))
    miner = installed().miners["pairs"]
    assert passes(MinerSuite, miner=miner, is_listed=lambda _, itemset, __: len(itemset) <= 2)
    patterns = answer(run("compress", baskets, "--miner", "pairs", "--json"))["patterns"]
    assert max(len(pattern["items"]) for pattern in patterns) == 2


def test_another_full_miner_gives_the_same_code_table(install, run, baskets):
    install(apriori=APRIORI)
    assert passes(MinerSuite, miner=installed().miners["apriori"])
    ours, theirs = (
        answer(run("compress", baskets, "--miner", miner, "--minsup", 2, "--json"))
        for miner in ("eclat", "apriori")
    )
    assert (theirs["bits"], theirs["patterns"]) == (ours["bits"], ours["patterns"])


def test_the_manuals_reader(install, run, tmp_path):
    install(jsonl=manual_example("JSONL"))
    sample = Source("baskets.jsonl", b'["tea", "jam"]\n["tea"]\n')
    assert passes(ReaderSuite, reader=installed().readers["jsonl"], sample=sample)
    (tmp_path / sample.name).write_bytes(sample.content)
    assert answer(run("inspect", tmp_path / sample.name, "--json"))["items"] == {"tea": 2, "jam": 1}


def test_the_manuals_suites():
    names = {}
    exec(manual_example("class TestKrimp"), names)
    for name in ("TestKrimp", "TestEclat", "TestText"):
        suite = names[name]
        assert passes(suite.__base__, **{k: v for k, v in vars(suite).items() if k[0] != "_"})
