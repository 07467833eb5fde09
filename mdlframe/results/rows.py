"""The user's names for rows: their ids, or else their numbers from 1."""

from collections.abc import Sequence

import numpy as np

from mdlframe.arrays import Ints
from mdlframe.data import Reading
from mdlframe.errors import InputError
from mdlframe.wording import listed


def row_ids(reading: Reading) -> Sequence[str] | Ints:
    return np.arange(1, len(reading) + 1) if reading.row_ids is None else list(reading.row_ids)


def row_id(reading: Reading, position: int) -> str:
    return str(position + 1) if reading.row_ids is None else reading.row_ids[position]


def position_of(reading: Reading, row: int | str) -> tuple[int, list[str]]:
    """Where a row is, from its position or its id, and a notice if others have the same id."""
    rows = len(reading)
    if not isinstance(row, str):
        if not 0 <= row < rows:
            raise InputError(f"there is no row at position {row}; they run from 0 to {rows - 1}")
        return int(row), []
    if reading.row_ids is None:
        if not (row.strip().isdecimal() and 1 <= int(row) <= rows):
            raise InputError(
                f"there is no row '{row}'; the rows have no ids, so give a number from 1 to {rows}"
            )
        return int(row) - 1, []
    found = [position for position, name in enumerate(reading.row_ids) if name == row.strip()]
    if not found:
        ids = listed([f"'{name}'" for name in reading.row_ids], 3)
        raise InputError(f"no row has the id '{row}'; the ids are {ids}")
    return found[0], [f"{len(found)} rows have the id '{row}'; this is the first."] * (
        len(found) > 1
    )
