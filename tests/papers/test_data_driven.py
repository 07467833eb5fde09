from dataclasses import replace

import numpy as np
import pytest

from mdlframe import runtime
from mdlframe.data.transactions import Transactions
from mdlframe.search.data_driven import search
from mdlframe.search.solution import Settings
from tests.papers import naive
from tests.papers.toys import COUNTS, labels, planted, prepared

PAPER = Settings(membership=False)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("membership", [False, True])
def test_a_run_equals_the_naive_one(seed, membership):
    problem, coder = prepared(planted(3, seed=seed, shared=seed))
    solution = search(problem, coder, Settings(k=5, seed=seed, membership=membership))
    rounds = naive.data_driven(problem, coder, 5, seed, membership)
    assert solution.bits.total == pytest.approx(min(rounds))
    assert sum(solution.sizes) == 180
    assert (solution.bits.membership > 0) == membership


@pytest.mark.parametrize("groups", [1, 3, 5])
def test_k_is_chosen_by_size(groups):
    solution = search(*prepared(planted(groups)), Settings(restarts=6))
    assert solution.sizes == (60,) * groups
    assert min(solution.curve, key=lambda k: solution.curve[k].total) == groups
    assert solution.curve[1].total == solution.single_bits
    assert not solution.notices


def test_a_notice_says_when_the_limit_decided_k():
    solution = search(*prepared(planted(6)), replace(PAPER, max_k=3, restarts=3))
    assert len(solution.models) == 3
    assert "limit of 3" in solution.notices[0]


def test_a_given_k_is_kept_even_if_one_component_is_smaller():
    solution = search(*prepared(planted(1)), Settings(k=2))
    assert solution.bits.total > solution.single_bits or solution.notices


def test_the_first_deal_splits_the_copies_of_a_row():
    problem, coder = prepared(Transactions.from_rows(["ab"] * 30))
    assert search(problem, coder, replace(PAPER, k=3)).sizes == (10, 10, 10)


def test_empty_parts_are_dropped_with_a_notice():
    solution = search(*prepared(planted(2, own=5)), replace(PAPER, k=12))
    assert solution.sizes == (60, 60)
    assert "10 ended up with no rows" in solution.notices[0]


def test_a_part_that_did_not_change_is_not_fitted_again():
    problem, coder = prepared(planted(4, shared=2))
    search(problem, coder, replace(PAPER, k=9))
    parts = [(part.ids.tobytes(), part.weights.tobytes()) for part in coder.parts]
    assert len(set(parts)) == len(parts)


def test_threads_row_order_and_merging_change_nothing():
    data, settings = planted(4, shared=2), replace(PAPER, restarts=3, max_k=12, seed=7)
    problem, coder = prepared(data)
    expected = search(problem, coder, settings)
    shuffled = data.take(np.random.default_rng(0).permutation(len(data)))
    for jobs, compressor in [(3, COUNTS), (1, replace(COUNTS, weighted=False))]:
        with runtime.running(jobs):
            solution = search(*prepared(shuffled, compressor), settings)
        assert solution.curve == expected.curve
        assert labels(problem, solution) == labels(problem, expected)


def test_ctrl_c_keeps_the_best_split_so_far():
    def interrupt(stage, done, total):
        if done >= 2:
            raise KeyboardInterrupt

    with runtime.running(1, interrupt):
        solution = search(*prepared(planted(4, shared=2)), PAPER)
    assert solution.stopped == "interrupt"
    assert len(solution.models) == 2
    assert solution.bits.total < solution.single_bits


def test_a_passed_time_limit_leaves_one_component():
    solution = search(*prepared(planted(4)), Settings(k=4, deadline=0.0))
    assert (solution.stopped, solution.sizes) == ("time-limit", (240,))
