"""Telling the titles above the data, and the totals below it, from its rows."""

import re
from collections.abc import Collection

import numpy as np

from mdlframe.data import hints
from mdlframe.data.cells import Cells
from mdlframe.data.spelling import folded

TOP = 30  # the data starts within this many rows

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum)(:|\s.{0,20})?|\(?\d+ (rows?|records?)\b.*", re.I)


def is_common(cells: Cells, number: int) -> bool:
    """Whether a row starts with a value that several other rows hold, as no title does."""
    codes = cells.row_codes(number)
    return int(np.count_nonzero(cells.codes[:200_000] == codes[np.argmax(codes != 0)])) > 2


def is_strange(cells: Cells, number: int, copies: int = 1) -> bool:
    """Whether no cell of a row occurs outside it and its copies."""
    codes = cells.row_codes(number)
    codes = codes[codes != 0]
    if copies == 1 and is_common(cells, number):
        return False
    return int(np.isin(cells.codes[:2_000_000], codes).sum()) <= copies * len(codes)


def titles(cells: Cells, any_width: bool = False, headings: Collection[str] = ()) -> int:
    """How many rows at the start are titles or export details.

    They must be narrower than the data, so that a header is spared, unless `any_width` is set.
    """
    sample = cells.sample(min(TOP, len(cells) // 2))
    lengths = sample.filled_lengths()
    usual, is_table = np.median(lengths), np.mean(lengths == lengths.max()) > 0.9
    values = [sample.texts[code] for code in np.unique(sample.codes).tolist() if code]
    numeric = len(sample) > 3 and all(map(str.isdecimal, values))
    most_words = max(2, *(len(value.split()) for value in values)) + (len(sample) < 20)
    found = 0
    for number in range(min(TOP, len(cells) - 1)):
        row = cells.row(number)
        filled = [cell for cell in row if cell]
        is_comment = filled[0] in ("#", "%") and filled[0] not in values
        if is_common(cells, number) and not is_comment:
            break
        width = max(place + 1 for place, cell in enumerate(row) if cell)
        if width >= usual and not (any_width or is_comment):
            break
        gaps = np.diff(cells.lines[number : number + 5]) > 1
        signs = (
            gaps[0] and not gaps[1:].any() and len(gaps) > 2,
            len(filled[0].split()) > most_words,
            is_table and width == 1 < usual - 1 and hints.look(filled[0]) == "word",
            any_width and numeric and not any(map(str.isdecimal, filled)),
            any_width and is_heading(filled, headings) and not is_among(filled, sample),
        )
        if is_comment or _has_remark(row, sample) or (any(signs) and is_strange(cells, number)):
            found = number + 1
    return found


def is_heading(row: list[str], named: Collection[str]) -> bool:
    """Whether a row reads like `id,items`, or holds columns that the user has named."""
    wanted = set(map(folded, named))
    return all(hints.heads_baskets(cell) or folded(cell) in wanted for cell in row if cell)


def is_among(row: list[str], sample: Cells) -> bool:
    """Whether a row's cells differ from other values only in their digits, as `item7` does."""
    stems = {sample.texts[code].rstrip("0123456789") for code in np.unique(sample.codes).tolist()}
    numbered = [cell for cell in row if cell[-1:].isdecimal() and not cell.isdecimal()]
    return len(numbered) == sum(map(bool, row)) and all(
        cell.rstrip("0123456789") in stems for cell in numbered
    )


def _has_remark(row: list[str], sample: Cells) -> bool:
    """Whether a cell reads like a remark, in a column whose other cells do not."""
    return any(
        hints.is_remark(cell) and not any(map(hints.is_remark, sample.column(place, "").values))
        for place, cell in enumerate(row[:20])
    )


def footer_rows(body: Cells) -> int:
    """How many rows at the end of a table are totals or remarks."""
    found = 0
    for count in range(1, min(5, len(body) - 2) + 1):
        number = len(body) - count
        row = [cell for cell in body.row(number) if cell]
        if not row or is_common(body, number) or hints.look(row[0]) in ("number", "time"):
            break
        after_gap = body.lines[number] - body.lines[number - 1] > 1
        set_apart = after_gap and body.lines[number - 1] - body.lines[0] == number - 1
        sentence = len(row) == 1 < body.width and " " in row[0]
        total = _TOTAL.fullmatch(row[0]) and "word" not in map(hints.look, row[1:])
        if total or (sentence and (set_apart or hints.is_remark(row[0]))):
            found = count
        elif len(row) > 2:
            break
    return found
