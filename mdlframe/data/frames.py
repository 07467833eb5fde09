"""Frames, matrices and lists from Python, each brought to a sheet."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import starts_of
from mdlframe.data import limits
from mdlframe.data.arrange import arrange_columns
from mdlframe.data.cells import Cells, Codebook
from mdlframe.data.columns import LIST_MARK, Column
from mdlframe.data.numbers import Numerals, written
from mdlframe.data.sheet import Job, Sheet, column_names
from mdlframe.data.slicing import basket_sheet, table_sheet
from mdlframe.data.spelling import trimmed
from mdlframe.data.wording import quoted
from mdlframe.errors import InputError

_LISTS = (list, tuple, set, frozenset, np.ndarray)


def sheet_of(data: Any, job: Job) -> Sheet:
    if hasattr(data, "tocsr"):
        return _sparse_sheet(data, job)
    if hasattr(data, "to_frame"):  # a series, which is taken for a list of its cells
        index = _row_ids(data.index) if hasattr(data, "iloc") else None
        cells = data.to_list()
        if any(isinstance(cell, _LISTS) for cell in cells):
            rows = (cell if isinstance(cell, _LISTS) else [cell] for cell in cells)
            return replace(_list_sheet(rows, job), row_ids=index)
        data = data.to_frame()
    if isinstance(data, np.ndarray) and data.ndim == 2:
        columns = [_array_column(values) for values in np.asarray(data).T]
        sheet = _sheet(columns, (), len(data))
        is_full = data.dtype.kind in "biuf" and not np.isnan(data).any()
        says_baskets = (job.options.layout or (job.saved and job.saved.layout)) == "basket"
        return sheet if is_full and not says_baskets else arrange_columns(sheet, job)
    if hasattr(type(data), "columns"):
        return arrange_columns(frame_sheet(data, job), job)
    if isinstance(data, Iterable) and not isinstance(data, Mapping | bytes):
        return _list_sheet(data, job)
    raise InputError(
        f"a {type(data).__name__} is not a path, a frame, a matrix or a list of lists of items"
    )


def text_of(value: Any) -> str:
    """A cell as a file would hold it."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return written(float(value))
    if isinstance(value, _LISTS):
        return LIST_MARK.join(map(text_of, value))
    if isinstance(value, datetime.datetime):
        return "" if value != value else str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    text = "" if value is None else str(value)
    return "" if text in ("<NA>", "NaT", "nan") else text


def _list_sheet(rows: Iterable[Any], job: Job) -> Sheet:
    def texts(row: Any) -> Sequence[str]:
        if isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable):
            raise InputError(f"each row must be a list of items, not {quoted(str(row))}")
        return [item if type(item) is str else text_of(item) for item in row]

    cells = Cells.from_rows(map(texts, rows))
    if not len(cells):
        raise InputError("it has no rows")
    if job.options.layout in (None, "basket") and job.options.item is None:
        if not (job.saved and job.saved.layout == "table"):
            return basket_sheet(cells, (), job, guess=False)
        return table_sheet(cells, None, job, job.saved.names)
    columns = [cells.column(place, "") for place in range(cells.width)]
    return _sheet(columns, (), len(cells))


def _sparse_sheet(data: Any, job: Job) -> Sheet:
    if len(data.shape) != 2 or not data.shape[0]:
        raise InputError(f"a matrix of shape {data.shape} has no rows and columns")
    limits.check_rows(data.shape[0])
    matrix = data.tocsr()
    if (matrix.data < 0).any():
        raise InputError("a sparse matrix must hold counts, but this one has negative numbers")
    held = matrix.data > 0
    used, codes = np.unique(matrix.indices[held], return_inverse=True)
    texts = ["", *(f"c{column + 1}" for column in used.tolist())]
    baskets = Cells.of(texts, codes.astype(np.int32) + 1, starts_of(held)[matrix.indptr])
    return Sheet(len(baskets), baskets=baskets, layout="one-hot")


def _sheet(columns: Sequence[Column], header: Sequence[str], size: int) -> Sheet:
    if not size or not columns:
        raise InputError("it has no rows" if not size else "it has no columns")
    limits.check_rows(size)
    names = column_names(header, len(columns))
    named = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
    return Sheet(size, named, header=header, names=names)


