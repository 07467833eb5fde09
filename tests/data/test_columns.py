"""How the cells of a column become items."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlframe.data import bins, read
from tests.data import samples
from tests.data.samples import read_text, saved, sets, supports, told


def column(cells, name="v", separator=",", **options):
    rows = [[name, "other"], *([cell, "ab"[number % 2]] for number, cell in enumerate(cells))]
    return read_text(saved(rows, delimiter=separator), **{"layout": "table", **options})


def values(reading):
    return {name[2:]: count for name, count in supports(reading).items() if name[:2] == "v="}


def test_ids_and_timestamps_are_left_out_and_numbers_binned():
    reading = read_text(samples.people(), aside="joined")
    assert {item.split("=")[0] for item in reading.dataset.items} == {
        *("door", "roof", "age", "spent", "member")
    }
    assert reading.row_ids[:2] == ["P000", "P001"]
    assert reading.aside["joined"] == [row[5] for row in samples.people()[1:]]
    assert told(read_text(samples.people()), "timestamps: 'joined'")


def test_free_text_is_left_out_even_if_huge():
    rng = random.Random(0)
    notes = [" ".join(rng.choices(samples.GOODS, k=9)) + ",\nand so on" for _ in range(40)]
    reading = column(["x" * 500_000, *notes])
    assert values(reading) == {}
    assert told(reading, "free text: 'v'")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12", "12.0", "12.00", "1.5"], {"12": 3, "1.5": 1}),
        (["12", "12,0", "1,5", "1,50"], {"12": 2, "1.5": 2}),
        (["1,200.50", "$1200.5", "(3)", "-3"], {"1200.5": 2, "-3": 2}),
        (["1.200,50", "1 200,5 €", "−3", "-3"], {"1200.5": 2, "-3": 2}),
        (["007", "7", "7.0", "007"], {"007": 2, "7": 2}),
        (["90071992547409931", "90071992547409932"] * 2, {f"9007199254740993{n}": 2 for n in "12"}),
        (["1", "NA", "#DIV/0!", "?", "\uff11"], {"1": 2}),
        (["NA", "EU", "?", "", "NA"], {"NA": 2, "EU": 1}),
        (["Milk", "MILK", " Milk", "true", "TRUE", "true"], {"Milk": 3, "true": 3}),
        (["a", "A", "Ab", "AB", "a"], {"a": 2, "A": 1, "Ab": 1, "AB": 1}),
        (["yes", "Yes", "yes", "no", "No", "no"], {"yes": 3, "no": 3}),
        (["caf\u00e9", "cafe\u0301", "a\u00a0b", "a  b\u200b"], {"café": 2, "a b": 2}),
        (["Smith, Ann", "Jones, Bo"] * 2, {"Smith, Ann": 2, "Jones, Bo": 2}),
    ],
)
def test_values(cells, expected):
    assert values(column(cells)) == expected


def test_short_codes_that_differ_in_case_are_reported():
    assert told(column(["a", "A", "a", "b"]), "letter case")


def test_a_doubtful_comma_follows_the_file_and_is_reported():
    cells = ["1,234", "5", "1,234", "5"]
    assert values(column(cells)) == {"1234": 2, "5": 2}
    assert values(column(cells, separator=";")) == {"1.234": 2, "5": 2}
    assert told(column(cells), "read '1,234' as 1234")


def test_bins_have_round_edges():
    assert values(column([n // 2 for n in range(200)])) == dict.fromkeys(
        ("under 20", "20 to 39", "40 to 59", "60 to 79", "80 or more"), 40
    )


def test_a_common_number_has_its_own_bin_and_stray_words_stay():
    found = values(column([0] * 100 + [n + 0.5 for n in range(100)] + ["refused"] * 3))
    assert (found["0"], found["refused"], len(found)) == (100, 3, 6)


def test_numbers_under_a_code_name_are_not_binned():
    assert len(column([n % 20 for n in range(400)], "store_id").dataset.items) == 22


@given(
    st.dictionaries(
        st.floats(-1e12, 1e12) | st.integers(-50, 50).map(float),
        st.integers(1, 5) | st.integers(1, 1000),
        min_size=6,
    )
)
def test_bins_are_few_filled_and_differently_named(counts):
    numbers = np.array(sorted(counts))
    cuts, names = bins.cut(numbers, np.array([counts[number] for number in numbers]))
    assert set(np.searchsorted(cuts, numbers, "right")) == set(range(len(names)))
    assert 2 <= len(set(names)) == len(names) <= 9


def test_a_list_column_among_others():
    orders = samples.baskets()
    reading = column(["|".join(order) for order in orders])
    assert sets(reading)[0] == {"other=a", *(f"v={item}" for item in orders[0])}
    assert reading.dataset.columns[reading.dataset.items.index("v=tea")] == -1


@given(st.lists(st.lists(st.integers(0, 30), max_size=9), min_size=1).filter(any))
def test_items_are_numbered_by_support_then_value(rows):
    data = read(rows).dataset
    counts = {item: sum(item in row for row in rows) for row in rows for item in row}
    assert list(map(int, data.items)) == sorted(counts, key=lambda item: (-counts[item], item))
    for number, row in enumerate(rows):
        assert data.row(number).tolist() == sorted({data.items.index(str(item)) for item in row})
