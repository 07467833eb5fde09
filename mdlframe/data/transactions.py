"""Transactions: rows that are sets of items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Ids, Ints, starts_of, take_runs
from mdlframe.data.runs import renumbered, tally


@dataclass(frozen=True, eq=False, repr=False)
class Transactions:
    """Row `r` holds the items numbered `ids[starts[r]:starts[r + 1]]`, rising, `weights[r]` times.

    A database numbers its items by falling support, ties by name (numerals first, by value), and
    its parts keep those numbers. Items with the same number in `columns` are values of one
    table column; -1 means no column.
    """

    items: tuple[str, ...]
    starts: Ints
    ids: Ids
    weights: Ints
    columns: Ids

    @classmethod
    def from_pairs(
        cls,
        rows: NDArray[Any],
        ids: NDArray[Any],
        names: Sequence[str],
        row_count: int,
        columns: NDArray[Any] | None = None,
    ) -> Self:
        """From (row, item) pairs in any order. A repeat counts once; an unused name is dropped."""
        pairs = rows.astype(np.int64) << 32
        pairs |= ids
        pairs.sort()
        starts = starts_of(tally(rows, row_count))
        return cls.from_runs(starts, pairs.astype(np.int32), names, columns)

    @classmethod
    def from_runs(
        cls, starts: Ints, ids: Ids, names: Sequence[str], columns: NDArray[Any] | None = None
    ) -> Self:
        """From each row's items in any order, with -1 for none. Otherwise as `from_pairs`."""
        keys = [(0, len(n), n) if n.isascii() and n.isdigit() else (1, 0, n) for n in names]
        by_name = np.argsort(sorted(range(len(names)), key=keys.__getitem__))
        order, settled = np.arange(len(names)), False
        while not settled:  # twice if dropping repeats has changed the supports
            supports = tally(ids, len(order))
            moved = np.lexsort((by_name[order], -supports))[: np.count_nonzero(supports)]
            numbers = np.full(len(order) + 1, -1, np.int32)
            numbers[moved] = np.arange(len(moved))
            starts, ids = renumbered(starts, ids, numbers)
            order, settled = order[moved], len(ids) == supports.sum()
        kept_columns = np.full(len(order), -1) if columns is None else columns[order]
        items = tuple(names[item] for item in order.tolist())
        weights = np.ones(len(starts) - 1, np.int64)
        return cls(items, starts, ids, weights, kept_columns.astype(np.int32))

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[str]]) -> Self:
        """From item names, exactly as they are spelt."""
        numbers: dict[str, int] = {}
        listed = [[numbers.setdefault(name, len(numbers)) for name in row] for row in rows]
        owners = np.repeat(np.arange(len(listed)), np.array([len(r) for r in listed], np.int64))
        ids = np.array([item for row in listed for item in row], np.int32)
        return cls.from_pairs(owners, ids, list(numbers), len(listed))

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<Transactions: {self.total_weight:,} rows, {len(self.items):,} items>"

    @property
    def total_weight(self) -> int:
        """The number of rows, with merged rows counted in full."""
        return int(self.weights.sum())

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def supports(self) -> Ints:
        if (self.weights == 1).all():
            return tally(self.ids, len(self.items))
        weights = np.repeat(self.weights, self.lengths)
        return np.bincount(self.ids, weights, len(self.items)).astype(np.int64)

    def row(self, row: int) -> Ids:
        return self.ids[self.starts[row] : self.starts[row + 1]]

    def names(self, ids: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.items[item] for item in ids)

    def row_text(self, row: int) -> str:
        return ", ".join(self.names(self.row(row)))

    def take(self, rows: Ints) -> Self:
        starts, ids = take_runs(self.starts, self.ids, rows)
        return type(self)(self.items, starts, ids, self.weights[rows], self.columns)

    def weighted(self, weights: Ints) -> Self:
        return type(self)(self.items, self.starts, self.ids, weights, self.columns)

    def distinct(self) -> tuple[Self, Ints]:
        """The distinct rows with their weights, sorted so that similar ones are neighbours."""
        ranks, row_at = self._ranks(), np.full(len(self), -1)
        row_at[ranks] = np.arange(len(self))
        inverse = np.cumsum(row_at >= 0)[ranks] - 1
        weights = np.bincount(inverse, self.weights).astype(np.int64)
        return self.take(row_at[row_at >= 0]).weighted(weights), inverse

    def _ranks(self) -> Ints:
        """For each row, how many rows come before it in lexicographic order."""
        item_bits = max(1, len(self.items).bit_length())
        items_per_pass = max(1, (63 - len(self).bit_length()) // item_bits)
        ranks, tied, depth = np.zeros(len(self), np.int64), np.arange(len(self)), 0
        while len(tied) and len(self.ids):
            keys, cells, ends = ranks[tied], self.starts[tied] + depth, self.starts[tied + 1]
            for step in range(items_per_pass):
                keys <<= item_bits
                keys |= (self.ids.take(cells + step, mode="clip") + 1) * (cells + step < ends)
            order = np.argsort(keys)
            tied, keys = tied[order], keys[order]
            ranks[tied] += _run_starts(keys) - _run_starts(ranks[tied])
            depth += items_per_pass
            repeats = np.concatenate([[False], keys[1:] == keys[:-1], [False]])
            tied = tied[(repeats[1:] | repeats[:-1]) & (self.lengths[tied] >= depth)]
        return ranks

    def vocabulary(self) -> list[str]:
        return list(self.items)

    def aligned(self, vocabulary: Sequence[str]) -> tuple[Self, list[str]]:
        """Items that `vocabulary` lacks are numbered after all that it has."""
        known = set(vocabulary)
        unknown = [name for name in self.items if name not in known]
        items = (*vocabulary, *unknown)
        if items == self.items:
            return self, unknown
        number_of = {name: number for number, name in enumerate(items)}
        numbers = np.array([number_of[name] for name in self.items], np.int32)
        columns = np.full(len(items), -1, np.int32)
        columns[numbers] = self.columns
        starts, ids = renumbered(self.starts, self.ids, numbers)
        return type(self)(items, starts, ids, self.weights, columns), unknown


def _run_starts(values: Ints) -> Ints:
    """For each of the sorted values, the position of the first that equals it."""
    first = np.arange(len(values))
    first[1:] *= values[1:] != values[:-1]
    return np.maximum.accumulate(first)
