import numpy as np
import pytest

import mdlframe
from mdlframe.data.transactions import Transactions
from mdlframe.errors import InputError
from mdlframe_krimp import bands, columns, descent, draft, minsup, verdicts
from tests.krimp import naive
from tests.krimp.cases import entries_of, fitted, planted, prepared, rows_of


def assert_equals_naive(data, minsup, miner="eclat", prune=True):
    rows, table = rows_of(data), fitted(data, minsup=minsup, miner=miner, prune=prune)
    candidates = naive.frequent(rows, minsup, miner == "closed")
    expected = naive.krimp(rows, candidates, prune)
    assert entries_of(table) == expected
    assert table.total_bits == pytest.approx(naive.size(expected, rows))
    assert table.curve()[-1][:3] == pytest.approx((minsup, table.total_bits, len(candidates)))


@pytest.mark.parametrize("prune", [True, False])
@pytest.mark.parametrize("miner", ["eclat", "closed"])
@pytest.mark.parametrize("seed", range(20))
def test_equals_the_naive_version(seed, miner, prune):
    assert_equals_naive(planted(seed), 1 + seed % 3, miner, prune)


def test_equals_the_naive_version_past_64_items_and_rows():
    data = planted(0, rows=330, items=300, themes=70)
    assert max(entry[0] for entry in fitted(data, minsup=3).entries()) >= 64
    assert_equals_naive(data, 3)


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [(bands, "BAND_CELLS", 40), (columns, "LEVELS_BYTES", 0), (draft, "SPARE_ENTRIES", 1)],
)
@pytest.mark.parametrize("seed", range(4))
def test_little_room_changes_nothing(monkeypatch, module, name, value, seed):
    data = planted(seed, rows=900, items=30, themes=40)
    expected = fitted(data, minsup=2)
    monkeypatch.setattr(module, name, value)
    table = fitted(data, minsup=2)
    assert table.to_json() == expected.to_json()
    assert np.array(table.curve()) == pytest.approx(np.array(expected.curve()))


@pytest.mark.parametrize("name", ["krimp", "slim"])
def test_usages_of_a_large_table_are_those_of_its_cover(name):
    data = planted(1, rows=9000, items=400, themes=150)
    table = fitted(data, name, **({"minsup": 5} if name == "krimp" else {}))
    assert len(data) > 4096
    assert len(table.usages) > draft.SPARE_SEATS
    recounted = table.recounted(data)
    assert recounted.all_usages.tolist() == table.all_usages.tolist()
    assert recounted.supports.tolist() == table.supports.tolist()


@pytest.mark.parametrize("name", ["krimp", "slim"])
def test_the_order_and_merging_of_rows_change_nothing(name):
    merged = planted(2, rows=400, items=12)
    copies = np.random.default_rng(0).permutation(np.repeat(range(len(merged)), merged.weights))
    shuffled = merged.take(copies).weighted(np.ones_like(copies))
    assert fitted(shuffled, name).patterns() == fitted(merged, name).patterns()


def test_one_run_passes_through_every_higher_minimum_support():
    data = planted(3, rows=200, items=9)
    curve = fitted(data, minsup=1).curve()
    assert len(curve) > 10
    for point in curve:
        table = fitted(data, minsup=point.setting)
        figures = (table.total_bits, table.details().figures["candidates"], len(table.usages))
        assert point[1:] == pytest.approx(figures)


@pytest.mark.parametrize("name", ["krimp", "slim"])
@pytest.mark.parametrize("rows", [[], [[]], [["a"]], [["a"], ["a"], []]])
def test_databases_with_nothing_to_say_take_no_bits(name, rows):
    data = Transactions.from_rows(rows)
    table = fitted(data, name)
    assert table.total_bits == 0
    assert table.row_bits(data).tolist() == [0] * len(rows)


def test_a_support_above_all_gives_the_standard_table():
    table = fitted(planted(4), minsup=1000)
    assert table.total_bits == pytest.approx(table.details().bits["standard"])
    assert table.total_bits == pytest.approx(naive.size([], rows_of(planted(4))))


ONE_LONG_BASKET = Transactions.from_rows([map(str, range(40)), *[["1", "2"], ["3"]] * 5])


