"""Known classes, from a column or from a file of their own."""

from os import PathLike

import numpy as np

from mdlframe.data.cells import Cells
from mdlframe.data.columns import Column
from mdlframe.data.files import blaming, load
from mdlframe.data.spelling import unify
from mdlframe.data.wording import quoted
from mdlframe.errors import InputError
from mdlframe.wording import counted

UNLABELLED = "(no label)"


def labels_of(column: Column, notices: list[str]) -> list[str]:
    """Each row's class, with spellings merged as those of items are."""
    where = f" in {quoted(column.name)}"
    names, numbers = unify(column.values, column.counts, (), notices, where)
    if missing := column.size - column.filled:
        notices.append(f"The class {UNLABELLED} has the {counted(missing, 'row')} empty{where}.")
    labels: list[str] = np.array([*names, UNLABELLED], object)[numbers][column.codes].tolist()
    return labels


def read_labels(
    path: str | PathLike[str], *, rows: int | None = None, encoding: str | None = None
) -> list[str]:
    """One label a line. Given the number of `rows`, it checks the count and drops a header."""
    source = load(path)
    with blaming(source.name):
        lines = [line.strip() for line in source.text(encoding).split("\n")]
        while lines and not lines[-1] and len(lines) != rows:
            lines.pop()
        if rows is None or len(lines) not in (rows, rows + 1):
            lines = [line for line in lines if line]
        if rows is not None and len(lines) == rows + 1:
            if lines[0] and lines[0] not in lines[1:]:
                del lines[0]
            else:
                lines = [line for line in lines if line]
        if not any(lines):
            raise InputError("it has no labels")
        if rows is not None and len(lines) != rows:
            raise InputError(
                f"it has {counted(len(lines), 'label')} for {counted(rows, 'row')}; "
                "it needs one label a line, in the order of the rows"
            )
        cells = Cells.from_rows([_unquoted(line)] for line in lines)
        column = cells.column(0, source.name)
        if column.distinct > 0.9 * column.size > 5 and all("," in v for v in column.examples()):
            raise InputError("it has several columns; it needs one label a line and nothing else")
        return labels_of(column, [])


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if len(line) > 1 and line[0] == line[-1] == '"' else line
