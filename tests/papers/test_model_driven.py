from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from mdlframe import runtime
from mdlframe.data.transactions import Transactions
from mdlframe.errors import InputError
from mdlframe.search.model_driven import search
from mdlframe.search.solution import Settings, membership_bits
from mdlframe_krimp import copies
from tests.papers import naive
from tests.papers.toys import labels, planted, prepared

PAPER = Settings(membership=False, max_k=40)


def random_rows(seed):
    """Noisy copies of a few overlapping prototypes, some of them repeated or empty."""
    rng = np.random.default_rng(seed)
    prototypes = rng.random((4, 9)) < 0.55
    rows = prototypes[rng.integers(4, size=90)] ^ (rng.random((90, 9)) < 0.12)
    return Transactions.from_rows([*(map(str, np.flatnonzero(row)) for row in rows), []])


@pytest.mark.parametrize("seed", range(16))
def test_every_step_equals_the_naive_one(seed, monkeypatch):
    monkeypatch.setattr(copies, "STEP_ROWS", [7, 1000][seed % 2])
    data, k = random_rows(seed), 1 + seed % 5
    problem, coder = prepared(data, "krimp", minsup=1, prune=seed % 3 > 0)
    table = coder.fit(problem.whole())
    rows = [frozenset(data.row(row).tolist()) for row in range(len(data))]
    entries = [frozenset(table.entry(entry).tolist()) for entry in range(len(table.usages))]
    states = list(coder.eliminations(problem.whole(), table, k))
    assert len(states) > 3
    for state, (bits, sizes) in zip(states, naive.eliminations(rows, entries, k), strict=True):
        assert state.bits == pytest.approx(bits, abs=1e-6)
        assert state.sizes.tolist() == sizes
        total = sum(model.model_bits + model.data_bits for model in state.models())
        assert total == pytest.approx(bits, abs=1e-6)


@pytest.mark.parametrize("compressor", ["krimp", "slim"])
def test_components_keep_only_entries_of_the_whole_table(compressor):
    solution = search(*prepared(planted(3, own=4), compressor), PAPER)
    whole = {
        entry.tobytes() for entry in map(solution.single.entry, range(len(solution.single.usages)))
    }
    for model in solution.models:
        assert {model.entry(entry).tobytes() for entry in range(len(model.usages))} <= whole
    assert solution.bits.total < solution.single_bits
    assert solution.bits.total == min(bits.total for bits in solution.curve.values())
    assert sum(solution.sizes) == 180


def test_membership_is_charged_when_asked():
    problem, coder = prepared(random_rows(3), "krimp", minsup=1)
    charged = search(problem, coder, Settings(k=3))
    totals = [
        state.bits + membership_bits(state.sizes)
        for state in coder.eliminations(problem.whole(), charged.single, 3)
    ]
    assert charged.bits.total == pytest.approx(min(totals[:30]))


def test_threads_change_nothing():
    problem, coder = prepared(planted(4, shared=2), "krimp", minsup=2)
    expected = search(problem, coder, PAPER)
    with runtime.running(3):
        solution = search(problem, coder, PAPER)
    assert solution.curve == expected.curve
    assert labels(problem, solution) == labels(problem, expected)


@pytest.mark.parametrize("rows", [["a", "b", "c"], ["", "", ""]])
def test_a_table_without_patterns_gives_one_component(rows):
    solution = search(*prepared(Transactions.from_rows(rows), "krimp"), replace(PAPER, k=2))
    assert solution.sizes == (3,)
    assert "no rows" in solution.notices[0]


def test_ctrl_c_keeps_the_best_state_so_far():
    def interrupt(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with runtime.running(1, interrupt):
        solution = search(*prepared(planted(4, own=4), "krimp", minsup=2), replace(PAPER, k=4))
    assert solution.stopped == "interrupt"
    assert solution.bits.total < solution.single_bits


def test_a_time_limit_keeps_the_best_state_so_far(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(runtime, "time", clock)

    def tick(stage, done, total):
        clock.now = done if stage.startswith("Trying") else 0

    problem, coder = prepared(planted(4, own=4), "krimp", minsup=2)
    with runtime.running(1, tick):
        solution = search(problem, coder, replace(PAPER, k=4, deadline=1.5))
    assert solution.stopped == "time-limit"
    assert solution.bits.total < solution.single_bits


def test_a_compressor_that_cannot_eliminate_is_refused():
    with pytest.raises(InputError, match="'counts' cannot eliminate"):
        search(*prepared(planted(2)), PAPER)
