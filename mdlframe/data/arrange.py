"""From rows of cells to a sheet: where the data starts, and whether it is a table or baskets."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdlframe.data import header as headers
from mdlframe.data import hints, lists, roles
from mdlframe.data.cells import Cells
from mdlframe.data.delimited import SPACE
from mdlframe.data.positions import Positions, without_padding
from mdlframe.data.schema import Schema
from mdlframe.data.sheet import Job, Names, Sheet, column_names
from mdlframe.data.slicing import basket_sheet, leave_out, table_sheet
from mdlframe.data.spelling import folded
from mdlframe.data.wording import counted, quoted
from mdlframe.errors import InputError

_SURE = 4.0  # log odds


def arrange(cells: Cells, job: Job) -> Sheet:
    """For a file or a worksheet, of which nothing is known."""
    blank = cells.blank_rows()
    if blank.all():
        raise InputError("it has no rows")
    if inner := int(blank[: len(blank) - np.argmin(blank[::-1])].sum()):
        job.notices.append(f"Skipped {counted(inner, 'blank line')}.")
    cells = cells.where(~blank)
    if cells.width == 1 and (mark := lists.mark_in(cells.column(0, ""))):
        job.notices.append(f"Each line is a single cell, so it was split at {quoted(mark)}.")
        cells = replace(lists.split(cells.column(0, ""), mark), lines=cells.lines)
    if job.saved and (sheet := _as_saved(cells, job.saved, job)):
        return sheet
    layout = job.options.layout
    number, odds = headers.find(cells, job.named)
    header = [] if number is None else cells.row(number)
    body = cells if number is None else cells.between(number + 1)
    sure = number is not None and _is_sure(cells, number, odds, job)
    if layout is None and len(cells) == 1 and job.separator != SPACE and cells.width > 1:
        raise InputError(
            "its only line is a header with no rows, or else one basket; "
            "for a basket, use --layout basket"
        )
    if layout == "basket" or (layout is None and holds_baskets(body, header, sure, job)):
        return _baskets(cells, number if sure else None, job)
    if job.separator == SPACE and not sure and odds < _SURE:
        number = None
    return table_sheet(cells, number, job)


def arrange_columns(sheet: Sheet, job: Job) -> Sheet:
    """For a frame, whose columns may yet be padded baskets."""
    layout = job.options.layout or (job.saved.layout if job.saved else None)
    if layout not in (None, "basket") or any(column.holds_lists for column in sheet.columns):
        return sheet
    if job.options.layout is None:
        rows = np.unique(
            np.linspace(0, sheet.size - 1, 30_000 // len(sheet.columns) + 50, dtype=int)
        )
        picked = [
            column.of(column.name, column.values, column.codes[rows]) for column in sheet.columns
        ]
        sample = Cells.from_columns(picked, len(rows))
        known = job.saved is not None and _mostly_known(sample, job.saved)
        if not known and not holds_baskets(sample, sheet.header, bool(sheet.header), job):
            return sheet
    cells = Cells.from_columns(sheet.columns, sheet.size)
    return replace(basket_sheet(cells, sheet.header, job), row_ids=sheet.row_ids)


def _is_sure(cells: Cells, number: int, odds: float, job: Job) -> bool:
    """Whether a row is a header even if the rows below it turn out to be baskets."""
    row, body = cells.row(number), cells.between(number + 1).sample()
    series = [row[place] for place in hints.numbered_places(row)]
    if job.separator == SPACE and (not body.is_regular or any(map(str.isdecimal, row))):
        return False
    if odds >= 20 and any(map(str.isdecimal, series)):
        return True
    if not headers.is_strange(cells, number):
        return odds >= 20 and not headers.is_common(cells, number) and body.is_regular
    chance = Positions.of(body).lone ** sum(map(bool, row))
    return chance < 0.02 or (bool(series) and all(map(hints.names_item, series)))


def holds_baskets(body: Cells, header: Sequence[str], sure: bool, job: Job) -> bool:
    """Whether these rows are baskets. `sure` says that `header` cannot be one of them."""
    if job.options.item is not None or not len(body):
        return not sure and job.options.item is None
    sample = without_padding(body.sample())
    series = hints.numbered_places(header) if sure else []
    names = Names(column_names(header, sample.width))
    side = {place for name in job.kept_out if (place := names.find(name)) is not None}
    if series:
        side |= set(range(len(header))) - set(series)
    elif job.separator != SPACE:
        side |= set(roles.leading_keys(sample))
    seen = Positions.of(sample.without(side))
    if seen.vocabulary <= 2 and seen.repeated > 0.2 and seen.uneven < 0.1:
        return False
    ragged = seen.like_padding and (seen.like_sets or seen.like_draws)
    if series:
        of_items = hints.names_item(header[series[0]]) and seen.like_padding and seen.repeated < 0.2
        return ragged or of_items or (seen.like_sets and not seen.closed_columns)
    if sure:
        return ragged and seen.short > 0.2 and not seen.closed_columns
    if seen.width == 1:
        return not roles.is_measured(sample.without(side).column(0, "")) and not (header and side)
    return _without_header(seen, ragged, job)


def _without_header(seen: Positions, ragged: bool, job: Job) -> bool:
    spaced = job.separator == SPACE
    if ragged and seen.short > 0.05:
        return True
    if seen.uneven > 0.1 or (seen.uneven and spaced):
        return seen.gapped < 0.3 or seen.like_sets
    if seen.fractions or (seen.gapped > 0.05 and not seen.like_sets):
        return False
    if not seen.repeats and (spaced or (seen.rising and seen.whole_numbers and seen.width > 2)):
        return True
    if seen.like_sets and (not seen.closed_columns or seen.rising or seen.lone > 0.3):
        return True
    undecided = seen.like_draws and (not seen.whole_numbers or seen.repeated < 0.02)
    if undecided and not spaced:
        raise InputError(
            f"its rows could be baskets of {seen.width} items or a table without a header; "
            "say which with --layout basket or --layout table"
        )
    return undecided


def _baskets(cells: Cells, number: int | None, job: Job) -> Sheet:
    start = headers.basket_titles(cells) if number is None else number + 1
    header = cells.row(start - 1) if start else []
    wanted = {folded(name) for name in job.named}
    if number is None and not all(
        hints.heads_baskets(c) or folded(c) in wanted for c in header if c
    ):
        header = []
    leave_out(cells, range(start - bool(header)), "above the data", job)
    if header:
        job.notices.append(f"Line {cells.lines[start - 1]} was read as a header, not as a basket.")
    elif len(cells) > start + 5 and job.separator != SPACE and headers.is_strange(cells, start):
        job.notices.append(
            f"Line {cells.lines[start]} was read as a basket, though no other holds "
            f"{quoted(max(cells.row(start), key=len))}; delete it if it is a title or a header."
        )
    return basket_sheet(cells.between(start), header, job)


def _as_saved(cells: Cells, saved: Schema, job: Job) -> Sheet | None:
    """Even a single row can be arranged, given the columns and items of an earlier file."""
    if job.options.layout not in (None, saved.layout):
        return None
    number = _saved_header(cells, saved)
    if saved.layout == "basket" and saved.item is None:
        fits = number is not None or len(cells) < 3 or _mostly_known(cells.sample(), saved)
        return _baskets(cells, number, job) if fits else None
    if number is not None:
        return table_sheet(cells, number, job)
    if saved.layout != "table" and _mostly_known(cells.sample(), saved):
        return None
    number, odds = headers.find(cells, job.named)
    values = {folded(value) for rule in saved.rules for value in rule.spellings}
    if number is not None and odds >= _SURE and values.isdisjoint(map(folded, cells.row(number))):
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
    rows = [set(map(folded, cells.row(n))) - {""} for n in range(min(headers.TOP, len(cells)))]
    number = max(range(len(rows)), key=lambda n: len(rows[n] & known))
    enough = 2 * len(rows[number] & known) >= max(1, min(len(rows[number]), len(known)))
    return number if saved.has_header and enough else None


def _mostly_known(sample: Cells, saved: Schema) -> bool:
    known = set(map(folded, saved.items))
    codes, counts = np.unique(sample.codes[sample.codes != 0], return_counts=True)
    found = np.array([folded(sample.texts[code]) in known for code in codes.tolist()], np.bool_)
    return bool(counts[found].sum() > 0.55 * counts.sum())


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
        f"but the model was fitted to {len(saved.names)}: {', '.join(saved.names[:30])}"
    )
