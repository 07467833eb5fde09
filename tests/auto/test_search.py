import numpy as np
import pytest

import mdlframe
from benchmarks import planted
from mdlframe.data.transactions import Transactions
from mdlframe.errors import InputError
from mdlframe.search.auto import growing
from mdlframe.search.auto.settling import Settler
from mdlframe.search.auto.starts import TWO_WAYS
from mdlframe.search.problem import Part, Problem
from mdlframe_tight.coder import prepare


def blocks(k, items=2, copies=10, shared=0):
    common = [f"all{item}" for item in range(shared)]
    return [[f"b{block}i{i}" for i in range(items)] + common for block in range(k)] * copies


def listed(data):
    return [list(data.names(data.row(row))) for row in range(len(data))]


def says(result, words):
    return any(words in notice for notice in result.notices)


@pytest.fixture(scope="module")
def classes():
    return listed(planted.classes(np.random.default_rng(0), 900)[0])


@pytest.mark.parametrize("k", [2, 5])
@pytest.mark.parametrize("items", [2, 3, 12])
@pytest.mark.parametrize(("copies", "shared"), [(4, 0), (10, 2), (1000, 0)])
def test_blocks_of_identical_rows_are_the_components(k, items, copies, shared):
    result = mdlframe.find_components(blocks(k, items, copies, shared))
    assert result.k == len(set(result.labels[:k])) == k


def test_a_split_for_which_there_was_no_room_is_made_once_there_is():
    rows, rng = Transactions.from_rows(blocks(4, 12, 1)), np.random.default_rng(0)
    problem = Problem(rows, np.full(4, 50), "tight", True)
    halves = [Part(np.array(pair), np.full(2, 50)) for pair in ([0, 1], [2, 3])]
    mixture = growing.under(problem, prepare(problem.whole()), halves, True)
    splitter = growing._Splitter(TWO_WAYS, Settler())
    for max_k in (3, 3, 4):
        mixture = splitter.split(problem, mixture, max_k, rng)
        assert len(mixture) == max_k


def test_blocks_of_unequal_width_and_height():
    rows = [[f"a{i}" for i in range(30)]] * 20 + [[f"b{i}" for i in range(31)]] * 40
    assert mdlframe.find_components(rows).k == 2


@pytest.mark.parametrize("rows", [[["a", "b"]], [["a", "b"]] * 50, [["a"], []] * 20])
def test_one_row_or_one_varying_item_is_one_component(rows):
    assert mdlframe.find_components(rows).k == 1


def test_a_few_rows_of_noise_are_one_component():
    tables = (planted.noise_table(np.random.default_rng(seed), 20)[0] for seed in range(10))
    assert {mdlframe.find_components(data).k for data in tables} == {1}


def test_a_split_that_only_reflects_repeats_is_noticed(classes):
    noise = listed(planted.noise_table(np.random.default_rng(0), 150)[0])
    assert says(mdlframe.find_components(noise * 10), "repeated")
    assert says(mdlframe.find_components(blocks(2, copies=50)), "repeated")
    assert not says(mdlframe.find_components(classes + classes[:300]), "repeated")


def test_neither_order_nor_threads_change_the_result(classes):
    order = np.random.default_rng(1).permutation(len(classes))
    one = mdlframe.find_components(classes, jobs=1)
    other = mdlframe.find_components([classes[row][::-1] for row in order], jobs=3)
    assert one.bits == other.bits
    assert np.array_equal(one.labels[order], other.labels)


@pytest.mark.parametrize("k", [1, 2, 5, 9])
def test_k_gives_exactly_that_many_components(classes, k):
    noise, _ = planted.noise_table(np.random.default_rng(k), 400)
    for data in (classes, noise):
        assert len(set(mdlframe.find_components(data, k=k).labels)) == k


def test_k_up_to_the_distinct_rows_and_no_further():
    rows = [["a", "b"], ["a"], ["b", "c"], ["c"], ["a", "c"], ["a"]]
    assert [mdlframe.find_components(rows, k=k).k for k in range(1, 6)] == [1, 2, 3, 4, 5]
    with pytest.raises(InputError, match="only 5 distinct rows"):
        mdlframe.find_components(rows, k=6)


def test_max_k_says_when_it_decided(classes):
    result = mdlframe.find_components(classes, max_k=3)
    assert result.k == 3
    assert says(result, "--max-k")


def test_the_merges_lead_down_to_one_with_a_size_at_each_k(classes):
    solution = mdlframe.find_components(classes).solution
    totals = [solution.curve[k].total for k in range(1, 6)]
    assert len(solution.merges) == len({merge.absorbed for merge in solution.merges}) == 4
    assert totals == sorted(totals, reverse=True)
    assert (totals[0], totals[-1]) == (solution.single_bits, solution.bits.total)


def test_an_interrupt_returns_the_best_so_far(classes, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(growing, "dissolved", interrupt)
    solution = mdlframe.find_components(classes).solution
    assert solution.stopped == "interrupt"
    assert solution.bits.total < solution.single_bits


@pytest.mark.parametrize("seed", range(3))
def test_overlapping_components_are_the_same_on_any_number_of_threads(seed):
    data = planted.classes(np.random.default_rng(seed), 3000, (0.25,) * 4, 5)[0]
    one, *others = (mdlframe.find_components(data, seed=seed, jobs=jobs) for jobs in (1, 2, 7))
    assert one.bits.membership < 3000 * np.log2(one.k) * 0.9
    for other in others:
        assert other.labels.tolist() == one.labels.tolist()
        assert other.solution.curve == one.solution.curve
        assert other.solution.merges == one.solution.merges


def test_strong_items_among_uniform_noise():
    rng = np.random.default_rng(0)
    own = np.repeat(np.eye(4, dtype=bool), 3, axis=1)[np.arange(4000) % 4]
    held = rng.random(own.shape) < np.where(own, 0.9, 0.05)
    assert mdlframe.find_components([[f"i{i}" for i in np.flatnonzero(r)] for r in held]).k == 4


def test_baskets_of_one_size_from_pools_of_their_own():
    rng = np.random.default_rng(0)
    rows = [
        [f"{row % 4}-{item}" for item in rng.permutation(5)[:3]]
        + [f"any-{item}" for item in rng.permutation(8)[:2]]
        for row in range(600)
    ]
    assert mdlframe.find_components(rows).k == 4


@pytest.mark.parametrize("seed", [*range(6), 24])  # 2 has a near-tie, and 24 a long bidding
def test_k_can_reach_the_distinct_rows_when_some_are_repeated(seed):
    rng = np.random.default_rng(seed)
    rows = [list(rng.permutation(list("abcd"))[: rng.integers(1, 4)]) for _ in range(20)]
    distinct = len({frozenset(row) for row in rows})
    for k in (distinct - 1, distinct):
        assert mdlframe.find_components(rows, k=k).k == k


@pytest.mark.parametrize("seed", [4, 5])
def test_a_small_component_that_pays_only_in_three_is_split(data_dir, seed):
    assert mdlframe.find_components(data_dir / "2009/mushroom.dat", seed=seed).k == 23
