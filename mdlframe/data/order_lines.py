"""One line for each item of an order: recognising such files, and gathering their orders."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Ids, Ints, starts_of
from mdlframe.data import hints, lists, roles
from mdlframe.data.cells import Cells, Codebook
from mdlframe.data.columns import Column
from mdlframe.data.runs import tally
from mdlframe.data.sheet import Job
from mdlframe.data.spelling import plain
from mdlframe.data.wording import counted, listed, quoted
from mdlframe.errors import InputError


def recognise(
    columns: Sequence[Column], keys: Sequence[Column], item: Column | None, asked: bool, job: Job
) -> tuple[Sequence[Column], Column] | None:
    """The key columns and the item column, if these are order lines. In doubt it asks for them."""
    repeating = [column for column in columns if _repeats(column)]
    orders = [column for column in repeating if hints.names_order(column.name) and _is_key(column)]
    named = [item] if item else [column for column in columns if hints.names_item(column.name)]
    if keys:
        if not (asked or item) and _orders_of(keys)[1].size > 0.9 * keys[0].size:
            return None
        likely_keys, evident = list(keys), True
    else:
        buyers = [c for c in repeating if hints.names_buyer(c.name) or hints.names_id(c.name)]
        likely_keys = orders or [c for c in buyers if c not in named and _is_key(c)]
        evident = len(orders) == 1 or (len(likely_keys) == 1 and len(columns) + bool(item) == 2)
    asked = asked or item is not None
    items = [c for c in named if asked or (likely_keys and _varies(c, likely_keys[0], 0.5))]
    if not (likely_keys and items):
        pairs = _by_structure(columns, likely_keys, repeating, asked)
        if not pairs and not asked:
            return None
        evident = bool(keys) and len(pairs) == 1
        likely_keys = likely_keys or [key for key, _ in pairs]
        items = items or [column for _, column in pairs]
    if evident and len(items) == 1:
        key_columns = keys or likely_keys[:1]
        if not (keys and item):
            job.notices.append(
                f"Read as order lines, with {listed([key.name for key in key_columns])} as the "
                f"order and {quoted(items[0].name)} as the item (--id and --item override)."
            )
        return key_columns, items[0]
    raise _question(keys or likely_keys[:1], items, [] if keys or orders else columns)


def _question(keys: Sequence[Column], items: list[Column], others: Sequence[Column]) -> InputError:
    dates = [column for column in others if roles.is_time(column)][:1]
    flags = (
        [f"--id {shlex.quote(key.name)}" for key in [*keys, *dates]] if keys else ["--id COLUMN"]
    )
    flags.append(f"--item {shlex.quote(items[0].name) if items else 'COLUMN'}")
    return InputError(
        "it seems to hold one line for each item of an order; name the order's columns with --id "
        f"and the item's with --item, as in {' '.join(flags)!r}, or use --layout table"
    )


def _repeats(column: Column) -> bool:
    return 1 < column.distinct <= 0.92 * column.filled and 2 * column.filled > column.size


def _is_key(column: Column) -> bool:
    """Whether there are enough values to be orders, and they are neither measures nor dates."""
    enough = column.distinct**2 >= column.size / 4 and column.distinct > min(column.size // 8, 12)
    return enough and not roles.is_measured(column) and not roles.is_time(column)


def _pairs(first: Column, second: Column) -> tuple[int, int, int]:
    """Over the lines of a sample of `first`'s values: how many lines, values and distinct pairs."""
    rows = first.rows_with(np.arange(len(first.values)) % (first.size // 50_000 + 1) == 0)
    keys = first.codes[rows].astype(np.int64)
    pairs = np.sort(keys * len(second.values) + second.codes[rows])
    return len(rows), _distinct(pairs // len(second.values)), _distinct(pairs)


def _distinct(rising: Ints) -> int:
    return int(np.count_nonzero(np.diff(rising))) + 1


def _varies(item: Column, key: Column, share: float) -> bool:
    """Whether this share of an order's further lines bring a value that is new to the order."""
    lines, orders, pairs = _pairs(key, item)
    return item is not key and pairs - orders >= share * max(lines - orders, 1)


def _by_structure(
    columns: Sequence[Column], named_keys: list[Column], repeating: list[Column], asked: bool
) -> list[tuple[Column, Column]]:
    """Pairs of columns that behave as order and item, whatever their names and language."""
    if len(columns) > 30:
        return []
    goods = [c for c in repeating if not roles.is_time(c) and not roles.is_measured(c)]
    worded = [column for column in goods if roles.numbers_of(column) is None]
    found = []
    for key in named_keys or [c for c in goods if _is_key(c) and _is_serial(c, len(columns))]:
        if not asked and key.distinct > 0.75 * key.size:
            continue
        traits = [c for c in worded if c is not key and c.distinct <= 8 and _varies(c, key, 0.2)]
        narrow = len(columns) <= 3
        if not (asked or narrow or (len(traits) < 3 and _binds(key, columns, bool(named_keys)))):
            continue
        least = 2 if asked or len(columns) <= 2 else min(10, key.size // 5)
        coded = [c for c in goods if narrow or hints.names_code(c.name) or _is_serial(c, 9)]
        for candidates in (worded, coded):
            items = [c for c in candidates if c.distinct >= least and _varies(c, key, 0.75)]
            found += [(key, item) for item in items]
            if items:
                break
    return found


def _is_serial(column: Column, width: int) -> bool:
    """Whether the values look handed out, as `1, 2, 3`, `536365` and `A-17` do; unlike ages."""
    numbers = roles.numbers_of(column)
    if numbers is None:
        digits = all(any(map(str.isdigit, text)) for text in column.examples(40))
        return digits or (width == 2 and column.size < 30 * column.distinct)
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    if low >= 1800 and high <= 2100:
        return False
    dense = high - low < 1.2 * column.distinct and (low <= 1 or low >= 100)
    return bool(low >= 0 and (dense or (low >= 1000 and high < 10 * low)))


def _binds(key: Column, columns: Sequence[Column], named: bool) -> bool:
    """Whether the lines of an order stand together, or agree on something such as a date."""
    if np.count_nonzero(key.codes[1:] != key.codes[:-1]) < 1.1 * len(key.values):
        return True
    others = [column for column in columns if column is not key and column.distinct > 2]
    return (named or len(columns) <= 5) or any(not _varies(c, key, 0.02) for c in others)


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


def _orders_of(keys: Sequence[Column]) -> tuple[Ids, Ints]:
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
    of_line, first_lines = _orders_of(keys)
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
    parts = [map(key.values.__getitem__, key.codes[first_lines].tolist()) for key in keys]
    ids = list(map(" / ".join, zip(*parts, strict=True)))
    return Orders(of_line, ids, Cells.of(texts, codes, starts_of(tally(owners, len(ids)))))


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
