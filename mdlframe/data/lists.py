"""Columns whose cells are lists, such as `tea;jam` or `['tea', 'jam']`."""

import numpy as np

from mdlframe.arrays import take_runs
from mdlframe.data import hints
from mdlframe.data.cells import Cells
from mdlframe.data.columns import LIST_MARK, Column
from mdlframe.data.positions import Positions


def mark_in(column: Column) -> str | None:
    """The mark between the items, if the cells are lists and not, say, `Smith, John`."""
    if column.holds_lists:
        return LIST_MARK
    examples = column.examples()
    for mark in ";|,":
        marked = [text for text in examples if mark in text]
        if len(marked) < max(2, 0.3 * len(examples)):
            continue
        if all(hints.look(text) in ("number", "time") for text in marked):
            continue
        seen = Positions.of(Cells.from_rows(_parts(text, mark) for text in examples))
        bracketed = all(text[0] + text[-1] in ("[]", "{}") for text in marked)
        varied = seen.uneven > 0 and seen.wandering >= 0.08
        if (bracketed and seen.uneven) or ((varied or seen.like_sets) and seen.lone < 0.75):
            return mark
    return None


def separator_in(lines: Column) -> str | None:
    """The separator, if a file's only column holds whole lines, as a spreadsheet may save them."""
    examples = lines.examples()
    for mark in "\t;|,":
        counts = [text.count(mark) for text in examples]
        if all(hints.look(text) in ("number", "time") for text in examples) and any(counts):
            return mark if max(counts) > 2 else None
        if len(counts) > 1 and min(counts) > 0 and 2 * counts.count(max(counts)) > len(counts):
            return mark
    return mark_in(lines)


def _parts(text: str, mark: str) -> list[str]:
    if mark != LIST_MARK and text[:1] + text[-1:] in ("[]", "{}"):
        return [part.strip().strip("'\"") for part in text[1:-1].split(mark)]
    return text.split(mark)


def split(column: Column, mark: str) -> Cells:
    """A row of cells for each cell of the column."""
    distinct = Cells.from_rows(_parts(text, mark) for text in column.values)
    starts, codes = take_runs(distinct.starts, distinct.codes, column.codes.astype(np.int64))
    return Cells.of(distinct.texts, codes, starts)
