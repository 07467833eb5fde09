import pickle
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlframe import runtime
from mdlframe.data.transactions import Transactions
from mdlframe.registry import installed
from mdlframe_mining import CLOSED, ECLAT, families, walk
from tests.mining import naive

MINERS = pytest.mark.parametrize(
    ("miner", "obvious"), [(ECLAT, naive.frequent), (CLOSED, naive.closed)], ids=["eclat", "closed"]
)


def database(rows, weights=None):
    data = Transactions.from_rows([str(item) for item in row] for row in rows)
    return data if weights is None else data.weighted(np.array(weights, np.int64))


def mined(miner, data, *supports):
    found = [
        (frozenset(batch.ids[start:end].tolist()), end - start, support)
        for batch in miner.mine(data, *supports)
        for (start, end), support in zip(pairwise(batch.starts), batch.supports, strict=True)
    ]
    assert all(len(items) == length for items, length, _ in found)
    assert len({items for items, _, _ in found}) == len(found)
    return {items: support for items, _, support in found}


def check(miner, obvious, data, min_support):
    rows = [data.row(row).tolist() for row in range(len(data))]
    expected = obvious(rows, data.weights.tolist(), min_support)
    assert mined(miner, data, min_support) == expected
    assert miner.count(data, min_support) == len(expected)
    band = {items: support for items, support in expected.items() if support <= min_support + 2}
    assert mined(miner, data, min_support, min_support + 2) == band


def random_part(seed, rows, items, length):
    """Weighted rows of Zipf-distributed items, which are not numbered by their support here."""
    rng = np.random.default_rng(seed)
    shares = 1 / np.arange(3, items + 3)
    lengths = rng.integers(0, length + 1, 2 * rows)
    baskets = [rng.choice(items, n, replace=False, p=shares / shares.sum()) for n in lengths]
    return database(baskets, rng.integers(1, 4, 2 * rows)).take(rng.permutation(2 * rows)[:rows])


@MINERS
@given(
    st.lists(st.tuples(st.sets(st.integers(0, 7)), st.integers(0, 5)), max_size=14),
    st.integers(1, 8),
)
def test_small_databases_equal_brute_force(miner, obvious, rows, min_support):
    data = database([row for row, _ in rows], [weight for _, weight in rows])
    check(miner, obvious, data, min_support)


@MINERS
@pytest.mark.parametrize("items", [63, 64, 65, 150, 1500])
@pytest.mark.parametrize("min_support", [1, 4])
def test_many_items_equal_brute_force(miner, obvious, items, min_support):
    check(miner, obvious, random_part(items, 300, items, 7), min_support)


@pytest.mark.parametrize(("rows", "items", "length"), [(12, 200, 150), (10, 2500, 1200)])
@pytest.mark.parametrize("min_support", [1, 5])
def test_long_rows_equal_brute_force(rows, items, length, min_support):
    check(CLOSED, naive.closed, random_part(0, rows, items, length), min_support)


@MINERS
def test_pauses_and_growth_change_nothing(miner, obvious, monkeypatch):
    monkeypatch.setattr(walk, "STEP_WORK", 20)
    monkeypatch.setattr(walk, "SPARE_NODES", -199)
    check(miner, obvious, random_part(1, 100, 40, 8), 2)
    check(miner, obvious, random_part(2, 100, 400, 8), 1)


@pytest.mark.parametrize("length", [40, 300])
def test_subsets_of_a_long_row_are_counted_without_listing(length):
    data = database([range(length), [0, "other"]])
    assert ECLAT.count(data, 1) == 2**length + 1
    assert CLOSED.count(data, 1) == 3


def test_counting_stops_past_the_limit():
    data = database(map(np.flatnonzero, np.random.default_rng(0).random((400, 60)) < 0.8))
    assert ECLAT.count(data, 5, 10**6) > 10**6
    assert CLOSED.count(data, 5, 10**4) > 10**4


def test_batches_stay_small_however_many_sets_there_are():
    for batch in islice(ECLAT.mine(database([range(100)]), 1), 4):
        assert 0 < len(batch.supports) <= families.BATCH_SETS
        assert len(batch.ids) <= families.BATCH_CELLS + 100


def test_a_time_limit_ends_an_endless_count():
    data = database(map(np.flatnonzero, np.random.default_rng(0).random((400, 60)) < 0.8))
    with runtime.until_stopped(deadline=0.0) as stop:
        CLOSED.count(data, 5)
    assert stop.reason == "time-limit"


def test_miners_are_installed_and_can_be_pickled():
    miner = pickle.loads(pickle.dumps(installed().miners["closed"]))
    assert miner.count(database(["ab", "abc"]), 1) == 2


@pytest.mark.parametrize(
    ("name", "min_support", "miner", "sets"),
    [
        ("mushroom", 724, ECLAT, 621_339),
        ("mushroom", 724, CLOSED, 5_709),
        ("chess", 1500, ECLAT, 2_076_329),
        ("chess", 1500, CLOSED, 549_872),
    ],
)
def test_known_counts(data_dir, name, min_support, miner, sets):
    lines = (data_dir / "2006" / f"{name}.dat").read_text().splitlines()
    data = database(line.split() for line in lines)
    assert miner.count(data, min_support) == sets
    assert sum(len(batch.supports) for batch in miner.mine(data, min_support)) == sets
