"""From the bytes of a text file to cells."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import numpy as np

from mdlframe.data import limits
from mdlframe.data.cells import Cells, Codebook
from mdlframe.data.reading import Source
from mdlframe.data.sheet import Job
from mdlframe.data.wording import quoted
from mdlframe.errors import InputError

SPACE = " "
_NAMES = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma", SPACE: "space"}
_SPELT = {name: mark for mark, name in _NAMES.items()} | {"\\t": "\t", "whitespace": SPACE}
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_OTHER_FORMAT = re.compile(
    r"""\s*(\[\s*([\[{]\s*)*["']|\[\s*\[|\{\s*"|<\?xml|<!doctype|<html)""", re.I
)
_IMPLIED = {".dat": SPACE, ".tsv": "\t"}
_BLOCK = 1 << 15


def parse(source: Source, job: Job) -> Cells:
    content = source.content
    if len(content) > limits.MAX_ROWS:
        limits.check_rows(max(content.count(b"\n"), content.count(b"\r")))
    with source.open(job.options.encoding) as text:
        head = text.read(_BLOCK) + text.readline(limits.MAX_CELL)
    if job.options.separator is None and _OTHER_FORMAT.match(head[:200]):
        raise InputError("it looks like JSON, XML or HTML, which is not read; save it as CSV")
    declared = _DECLARED.fullmatch(head.partition("\n")[0])
    with _cell_limit():
        if job.options.separator is not None:
            separator = _as_given(job.options.separator)
        elif declared:
            separator = _as_given(declared[1])
        else:
            separator = _guess(source, head, job)
        job.separator = separator
        split = _split_quoted if b'"' in content else _split
        cells = split(source, job.options.encoding, separator)
    return cells.between(1) if declared else cells


def _as_given(separator: str) -> str:
    mark = _SPELT.get(separator.lower(), separator)
    if len(mark) != 1 or mark in '"\r\n\0':
        raise InputError(
            f"the separator {quoted(separator)} is not one character, such as ';', "
            "nor 'tab' or 'space'"
        )
    return mark


@contextmanager
def _cell_limit() -> Iterator[None]:
    before = csv.field_size_limit(limits.MAX_CELL)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _guess(source: Source, head: str, job: Job) -> str:
    lines = [line for line in head.split("\n") if line.strip()][:500]
    # Short baskets may fill the head, so the rest of the file has a say in what is a candidate.
    marks = [mark for mark in "\t;|," if mark in head] or [
        mark for mark in "\t;|," if mark.encode() in source.content
    ]
    splits = {mark: _rows(lines, mark) for mark in marks}
    reach = {mark: sum(len(row) > 1 for row in rows) for mark, rows in splits.items()}
    if regular := [mark for mark in marks if _regularity(splits[mark]) >= 0.7]:
        separator = max(regular, key=lambda mark: _regularity(splits[mark]))
    elif max(reach.values(), default=0) < 0.1 * len(lines) and _spaced(source, lines, marks, job):
        separator = SPACE
    elif marks:
        separator = min(marks, key=lambda mark: (not reach[mark], _bits(splits[mark])))
    else:
        separator = ","
        if any(SPACE in line.strip() for line in lines):
            job.notices.append("Read each line as one cell (--separator space splits it).")
    if separator != _IMPLIED.get(source.suffix, ","):
        job.notices.append(f"Split the lines at each {_NAMES[separator]} (--separator overrides).")
    return separator


def _spaced(source: Source, lines: list[str], marks: list[str], job: Job) -> bool:
    """Whether spaces part the items, or belong to names such as `whole milk`."""
    words = _rows(lines, SPACE)
    numeric = sum(all(map(str.isdecimal, row)) for row in words) > 0.8 * len(words)
    if job.saved and not numeric and (job.saved.separator or job.saved.items):
        return job.saved.separator == SPACE or (
            not any(SPACE in item for item in job.saved.items)
            and not {word for row in words for word in row}.isdisjoint(job.saved.items)
            and max(map(len, words)) > 1
        )
    if max(map(len, words), default=0) < 2 and (marks or b" " not in source.content):
        return False
    if numeric or (not marks and source.suffix not in (".csv", ".tsv")):
        return numeric or source.suffix == ".dat" or not _are_names(words)
    return _bits(words) < 0.8 * _bits([[line] for line in lines])


def _are_names(rows: list[list[str]]) -> bool:
    """Whether a few short lines recur, each with its own words: items would combine freely."""
    distinct = set(map(tuple, rows))
    words = list(chain.from_iterable(distinct))
    recur = 5 <= len(distinct) <= min(len(rows) / 2, len(set(words)))
    return recur and len(words) < 2.5 * len(distinct) and not any(map(str.isdigit, "".join(words)))


def _rows(lines: list[str], mark: str) -> list[list[str]]:
    if mark == SPACE:
        return [line.split() for line in lines]
    try:
        return list(
            csv.reader((f"{line}\n" for line in lines), delimiter=mark, skipinitialspace=True)
        )
    except csv.Error:
        return [line.split(mark) for line in lines]


def _regularity(rows: list[list[str]]) -> float:
    """The share of the rows that have the commonest number of cells, if that is more than one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def _bits(rows: list[list[str]]) -> float:
    """The size of the rows under a simple code. The right separator makes cells that recur."""
    counts = Counter(cell.strip() for cell in chain.from_iterable(rows))
    total = counts.total()
    return sum(6 * len(cell) + n * (1 + math.log2(total / n)) for cell, n in counts.items())


def _split(source: Source, encoding: str | None, separator: str) -> Cells:
    """Without quotes, a block of lines is split in one call, with NUL standing for a line end."""
    book, codes, ends = Codebook(), bytearray(), bytearray()
    line_end = book.numbers["\0"]
    with source.open(encoding) as text:
        while block := text.read(_BLOCK) + text.readline():
            block = block.removesuffix("\n").replace("\n", f"{separator}\0{separator}")
            cells = block.split(None if separator == SPACE else separator)
            cells.append("\0")
            coded = book.codes(cells)
            is_end = coded == line_end
            marks = np.flatnonzero(is_end)
            ends += (marks - np.arange(len(marks)) + len(codes) // 4).tobytes()
            codes += coded[~is_end].tobytes()
    starts = np.concatenate([[0], np.frombuffer(ends, np.int64)])
    texts = list(book.numbers)
    del book, ends
    return Cells.of(texts, np.frombuffer(codes, np.int32), starts)


def _split_quoted(source: Source, encoding: str | None, separator: str) -> Cells:
    with source.open(encoding) as text:
        rows = csv.reader(text, delimiter=separator, skipinitialspace=True)
        try:
            cells = Cells.from_rows(rows)
        except csv.Error:
            raise limits.long_cell(f"line {rows.line_num:,}") from None
    if rows.line_num > len(cells) or any("\n" in text for text in cells.row(len(cells) - 1)):
        with source.open(encoding) as text:
            _check_quotes(text, separator)
    return cells


def _check_quotes(text: io.TextIOBase, separator: str) -> None:
    """A cell may span lines, but a stray quote must not swallow the lines after it."""
    rows = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    line = 0
    try:
        for _ in rows:
            line = rows.line_num
    except csv.Error:
        raise InputError(
            f'line {line + 1:,} has a quote (") that is not closed where its cell ends; '
            'close it, or write it as "" inside a quoted cell'
        ) from None
