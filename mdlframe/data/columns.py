"""One named column, with each distinct value held once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Ints
from mdlframe.data.runs import tally

MISSING = ("", "?")
LIST_MARK = "\x1f"  # joins the items of a frame's list cell


@dataclass(frozen=True, eq=False)
class Column:
    """Row `r` holds `values[codes[r]]`.

    A sparse column stores codes only for `rows`; all of its other rows hold `values[0]`.
    """

    name: str
    values: Sequence[str]
    stored: NDArray[Any]
    size: int
    rows: Ints | None = None
    holds_lists: bool = False

    @classmethod
    def of(cls, name: str, texts: Sequence[str], codes: NDArray[Any]) -> Self:
        """From codes into `texts`, of which it keeps those in use."""
        if len(texts) > 30 * len(codes):
            used, stored = np.unique(codes, return_inverse=True)
        else:
            used = np.flatnonzero(tally(codes, len(texts)))
            numbers = np.zeros(len(texts), np.min_scalar_type(len(used)))
            numbers[used] = np.arange(len(used))
            stored = numbers.take(codes)
        return cls(name, list(map(texts.__getitem__, used.data)), stored, len(codes))

    @classmethod
    def stacked(cls, columns: Sequence[Self]) -> Self:
        numbers: dict[str, int] = {}
        codes = [
            np.array([numbers.setdefault(value, len(numbers)) for value in part.values])[part.codes]
            for part in columns
        ]
        whole = cls.of(columns[0].name, list(numbers), np.concatenate(codes))
        return replace(whole, holds_lists=columns[0].holds_lists)

    @property
    def codes(self) -> NDArray[Any]:
        if self.rows is None:
            return self.stored
        codes = np.zeros(self.size, self.stored.dtype)
        codes[self.rows] = self.stored
        return codes

    @cached_property
    def counts(self) -> Ints:
        counts = tally(self.stored, len(self.values))
        counts[:1] += self.size - len(self.stored)
        return counts

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        """Which values occur and do not stand for a missing one."""
        present = self.counts > 0
        present[[self.values.index(gap) for gap in MISSING if gap in self.values]] = False
        return present

    @cached_property
    def distinct(self) -> int:
        return int(self.present.sum())

    @cached_property
    def filled(self) -> int:
        return int(self.counts[self.present].sum())

    def examples(self, most: int = 200) -> list[str]:
        """Some of the values that are present."""
        present = np.flatnonzero(self.present)
        return [self.values[code] for code in present[:: len(present) // most + 1].tolist()]

    def rows_with(self, chosen: NDArray[np.bool_]) -> Ints:
        """The rows that hold one of the chosen values."""
        if self.rows is None or chosen[0]:
            return np.flatnonzero(chosen[self.codes])
        return self.rows.compress(chosen[self.stored])

    def texts(self, rows: Ints | None = None) -> list[str]:
        """The cell of each of these rows, or of all."""
        codes = self.codes if rows is None else self.codes[rows]
        cells: list[str] = np.fromiter(self.values, object, len(self.values))[codes].tolist()
        return cells
