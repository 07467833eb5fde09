"""Limits, and arbitrary bytes: a result or one clear line, never a traceback."""

import gzip
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdlframe.data import Source, limits, read
from mdlframe.errors import InputError
from tests.data import samples
from tests.data.samples import read_text
from tests.data.test_formats import ARFF, KRIMP

PIECES = [
    *",,,,;;\t|  \n\n\n\n\r\"'{}[]%#@:=?\\\ufeff\0²",
    *("a", "b", "tea", "Tea", "id", "order", "item", "Item 1", "Item 2", "nan", "TRUE", "Total"),
    *("0", "1", "2", "007", "1.5", "1,5", "-1", "1e999", "2024-01-01", "sep=", "@data"),
]
CELLS = st.sampled_from([piece for piece in PIECES if piece.strip() != "\0"] + [""] * 8)
GRIDS = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), max_size=14)
)
CONTENTS = (
    st.binary(max_size=60)
    | st.lists(st.sampled_from(PIECES), max_size=50).map(lambda parts: "".join(parts).encode())
    | GRIDS.map(lambda rows: samples.saved(rows).encode())
)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "layout": st.sampled_from(["basket", "table", "long", "one-hot"]),
        "id": st.sampled_from(["c1", "id"]),
        "item": st.just("c2"),
        "label": st.sampled_from(["c3", "a"]),
    },
)
SCHEMAS = [
    read_text(rows).schema
    for rows in (
        samples.baskets(),
        [["a", "b"], *[["tea", "1"], ["tea", "2.5"]] * 9],
        [["tea", "1"], ["tea", "2.5"]] * 9,
        samples.order_lines(samples.baskets(), ("order", "item")),
        samples.one_hot(samples.baskets()),
    )
]


def outcome(content, **options):
    try:
        reading = read(Source("file", content), **options)
    except InputError as error:
        message = str(error)
    else:
        assert len(reading) == len(reading.row_ids or reading) == len(reading.labels or reading) > 0
        assert len(set(reading.dataset.items)) == len(reading.dataset.items)
        return
    assert message.startswith("cannot read file: ")
    assert message.isprintable()


@pytest.mark.parametrize(
    ("reader", "start"),
    [
        *(("text", ""), ("fimi", ""), ("spmf", "@ITEM=1=tea\n"), ("krimp-db", KRIMP[:8])),
        *(("arff", ""), ("arff", ARFF), ("arff", ARFF + "{0 "), ("arff", "@attribute ")),
    ],
)
@given(CONTENTS)
def test_arbitrary_bytes(reader, start, content):
    outcome(start.encode() + content, reader=reader)


@settings(max_examples=300)
@given(CONTENTS, OPTIONS, st.sampled_from([None, None, *SCHEMAS]))
def test_arbitrary_bytes_with_options(content, options, schema):
    outcome(content, schema=schema, **options)


@pytest.mark.parametrize("quote", ["", '"'])
def test_the_limit_on_cells(quote):
    with pytest.raises(InputError, match="line 2 has a cell of more than the limit of 1,000,000"):
        read_text(f"a,b\nc,{quote}{'x' * (limits.MAX_CELL + 1)}{quote}\n")


def test_the_limit_on_rows():
    with pytest.raises(InputError, match="limit of 100,000,000"):
        read(Source("file", b"\n" * (limits.MAX_ROWS + 1)))


def test_the_limits_on_items_and_unpacked_bytes(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_ITEMS", 10)
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="18 different items are more than the limit of 10"):
        read_text(samples.baskets())
    (tmp_path / "large.gz").write_bytes(gzip.compress(b"a\n" * 10_000))
    with pytest.raises(InputError, match="limit of 10,000 bytes"):
        read(tmp_path / "large.gz")


def test_the_manual_states_the_limits():
    page = (Path(__file__).parents[2] / "docs/input.md").read_text(encoding="utf-8")
    for limit in (limits.MAX_BYTES, limits.MAX_ROWS, limits.MAX_ITEMS, limits.MAX_CELL):
        assert f"| {limit:,} " in page


@pytest.mark.parametrize(
    "options",
    [{"layout": "wide"}, {"separator": "ab"}, {"encoding": "klingon"}, {"encoding": "hex"}],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options.values()))):
        read_text("a,b\nb\n", **options)