def frame_sheet(frame: Any, job: Job) -> Sheet:
    if hasattr(frame, "iloc"):  # narwhals refuses pandas' duplicate and numbered column names
        return _pandas_sheet(frame, job)
    import narwhals

    try:
        table = narwhals.from_native(frame)
    except (TypeError, narwhals.exceptions.NarwhalsError) as error:
        raise InputError(f"the frame cannot be used: {quoted(str(error))}") from None
    table = table.collect() if isinstance(table, narwhals.LazyFrame) else table
    columns = []
    for series in table.iter_columns():
        if series.dtype in (narwhals.String, narwhals.Categorical, narwhals.Enum) and len(series):
            texts = series.cast(narwhals.String).fill_null("")
            values = texts.unique().to_list()
            codes = texts.replace_strict(values, range(len(values)), return_dtype=narwhals.Int32)
            columns.append(_column(values, codes.to_numpy()))
        elif series.dtype.is_float() or (series.dtype.is_integer() and not series.null_count()):
            columns.append(_array_column(series.to_numpy()))
        else:
            columns.append(_object_column(series.to_list()))
    return _sheet(columns, trimmed(table.columns), len(table))


def _pandas_sheet(frame: Any, job: Job) -> Sheet:
    row_ids, levels = _row_ids(frame.index), frame.index.names
    wanted = {*job.named, *(job.saved.id if job.saved else ())}
    if None not in levels and (not frame.index.is_unique or not wanted.isdisjoint(levels)):
        frame, row_ids = frame.reset_index(allow_duplicates=True), None
    columns = []
    for _, series in frame.items():
        if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
            columns.append(_array_column(series.to_numpy()))
        elif hasattr(series.array, "sp_index"):
            stored = _array_column(series.array.sp_values)
            values = [text_of(series.array.fill_value), *stored.values]
            rows = series.array.sp_index.to_int_index().indices
            columns.append(Column("", values, stored.codes.astype(np.int32) + 1, len(frame), rows))
        else:
            try:
                codes, values = series.factorize(use_na_sentinel=False)
                columns.append(_column(values.to_list(), codes))
            except (TypeError, NotImplementedError):  # cells that are lists
                columns.append(_object_column(series.to_list()))
    header = [text_of(name).replace(LIST_MARK, " ") for name in frame.columns]
    return replace(_sheet(columns, trimmed(header), len(frame)), row_ids=row_ids)


def _row_ids(index: Any) -> list[str] | None:
    """A pandas index labels the rows, unless it only counts them."""
    if index.dtype.kind == "i" and index.name is None and (index == np.arange(len(index))).all():
        return None
    return [text_of(label).replace(LIST_MARK, " / ") for label in index.to_list()]


def _array_column(values: NDArray[Any]) -> Column:
    if values.dtype.kind not in "biuf" or not len(values):
        return _object_column(values.tolist())
    if values.dtype.kind == "b":
        return Column.of("", ["False", "True"], values.astype(np.uint8))
    if (
        values.min() >= 0
        and values.max() < 256
        and ((small := values.astype(np.uint8)) == values).all()
    ):
        return Column.of("", Numerals(np.arange(256)), small)
    numbers, codes = np.unique(values, return_inverse=True)
    if values.dtype.kind == "f" and values.dtype.itemsize < 8:
        numbers = numbers.astype(str).astype(np.float64)  # 0.7, and not 0.699999988
    too_long = values.dtype.kind != "f" and numbers[-1] >= 10**15
    texts = list(Numerals(numbers)) if too_long else Numerals(numbers)
    return Column("", texts, codes.astype(np.min_scalar_type(len(numbers))), len(values))


def _object_column(cells: list[Any]) -> Column:
    return _column(cells, np.arange(len(cells)))


def _column(values: list[Any], codes: NDArray[Any]) -> Column:
    book = Codebook()
    texts = trimmed([text_of(value) for value in values])
    if max(map(len, texts), default=0) > limits.MAX_CELL:
        raise limits.long_cell("a column")
    codes = book.codes(texts)[codes]
    holds_lists = any(isinstance(value, _LISTS) for value in values)
    return replace(Column.of("", list(book.numbers), codes), holds_lists=holds_lists)
