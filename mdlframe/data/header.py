"""Finding the header among the first rows."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mdlframe.data import hints
from mdlframe.data.cells import Cells
from mdlframe.data.margins import TOP, is_common, is_strange
from mdlframe.data.numbers import number_in
from mdlframe.data.spelling import folded

SURE, CERTAIN = 4.0, 20.0  # log odds

# How headings look, and how often one also occurs as a value of its own column.
_HEADING_LOOKS = {
    "word": 0.8,
    "code": 0.12,
    "number": 0.02,
    "missing": 0.03,
    "list": 0.02,
    "time": 0.005,
}
_HEADING_RECURS = 0.03
_HEADER_ODDS = 1.5
_COLUMNS_JUDGED = 60


def evidence(row: Sequence[str], body: Cells) -> float:
    """The log odds that `row` names the columns of `body`, and is not one of its rows."""
    rows = [body.row(number)[:_COLUMNS_JUDGED] for number in range(len(body))]
    rows = [other for other in rows if other != row[:_COLUMNS_JUDGED]] if _few(row, rows) else rows
    odds = _HEADER_ODDS
    for place, cell in enumerate(row[:_COLUMNS_JUDGED]):
        column = Counter(other[place] if place < len(other) else "" for other in rows)
        if cell or ((place or "" in column) and set(column) - {""}):
            odds += _cell_evidence(cell, column) - (cell in row[:place])
    return odds


def _few(row: Sequence[str], rows: list[list[str]]) -> bool:
    """Joined files repeat their header now and then."""
    return rows.count(list(row[:_COLUMNS_JUDGED])) <= max(len(rows) >= 6, 0.05 * len(rows))


def _cell_evidence(cell: str, column: Counter[str]) -> float:
    size, look = column.total() + 1, hints.look(cell)
    if cell in column:
        return math.log(_HEADING_RECURS * (0.3 if look == "number" else 1))
    alike = {value: count for value, count in column.items() if hints.look(value) == look}
    new_and_alike = sum(count == 1 for count in alike.values()) + 0.5
    if look == "number" and _far_out(number_in(cell), [number_in(value) for value in alike]):
        return math.log(0.2 * size)
    if look == "word" and hints.heads_baskets(cell):
        new_and_alike /= 10
    return math.log(_HEADING_LOOKS[look] * size / new_and_alike)


def _far_out(number: float, others: list[float]) -> bool:
    low, high = min(others, default=number), max(others, default=number)
    return len(others) > 3 and not low - 3 * (high - low) <= number <= high + 3 * (high - low)


def find(cells: Cells, named: Sequence[str]) -> tuple[int | None, float]:
    """The row most likely to be a table's header, with its log odds. `named` are known headings."""
    wanted = {folded(name) for name in named if not re.fullmatch(r"c\d+", name)}
    best, best_odds = None, 0.0
    for number in range(min(TOP, len(cells))):
        row, body = cells.row(number), cells.sample(number + 1)
        titles_above = all(_is_title(cells, above, number) for above in range(number))
        if titles_above and _spans(row, body):
            odds = evidence(row, body) - (number > 0)
            if (wanted and wanted <= set(map(folded, row))) or _counts_columns(row, body):
                odds = max(odds, 0) + CERTAIN
            if odds > best_odds and (len(body) or not number):
                best, best_odds = number, odds
        if row and is_common(cells, number):
            break
    return best, best_odds


def is_continued(body: Cells) -> bool:
    """Whether the row under a header is more of it, such as units: words where numbers are due."""
    if len(body) < 10 or not is_strange(body, 0):
        return False
    row, sample = body.row(0), body.sample(1)
    looks = {(hints.look(cell), place) for place, cell in enumerate(row[:_COLUMNS_JUDGED]) if cell}
    if any(look in ("number", "time") for look, _ in looks):
        return False
    return any(
        {hints.look(text) for text in sample.column(place, "").examples()} == {"number"}
        for _, place in looks
    )


def _spans(row: Sequence[str], body: Cells) -> bool:
    """Whether a row reaches over the columns in use. R leaves out the heading of its row names."""
    if not len(body):
        return True
    width = int(np.sort(body.filled_lengths())[(len(body) - 1) * 3 // 4])
    used = min(width, len(np.unique(body.places()[1][body.codes != 0])))
    return len(row) >= width - has_row_names(row, body) and 2 * _filled(row) >= used


def has_row_names(row: Sequence[str], body: Cells) -> bool:
    longer = (body.lengths == len(row) + 1).all() and body.codes_at(len(row)).any()
    return bool(longer) and len(row) > 1 and len(np.unique(body.codes_at(0))) == len(body)


def _counts_columns(row: list[str], body: Cells) -> bool:
    """Whether a row is `0,1,2,...`, as pandas writes for columns without names."""
    numbers = row[1:] if row[0] == "" else row
    if len(numbers) < 2 or numbers != [str(number) for number in range(len(numbers))]:
        return False
    last = {body.texts[code] for code in body.codes_at(len(row) - 1).tolist()}
    unlike = row[-1] not in last or row[0] == "" or ("" in last and len(row) > 2)
    return body.is_regular and body.width == len(row) and unlike


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _is_title(cells: Cells, number: int, header: int) -> bool:
    row = cells.row(number)
    set_apart = cells.lines[header] - cells.lines[number] > header - number
    narrow = _filled(row) < _filled(cells.row(header))
    return bool(set_apart) or narrow or any(map(hints.is_remark, row))
