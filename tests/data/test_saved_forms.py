"""The same data gives the same transactions, however it was saved."""

import csv
import random
import unicodedata

import pytest

from mdlframe.data import Source, read
from mdlframe.errors import InputError
from tests.data import samples
from tests.data.samples import as_sets, padded, read_text, saved, sets

ORDERS = samples.baskets()
NUMBERED = samples.baskets(goods=[str(number) for number in range(100, 140)])
DATABASES = {
    "baskets": ORDERS,
    "padded": padded(ORDERS),
    "numbered columns": [[f"Item {place}" for place in range(1, 6)], *padded(ORDERS)],
    "fixed size": samples.baskets(sizes=[3]),
    "numeric items": NUMBERED,
    "table": samples.people(),
    "no header": samples.people()[1:],
    "all text": [row[1:3] + row[6:] for row in samples.people()],
    "order lines": samples.order_lines(ORDERS),
    "two columns": samples.order_lines(ORDERS, ("Transaction", "Item")),
    "one-hot": samples.one_hot(ORDERS),
}


def above(lines):
    return lambda rows: saved([*lines, *rows])


def spreadsheet(lines):
    return lambda rows: saved(padded([*lines, *rows]))


def with_gaps(rows, gap):
    return [line for n, row in enumerate(rows) for line in ([row, gap] if n % 7 == 3 else [row])]


FORMS = {
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "decimal commas": lambda rows: saved(rows, delimiter=";").replace(".", ","),
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "pipes": lambda rows: saved(rows, delimiter="|"),
    "quotes": lambda rows: saved(rows, quoting=csv.QUOTE_ALL),
    "quotes and spaces": lambda rows: saved(rows, quoting=csv.QUOTE_ALL).replace(",", " , "),
    "spaces": lambda rows: saved(rows).replace(",", ", ").replace("\n", " \n"),
    "windows": lambda rows: "\ufeff" + saved(rows, lineterminator="\r\n"),
    "old mac": lambda rows: saved(rows, lineterminator="\r"),
    "doubled returns": lambda rows: saved(rows, lineterminator="\r\r\n"),
    "no last line end": lambda rows: saved(rows).rstrip("\n"),
    "decomposed": lambda rows: unicodedata.normalize("NFD", saved(rows)),
    "sep line": lambda rows: "sep=;\r\n" + saved(rows, delimiter=";"),
    "title": above([["Quarterly report of the northern shop"]]),
    "title and gap": above([["Sales"], []]),
    "padded title": spreadsheet([["Sales"], []]),
    "export details": above([["Report", "Sales"], ["Exported", "2024-05-01 10:00"], []]),
    "details without gap": spreadsheet([["Exported by: Ann"], ["Date:", "2024-05-01"]]),
    "code fence": lambda rows: f"```csv\n{saved(rows)}```\n",
    "comments": above([["# made by the till"], ["# version 2"]]),
    "blank lines": lambda rows: saved([[], *with_gaps(rows, []), [], []]),
    "empty rows": lambda rows: saved(padded(with_gaps(rows, []))),
    "trailing separators": lambda rows: saved([[*row, "", ""] for row in rows]),
    "trailing separators below the first line": lambda rows: saved(
        [rows[0], *([*row, ""] for row in rows[1:])]
    ),
    "each line in one cell": lambda rows: saved([[",".join(row)] for row in rows]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("database", DATABASES)
def test_another_saved_form_changes_nothing(database, form):
    rows = DATABASES[database]
    clean, other = read_text(rows), read_text(FORMS[form](rows))
    assert (other.layout, sets(other)) == (clean.layout, sets(clean))


@pytest.mark.parametrize(
    "database", ["baskets", "padded", "numbered columns", "order lines", "two columns", "one-hot"]
)
def test_every_layout_gives_the_baskets(database):
    assert sets(read_text(DATABASES[database])) == as_sets(ORDERS)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("database", DATABASES)
def test_the_order_of_rows_and_columns_changes_nothing(database, seed):
    rows, rng = DATABASES[database], random.Random(seed)
    clean = read_text(rows)
    top = int(clean.schema["rules"]["has_header"])
    rows = rows[:top] + rng.sample(rows[top:], len(rows) - top)
    if top and clean.layout != "basket":
        order = rng.sample(range(len(rows[0])), len(rows[0]))
        rows = [[row[place] for place in order] for row in rows]
    other = read_text(rows).dataset
    assert other.items == clean.dataset.items
    assert other.columns.tolist() == clean.dataset.columns.tolist()
    assert other.distinct()[0].ids.tolist() == clean.dataset.distinct()[0].ids.tolist()


@pytest.mark.parametrize("database", ["table", "order lines", "one-hot", "numbered columns"])
def test_joined_files_repeat_their_header(database):
    rows = DATABASES[database]
    assert sets(read_text([*rows[:30], rows[0], *rows[30:]])) == sets(read_text(rows))


@pytest.mark.parametrize("footer", [[["Total", "", "999"]], [[], ["End of the report"]]])
@pytest.mark.parametrize("database", ["table", "order lines", "one-hot"])
def test_totals_and_remarks_below_are_left_out(database, footer):
    reading = read_text(padded([*DATABASES[database], *footer]))
    assert sets(reading) == sets(read_text(DATABASES[database]))
    assert samples.told(reading, "below the data")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_other_encodings_must_be_named(encoding):
    file = Source("data.csv", saved(ORDERS).encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        read(file)
    assert sets(read(file, encoding=encoding)) == as_sets(ORDERS)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('a,b\nx,"y\nx,z\nw,y\n', "line 2 has a quote"),
        ('tea,"12 inch\njam\n"bun",tea\n', "line 1 has a quote"),
        (saved([*samples.people(), [*samples.people()[1], "extra"]]), "line 62 has 8 cells"),
        ('[["tea", "jam"], ["tea"]]', "JSON"),
        ("door,roof\n", "no rows"),
        ("\n ,\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(text, words):
    with pytest.raises(InputError, match=words):
        read_text(text)
