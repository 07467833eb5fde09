"""A faulty plugin is named, in one line, and takes nothing else down with it."""

from dataclasses import dataclass
from typing import Literal

import pytest

from mdlframe.errors import InputError
from mdlframe.options import set_up
from mdlframe.records import Compressor
from mdlframe.registry import Registry
from tests.kit.conftest import manual_example

COINS, PAIRS, JSONL = map(manual_example, ("class Coins", "def mine", "JSONL"))
PRICES = "return np.bincount(rows, if_held[data.ids], len(data))"


def changed(source, old, new):
    assert old in source
    return source.replace(old, new)


def refusal(result):
    status, output, errors = result
    assert (status, output) == (2, "")
    [line] = [line for line in errors.splitlines() if line.startswith("error: ")]
    assert "Traceback" not in errors
    return line


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("import absent_library", "No module named 'absent_library'"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit('needs a licence')", "needs a licence"),
        (COINS + "    raise KeyError('late')\n", "KeyError: 'late'"),
        (changed(COINS, "yield Coins", "return Coins"), "not iterable"),
    ],
)
def test_a_plugin_that_cannot_load_is_skipped(install, run, baskets, source, why):
    install(faulty=source, pairs=PAIRS)
    status, output, errors = run("mine", baskets, "--miner", "pairs", "--minsup", 50)
    assert (status, len(output.splitlines())) == (0, 6)
    assert "plugin 'faulty' is skipped" in errors
    assert why in " ".join(errors.split())
    assert "coins" not in run("plugins")[1]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('name = "coins"', 'name = "krimp"', "both define the compressor 'krimp'"),
        ("def mdlframe_compressors", "def mdlframe_compresors", "'mdlframe_compresors'"),
        ("def mdlframe_compressors()", "def mdlframe_compressors(extra)", "extra"),
        ("@hookimpl\n", "", "no hook"),
        ("Coins.record()", "Coins", "where a Compressor is due"),
        ("default=0.5, ", "", "a default for every field"),
    ],
)
def test_a_wrong_registration(install, run, old, new, words):
    install(faulty=changed(COINS, old, new))
    line = refusal(run("plugins"))
    assert "'faulty'" in line
    assert words in line


@pytest.mark.parametrize("method", ["auto", "data-driven"])
@pytest.mark.parametrize(
    ("new", "words"),
    [
        ("return np.full(len(data), np.nan)", "compressor 'coins' gave"),
        ("return np.full(len(data), -99.0)", "compressor 'coins' gave"),
        ("return np.ones((len(data), 2))", "compressor 'coins' gave row bits of shape"),
        ("return np.ones(2)[5]", "plugin 'faulty' failed in row_bits (plugin_faulty.py, line"),
    ],
)
def test_a_model_that_breaks_its_contract(install, run, baskets, method, new, words):
    install(faulty=changed(COINS, PRICES, new))
    command = "components", baskets, "--compressor", "coins", "--method", method, "--jobs", 2
    assert words in refusal(run(*command))


@pytest.mark.parametrize("proposal", ["start * 1e-9", "start * np.nan", "start.T"])
def test_a_proposal_that_would_lose_rows(install, run, baskets, proposal):
    method = f"    def propose(self, part, start):\n        return {proposal}\n\n    def fit("
    install(faulty=changed(COINS, "    def fit(", method))
    line = refusal(run("components", baskets, "--compressor", "coins"))
    assert "compressor 'coins' proposed no probabilities" in line


def test_a_model_that_lacks_a_part(install, run, baskets):
    install(faulty=changed(COINS, "self.model_bits, self.data_bits =", "_ ="))
    line = refusal(run("compress", baskets, "--compressor", "coins"))
    assert "plugin 'faulty' breaks its contract" in line
    assert "model_bits" in line


def test_a_miner_that_raises_is_blamed_and_not_its_caller(install, run, baskets):
    install(faulty=changed(PAIRS, "supports = Counter()", "1 / 0"))
    assert "plugin 'faulty' failed in mine" in refusal(run("compress", baskets, "--miner", "pairs"))


def test_a_reader_that_raises(install, run, baskets):
    install(faulty=changed(JSONL, "rows = []", "1 / 0"))
    assert "reader 'jsonl' failed in read" in refusal(run("inspect", baskets, "--reader", "jsonl"))


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("minsup=1", "it has: prior; --compressor krimp has it"),
        ("prior=lots", "a number, not 'lots'"),
    ],
)
def test_a_wrong_option(install, run, baskets, setting, words):
    install(coins=COINS)
    line = refusal(run("compress", baskets, "--compressor", "coins", "--set", setting))
    assert "compressor 'coins'" in line
    assert words in line


@dataclass(frozen=True)
class Options:
    depth: int | None = None
    mode: Literal["fast", "best"] = "fast"


def test_options_of_unions_and_literals():
    def options(**given):
        return set_up(Compressor("x", "", None, None, Options), given, Registry()).options

    assert options(depth="3", mode="best") == Options(3, "best")
    assert options(depth="none") == Options()
    with pytest.raises(InputError, match="a whole number or none, not 'x'"):
        options(depth="x")
    with pytest.raises(InputError, match="'fast' or 'best', not 'x'"):
        options(mode="x")
