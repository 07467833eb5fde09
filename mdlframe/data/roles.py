"""Which columns describe a row, and which only identify it, date it or talk about it."""

import numpy as np

from mdlframe.arrays import Floats
from mdlframe.data import hints
from mdlframe.data.cells import Cells
from mdlframe.data.columns import Column
from mdlframe.data.numbers import NO_NUMBER, decimal_point, has_codes, is_number, numbers_in

ID, TEXT, TIME, EMPTY = "ids or names", "free text", "timestamps", "empty"
FEW = 12  # a column with no more numbers than this has categories


def numbers_of(column: Column, point: str | None = None) -> Floats | None:
    """The number in each value, or NaN; None unless nine cells in ten hold numbers."""
    examples = [text for text in column.examples(40) if text.lower() not in NO_NUMBER]
    if (
        not examples
        or 2 * sum(map(is_number, examples)) < len(examples)
        or has_codes(column.values)
    ):
        return None
    numbers = numbers_in(column.values, point or decimal_point(column.examples()) or ".")
    others = np.flatnonzero(np.isnan(numbers)).tolist()
    words = [code for code in others if column.values[code].lower() not in NO_NUMBER]
    numeric, worded = column.counts[~np.isnan(numbers)].sum(), column.counts[words].sum()
    few_words = len(words) <= 2 and len(numbers) - len(others) > FEW
    return numbers if numeric and (worded <= 0.1 * (numeric + worded) or few_words) else None


def is_whole(numbers: Floats) -> bool:
    return not (numbers % 1 > 0).any()


def is_measured(column: Column) -> bool:
    """Whether a sample of the values are numbers, and not all whole."""
    examples = column.examples()
    numbers = numbers_of(Column.of("", examples, np.arange(len(examples))))
    return numbers is not None and not is_whole(numbers)


def is_time(column: Column) -> bool:
    examples = [text for text in column.examples(40) if text.lower() not in NO_NUMBER]
    dated = sum(hints.look(text) == "time" for text in examples) > 0.8 * len(examples)
    stamped = hints.names_time(column.name) and all(t.isdecimal() and len(t) >= 8 for t in examples)
    return bool(examples) and (dated or stamped)


def unfit(column: Column, unnamed: bool = False) -> str | None:
    """Why a column should give no items, if there is a reason."""
    distinct, filled = column.distinct, column.filled
    if not distinct:
        return EMPTY
    if is_time(column):
        return TIME
    examples = column.examples(40)
    if sum(len(text) for text in examples) > 300 * len(examples):
        return TEXT
    if 10 * distinct < filled or column.holds_lists:
        return None
    if is_measured(column):
        return None
    unique = distinct == column.size > 1
    if (unique and unnamed) or (hints.names_id(column.name) and (unique or distinct > FEW)):
        return ID
    if (numbers := numbers_of(column)) is not None:
        return ID if unique and _counts_rows(numbers, column.name) else None
    words = sum(len(text.split()) for text in examples) / len(examples)
    if words >= 6 and distinct > (FEW if distinct < filled else 3) and 4 * distinct > filled:
        return TEXT
    if (unique and distinct >= 8) or (distinct > FEW and distinct >= 0.9 * filled):
        return ID
    return ID if distinct > 50 and distinct > 0.6 * filled else None


def _counts_rows(numbers: Floats, name: str) -> bool:
    """Whether different whole numbers lie too close together, or are too long, to be measures."""
    low, high, size = np.nanmin(numbers), np.nanmax(numbers), len(numbers)
    if hints.names_order(name) or hints.names_buyer(name):
        return True
    return bool(size >= 5 and (high - low < size * (1 if size < 20 else 1.5) or low >= 1e8))


def leading_keys(baskets: Cells) -> list[int]:
    """The places of the ids and timestamps with which each basket starts."""
    places: list[int] = []
    sample = baskets.sample()
    for place in range(min(3, sample.width - 1)):
        column = sample.column(place, "")
        if column.filled < len(sample) or len(sample) < 3:
            break
        rest = sample.without(range(place + 1))
        items = [rest.texts[code] for code in np.unique(rest.codes).tolist() if code]
        recurring = 4 * len(items) <= 3 * np.count_nonzero(rest.codes)
        apart = set(items).isdisjoint(column.values)
        digits = all(any(map(str.isdigit, value)) for value in column.values)
        if column.distinct == len(sample):
            evident = len(sample) >= 8 or digits
            is_key = (apart and recurring and evident) or _are_row_numbers(
                baskets.column(place, "")
            )
        else:
            is_key = False
        if not (is_key or (apart and is_time(column))):
            break
        places.append(place)
    return places


def _are_row_numbers(column: Column) -> bool:
    numbers = numbers_of(column) if column.distinct == column.size >= 8 else None
    return numbers is not None and is_whole(numbers) and np.ptp(numbers) == column.size - 1
