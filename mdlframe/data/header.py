"""Finding the header among the first rows, and telling titles and totals from data."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mdlframe.data import hints
from mdlframe.data.cells import Cells
from mdlframe.data.numbers import number_in
from mdlframe.data.spelling import folded

TOP = 30  # the header lies within this many rows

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
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum)\b.{0,20}|\(?\d+ (rows?|records?)\b.*", re.I)


def evidence(row: Sequence[str], body: Cells) -> float:
    """The log odds that `row` names the columns of `body`, and is not one of its rows."""
    rows = [body.row(number)[:_COLUMNS_JUDGED] for number in range(len(body))]
    rows = [other for other in rows if other != row[:_COLUMNS_JUDGED]] if _few(row, rows) else rows
    odds = _HEADER_ODDS
    for place, cell in enumerate(row[:_COLUMNS_JUDGED]):
        column = Counter(other[place] if place < len(other) else "" for other in rows)
        if cell or (place and set(column) - {""}):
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
        row, body = cells.row(number), cells.between(number + 1).sample()
        titles_above = all(_is_title(cells, above, number) for above in range(number))
        if titles_above and _spans(row, body):
            odds = evidence(row, body) - (number > 0)
            odds += 20 * bool(wanted and wanted <= set(map(folded, row)))
            odds += 20 * _counts_columns(row, body)
            if odds > best_odds and (len(body) or not number):
                best, best_odds = number, odds
        if row and is_common(cells, number):
            break
    return best, best_odds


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
    return body.is_regular and body.width == len(row) and row[-1] not in last


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _is_title(cells: Cells, number: int, header: int) -> bool:
    row = cells.row(number)
    set_apart = cells.lines[header] - cells.lines[number] > header - number
    narrow = _filled(row) < _filled(cells.row(header))
    return bool(set_apart) or narrow or any(map(hints.is_remark, row))


def is_common(cells: Cells, number: int) -> bool:
    """Whether a row starts with a value that several other rows hold, as no title does."""
    codes = cells.codes[cells.starts[number] : cells.starts[number + 1]]
    return int(np.count_nonzero(cells.codes[:200_000] == codes[np.argmax(codes != 0)])) > 2


def is_strange(cells: Cells, number: int) -> bool:
    """Whether no cell of a row occurs in any other row."""
    codes = cells.codes[cells.starts[number] : cells.starts[number + 1]]
    codes = codes[codes != 0]
    return not is_common(cells, number) and int(np.isin(cells.codes, codes).sum()) == len(codes)


def footer_rows(body: Cells) -> int:
    """How many rows at the end of a table are totals or remarks."""
    found = 0
    for count in range(1, min(5, len(body) - 2) + 1):
        number = len(body) - count
        row = [cell for cell in body.row(number) if cell]
        if not row or is_common(body, number) or number_in(row[0]) >= -math.inf:
            break
        after_gap = body.lines[number] - body.lines[number - 1] > 1
        remark = len(row) == 1 < body.width and " " in row[0] and hints.look(row[0]) != "time"
        set_apart = after_gap and body.lines[number - 1] - body.lines[0] == number - 1
        if _TOTAL.fullmatch(row[0]) or (remark and (set_apart or hints.is_remark(row[0]))):
            found = count
        elif len(row) > 2:
            break
    return found


def basket_titles(cells: Cells) -> int:
    """How many rows at the start of a file of baskets are titles, remarks or headings."""
    sample = cells.between(min(TOP, len(cells) // 2)).sample()
    items = [sample.texts[code] for code in np.unique(sample.codes).tolist() if code]
    numeric = all(map(str.isdecimal, items))
    most_words = max((len(item.split()) for item in items), default=0)
    remarks_are_items = any(map(hints.is_remark, items))
    found = 0
    for number in range(min(TOP, len(cells) - 1)):
        row = [cell for cell in cells.row(number) if cell]
        opens_remark = bool(row) and row[0] in ("#", "%")
        if not row or (is_common(cells, number) and not opens_remark):
            break
        gaps = np.diff(cells.lines[number : number + 5]) > 1
        signs = (
            gaps[0] and not gaps[1:].any() and len(gaps) > 2,
            numeric and len(sample) > 3 and not any(map(str.isdecimal, row)),
            all(map(hints.heads_baskets, row)),
            len(row[0].split()) > max(most_words, 2) + (len(sample) < 20),
        )
        remark = any(map(hints.is_remark, row)) and not remarks_are_items
        if opens_remark or remark or (any(signs) and is_strange(cells, number)):
            found = number + 1
    return found