def test_too_many_candidates_are_refused(monkeypatch):
    monkeypatch.setattr(bands, "BAND_CELLS", 1000)
    with pytest.raises(InputError, match=r"2,000,000,000 candidates.*--minsup.*closed.*slim"):
        fitted(ONE_LONG_BASKET, minsup=1)


def test_too_large_a_group_is_refused(monkeypatch):
    monkeypatch.setattr(bands, "BAND_CELLS", 10)
    monkeypatch.setattr(bands, "GROUP_CELLS", 50)
    with pytest.raises(InputError, match="support 1 hold more than the limit of 50"):
        fitted(Transactions.from_rows(["abcdef"]), minsup=1)


def flat_below_its_themes():
    rng = np.random.default_rng(0)
    noise = rng.integers(4, 900, (20_000, 2))
    themes = [["a", "b", "c", "d"], ["e", "f", "g", "h"]]
    return Transactions.from_rows([[*themes[r % 2], *map(str, noise[r])] for r in range(20_000)])


@pytest.mark.parametrize(
    ("data", "budget", "reason"),
    [
        (ONE_LONG_BASKET, 10**6, "set to 2: going lower would pass the budget of 1,000,000"),
        (planted(5, rows=300, items=9), 30, "budget of 30"),
        (planted(5, rows=300, items=9), 10**6, "set to 1: every candidate"),
        (flat_below_its_themes(), 10**6, "flattened"),
    ],
)
def test_auto_says_why_it_stopped_and_equals_that_support(data, budget, reason):
    coder = prepared(data, budget=budget)
    minsup, table = coder.details().figures["minsup"], coder.fit(data)
    assert reason in coder.details().notices[0]
    assert table.details().figures["candidates"] <= budget
    assert table.to_json() == fitted(data, minsup=minsup).to_json()


def test_the_default_budget_shrinks_with_the_distinct_rows(monkeypatch):
    data = planted(5, rows=300, items=9)
    monkeypatch.setattr(minsup, "BUDGET", 60)
    monkeypatch.setattr(minsup, "BUDGET_ROWS", len(data) / 2)
    assert "budget of 30" in prepared(data).details().notices[0]


def test_auto_fits_other_rows_of_the_same_number_anew():
    data = planted(6, rows=200)
    other = data.weighted(data.weights[::-1].copy())
    assert prepared(data).fit(other).patterns() == fitted(other, minsup=1).patterns()


@pytest.mark.parametrize("options", [{"minsup": "0"}, {"minsup": "often"}, {"budget": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(map(str, options.values())))):
        prepared(planted(0), **options)


@pytest.mark.parametrize("band_cells", [bands.BAND_CELLS, 20_000])
@pytest.mark.parametrize("options", [{"minsup": 2}, {"budget": 30_000}, {}])
def test_threads_change_nothing(monkeypatch, band_cells, options):
    monkeypatch.setattr(bands, "BAND_CELLS", band_cells)
    monkeypatch.setattr(descent, "_BYTES_A_CANDIDATE", 10**9)
    data = planted(7, rows=3000, items=100, themes=60)
    one, three = (mdlframe.compress(data, jobs=jobs, **options) for jobs in (1, 3))
    assert one.to_json() == three.to_json()
    assert one.model.curve() == three.model.curve()


@pytest.mark.parametrize("seed", range(12))
def test_what_another_thread_has_tried_or_is_trying_changes_nothing(monkeypatch, seed):
    data, rng, left = planted(seed), np.random.default_rng(seed), []

    def as_another_thread_left_them(draft, band):
        if not left:
            left.append(verdicts.open_verdicts(draft, band))
            return left[0]
        edits, kinds = np.divmod(left[0], verdicts.KINDS)
        assert {verdicts.FAILS, verdicts.PAYS} <= set(kinds)
        unfinished = rng.choice([verdicts.OPEN, verdicts.TRYING], len(kinds))
        return edits * verdicts.KINDS + np.where(rng.random(len(kinds)) < 0.5, kinds, unfinished)

    monkeypatch.setattr(descent, "open_verdicts", as_another_thread_left_them)
    for _ in range(3):
        assert_equals_naive(data, 2)
