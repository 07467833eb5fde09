"""The model of `krimp` and `slim`: a finished code table."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Flags, Floats, Ids, Ints, Json, starts_of, take_runs
from mdlframe.data.transactions import Transactions
from mdlframe.protocols import CurvePoint, Details, Pattern

if TYPE_CHECKING:
    from mdlframe_krimp.pricing import Covered

Contents: TypeAlias = tuple[tuple[str, ...], Ints, Ids, Ints, Ints, Ints, Ints, Floats]


def code_lengths(usages: Ints, codes: int) -> Floats:
    """The optimal length of each code among `codes` in all; 0 for one that is never used."""
    lengths: Floats = np.log2(max(codes, 1) / np.maximum(usages, 1)) * (usages > 0)
    return lengths


def standard_lengths(supports: Ints) -> Floats:
    return code_lengths(supports, int(supports.sum()))


@dataclass(frozen=True, eq=False, repr=False)
class CodeTable:
    """The entries `ids[starts[e]:starts[e + 1]]`, of two items or more, in cover order.

    Single items follow them. `standard` holds the bits at which each item is spelt out in an entry,
    and `noise_bits` the size of rows that are sent in the standard code instead of the table's.
    """

    names: tuple[str, ...]
    starts: Ints
    ids: Ids
    usages: Ints
    supports: Ints
    item_usages: Ints
    item_supports: Ints
    standard: Floats
    noise_bits: float = 0.0
    report: Details = field(default_factory=Details)

    def __repr__(self) -> str:
        return f"<CodeTable: {len(self.usages):,} patterns, {self.total_bits:,.0f} bits>"

    @cached_property
    def all_usages(self) -> Ints:
        """Of the longer entries and then of the single items, as are all arrays of code lengths."""
        return np.concatenate([self.usages, self.item_usages])

    @cached_property
    def code_bits(self) -> Floats:
        return code_lengths(self.all_usages, int(self.all_usages.sum()))

    @cached_property
    def corrected_bits(self) -> Floats:
        """Code lengths after adding 1 to every usage, then that of an item outside the alphabet."""
        counts = np.append(self.all_usages, 0) + 1
        return code_lengths(counts, int(counts.sum()) - 1)

    @cached_property
    def model_bits(self) -> float:
        spelt = np.repeat(self.usages > 0, np.diff(self.starts))
        standard = self.standard[self.ids[spelt]].sum() + self.standard[self.item_usages > 0].sum()
        return float(standard + self.code_bits.sum())

    @cached_property
    def data_bits(self) -> float:
        return float((self.all_usages * self.code_bits).sum()) + self.noise_bits

    @property
    def total_bits(self) -> float:
        return self.model_bits + self.data_bits

    def entries(self) -> list[list[int]]:
        ids = self.ids.tolist()
        return [ids[start:end] for start, end in pairwise(self.starts.tolist())]

    def entry(self, number: int) -> Ids:
        return self.ids[self.starts[number] : self.starts[number + 1]]

    def covered(self, data: Transactions, bits: Floats) -> "Covered":
        """The cover of `data` at these code lengths, the last of which is for any further items."""
        from mdlframe_krimp.pricing import covered

        entry_bits, item_bits = bits[: len(self.usages)], bits[len(self.usages) :]
        if len(data.items) > len(item_bits):
            item_bits = np.pad(item_bits, (0, len(data.items) - len(item_bits)), "edge")
        return covered(data, self.starts, self.ids, entry_bits, item_bits)

    def row_bits(self, data: Transactions) -> Floats:
        return self.covered(data, self.corrected_bits).row_bits

    def only(self, keep: Flags) -> Self:
        """The table without some of its longer entries. The usages of the rest are left alone."""
        starts, ids = take_runs(self.starts, self.ids, np.flatnonzero(keep))
        usages, supports = self.usages[keep], self.supports[keep]
        return replace(self, starts=starts, ids=ids, usages=usages, supports=supports)

    def recounted(self, data: Transactions, keep: Flags | None = None) -> Self:
        """The entries in `keep`, or all, counted on other rows, under the same standard table."""
        from mdlframe_krimp.columns import supports_in

        table = self if keep is None else self.only(keep)
        usages = table.covered(data, table.corrected_bits).usages
        in_entries = np.repeat(usages, np.diff(table.starts))
        return replace(
            table,
            usages=usages,
            supports=supports_in(data, table.starts, table.ids),
            item_usages=data.supports
            - np.bincount(table.ids, in_entries, len(self.names)).astype(np.int64),
            item_supports=data.supports,
            noise_bits=0.0,
            report=Details(),
        )

    def patterns(self) -> list[Pattern]:
        singles = np.flatnonzero(self.item_usages)
        singles = singles[np.argsort(-self.item_supports[singles], kind="stable")]
        used = [*np.flatnonzero(self.usages).tolist(), *(len(self.usages) + singles).tolist()]
        return [self._pattern(number, self.code_bits) for number in used]

    def cover(self, data: Transactions, row: int) -> list[Pattern]:
        bits = self.corrected_bits
        one_copy = data.take(np.array([row])).weighted(np.ones(1, np.int64))
        used = np.flatnonzero(self.covered(one_copy, bits).usages).tolist()
        left = set(data.row(row).tolist()).difference(*(self.entry(e).tolist() for e in used))
        return [self._pattern(number, bits) for number in used] + [
            self._pattern(len(self.usages) + item, bits)
            if item < len(self.names)
            else Pattern((data.items[item],), 0, 0, float(bits[-1]))
            for item in sorted(left)
        ]

    def _pattern(self, number: int, bits: Floats) -> Pattern:
        item = number - len(self.usages)
        items = self.entry(number).tolist() if item < 0 else [item]
        support = self.supports[number] if item < 0 else self.item_supports[item]
        names = tuple(self.names[item] for item in items)
        return Pattern(names, int(self.all_usages[number]), int(support), float(bits[number]))

    def details(self) -> Details:
        standard = float(((self.item_supports + 2) * standard_lengths(self.item_supports)).sum())
        bits = {"standard": standard, "noise": self.noise_bits}
        return replace(self.report, bits=bits)

    def to_json(self) -> Json:
        present = np.flatnonzero(self.item_supports + self.item_usages)
        return {
            "entries": self.entries(),
            "usages": self.usages.tolist(),
            "supports": self.supports.tolist(),
            "items": present.tolist(),
            "item_usages": self.item_usages[present].tolist(),
            "item_supports": self.item_supports[present].tolist(),
            "standard": self.standard[present].tolist(),
            "noise_bits": self.noise_bits,
            "figures": self.report.figures,
        }


@dataclass(frozen=True, eq=False, repr=False)
class KrimpTable(CodeTable):
    """A table with the sizes that its fit passed on the way down to its minimum support."""

    points: NDArray[Any] = field(kw_only=True)

    def curve(self) -> list[CurvePoint]:
        return [CurvePoint(*point) for point in self.points.tolist()]


def load(saved: Json, vocabulary: Json) -> CodeTable:
    """Rebuild a table, refusing any number that could send a kernel out of bounds."""
    alphabet, entries = len(vocabulary), saved["entries"]
    lengths = np.array([len(entry) for entry in entries], np.int64)
    cells = [item for entry in entries for item in entry]
    if any(len(set(entry)) != len(entry) or len(entry) < 2 for entry in entries):
        raise ValueError("each entry of a code table must hold two or more different items")
    present = _numbers(saved["items"], len(saved["items"]), np.int64, alphabet)

    def by_item(key: str, kind: type) -> Any:
        values: Any = np.zeros(alphabet, kind)
        values[present] = _numbers(saved[key], len(present), kind)
        return values

    return CodeTable(
        tuple(vocabulary),
        starts_of(lengths),
        _numbers(cells, len(cells), np.int32, alphabet),
        _numbers(saved["usages"], len(entries), np.int64),
        _numbers(saved["supports"], len(entries), np.int64),
        by_item("item_usages", np.int64),
        by_item("item_supports", np.int64),
        by_item("standard", np.float64),
        float(_numbers([saved["noise_bits"]], 1, np.float64)[0]),
        Details(figures=dict(saved["figures"])),
    )


def _numbers(values: Json, count: int, kind: type, limit: float = 2**42) -> Any:
    numbers = np.array(values, np.float64)
    if numbers.shape != (count,) or not np.all((numbers >= 0) & (numbers < limit)):
        raise ValueError(f"a code table needs {count} numbers from 0 to below {limit:,.0f} here")
    converted: Any = numbers.astype(kind)
    if np.any(converted != numbers):
        raise ValueError("a code table needs whole numbers for its items and their counts")
    return converted
