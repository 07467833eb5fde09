"""Telling baskets, tables, order lines and one-hot files apart."""

import random

import numpy as np
import pytest

from mdlframe.data import read
from mdlframe.errors import InputError
from tests.data import samples
from tests.data.samples import GOODS, as_sets, padded, read_text, saved, sets, supports, told

ORDERS = samples.baskets()
MANY_GOODS = [f"product {chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(600)]
NUMBERS = [str(number) for number in range(1, 60)]


def drawn(choices, count=80, seed=0):
    rng = random.Random(seed)
    return [[str(rng.choice(column)) for column in choices] for _ in range(count)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("order", [list, sorted])
@pytest.mark.parametrize("sizes", [[2], [3], [6], [1, 2], [1, 1, 1, 1, 4], [4] * 20 + [3]])
@pytest.mark.parametrize("goods", [GOODS, MANY_GOODS, NUMBERS], ids=["few", "many", "numbers"])
def test_baskets_of_any_sizes(goods, sizes, order, seed):
    rows = [order(row) for row in samples.baskets(300, sizes, goods, seed)]
    assert sets(read_text(rows)) == sets(read_text(padded(rows))) == as_sets(rows)


@pytest.mark.parametrize(
    "text",
    [
        "item3,item4\nitem1\nitem5,item6\nitem1,item7,item5\nitem6\n",
        "a,b\nb,c\na,c\n",
        "a,b,c\nd,e\nf\n",
        "a,b,c\na,b\n",
        "tea,jam\ntea,jam\ntea,bun\njam,bun\n",
    ],
)
def test_tiny_baskets(text):
    assert sets(read_text(text)) == as_sets(line.split(",") for line in text.split())


def test_baskets_with_repeats():
    rng = random.Random(0)
    rows = [rng.choices(GOODS[:6], k=rng.randint(1, 8)) for _ in range(100)]
    assert sets(read_text(rows)) == sets(read_text(padded(rows))) == as_sets(rows)


@pytest.mark.parametrize("name", ["data.dat", "data.txt", "data.csv", "standard input"])
@pytest.mark.parametrize("sizes", [[4], [1, 2, 5]])
def test_numbers_between_spaces(name, sizes):
    rows = samples.baskets(50, sizes, NUMBERS)
    assert sets(read_text(saved(rows, delimiter=" "), name)) == as_sets(rows)


@pytest.mark.parametrize("name", ["data.txt", "data.csv", "data.dat"])
def test_names_with_spaces_stay_whole(name):
    rows = samples.baskets(200, [1] * 12 + [2, 3])
    assert sets(read_text(saved(rows), name)) == as_sets(rows)


def test_items_that_hold_the_other_separator():
    rows = samples.baskets(goods=[f"{name}, large" for name in GOODS])
    assert sets(read_text(saved(rows, delimiter=";"))) == sets(read_text(rows)) == as_sets(rows)


@pytest.mark.parametrize("filler", ["nan", "NaN", "NA", "None", "NULL"])
def test_padding_is_no_item(filler):
    assert sets(read_text(padded(ORDERS, filler))) == as_sets(ORDERS)


@pytest.mark.parametrize("goods", [GOODS, NUMBERS])
def test_baskets_saved_by_pandas(goods):
    pandas = pytest.importorskip("pandas")
    rows = samples.baskets(goods=goods)
    frame = pandas.DataFrame(
        padded([[int(c) if c.isdigit() else c for c in r] for r in rows], None)
    )
    assert sets(read_text(frame.to_csv())) == as_sets(rows)
    assert sets(read_text(frame.to_csv(index=False))) == as_sets(rows)


@pytest.mark.parametrize(
    "header", [[], [["id", "items"]], [["tid", *map("item{}".format, "12345")]]]
)
@pytest.mark.parametrize("prefix", ["", "T"])
def test_baskets_that_start_with_an_id(header, prefix):
    ids = [f"{prefix}{number}" for number in range(1, 61)]
    reading = read_text(header + [[id, *row] for id, row in zip(ids, ORDERS, strict=True)])
    assert (sets(reading), reading.row_ids) == (as_sets(ORDERS), ids)


@pytest.mark.parametrize("join", [",".join, "; ".join, "|".join, str])
@pytest.mark.parametrize("header", [[], [["order", "contents"]]])
def test_baskets_in_one_cell(join, header):
    reading = read_text(header + [[f"T{number}", join(row)] for number, row in enumerate(ORDERS)])
    assert (reading.layout, sets(reading)) == ("basket", as_sets(ORDERS))


def test_a_count_of_the_items_is_no_item():
    header = ["Item(s)", *(f"Item {place}" for place in range(1, 6))]
    assert sets(read_text([header, *padded([[len(r), *r] for r in ORDERS])])) == as_sets(ORDERS)


@pytest.mark.parametrize("count", [12, 300])
@pytest.mark.parametrize(
    "choices",
    [
        [["y", "n"]] * 6,
        [["y", "n", "?"]] * 6,
        [range(1, 6)] * 8,
        [["x", "o", "b"]] * 9 + [["positive", "negative"]],
        [["red", "blue"], ["small", "large", "tiny"], ["round", "square"]],
        [["red", "blue"], ["small", "large"], ["round", "square", ""]],
        [["low", "med", "high"], ["low", "med", "high"], ["2", "4", "more"]],
    ],
)
def test_tables_with_and_without_a_header(choices, count):
    rows = drawn(choices, count)
    for header in ([], [f"Q{n}" for n in range(1, 20)], [*"stuvwpqrde"], ["Größe", *GOODS]):
        names = header or [f"c{number}" for number in range(1, 20)]
        reading = read_text([header[: len(choices)], *rows])
        cells = [zip(names, row, strict=False) for row in rows]
        assert sets(reading) == [{f"{n}={c}" for n, c in row if c not in "?"} for row in cells]


def test_a_header_tells_a_table_from_pairs():
    reading = read_text([["home", "away"], *samples.baskets(sizes=[2])])
    assert reading.layout == "table"
    assert set(reading.dataset.columns.tolist()) == {0, 1}


def test_what_the_content_cannot_decide_is_asked():
    rows = drawn([GOODS] * 4, 200)
    with pytest.raises(InputError, match="--layout basket or --layout table"):
        read_text(rows)
    assert sets(read_text(rows, layout="basket")) == as_sets(rows)
    assert len(sets(read_text(rows, layout="table"))[0]) == 4


def test_wide_measurements_do_not_pass_as_baskets():
    rows = drawn([range(50_000)] * 5, 200)
    with pytest.raises(InputError, match="--layout"):
        read_text(rows)
    assert read(np.array(rows, int)).layout == "table"


def test_a_long_first_basket_is_no_header():
    rows = [[f"p{number}" for number in range(200)], *ORDERS]
    assert sets(read_text(rows)) == as_sets(rows)


def test_single_columns():
    rows = drawn([GOODS[:4]])
    assert sets(read_text(rows)) == as_sets(rows)
    assert sets(read_text(saved(drawn([GOODS])), "items.txt")) == as_sets(drawn([GOODS]))
    assert sets(read_text([["flavour"], *rows])) == [{f"flavour={cell}"} for [cell] in rows]


def test_row_names_without_a_heading():
    rows = samples.people()
    assert sets(read_text([rows[0][1:], *rows[1:]])) == sets(read_text(rows))


def test_a_row_of_units_is_left_out():
    header, *rows = samples.people()
    reading = read_text([header, ["", "", "", "years", "EUR", "", ""], *rows])
    assert sets(reading) == sets(read_text([header, *rows]))
    assert told(reading, "'years EUR'")


def test_years_as_headings():
    rows = [["kind", "2019", "2020"], *drawn([["a", "b"], range(5), range(5)])]
    assert "2019=3" in supports(read_text(rows))


def test_duplicate_headings_stay_apart():
    reading = read_text(
        [["size", "size", "kind"], *[["big", "small", "x"], ["big", "big", "y"]] * 4]
    )
    assert sets(reading)[1] == {"size=big", "size (2)=big", "kind=y"}


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("goods", [GOODS, MANY_GOODS[:100], NUMBERS])
@pytest.mark.parametrize(
    "header", [("Beleg", "Ware"), ("Beleg", "Ware", "Menge"), ("user", "movie", "stars"), (0, 0)]
)
def test_order_lines_never_pass_as_a_table(header, goods, shuffled):
    orders = samples.baskets(200, goods=goods)
    first, *lines = samples.order_lines(orders, header)
    if shuffled:
        random.Random(0).shuffle(lines)
    rows = [first, *lines] if first[0] else lines
    with pytest.raises(InputError, match=r"--id .* --item "):
        read_text(rows)
    reading = read_text(rows, id=first[0] or "c1", item=first[1] or "c2")
    found = dict(zip(reading.row_ids, sets(reading), strict=True))
    assert found == {str(1001 + number): set(order) for number, order in enumerate(orders)}


@pytest.mark.parametrize("count", [3, 10, 40])
def test_small_whole_numbers_do_not_make_order_lines(count):
    rows = [["month", "flavour", "rooms"], *drawn([range(1, 13), GOODS[:8], "1234"], count)]
    assert read_text(rows).layout == "table"


def test_a_few_long_orders_with_repeats():
    reading = read_text([["session_id", "item"], *drawn(["123", GOODS[:5]], 500)])
    assert sets(reading) == [set(GOODS[:5])] * 3


def test_a_customer_column_does_not_make_order_lines():
    rows = drawn([range(1000, 1150), "ab", "cde", "fg", ["north", "south"]], 400)
    reading = read_text([["customer_id", "plan", "device", "pay", "region"], *rows])
    assert (reading.layout, len(reading.dataset.items)) == ("table", 9)


def test_orders_with_two_keys():
    text = "shop,till,thing\n1,1,tea\n1,2,jam\n1.0,1,bun\n2,1,\n,1,egg\n"
    reading = read_text(text, id=["shop", "till"], item="thing")
    assert reading.row_ids == ["1 / 1", "1 / 2", "2 / 1"]
    assert sets(reading) == [{"tea", "bun"}, {"jam"}, set()]
    assert told(reading, "1 line with no value")


@pytest.mark.parametrize(
    ("yes", "no"), [("1", "0"), ("True", "FALSE"), ("1.0", "0.0"), ("1", ""), ("x", ""), ("3", "0")]
)
def test_one_hot_spellings(yes, no):
    header, *rows = samples.one_hot([*ORDERS, []], yes, no)
    reading = read_text([["name", *header], *([f"r{n}", *row] for n, row in enumerate(rows))])
    assert (reading.layout, sets(reading)) == ("one-hot", as_sets([*ORDERS, []]))


def test_one_hot_with_item_numbers_or_no_header():
    _, *rows = samples.one_hot(ORDERS)
    for header in ([], NUMBERS[:18], [str(7 * n + 500) for n in range(18)], ["0", *NUMBERS[:17]]):
        name_of = dict(zip(GOODS, header or [f"c{n}" for n in range(1, 19)], strict=True))
        assert sets(read_text([header, *rows])) == [set(map(name_of.get, row)) for row in ORDERS]


CLASSES = [["Gold", "plain", "GOLD", "Gold"][number % 4] for number in range(60)]
LABELLED = {
    "table": [
        [*row, label] for row, label in zip(samples.people(), ["Tier", *CLASSES], strict=True)
    ],
    "one-hot": [
        [label, *row]
        for row, label in zip(samples.one_hot(ORDERS), ["Tier", *CLASSES], strict=True)
    ],
    "basket": [
        ["Tier", *map("item{}".format, "12345")],
        *([label, *row] for row, label in zip(ORDERS, CLASSES, strict=True)),
    ],
    "long": [
        ["order", "item", "Tier"],
        *([number, item, CLASSES[number]] for number, row in enumerate(ORDERS) for item in row),
    ],
}


@pytest.mark.parametrize("layout", LABELLED)
def test_labels_stay_out_of_the_data(layout):
    reading = read_text(LABELLED[layout], label="tier")
    assert reading.layout == layout
    assert reading.labels == [label.replace("GOLD", "Gold") for label in CLASSES]
    assert sets(reading) == (
        sets(read_text(samples.people())) if layout == "table" else as_sets(ORDERS)
    )


@pytest.mark.parametrize(("top", "label"), [([], "c1"), ([["Tier", "items"]], "Tier")])
def test_a_label_before_ragged_baskets(top, label):
    reading = read_text(top + LABELLED["basket"][1:], label=label)
    assert (sets(reading), reading.labels[:2]) == (as_sets(ORDERS), ["Gold", "plain"])


@pytest.mark.parametrize("option", ["label", "id", "item", "ignore", "aside"])
def test_an_unknown_column_lists_the_known(option):
    with pytest.raises(InputError, match=r"no column is named 'colour'.*'door', 'roof'"):
        read_text(samples.people(), **{option: "colour"})
