"""Arranging new rows by a saved schema, so that even a single row is read as the first were."""

import re

import numpy as np

from mdlframe.data import header as headers
from mdlframe.data.cells import Cells
from mdlframe.data.margins import TOP
from mdlframe.data.schema import Schema
from mdlframe.data.sheet import Job, Sheet
from mdlframe.data.slicing import headed_baskets, leave_out, table_sheet
from mdlframe.data.spelling import folded
from mdlframe.data.wording import listed
from mdlframe.errors import InputError
from mdlframe.wording import counted


def as_saved(cells: Cells, saved: Schema, job: Job) -> Sheet | None:
    """The sheet, or None if these rows seem to have another layout than the saved."""
    if job.options.layout not in (None, saved.layout):
        return None
    number = _saved_header(cells, saved)
    if saved.layout == "basket" and saved.item is None:
        fits = number is not None or len(cells) < 3 or mostly_known(cells.sample(), saved)
        return headed_baskets(cells, number, job) if fits else None
    below = cells.sample(0 if number is None else number + 1)
    if (number is None or saved.layout == "one-hot") and mostly_known(below, saved, 0.8):
        return None
    if number is not None:
        return table_sheet(cells, number, job)
    number, odds = headers.find(cells, job.named)
    values = {folded(value) for rule in saved.rules for value in rule.spellings}
    if (
        number is not None
        and odds >= headers.SURE
        and values.isdisjoint(map(folded, cells.row(number)))
    ):
        if saved.has_header:
            return table_sheet(cells, number, job)
        leave_out(cells, range(number + 1), "above the data", job)
        cells = cells.between(number + 1)
    return table_sheet(cells, None, job, _names_by_position(cells, saved, job))


def _saved_header(cells: Cells, saved: Schema) -> int | None:
    """The first row that holds the most saved headings."""
    known = {folded(name) for name in saved.names if not re.fullmatch(r"c\d+", name)}
    if saved.layout == "basket":
        known -= set(map(folded, saved.items))
    rows = [set(map(folded, cells.row(n))) - {""} for n in range(min(TOP, len(cells)))]
    number = max(range(len(rows)), key=lambda n: len(rows[n] & known))
    enough = 2 * len(rows[number] & known) >= max(1, min(len(rows[number]), len(known)))
    return number if saved.has_header and enough else None


def mostly_known(sample: Cells, saved: Schema, share: float = 0.55) -> bool:
    """Whether the cells are the saved items, and so make baskets."""
    known = set(map(folded, saved.items)) - ({"0", "1"} if saved.layout == "one-hot" else set())
    codes, counts = np.unique(sample.codes[sample.codes != 0], return_counts=True)
    found = np.array([folded(sample.texts[code]) in known for code in codes.tolist()], np.bool_)
    return bool(counts[found].sum() > share * counts.sum())


def _names_by_position(cells: Cells, saved: Schema, job: Job) -> list[str]:
    unlabelled = [name for name in saved.names if name != saved.label]
    filled = int(cells.sample().filled_lengths().max(initial=0))
    for names in (saved.names, unlabelled):
        if filled <= len(names) <= cells.width:
            if saved.has_header:
                job.notices.append("Found no header, so the columns were matched by position.")
            return names
    raise InputError(
        f"it has {counted(cells.width, 'column')} and no header that names them, "
        f"but the model was fitted to {len(saved.names)}: {listed(saved.names, 30)}"
    )
