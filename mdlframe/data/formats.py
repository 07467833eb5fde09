"""The file formats, each brought to a sheet."""

import io
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mdlframe.data import arff, delimited
from mdlframe.data.arrange import arrange, arrange_columns
from mdlframe.data.cells import Cells
from mdlframe.data.columns import Column
from mdlframe.data.frames import frame_sheet, text_of
from mdlframe.data.reading import Source
from mdlframe.data.sheet import Job, Sheet
from mdlframe.data.wording import listed, quoted
from mdlframe.errors import InputError
from mdlframe.wording import counted


def _text(source: Source, job: Job) -> Sheet:
    return arrange(delimited.parse(source, job), job)


def _fimi(source: Source, job: Job) -> Sheet:
    job.options = replace(job.options, separator=delimited.SPACE, layout="basket")
    return _text(source, job)


def _numbered_baskets(lines: list[str], first_line: int = 1) -> Cells:
    """The rows of whole numbers among `lines`; the others must be blank."""
    cells = Cells.from_rows(map(str.split, lines))
    cells = replace(cells, lines=cells.lines + (first_line - 1))
    for code, text in enumerate(cells.texts):
        if code and not text.isdecimal():
            raise InputError(f"line {cells.line_of(code):,} has {quoted(text)} for an item number")
    return cells


def _spmf(source: Source, job: Job) -> Sheet:
    text = source.text(job.options.encoding)
    names = {number: name.strip() for number, name in re.findall(r"(?m)^@ITEM=(\d+)=(.*)", text)}
    lines = ["" if line[:1] in "@#%" else line for line in text.split("\n")]
    if any(":" in line for line in lines):
        job.notices.append("Left out the utilities after the colon on each line.")
        lines = [line.partition(":")[0] for line in lines]
    cells = _numbered_baskets(lines)
    cells = cells.where(cells.lengths > 0)
    named = cells.respelt([names.get(number) or number for number in cells.texts])
    if merged := len(cells.texts) - len(named.texts):
        job.notices.append(f"Merged {counted(merged, 'item number')} into others of the same name.")
    return Sheet(len(cells), baskets=named)


def _krimp(source: Source, job: Job) -> Sheet:
    """The format of the KRIMP authors' program: `key: ...` lines, then `length: items` lines."""
    facts, lines, lengths = {}, [], []
    for number, line in enumerate(source.text(job.options.encoding).split("\n")[1:], 2):
        key, colon, rest = line.strip().partition(":")
        is_row = key.isdecimal() and len(key) < 10
        if colon and not is_row:
            facts[key] = rest.split()
        elif key and not colon:
            raise InputError(f"line {number:,} does not start with a length and a colon")
        lines.append(rest if is_row else "")
        lengths.append(int(key) if is_row else -1)
    stated = np.array(lengths, np.int64)
    cells = _numbered_baskets(lines, 2).where(stated >= 0)
    if len(wrong := np.flatnonzero(cells.lengths != stated[stated >= 0])):
        raise InputError(f"line {cells.lines[wrong[0]]:,} lacks the number of items that it states")
    promised = [fact for fact in facts.get("mi", []) if fact.startswith("nR=")]
    if promised and promised[0] != f"nR={len(cells)}":
        raise InputError(f"it has {counted(len(cells), 'row')}, but states {quoted(promised[0])}")
    classes = facts.get("cl", [])
    if classes and (job.options.label or (job.saved and job.saved.label)):
        return _with_class_column(cells, classes)
    if classes:
        job.notices.append(f"Kept the class items {listed(classes)}; --label class takes them out.")
    return Sheet(len(cells), baskets=cells)


def _with_class_column(cells: Cells, classes: list[str]) -> Sheet:
    is_class = np.array([text in classes for text in cells.texts])[cells.codes]
    codes = np.zeros(len(cells), np.int32)
    codes[cells.places()[0][is_class]] = cells.codes[is_class]
    items = replace(cells, codes=cells.codes * ~is_class)
    return Sheet(len(cells), [Column.of("class", cells.texts, codes)], items, names=["class"])


def _excel(source: Source, job: Job) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.content))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
        filled = [name for name, sheet in sheets.items() if sheet.height]
        largest = max(filled, key=lambda name: sheets[name].height, default=None)
        rows = [] if largest is None else sheets[largest].to_python()
    except CalamineError as error:
        raise InputError(f"it is not a readable workbook ({error}); save it as CSV") from None
    if largest is not None and len(filled) > 1:
        filled.remove(largest)
        job.notices.append(f"Read the longest sheet, {quoted(largest)}; left out {listed(filled)}.")
    return arrange(Cells.from_rows(list(map(text_of, row)) for row in rows), job)


def _parquet(source: Source, job: Job) -> Sheet:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError("Parquet needs an extra: pip install 'mdlframe[parquet]'") from None
    try:
        frame = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(source.content)).read()
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"it is not readable Parquet ({quoted(str(error))})") from None
    names = ["" if name.startswith("__index_level_") else name for name in frame.column_names]
    return arrange_columns(frame_sheet(frame.rename_columns(names), job), job)


FORMATS: dict[str, Callable[[Source, Job], Sheet]] = {
    "arff": arff.parse,
    "excel": _excel,
    "fimi": _fimi,
    "krimp-db": _krimp,
    "parquet": _parquet,
    "spmf": _spmf,
    "text": _text,
}
