"""Freak rows: those that the standard code sends in fewer bits than the table does."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from mdlframe.arrays import Floats, dot
from mdlframe.data.transactions import Transactions
from mdlframe.protocols import Details, Table
from mdlframe_krimp.table import CodeTable
from mdlframe_krimp.trial import ROUNDING

FREAKS_LISTED = 20

AnyTable = TypeVar("AnyTable", bound=CodeTable)


def with_noise(table: AnyTable, data: Transactions, sanitize: bool) -> AnyTable:
    """The table with a report of its freak rows, which `sanitize` sets apart if that is shorter."""
    no_entries = table.only(np.zeros(len(table.usages), np.bool_))
    table_bits = table.covered(data, table.code_bits).row_bits
    standard_bits = no_entries.covered(data, table.standard).row_bits
    is_freak = standard_bits < table_bits - ROUNDING
    figures = table.report.figures | {"freak_rows": int(data.weights[is_freak].sum())}
    notices = []
    if sanitize and is_freak.any():
        noise_bits = float(dot(standard_bits[is_freak], data.weights[is_freak]))
        denoised = table.recounted(data.take(np.flatnonzero(~is_freak)))
        denoised = replace(
            denoised, supports=table.supports, item_supports=data.supports, noise_bits=noise_bits
        ).only(denoised.usages > 0)
        if denoised.total_bits < table.total_bits - ROUNDING:
            table = denoised
        else:
            notices = ["The freak rows were left in: setting them apart does not save bits."]
    listed = len(data) if sanitize else FREAKS_LISTED
    tables = [_freaks(data, table_bits, standard_bits, listed)] if is_freak.any() else []
    return replace(table, report=Details(figures=figures, tables=tables, notices=notices))


def _freaks(data: Transactions, table_bits: Floats, standard_bits: Floats, listed: int) -> Table:
    excess = table_bits - standard_bits
    rows = np.flatnonzero(excess > ROUNDING)
    worst = rows[np.argsort(-excess[rows], kind="stable")[:listed]].tolist()
    return Table(
        "Freak rows" if len(worst) == len(rows) else f"The {len(worst)} worst freak rows",
        ("items", "copies", "bits in the table's code", "bits in the standard code"),
        [
            (data.row_text(r), int(data.weights[r]), float(table_bits[r]), float(standard_bits[r]))
            for r in worst
        ],
    )
