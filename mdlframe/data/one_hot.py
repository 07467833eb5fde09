"""One column an item, ticked or counted in the rows that hold it."""

from collections.abc import Sequence

import numpy as np

from mdlframe.arrays import Floats, starts_of
from mdlframe.data.cells import Cells
from mdlframe.data.columns import Column
from mdlframe.data.numbers import NO_NUMBER, decimal_point, has_codes, numbers_in
from mdlframe.data.sheet import Job, Sheet
from mdlframe.data.wording import quoted
from mdlframe.errors import InputError

_TRUTHS = {"0": 0.0, "1": 1.0, "": 0.0, "?": 0.0} | {
    word: float(truth)
    for pair in ("false true", "falsch wahr", "faux vrai", "falso verdadero", "onwaar waar")
    for truth, word in enumerate(pair.split())
}
_TICKS = dict.fromkeys(["x", "✓", "✔"], 1.0)
# Columns of these are categories, unless the file is known to be one-hot.
_ANSWERS = dict.fromkeys(["yes", "y", "t"], 1.0) | dict.fromkeys(["no", "n", "f"], 0.0)


def _amounts(column: Column, words: dict[str, float]) -> Floats:
    """How many of the item each value stands for, or NaN."""
    if len(column.values) <= 8 and all(value.lower() in words for value in column.values):
        return np.array([words[value.lower()] for value in column.values])
    amounts = numbers_in(column.values, decimal_point(column.examples()) or ".")
    for code in np.flatnonzero(np.isnan(amounts)).tolist():
        word = column.values[code].lower()
        amounts[code] = words.get(word, 0.0 if word in NO_NUMBER else np.nan)
    return amounts


def fits(columns: Sequence[Column]) -> bool:
    """Whether all columns are yes-or-no, or else are counts that are mostly zero."""
    zeros = cells = 0
    for column in sorted(columns, key=lambda column: len(column.values)):
        ticked = column.distinct == 1 and column.filled < column.size
        amounts = _amounts(column, _TRUTHS | _TICKS if ticked else _TRUTHS)
        if not (amounts >= 0).all() or (amounts % 1).any() or has_codes(column.values):
            return False
        if amounts.max() > 1:
            zeros, cells = zeros + column.counts[amounts == 0].sum(), cells + column.size
    return len(columns) > 1 and (not cells or 2 * zeros > cells)


def baskets(sheet: Sheet, job: Job) -> Cells:
    """For each row, the headings of the columns that are ticked in it."""
    holders, counted, words = [], False, _TRUTHS | _TICKS | _ANSWERS
    for column in sheet.columns:
        amounts = _amounts(column, words)
        if len(wrong := np.flatnonzero(np.isnan(amounts))):
            raise InputError(
                f"column {quoted(column.name)} holds {quoted(column.values[wrong[0]])}, which is "
                "neither a count nor true or false; name the column with --id, --label or "
                "--ignore, or use --layout table"
            )
        counted |= bool(((amounts != 0) & (amounts != 1)).any())
        holders.append(column.rows_with(amounts > 0))
    if counted:
        job.notices.append("A row holds an item if its count is above zero; amounts are not used.")
    names = [sheet.headings.get(column.name) or column.name for column in sheet.columns]
    rows = np.concatenate(holders)
    codes = np.repeat(np.arange(1, len(names) + 1, dtype=np.int32), list(map(len, holders)))
    starts = starts_of(np.bincount(rows, minlength=sheet.size))
    return Cells.of(["", *names], codes[np.argsort(rows, kind="stable")], starts)
