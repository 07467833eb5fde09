"""Rows of text cells, of any lengths, with each distinct text held once."""

import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, islice
from operator import itemgetter
from typing import Any, Self

import numpy as np

from mdlframe.arrays import Flags, Ids, Ints, starts_of, take_runs
from mdlframe.data import limits
from mdlframe.data.columns import Column
from mdlframe.data.spelling import trimmed

_SAMPLE_CELLS = 30_000
_GOLDEN_RATIO = 0.6180339887498949


def sample_rows(rows: int, cells: int) -> Ints:
    """Row numbers that are spread evenly, yet so that no period in the data can bias them."""
    size = max(50, _SAMPLE_CELLS * rows // max(cells, 1))
    if size >= rows:
        return np.arange(rows)
    return np.unique((np.arange(size) * _GOLDEN_RATIO % 1 * rows).astype(np.int64))


class Codebook:
    """Numbers texts in order of appearance, after `zero`."""

    def __init__(self, zero: str = "") -> None:
        self.numbers: dict[Any, int] = defaultdict(count(1).__next__, {zero: 0})

    def packed(self, texts: Sequence[Any]) -> bytes:
        if len(texts) < 2:  # itemgetter loops in C, but gives a tuple only for several keys
            return b"".join(struct.pack("i", self.numbers[text]) for text in texts)
        return struct.pack(f"{len(texts)}i", *itemgetter(*texts)(self.numbers))

    def codes(self, texts: Sequence[Any]) -> Ids:
        return np.frombuffer(self.packed(texts), np.int32)


@dataclass(frozen=True, eq=False)
class Cells:
    """Row `r` holds `texts[code]` for each code in `codes[starts[r]:starts[r + 1]]`.

    Code 0 is the empty cell. `lines` has each row's number in the file.
    """

    texts: Sequence[str]
    codes: Ids
    starts: Ints
    lines: Ids

    @classmethod
    def of(cls, texts: Sequence[str], codes: Ids, starts: Ints) -> Self:
        """From codes for untrimmed texts."""
        limits.check_rows(len(starts) - 1)
        cells = cls(texts, codes, starts, np.arange(1, len(starts), dtype=np.int32))
        if max(map(len, texts)) > limits.MAX_CELL:
            longest = texts.index(max(texts, key=len))
            raise limits.long_cell(f"line {cells.line_of(longest):,}")
        clean = trimmed(texts)
        return cells if clean == texts else cells.respelt(clean)

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[str]]) -> Self:
        book, codes, lengths = Codebook(), bytearray(), bytearray()
        remaining = iter(rows)
        while batch := list(islice(remaining, 256)):
            codes += book.packed(list(chain.from_iterable(batch)))
            lengths += struct.pack(f"{len(batch)}i", *map(len, batch))
        starts = starts_of(np.frombuffer(lengths, np.int32))
        return cls.of(list(book.numbers), np.frombuffer(codes, np.int32), starts)

    @classmethod
    def from_columns(cls, columns: Sequence[Column], rows: int) -> Self:
        book = Codebook()
        codes = np.empty((rows, len(columns)), np.int32)
        for place, column in enumerate(columns):
            codes[:, place] = book.codes(column.values)[column.codes]
        return cls.of(list(book.numbers), codes.ravel(), np.arange(rows + 1) * len(columns))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def width(self) -> int:
        return int(self.lengths.max(initial=0))

    @property
    def is_regular(self) -> bool:
        return self.width * len(self) == len(self.codes)

    def row_codes(self, row: int) -> Ids:
        return self.codes[self.starts[row] : self.starts[row + 1]]

    def row(self, row: int) -> list[str]:
        return [self.texts[code] for code in self.row_codes(row).tolist()]

    def line_of(self, code: int) -> int:
        """The first line that holds a text."""
        cell = np.argmax(self.codes == code)
        return int(self.lines[np.searchsorted(self.starts, cell, "right") - 1])

    def respelt(self, texts: Sequence[str]) -> Self:
        """With a new text for each code. Those that have become equal share a code."""
        book = Codebook()
        codes = book.codes(texts)[self.codes]
        return replace(self, texts=list(book.numbers), codes=codes)

    def between(self, first: int, end: int | None = None) -> Self:
        if not first and end is None:
            return self
        starts = self.starts[first : None if end is None else end + 1]
        codes = self.codes[starts[0] : starts[-1]]
        return type(self)(self.texts, codes, starts - starts[0], self.lines[first:end])

    def where(self, kept: Flags) -> Self:
        if kept.all():
            return self
        lengths = self.lengths
        codes = self.codes[np.repeat(kept, lengths)]
        return type(self)(self.texts, codes, starts_of(lengths[kept]), self.lines[kept])

    def sample(self, first: int = 0) -> Self:
        """Enough of the rows from `first` on to judge the layout by."""
        rows = first + sample_rows(len(self) - first, len(self.codes))
        starts, codes = take_runs(self.starts, self.codes, rows)
        return type(self)(self.texts, codes, starts, self.lines[rows])

    def places(self) -> tuple[Ints, Ints]:
        """The row and the column of every cell."""
        rows = np.repeat(np.arange(len(self)), self.lengths)
        return rows, np.arange(len(rows)) - self.starts[rows]

    def filled_lengths(self) -> Ints:
        """The length of each row without its trailing empty cells."""
        rows, places = self.places()
        lengths = np.zeros(len(self), np.int64)
        np.maximum.at(lengths, rows, (places + 1) * (self.codes != 0))
        return lengths

    def blank_rows(self) -> Flags:
        blank: Flags = self.codes_at(0) == 0
        if blank.any():
            blank[blank] = self.where(blank).filled_lengths() == 0
        return blank

    def copies_of(self, row: Ids) -> Flags:
        """Which rows start with these codes."""
        row = np.trim_zeros(row, "b")
        equal: Flags = (self.codes_at(0) == row[0]) & (self.lengths >= len(row))
        cells = self.starts[:-1][equal, None] + np.arange(len(row))
        equal[equal] = (self.codes[cells] == row).all(axis=1)
        return equal

    def codes_at(self, place: int) -> Ids:
        if place >= self.width:
            return np.zeros(len(self), np.int32)
        if self.is_regular:
            return self.codes[place :: self.width]
        return self.codes.take(self.starts[:-1] + place, mode="clip") * (self.lengths > place)

    def column(self, place: int, name: str) -> Column:
        return Column.of(name, self.texts, np.ascontiguousarray(self.codes_at(place)))

    def without(self, places: Iterable[int]) -> Self:
        """Without some columns; the later ones move up."""
        kept, lengths = np.ones(len(self.codes), np.bool_), self.lengths
        for place in set(places).intersection(range(self.width)):
            long_enough = self.lengths > place
            kept[self.starts[:-1][long_enough] + place] = False
            lengths -= long_enough
        if kept.all():
            return self
        return replace(self, codes=self.codes[kept], starts=starts_of(lengths))
