"""New rows under a saved schema, and several files under one."""

import json

import pytest

from mdlframe.data import read, read_groups, read_labels
from mdlframe.errors import InputError
from tests.data import samples
from tests.data.samples import as_sets, read_text, saved, sets, supports, told
from tests.data.test_layouts import LABELLED
from tests.data.test_saved_forms import DATABASES, FORMS, ORDERS

PEOPLE = samples.people()


def schema_of(rows, **options):
    return json.loads(json.dumps(read_text(rows, **options).schema, allow_nan=False))


@pytest.mark.parametrize("database", DATABASES)
def test_the_same_rows_read_the_same_in_any_form(database):
    rows = DATABASES[database]
    schema, expected = schema_of(rows), sets(read_text(rows))
    for name, form in FORMS.items():
        assert sets(read_text(form(rows), schema=schema)) == expected, name


@pytest.mark.parametrize("name", ["new.csv", "new.txt"])
@pytest.mark.parametrize(
    "database", [name for name in DATABASES if name not in ("order lines", "two columns")]
)
def test_each_row_alone(database, name):
    rows = DATABASES[database]
    schema, expected = schema_of(rows), sets(read_text(rows))
    top = len(rows) - len(expected)
    for row, items in list(zip(rows[top:], expected, strict=True))[:20]:
        assert sets(read_text(saved([*rows[:top], row]), name, schema=schema)) == [items]


def test_one_order_line():
    reading = read_text("PRODUCT,Order_ID\nTEA,5\n", schema=schema_of(DATABASES["order lines"]))
    assert (sets(reading), reading.row_ids) == ([{"tea"}], ["5"])


def test_columns_are_matched_by_name():
    rows = [["extra", *(name.upper() for name in PEOPLE[0][:0:-1])]]
    rows += [["x", *(cell.upper() for cell in row[:0:-1])] for row in PEOPLE[1:]]
    reading = read_text(rows, schema=schema_of(PEOPLE))
    assert sets(reading) == sets(read_text(PEOPLE))
    assert told(reading, "'extra'")


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="lacks 1 column that the model uses: 'member'"):
        read_text([row[:-1] for row in PEOPLE], schema=schema_of(PEOPLE))


def test_rows_without_their_header_are_matched_by_position():
    reading = read_text(PEOPLE[1:4], schema=schema_of(PEOPLE))
    assert sets(reading) == sets(read_text(PEOPLE))[:3]
    assert told(reading, "by position")
    with pytest.raises(InputError, match="fitted to 7"):
        read_text([row[:4] for row in PEOPLE[1:4]], schema=schema_of(PEOPLE))


def test_numbers_beyond_the_bins_join_the_outer_ones():
    rows = [PEOPLE[0], ["P", "red", "pink", "500", "-1", "", "?"]]
    age, door, roof, spent = sorted(sets(read_text(rows, schema=schema_of(PEOPLE)))[0])
    assert (door, roof) == ("door=red", "roof=pink")
    assert age.endswith(" or more")
    assert spent.startswith("spent=under ")


@pytest.mark.parametrize("layout", LABELLED)
def test_the_label_may_be_there_or_not(layout):
    rows = LABELLED[layout]
    first, place = read_text(rows, label="Tier"), rows[0].index("Tier")
    again = read_text(rows, schema=first.schema)
    bare = read_text([row[:place] + row[place + 1 :] for row in rows], schema=first.schema)
    assert sets(again) == sets(bare) == sets(first)
    assert (again.labels, bare.labels) == (first.labels, None)


def test_one_hot_columns_may_come_and_go():
    schema = schema_of(DATABASES["one-hot"])
    reading = read_text("note,JAM,kiwi,tea\nhello,1,1,0\n", schema=schema)
    assert sets(reading) == [{"jam", "kiwi"}]


@pytest.mark.parametrize("new", ["baskets", "order lines", "one-hot"])
@pytest.mark.parametrize("old", ["baskets", "order lines", "one-hot"])
def test_the_same_items_may_come_in_another_layout(old, new):
    assert sets(read_text(DATABASES[new], schema=schema_of(DATABASES[old]))) == as_sets(ORDERS)


def test_a_reading_is_read_again_only_if_asked_something_new():
    reading = read_text(PEOPLE[:30])
    assert read(reading) is read(reading, schema=reading.schema) is reading
    assert sets(read(reading, schema=schema_of(PEOPLE))) == sets(read_text(PEOPLE))[:29]
    assert read(reading, label="member").labels == [row[-1] for row in PEOPLE[1:30]]


@pytest.mark.parametrize(
    "damage",
    [
        lambda schema: "text",
        lambda schema: {**schema, "rules": {}},
        lambda schema: {**schema, "rules": {**schema["rules"], "names": 3}},
        lambda schema: json.loads(
            json.dumps(schema).replace('"cuts": [', '"cuts": [1, 2, ', 3).replace(", ]", "]")
        ),
    ],
)
def test_a_damaged_schema(damage):
    with pytest.raises(InputError, match="damaged"):
        read_text(PEOPLE, schema=damage(schema_of(PEOPLE)))


def files(folder, **contents):
    for name, rows in contents.items():
        (folder / f"{name}.csv").write_text(saved(rows), encoding="utf-8")
    return [folder / f"{name}.csv" for name in contents]


def test_groups_share_bins_learnt_from_all(tmp_path):
    header, *rows = samples.people(90)
    rows.sort(key=lambda row: int(row[3]))
    paths = files(tmp_path, young=[header, *rows[:40]], old=[r[::-1] for r in [header, *rows[40:]]])
    reading = read_groups(paths)
    assert sets(reading) == sets(read_text([header, *rows]))
    assert reading.labels == ["young.csv"] * 40 + ["old.csv"] * 50
    assert reading.paths == tuple(paths)
    assert supports(read_groups(paths[::-1])) == supports(reading)
    assert sets(read(paths[1], schema=reading.schema)) == sets(reading)[40:]


def test_groups_keep_equal_order_numbers_apart_and_share_spellings(tmp_path):
    lines = samples.order_lines
    paths = files(tmp_path, a=lines(ORDERS), b=lines([["Kiwi", "TEA"]]), c=lines([["kiwi"]] * 2))
    reading = read_groups(paths)
    assert sets(reading) == as_sets([*ORDERS, ["kiwi", "tea"], ["kiwi"], ["kiwi"]])
    assert reading.row_ids[60] == "b.csv:1001"


@pytest.mark.parametrize(
    "text",
    [
        "cat\nCAT\ndog\ncat",
        '\ufeffkind\r\n"cat"\r\ncat\r\ndog\r\ncat\r\n\r\n',
        "cat\n\ncat\ndog\ncat\n",
    ],
)
def test_label_files(tmp_path, text):
    (tmp_path / "labels").write_bytes(text.encode())
    assert read_labels(tmp_path / "labels", rows=4) == ["cat", "cat", "dog", "cat"]
    with pytest.raises(InputError, match="labels for 9 rows"):
        read_labels(tmp_path / "labels", rows=9)
