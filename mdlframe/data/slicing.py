"""Cutting rows of cells into the columns of a table, or into baskets and the columns beside."""

from collections.abc import Sequence

import numpy as np

from mdlframe.arrays import Ids
from mdlframe.data import header as headers
from mdlframe.data import hints, margins, roles
from mdlframe.data.cells import Cells
from mdlframe.data.delimited import SPACE
from mdlframe.data.positions import without_padding
from mdlframe.data.sheet import Job, Names, Sheet, column_names
from mdlframe.data.spelling import folded
from mdlframe.data.wording import listed
from mdlframe.errors import InputError
from mdlframe.wording import counted


def leave_out(cells: Cells, rows: Sequence[int], where: str, job: Job) -> None:
    if rows:
        texts = [" ".join(filter(None, cells.row(row))) for row in rows]
        job.notices.append(f"Left out {counted(len(rows), 'line')} {where}: {listed(texts, 3)}.")


def table_sheet(cells: Cells, number: int | None, job: Job, names: Sequence[str] = ()) -> Sheet:
    """The table under the header in row `number`. Without one, `names` may name the columns."""
    start = number or 0
    leave_out(cells, range(start), "above the data", job)
    header = list(names) if number is None else cells.row(number)
    body = cells.between(start + (number is not None))
    if number is not None:
        body = without_copies(body, cells.row_codes(number), job)
    elif not names:
        job.notices.append("Found no header, so the columns are named c1, c2 and so on.")
    if not len(body):
        raise InputError("it has a header but no rows")
    if number is not None and headers.is_continued(body):
        leave_out(body, [0], "under the header", job)
        body = body.between(1)
    if footer := margins.footer_rows(body):
        leave_out(body, range(len(body) - footer, len(body)), "below the data", job)
        body = body.between(0, len(body) - footer)
    if number is not None and headers.has_row_names(header, body.sample()):
        header = ["", *header]
    width = _checked_width(body, header, job)
    all_names = column_names(header, width)
    columns = [body.column(place, name) for place, name in enumerate(all_names)]
    headings = [*header, *[""] * (width - len(header))]
    kept = [place for place in range(width) if headings[place] or any(columns[place].values)]
    if not header:  # an empty column among others keeps its place, for the sake of new rows
        kept = list(range(max(kept) + 1))
    return Sheet(
        len(body),
        [columns[place] for place in kept],
        header=[headings[place] for place in kept] if header else (),
        names=[all_names[place] for place in kept],
    )


def without_copies(body: Cells, header: Ids, job: Job) -> Cells:
    copies = body.copies_of(header)
    if copies.any() and np.count_nonzero(header) > 1:
        job.notices.append(f"Left out {counted(int(copies.sum()), 'line')} repeating the header.")
        return body.where(~copies)
    return body


def _checked_width(body: Cells, header: Sequence[str], job: Job) -> int:
    """The number of columns. A longer row is refused, since its cells may have shifted."""
    if body.is_regular and (not header or body.width == len(header)):
        return body.width
    lengths = body.lengths
    usual = int(np.bincount(lengths).argmax())
    width = len(header) or (body.width if job.options.layout else usual)
    long = body.where(lengths > width)
    if len(overfull := np.flatnonzero(long.filled_lengths() > width)):
        raise InputError(
            f"line {long.lines[overfull[0]]:,} has {long.lengths[overfull[0]]} cells, but the "
            f"table has {counted(width, 'column')}; put quotes around a cell that holds the "
            "separator, or use --layout basket if the rows are baskets"
        )
    needed = max((place + 1 for place, name in enumerate(header) if name), default=usual)
    if len(short := np.flatnonzero(lengths < min(needed, width))):
        job.notices.append(
            f"The last cells are missing in {counted(len(short), 'row')}, first on line "
            f"{body.lines[short[0]]:,}; they were read as empty."
        )
    return width


def basket_sheet(body: Cells, header: Sequence[str], job: Job, guess: bool = True) -> Sheet:
    """Baskets, and the columns beside them that the options, header or content set apart."""
    if not len(body):
        raise InputError("it has a header but no rows")
    names = column_names(header, min(body.width, 1000))
    index = Names(names)
    side = {index.require(name) for name in job.kept_out}
    series = set(hints.numbered_places(header))
    if series:
        side |= {place for place, name in enumerate(header) if place not in series and name}
        side |= set() if header[0] else {0}
    if job.saved:
        side |= _saved_side(body, index, bool(header), job)
    elif guess and job.separator != SPACE:
        side |= set(roles.leading_keys(body))
    if any(header[1:]) and not series and not hints.names_item(header[0]) and len(header) < 4:
        side.add(0)
    items = body.without(side)
    unpadded = without_padding(items) if guess else items
    if unpadded is not items:
        padding = sorted(set(items.texts) - set(unpadded.texts))
        job.notices.append(
            f"Read {listed(padding)} at the ends of rows as padding, not as an item."
        )
    columns = [body.column(place, names[place]) for place in sorted(side)]
    return Sheet(len(body), columns, unpadded, header, names[: max(len(header), *side, -1) + 1])


def _saved_side(body: Cells, index: Names, has_header: bool, job: Job) -> set[int]:
    """The saved columns beside the baskets. New rows may lack them, and hold items there."""
    assert job.saved is not None
    saved, sample = job.saved, body.sample()
    known = set(map(folded, saved.items))
    side = set()
    for name in [*saved.id, *saved.left_out, *(rule.name for rule in saved.rules), saved.label]:
        if name is not None and (place := index.find(name)) is not None:
            cells = [folded(text) for text in sample.column(place, name).texts()]
            if has_header or 2 * sum(cell in known for cell in cells) < len(cells):
                side.add(place)
    return side


def headed_baskets(cells: Cells, number: int | None, job: Job) -> Sheet:
    """The baskets under the header in row `number`, or else under any titles and headings."""
    named = [*job.named, *(job.saved.names if job.saved and job.saved.has_header else ())]
    start = margins.titles(cells, True, named) if number is None else number + 1
    has_header = start and (number is not None or margins.is_heading(cells.row(start - 1), named))
    leave_out(cells, range(start - bool(has_header)), "above the data", job)
    body = cells.between(start)
    if has_header:
        job.notices.append(f"Line {cells.lines[start - 1]} was read as a header, not as a basket.")
        body = without_copies(body, cells.row_codes(start - 1), job)
    elif len(body) > 5 and job.separator != SPACE and margins.is_strange(body, 0):
        job.notices.append(
            f"Line {body.lines[0]} was read as a basket, though no other holds "
            f"{listed(list(filter(None, body.row(0))), 3)}; delete it if it is a title or a header."
        )
    return basket_sheet(body, cells.row(start - 1) if has_header else [], job)
