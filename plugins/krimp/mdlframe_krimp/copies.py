"""The copies of a code table in the model-driven search, and every row's cover under each.

A code is the number of an entry, or the number of entries plus that of a single item. A cover is
stored as its number of codes, and then the codes, entries first.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Flags, Floats, Ids, Ints, Words, starts_of
from mdlframe.bitsets import inner_kernel, kernel, lowest_bit
from mdlframe.data.transactions import Transactions
from mdlframe_krimp.table import CodeTable

STEP_ROWS = 1 << 13


class Sets(NamedTuple):
    """Set `i` is `ids[starts[i]:starts[i + 1]]`."""

    starts: Ints
    ids: Ids


class Database(NamedTuple):
    """`held` lists the entries that each row contains. `free` is all False between covers."""

    rows: Sets
    weights: Ints
    entries: Sets
    held: Sets
    free: Flags


class Copies(NamedTuple):
    """Row r is in copy `owners[r]`, and `usages[c]` counts the codes in the covers of c's rows.

    Its cover under copy c is in `covers[c]`, from `rows.starts[r] + r` on, and takes `prices[c, r]`
    bits at the Laplace-corrected lengths `bits[c]`.
    """

    kept: Flags
    owners: Ints
    usages: Ints
    covers: Ids
    bits: Floats
    prices: Floats


def row_steps(rows: int) -> Iterator[tuple[int, int]]:
    for first in range(0, rows, STEP_ROWS):
        runtime.checkpoint()
        yield first, min(rows, first + STEP_ROWS)


def database_of(data: Transactions, table: CodeTable) -> Database:
    rows, entries = Sets(data.starts, data.ids), Sets(table.starts, table.ids)
    holders = np.zeros(len(data.items), np.uint64)

    def list_held(ends: Ints, held: Ids) -> None:
        for first, end in row_steps(len(data)):
            _list_held(rows, first, end, entries, holders, ends, held)

    counts = np.zeros(len(data), np.int64)
    list_held(counts, np.empty(0, np.int32))
    held = Sets(starts_of(counts), np.empty(counts.sum(), np.int32))
    list_held(held.starts.copy(), held.ids)
    return Database(rows, data.weights, entries, held, np.zeros(len(data.items), np.bool_))


@kernel
def _list_held(
    rows: Sets, first: int, end: int, entries: Sets, holders: Words, ends: Ints, held: Ids
) -> None:
    """Add each entry to the rows that hold it, 64 rows at a time. An empty `held` only counts."""
    for base in range(first, end, 64):
        stop = min(end, base + 64)
        for row in range(base, stop):
            for cell in range(rows.starts[row], rows.starts[row + 1]):
                holders[rows.ids[cell]] |= np.uint64(1) << np.uint64(row - base)
        for entry in range(len(entries.starts) - 1):
            word = ~np.uint64(0)
            for cell in range(entries.starts[entry], entries.starts[entry + 1]):
                word &= holders[entries.ids[cell]]
            while word:
                row = base + lowest_bit(word)
                if len(held):
                    held[ends[row]] = entry
                ends[row] += 1
                word &= word - np.uint64(1)
        for cell in range(rows.starts[base], rows.starts[stop]):
            holders[rows.ids[cell]] = 0


@inner_kernel
def cover(database: Database, kept: Flags, row: int, out: Ids, at: int) -> int:
    """Write the row's cover with the kept entries to `out[at:]`. Returns where it ends."""
    rows, _, entries, held, free = database
    items, end = rows.ids[rows.starts[row] : rows.starts[row + 1]], at + 1
    for item in items:
        free[np.uint32(item)] = True
    left = len(items)
    for entry in held.ids[held.starts[row] : held.starts[row + 1]]:
        start, stop = entries.starts[np.uint32(entry)], entries.starts[np.uint32(entry + 1)]
        if stop - start <= left and kept[np.uint32(entry)]:
            cell = start
            while cell < stop and free[np.uint32(entries.ids[np.uint64(cell)])]:
                cell += 1
            if cell == stop:
                for item in entries.ids[start:stop]:
                    free[np.uint32(item)] = False
                out[end] = entry
                end += 1
                left -= stop - start
    for item in items:
        if free[np.uint32(item)]:
            free[np.uint32(item)] = False
            out[end] = len(kept) + item
            end += 1
    out[at] = end - at - 1
    return end


@inner_kernel
def cover_start(database: Database, row: int) -> int:
    return int(database.rows.starts[np.uint64(row)] + row)


@inner_kernel
def price(bits: Floats, covers: Ids, at: int) -> float:
    total = 0.0
    for cell in range(at + 1, at + 1 + covers[np.uint64(at)]):
        total += bits[np.uint32(covers[np.uint64(cell)])]
    return total


@inner_kernel
def uses(covers: Ids, at: int, code: int) -> bool:
    found = False
    for cell in range(at + 1, at + 1 + covers[np.uint64(at)]):
        found |= covers[np.uint64(cell)] == code
    return found


@inner_kernel
def add_usage(usages: Ints, covers: Ids, at: int, weight: int) -> None:
    for cell in range(at + 1, at + 1 + covers[at]):
        usages[covers[cell]] += weight


@kernel
def cover_rows(database: Database, copies: Copies, first: int, end: int) -> None:
    """Cover these rows with the first copy, which holds them."""
    for row in range(first, end):
        at = cover_start(database, row)
        cover(database, copies.kept[0], row, copies.covers[0], at)
        add_usage(copies.usages[0], copies.covers[0], at, database.weights[row])


@kernel
def price_rows(database: Database, copies: Copies, copy: int) -> None:
    bits, covers, prices = copies.bits[copy], copies.covers[copy], copies.prices[copy]
    for row in range(len(prices)):
        prices[row] = price(bits, covers, cover_start(database, row))
