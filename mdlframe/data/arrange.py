"""From rows of cells to a sheet: where the data starts, and whether it is a table or baskets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdlframe.data import header as headers
from mdlframe.data import hints, lists, margins, roles
from mdlframe.data.cells import Cells, sample_rows
from mdlframe.data.delimited import SPACE
from mdlframe.data.matching import as_saved, mostly_known
from mdlframe.data.positions import Positions, without_padding
from mdlframe.data.sheet import Job, Names, Sheet, column_names
from mdlframe.data.slicing import basket_sheet, headed_baskets, leave_out, table_sheet
from mdlframe.data.wording import quoted
from mdlframe.errors import InputError
from mdlframe.wording import counted


def arrange(cells: Cells, job: Job) -> Sheet:
    """For a file or a worksheet, of which nothing is known."""
    blank = cells.blank_rows()
    if inner := int(np.trim_zeros(~blank, "b").size - np.count_nonzero(~blank)):
        job.notices.append(f"Skipped {counted(inner, 'blank line')}.")
    cells = cells.where(~blank)
    if len(cells) > 2 and all(cells.row(n)[0].startswith("```") for n in (0, len(cells) - 1)):
        leave_out(cells, [0, len(cells) - 1], "around the data", job)
        cells = cells.between(1, len(cells) - 1)
    if cells.width == 1 and (mark := lists.separator_in(cells.column(0, ""))):
        job.notices.append(f"Each line is a single cell, so it was split at {quoted(mark)}.")
        cells = replace(lists.split(cells.column(0, ""), mark), lines=cells.lines)
        cells = cells.where(~cells.blank_rows())
    if not len(cells):
        raise InputError("it has no rows")
    if titles := margins.titles(cells):
        leave_out(cells, range(titles), "above the data", job)
        cells = cells.between(titles)
    if job.saved and (sheet := as_saved(cells, job.saved, job)):
        return sheet
    layout = job.options.layout
    number, odds = headers.find(cells, job.named)
    header = [] if number is None else cells.row(number)
    sure = number is not None and _is_sure(cells, number, odds, job)
    body = cells.sample(
        0 if number is None else number + (sure or margins.is_strange(cells, number))
    )
    if layout is None and len(cells) == 1 and job.separator != SPACE and cells.width > 1:
        raise InputError(
            "its only line is a header with no rows, or else one basket; "
            "for a basket, use --layout basket"
        )
    if layout == "basket" or (layout is None and holds_baskets(body, header, sure, job)):
        return headed_baskets(cells, number if sure else None, job)
    if job.separator == SPACE and not sure and odds < headers.SURE:
        number = None
    return table_sheet(cells, number, job)


def arrange_columns(sheet: Sheet, job: Job) -> Sheet:
    """For a frame, whose columns may yet be padded baskets."""
    layout = job.options.layout or (job.saved.layout if job.saved else None)
    if layout not in (None, "basket") or any(column.holds_lists for column in sheet.columns):
        return sheet
    if job.options.layout is None:
        rows = sample_rows(sheet.size, sheet.size * len(sheet.columns))
        picked = [
            column.of(column.name, column.values, column.codes[rows]) for column in sheet.columns
        ]
        sample = Cells.from_columns(picked, len(rows))
        known = job.saved is not None and mostly_known(sample, job.saved)
        if not known and not holds_baskets(sample, sheet.header, bool(sheet.header), job):
            return sheet
    cells = Cells.from_columns(sheet.columns, sheet.size)
    return replace(basket_sheet(cells, sheet.header, job), row_ids=sheet.row_ids)


def _is_sure(cells: Cells, number: int, odds: float, job: Job) -> bool:
    """Whether a row is a header even if the rows below it turn out to be baskets."""
    row, body = cells.row(number), cells.sample(number + 1)
    series = [row[place] for place in hints.numbered_places(row)]
    if job.separator == SPACE and (not body.is_regular or any(map(str.isdecimal, row))):
        return False
    if len(row) > 20 + 4 * cells.between(number + 1).width:
        return False
    if odds >= headers.CERTAIN and any(map(str.isdecimal, series)):
        return True
    copies = int(cells.copies_of(cells.row_codes(number)).sum()) if series else 1
    if not margins.is_strange(cells, number, copies if 10 * copies < len(cells) else 1):
        return odds >= headers.CERTAIN and not margins.is_common(cells, number) and body.is_regular
    if copies == 1 and margins.is_among(row, body) and not (series and row[-1] and body.is_regular):
        return False
    chance = Positions.of(body).lone ** sum(map(bool, row))
    return (
        chance < 0.02
        or odds > 1.5 * headers.SURE
        or (bool(series) and all(map(hints.names_item, series)))
    )


def holds_baskets(body: Cells, header: Sequence[str], sure: bool, job: Job) -> bool:
    """Whether these rows are baskets. `sure` says that `header` cannot be one of them."""
    if job.options.item is not None or not len(body):
        return not sure and job.options.item is None
    sample = without_padding(body)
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
    if seen.like_padding and seen.short > 0.3 and seen.wandering > 0.3 and not seen.fractions:
        return True
    if seen.uneven > 0.1 or (seen.uneven and spaced):
        return seen.gapped < 0.3 or seen.like_sets
    if seen.fractions or (seen.gapped > 0.05 and not seen.like_sets):
        return False
    uneven_words = seen.short > 0.2 and seen.width > 2 and seen.lone > 0.15
    if seen.rows < 15 and seen.alike and not seen.repeats and (seen.wandering or uneven_words):
        return True  # too few rows to show more than that nothing speaks for a table
    if not seen.repeats and (spaced or (seen.rising and seen.whole_numbers and seen.width > 2)):
        return True
    # Measurements over a wide range do not repeat within a row either.
    telling = not seen.whole_numbers or seen.chance_repeats >= 3 or seen.rising
    if seen.like_sets and telling and (not seen.closed_columns or seen.rising or seen.lone > 0.3):
        return True
    undecided = seen.like_draws and (not seen.whole_numbers or seen.repeated < 0.02)
    undecided |= not (telling or seen.repeats) and seen.rows >= 15 and seen.lone > 0.3
    if undecided and not spaced:
        raise InputError(
            f"its rows could be baskets of {seen.width} items or a table without a header; "
            "say which with --layout basket or --layout table"
        )
    return undecided
