import numpy as np
import pytest

from mdlframe.data.transactions import Transactions
from mdlframe_krimp import draft
from tests.krimp import naive
from tests.krimp.cases import entries_of, fitted, planted, prepared, rows_of


def assert_is_sound(table, data):
    rows, entries = rows_of(data), entries_of(table)
    supports = {entry: naive.support(rows, entry) for entry in entries}
    assert entries == naive.in_cover_order(set(entries), supports)
    assert table.usages.tolist() == [naive.usages(entries, rows)[entry] for entry in entries]
    assert table.total_bits == pytest.approx(naive.size(entries, rows))
    assert table.total_bits <= naive.size([], rows) + naive.ROUNDING


@pytest.mark.parametrize("seed", range(30))
def test_fits_and_refits_have_the_naive_cover_and_size(seed):
    data = planted(seed, rows=20 + 10 * seed)
    coder = prepared(data, "slim")
    parts = [data.take(np.arange(start, len(data), 2)) for start in (0, 1)]
    halves = [coder.fit(part) for part in parts]
    assert_is_sound(halves[0], parts[0])
    assert_is_sound(coder.refit(parts[1], halves[:1]), parts[1])
    assert_is_sound(coder.refit(data, halves), data)


def test_a_refit_keeps_what_was_gained_and_tries_less():
    data = planted(0, rows=2000, items=40, themes=30)
    coder = prepared(data, "slim")
    cold = coder.fit(data)
    warm = coder.refit(data, [cold])
    assert warm.total_bits <= cold.total_bits + naive.ROUNDING
    assert warm.details().figures["candidates"] < cold.details().figures["candidates"] / 2


def test_little_room_changes_nothing(monkeypatch):
    data = planted(1, rows=2000, items=20, themes=30)
    expected = fitted(data, "slim")
    monkeypatch.setattr(draft, "SPARE_ENTRIES", 1)
    assert fitted(data, "slim").to_json() == expected.to_json()


def test_long_patterns_are_found_whole():
    long = [[f"{theme}{item}" for item in range(150)] for theme in "ab"]
    table = fitted(Transactions.from_rows(long * 20), "slim")
    assert sorted(sorted(pattern.items) for pattern in table.patterns()) == list(map(sorted, long))
