"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdlframe.data.cells import Cells, Codebook
from mdlframe.data.columns import Column
from mdlframe.data.reading import Source
from mdlframe.data.sheet import Job, Sheet, column_names
from mdlframe.data.wording import quoted
from mdlframe.errors import InputError
from mdlframe.wording import counted

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"[ ]*+((?:\d+ +)?(?:{_QUOTED})|[^,\t%]*+)[ ]*+(,\s*|\t[\s,]*|%.*|$)")
_SPECIAL = re.compile(r"""['"%\t]""")


class _Attribute(NamedTuple):
    name: str
    omitted: str  # the value that a sparse row leaves out


def parse(source: Source, job: Job) -> Sheet:
    numbered = enumerate(map(str.strip, source.text(job.options.encoding).split("\n")), 1)
    lines = ((number, line) for number, line in numbered if line and line[0] != "%")
    attributes = _attributes(lines)
    header = [attribute.name for attribute in attributes]
    names, rows = column_names(header), list(lines)
    if not rows:
        raise InputError("it has no rows after @data")
    if any(line[0] == "{" for _, line in rows):
        columns = _sparse_columns(rows, attributes, names)
    else:
        cells = Cells.from_rows(_dense_row(number, line, len(names)) for number, line in rows)
        cells = cells.respelt([_unquoted(text) for text in cells.texts])
        columns = [cells.column(place, name) for place, name in enumerate(names)]
    return Sheet(len(rows), columns, header=header, names=names)


def _attributes(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if (match := _ATTRIBUTE.fullmatch(line)) and match[2].lower() != "relational":
            nominal = match[2].startswith("{")
            first = _values(number, match[2][1:].partition("}")[0])[0] if nominal else "0"
            attributes.append(_Attribute(_unquoted(match[1]), _unquoted(first.strip())))
        elif line[0] == "@" and not line.lower().startswith("@relation"):
            raise InputError(f"line {number:,} is not a plain ARFF attribute: {quoted(line)}")
    raise InputError("it lacks the @attribute lines or the @data line of an ARFF file")


def _values(number: int, line: str) -> list[str]:
    """The values between the commas, still in their quotes."""
    if not _SPECIAL.search(line):
        return line.split(",")
    values, position = [], 0
    while match := _VALUE.match(line, position):
        values.append(match[1])
        if match[2][:1] in ("", "%"):
            return values
        position = match.end()
    raise InputError(f"line {number:,} has text after a closing quote: {quoted(line[position:])}")


def _unquoted(text: str) -> str:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return re.sub(r"\\(.)", lambda m: " " if m[1] in "nrt" else m[1], text[1:-1]).strip()
    return text


def _dense_row(number: int, line: str, width: int) -> list[str]:
    values = _values(number, line)
    if len(values) == width + 1 and values[-1].lstrip().startswith("{"):
        raise InputError(f"line {number:,} has a weight, which is not read; repeat the row instead")
    if len(values) < width or any(values[width:]):
        raise InputError(
            f"line {number:,} has {counted(len(values), 'value')} for {counted(width, 'attribute')}"
        )
    return values[:width]


def _sparse_entries(number: int, line: str, width: int) -> Iterator[tuple[int, str]]:
    if line[0] != "{":
        yield from enumerate(_dense_row(number, line, width))
        return
    inside, brace, after = line[1:].rpartition("}")
    if not brace or after.strip()[:1] not in ("", "%") or re.search(r"\}\s*,\s*\{", inside):
        raise InputError(f"line {number:,} does not end with its }} (weights are not read)")
    for entry in filter(str.strip, _values(number, inside.replace("\t", " "))):
        index, _, value = entry.strip().partition(" ")
        if not (index.isdecimal() and len(index) < 10 and int(index) < width and value):
            raise InputError(
                f"line {number:,} has {quoted(entry)} where an attribute's number from 0 to "
                f"{width - 1} and its value are due"
            )
        yield int(index), value


def _sparse_columns(
    rows: list[tuple[int, str]], attributes: list[_Attribute], names: list[str]
) -> list[Column]:
    holders: list[dict[int, str]] = [{} for _ in attributes]
    for row, (number, line) in enumerate(rows):
        for place, value in _sparse_entries(number, line, len(names)):
            holders[place][row] = _unquoted(value.strip())
    columns = []
    for name, attribute, held in zip(names, attributes, holders, strict=True):
        book = Codebook(attribute.omitted)
        codes = book.codes(list(held.values()))
        columns.append(Column(name, list(book.numbers), codes, len(rows), np.array([*held], int)))
    return columns
