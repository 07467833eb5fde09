"""File formats, and objects from Python."""

import datetime
import gzip
import io

import numpy as np
import pytest

from mdlframe.data import Source, Transactions, read
from mdlframe.errors import InputError
from tests.data import samples
from tests.data.samples import GOODS, as_sets, read_text, saved, sets, told
from tests.data.test_saved_forms import DATABASES, ORDERS

ARFF = """% weather
@RELATION w
@attribute 'the sky' {clear, 'dark, wet'}
@ATTRIBUTE wind numeric
@data
"""


def test_arff_dense_and_sparse_agree():
    dense = read_text(ARFF + "clear, 0\n'dark, wet',3.0 % note\n?,3\n\"clear\",0\n", "w.arff")
    sparse = read_text(ARFF + "{}\n{0 'dark, wet', 1 3}\n{0 ?,1 3}\n{0 clear}\n", "w.txt")
    calm = {"the sky=clear", "wind=0"}
    assert sets(dense) == sets(sparse) == [calm, {"the sky=dark, wet", "wind=3"}, {"wind=3"}, calm]


def test_sparse_arff_of_counts_is_one_hot():
    head = "@relation r\n" + "".join(f"@attribute '{name}' numeric\n" for name in GOODS)
    rows = ["{" + ", ".join(f"{GOODS.index(item)} 2" for item in row) + "}" for row in ORDERS]
    reading = read_text(head + "@data\n" + "\n".join(rows), "r.arff")
    assert (reading.layout, sets(reading)) == ("one-hot", as_sets(ORDERS))


def test_spmf_names():
    text = "@CONVERTED_FROM_TEXT\n@ITEM=1=whole milk\n@ITEM=2=a=b\n# note\n1 2\n\n2 3\n"
    assert sets(read_text(text, "x.txt")) == [{"whole milk", "a=b"}, {"a=b", "3"}]


KRIMP = "fic-1.5\nmi: nR=2 nT=2\nab: 0 1 2 3\ncl: 2 3\n3: 0 1 2\n2: 0 3\n"


def test_krimp_db():
    assert sets(read_text(KRIMP, "x.db")) == [{"0", "1", "2"}, {"0", "3"}]
    labelled = read_text(KRIMP, "x.db", label="class")
    assert (sets(labelled), labelled.labels) == ([{"0", "1"}, {"0"}], ["2", "3"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ARFF + "clear\n", "line 6 has 1 value for 2 attributes"),
        (ARFF + "{7 1}\n", "line 6 has '7 1'"),
        (ARFF + "clear,1,{3}\n", "weight"),
        (ARFF, "no rows"),
        (KRIMP[:-7], "1 row, but states 'nR=2'"),
        (KRIMP[:-3], "line 6"),
        ("@ITEM=1=tea\n1 -1 2 -2\n", "line 2 has '-1'"),
        ("PAR1\0\0", "Parquet"),
        ("PK\x03\x04 xl/workbook", "workbook"),
    ],
)
def test_damaged_files(text, words):
    with pytest.raises(InputError, match=words):
        read_text(text, "file")


def test_gzip_and_missing_files(tmp_path):
    packed = gzip.compress(saved(ORDERS).encode())
    (tmp_path / "a.csv.gz").write_bytes(packed)
    (tmp_path / "cut.gz").write_bytes(packed[:-20])
    assert sets(read(tmp_path / "a.csv.gz")) == as_sets(ORDERS)
    for name, words in [("cut.gz", "cut off"), ("absent", "no such file"), ("", "directory")]:
        with pytest.raises(InputError, match=words):
            read(tmp_path / name)


def typed(cell):
    for convert in (int, float, datetime.date.fromisoformat):
        try:
            return convert(cell)
        except ValueError:
            continue
    return cell or None


@pytest.mark.parametrize("database", DATABASES)
def test_excel(database):
    book, content = pytest.importorskip("openpyxl").Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("data")
    for row in [["Sales"], [], *DATABASES[database]]:
        sheet.append(list(map(typed, row)))
    book.save(content)
    reading = read(Source("book.xlsx", content.getvalue()))
    assert sets(reading) == sets(read_text(DATABASES[database]))
    assert told(reading, "sheet, 'data'")


@pytest.mark.parametrize(
    "database", ["table", "all text", "order lines", "one-hot", "numbered columns"]
)
def test_frames_and_parquet_read_as_the_file_does(database):
    pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")
    text = saved(DATABASES[database])
    expected = read_text(text)
    frame, other = pandas.read_csv(io.StringIO(text)), polars.read_csv(text.encode())
    sources = [frame, frame.convert_dtypes(), frame.astype("category"), frame.astype(object)]
    sources += [other, other.lazy(), other.to_arrow(), Source("x", frame.to_parquet())]
    for source in sources:
        assert sets(read(source)) == sets(read(source, schema=expected.schema)) == sets(expected)


def test_list_columns():
    pandas, polars = pytest.importorskip("pandas"), pytest.importorskip("polars")
    columns = {"order_id": list(range(61)), "things": [*ORDERS, []]}
    frame = pandas.DataFrame(columns)
    for source in (frame, frame.things, polars.DataFrame(columns), Source("x", frame.to_parquet())):
        assert sets(read(source)) == as_sets([*ORDERS, []])


def test_a_frame_keeps_every_row_and_its_index():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([["a", 1.0], [None, None], ["a", 2.5]], [*"xyz"], ["v", "v"])
    reading = read(frame)
    assert sets(reading) == [{"v=a", "v (2)=1"}, set(), {"v=a", "v (2)=2.5"}]
    assert reading.row_ids == ["x", "y", "z"]
    assert sets(read(pandas.DataFrame(samples.padded(ORDERS, None)))) == as_sets(ORDERS)


def test_matrices():
    sparse, pandas = pytest.importorskip("scipy.sparse"), pytest.importorskip("pandas")
    matrix = np.array(samples.one_hot([*ORDERS, []])[1:], int)
    expected = [{f"c{column + 1}" for column in np.flatnonzero(row)} for row in matrix]
    for source in (
        matrix,
        matrix > 0,
        matrix * 2.0,
        sparse.coo_array(matrix),
        sparse.csc_matrix(matrix),
    ):
        reading = read(source)
        assert (reading.layout, sets(reading)) == ("one-hot", expected)
        assert sets(read(matrix[:1], schema=reading.schema)) == expected[:1]
    frame = pandas.DataFrame(matrix, columns=GOODS).astype(pandas.SparseDtype(int, 0))
    assert sets(read(frame)) == as_sets([*ORDERS, []])


def test_a_sparse_matrix_stays_sparse():
    sparse, rows = pytest.importorskip("scipy.sparse"), np.arange(20_000)
    matrix = sparse.coo_array((rows + 1, (rows, rows * 50_000)), shape=(20_000, 10**9))
    assert len(read(matrix).dataset.ids) == 20_000


def test_lists_sets_generators_and_lines():
    assert sets(read(set(row) for row in ORDERS)) == as_sets(ORDERS)
    assert sets(read([[1, 2.0, None], [], ("2", float("nan"))])) == [{"1", "2"}, set(), {"2"}]
    assert sets(read(["tea,jam", "tea"])) == sets(read(io.StringIO("tea,jam\ntea")))
    data = Transactions.from_rows(ORDERS)
    assert read(data).dataset is data


@pytest.mark.parametrize("source", [3, None, {"a": [1]}, [1, 2], [], [[]], np.zeros((0, 2)), b"a"])
def test_what_is_no_data(source):
    with pytest.raises(InputError):
        read(source)
