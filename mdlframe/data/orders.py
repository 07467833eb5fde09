"""Gathering order lines into orders."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Ids, Ints, starts_of
from mdlframe.data import lists
from mdlframe.data.cells import Cells, Codebook
from mdlframe.data.columns import Column
from mdlframe.data.runs import tally
from mdlframe.data.sheet import Job
from mdlframe.data.spelling import plain
from mdlframe.data.wording import listed, quoted
from mdlframe.errors import InputError
from mdlframe.wording import counted


class Orders(NamedTuple):
    """`of_line` has each line's order, or -1. Orders are numbered as they first appear."""

    of_line: Ids
    ids: list[str]
    baskets: Cells


def _canonical(key: Column) -> Column:
    joined = "".join(key.values)
    if joined.isascii() and not any(mark in joined for mark in (".0", ",0", "  ")):
        return key
    book = Codebook()
    codes = book.codes([plain(value) for value in key.values])[key.codes]
    return Column.of(key.name, list(book.numbers), codes)


def orders_of(keys: Sequence[Column]) -> tuple[Ids, Ints]:
    """Each line's order, or -1, and each order's first line."""
    codes, count, known = keys[0].codes, len(keys[0].values), keys[0].present[keys[0].codes]
    for key in keys[1:]:
        pairs = codes.astype(np.int64) * len(key.values) + key.codes
        distinct, codes = np.unique(pairs, return_inverse=True)
        count, known = len(distinct), known & key.present[key.codes]
    first = np.full(count, len(codes), np.int32)
    np.minimum.at(first, codes, np.arange(len(codes), dtype=np.int32))
    first_lines = np.sort(first[first < len(codes)]).astype(np.int64)
    first_lines = first_lines[known[first_lines]]
    numbers = np.full(count, -1, np.int32)
    numbers[codes[first_lines]] = np.arange(len(first_lines))
    return numbers[codes], first_lines


def gather(keys: Sequence[Column], item: Column, job: Job) -> Orders:
    keys = [_canonical(key) for key in keys]
    of_line, first_lines = orders_of(keys)
    key_names = listed([key.name for key in keys])
    if not len(first_lines):
        raise InputError(f"it has no rows with a value in {key_names}")
    if lost := int(np.count_nonzero(of_line < 0)):
        job.notices.append(f"Left out {counted(lost, 'line')} with no value in {key_names}.")
    if bare := item.size - item.filled:
        job.notices.append(f"Found no item in {quoted(item.name)} on {counted(bare, 'line')}.")
    if mark := lists.mark_in(item):
        job.notices.append(f"Read the cells of {quoted(item.name)} as lists of items.")
        cells = lists.split(item, mark)
        texts, codes, owners = cells.texts, cells.codes, np.repeat(of_line, cells.lengths)
    else:
        texts, codes, owners = ["", *item.values], item.codes.astype(np.int32) + 1, of_line
    if lost:
        codes, owners = codes[owners >= 0], owners[owners >= 0]
    if (owners[1:] < owners[:-1]).any():
        pairs = owners.astype(np.int64) << 32
        pairs |= codes
        pairs.sort()
        codes = pairs.astype(np.int32)
    ids = joined_ids(keys, first_lines)
    return Orders(of_line, ids, Cells.of(texts, codes, starts_of(tally(owners, len(ids)))))


def joined_ids(keys: Sequence[Column], rows: Ints | None = None) -> list[str]:
    parts = [key.texts(rows) for key in keys]
    return parts[0] if len(parts) == 1 else list(map(" / ".join, zip(*parts, strict=True)))


def per_order(column: Column, orders: Orders, job: Job) -> Column:
    """The commonest value on each order's lines; ties go to the first in the alphabet."""
    values = ["", *sorted(set(map(plain, column.values)) - {""})]
    rank = {value: number for number, value in enumerate(values)}
    codes = np.array([rank[plain(value)] for value in column.values])[column.codes]
    used = (orders.of_line >= 0) & column.present[column.codes]
    keys = orders.of_line[used].astype(np.int64) * len(values) + codes[used]
    pairs, counts = np.unique(keys, return_counts=True)
    pairs = pairs[np.lexsort((-counts, pairs // len(values)))]
    owners, first, kinds = np.unique(pairs // len(values), return_index=True, return_counts=True)
    if mixed := int((kinds > 1).sum()):
        job.notices.append(
            f"The lines of {counted(mixed, 'order')} differ in {quoted(column.name)}; "
            "each has its commonest value."
        )
    chosen = np.zeros(len(orders.ids), np.int64)
    chosen[owners] = pairs[first] % len(values)
    return Column.of(column.name, values, chosen)
