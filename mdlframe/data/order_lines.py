"""One line for each item of an order: recognising such files."""

import shlex
from collections.abc import Sequence

import numpy as np

from mdlframe.arrays import Ints
from mdlframe.data import hints, roles
from mdlframe.data.columns import Column
from mdlframe.data.orders import orders_of
from mdlframe.data.sheet import Job
from mdlframe.data.wording import listed, quoted
from mdlframe.errors import InputError


def recognise(
    columns: Sequence[Column], keys: Sequence[Column], item: Column | None, asked: bool, job: Job
) -> tuple[Sequence[Column], Column] | None:
    """The key columns and the item column, if these are order lines. In doubt it asks for them."""
    if keys and item:
        return keys, item
    repeating = [column for column in columns if _repeats(column)]
    orders = [column for column in columns if _holds_orders(column, len(columns))]
    named = [item] if item else [column for column in columns if hints.names_item(column.name)]
    if keys:
        least = keys[0].size if named else 0.9 * keys[0].size
        if not (asked or item) and len(orders_of(keys)[1]) >= min(least, keys[0].filled):
            return None
        likely_keys, evident = list(keys), True
    else:
        buyers = [c for c in repeating if hints.names_buyer(c.name) or hints.names_id(c.name)]
        likely_keys = orders or [c for c in buyers if c not in named and _is_key(c)]
        evident = len(orders) == 1 or (len(likely_keys) == 1 and len(columns) + bool(item) == 2)
    asked = asked or item is not None
    items = [
        c for c in named if asked or orders or (likely_keys and _varies(c, likely_keys[0], 0.5))
    ]
    if not (likely_keys and items):
        pairs = _by_structure(columns, likely_keys, repeating, asked)
        if not pairs and not asked:
            return None
        evident = bool(keys) and len(pairs) == 1
        likely_keys = likely_keys or [key for key, _ in pairs]
        items = items or [column for _, column in pairs]
    if evident and len(items) == 1:
        key_columns = keys or likely_keys[:1]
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


def _holds_orders(column: Column, width: int) -> bool:
    if not (hints.names_order(column.name) and 0 < column.distinct < column.filled):
        return False
    return hints.names_id(column.name) or (
        _is_key(column) and (width <= 3 or _is_serial(column, width))
    )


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
        if not asked and not 3 < key.distinct <= 0.75 * key.size:
            continue
        traits = [c for c in worded if c is not key and c.distinct <= 8 and _varies(c, key, 0.2)]
        narrow = len(columns) <= 3
        # Months and ratings also run from 1 up. So few orders must show by standing together.
        if key.distinct < 60 and not (asked or named_keys or _is_grouped(key) or _is_long(key)):
            continue
        if not (asked or narrow or (len(traits) < 3 and _binds(key, columns, bool(named_keys)))):
            continue
        least = 2 if asked else 4 if len(columns) <= 2 else max(4, min(10, key.size // 5))
        coded = [c for c in goods if narrow or hints.names_code(c.name) or _is_serial(c, 9)]
        for candidates in (worded, coded):
            items = [c for c in candidates if c.distinct >= least and _varies(c, key, 0.75)]
            # Words that two columns share are teams or places, not orders and items.
            items = [
                c for c in items if key not in worded or set(c.values).isdisjoint(key.examples())
            ]
            found += [(key, item) for item in items]
            if items:
                break
    return found


def _is_serial(column: Column, width: int) -> bool:
    """Whether the values look handed out, as `1, 2, 3`, `536365` and `A-17` do; unlike ages."""
    numbers = roles.numbers_of(column)
    if numbers is None:
        digits = all(any(map(str.isdigit, text)) for text in column.examples(40))
        return digits or (width == 2 and column.distinct > max(7, column.size / 30))
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    if low >= 1800 and high <= 2100 and width > 2:
        return False
    dense = high - low < 1.2 * column.distinct and (low <= 1 or low >= 100)
    return bool(low >= 0 and (dense or (low >= 1000 and high < 10 * low)))


def _is_grouped(key: Column) -> bool:
    return int(np.count_nonzero(key.codes[1:] != key.codes[:-1])) < 1.1 * key.distinct - 1


def _is_long(key: Column) -> bool:
    return min(map(len, key.examples())) > 2


def _binds(key: Column, columns: Sequence[Column], named: bool) -> bool:
    """Whether the lines of an order stand together, or agree on something such as a date."""
    if _is_grouped(key):
        return True
    others = [column for column in columns if column is not key and column.distinct > 2]
    return (named or len(columns) <= 5) or any(not _varies(c, key, 0.02) for c in others)
