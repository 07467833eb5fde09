import json
import pickle
from math import log2

import numpy as np
import pytest

from mdlframe.data.transactions import Transactions
from mdlframe_krimp import pricing
from mdlframe_krimp.table import load
from tests.krimp import naive
from tests.krimp.cases import entries_of, fitted, planted, rows_of


@pytest.mark.parametrize("seed", range(8))
def test_new_rows_are_priced_by_their_corrected_cover(monkeypatch, seed):
    monkeypatch.setattr(pricing, "STEP_ROWS", 70)
    data = planted(seed, rows=150, items=10)
    table = fitted(data, minsup=2)
    new, unknown = planted(seed + 1, rows=500, items=14).aligned(data.vocabulary())
    assert unknown
    for row, bits in enumerate(table.row_bits(new)):
        items = frozenset(new.row(row).tolist())
        expected = naive.corrected_bits(entries_of(table), rows_of(data), len(data.items), items)
        assert bits == pytest.approx(expected)
        cover = table.cover(new, row)
        assert sorted(name for entry in cover for name in entry.items) == sorted(new.names(items))
        assert sum(entry.bits for entry in cover) == pytest.approx(bits)


def test_patterns_hold_the_used_entries_in_cover_order():
    data = planted(1, rows=200, items=9)
    table, rows = fitted(data, minsup=1), rows_of(data)
    used = naive.usages(entries_of(table), rows)
    supports = {entry: naive.support(rows, entry) for entry in used}
    assert [(p.items, p.usage, p.support, p.bits) for p in table.patterns()] == [
        (data.names(sorted(e)), used[e], supports[e], pytest.approx(log2(used.total() / used[e])))
        for e in naive.in_cover_order(used, supports)
    ]


@pytest.mark.parametrize("name", ["krimp", "slim"])
def test_a_table_survives_saving_and_pickling(name):
    data = planted(2, rows=200, items=30)
    table = fitted(data.take(np.arange(0, len(data), 3)), name, sanitize=True)
    loaded = load(json.loads(json.dumps(table.to_json())), data.vocabulary())
    for copy in (loaded, pickle.loads(pickle.dumps(table))):
        assert (copy.model_bits, copy.data_bits) == (table.model_bits, table.data_bits)
        assert copy.patterns() == table.patterns()
        assert copy.row_bits(data).tolist() == table.row_bits(data).tolist()


@pytest.mark.parametrize(
    "damage",
    [
        {"entries": [[0, 2]]},
        {"entries": [[-1, 0]]},
        {"entries": [[0]]},
        {"entries": [[0, 0]]},
        {"entries": [[0, 0.5]]},
        {"usages": []},
        {"usages": [-1]},
        {"items": [0, 7]},
        {"standard": [1, float("nan")]},
    ],
)
def test_a_damaged_table_is_refused(damage):
    saved = fitted(Transactions.from_rows(["ab"] * 9)).to_json()
    assert saved["entries"] == [[0, 1]]
    with pytest.raises(ValueError, match="code table"):
        load(saved | damage, ["a", "b"])


@pytest.mark.parametrize("prune", [True, False])
def test_sanitized_size_worked_out_from_the_definition(prune):
    # The table is abcd, used 30 times, and a and b, used once. The rows `a` and `b` take 5 bits
    # each, against 1.98 in the standard code. Without them abcd is the only code, of length 0.
    data = Transactions.from_rows(["abcd"] * 30 + ["a", "b"]).distinct()[0]
    a, c = log2(122 / 31), log2(122 / 30)
    plain = fitted(data, minsup=1, prune=prune)
    assert plain.total_bits == pytest.approx(2 * a + 2 * c + 31 * log2(32 / 30) + 2 * (a + 10))
    assert plain.details().figures["freak_rows"] == 2
    assert plain.details().bits["noise"] == 0

    table = fitted(data, minsup=1, prune=prune, sanitize=True)
    assert table.model_bits == pytest.approx(2 * a + 2 * c)
    assert table.data_bits == table.details().bits["noise"] == pytest.approx(2 * a)
    assert [pattern.items for pattern in table.patterns()] == [tuple("abcd")]
    assert table.details().tables[0].rows == [(item, 1, 5, pytest.approx(a)) for item in "ab"]


def test_sanitizing_lists_every_freak_row_and_never_adds_bits():
    data = planted(3, rows=3000, items=60, themes=20)
    plain, table = (fitted(data, minsup=3, sanitize=flag) for flag in (False, True))
    listed = table.details().tables[0].rows
    assert len(listed) > len(plain.details().tables[0].rows)
    assert sum(row[1] for row in listed) == table.details().figures["freak_rows"]
    assert table.total_bits <= plain.total_bits
