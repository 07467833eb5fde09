"""Writing files whole or not at all, never over an input, and with no live spreadsheet formula."""

import csv
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO, TypeAlias

import numpy as np

from mdlframe.errors import InputError

Writer: TypeAlias = Callable[[TextIO], object]
Columns: TypeAlias = Mapping[str, Any]
PathLike: TypeAlias = str | os.PathLike[str]

RESULT_FILES = ("model.json", "rows.csv", "patterns.csv", "report.html")

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def check_targets(targets: Iterable[Path], inputs: Sequence[PathLike]) -> None:
    """Refuse what could not be written, or should not be, before any time is spent on it."""
    for target in targets:
        folder = next(parent for parent in target.absolute().parents if parent.exists())
        if not folder.is_dir():
            raise InputError(f"cannot write '{target}': '{folder}' is a file, not a folder")
        if target.is_dir():
            raise InputError(f"cannot write '{target}': it is a folder")
        if not os.access(folder, os.W_OK):
            raise InputError(f"cannot write '{target}': the folder '{folder}' is read-only")
        if target.exists() and any(Path(p).exists() and target.samefile(p) for p in inputs):
            raise InputError(f"'{target}' is an input and would be overwritten; write elsewhere")


def write_whole(writers: Mapping[Path, Writer], inputs: Sequence[PathLike] = ()) -> None:
    """Write each file beside its place, and move them in only once all are complete."""
    check_targets(writers, inputs)
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.part") for path in writers}
    try:
        for path, write in writers.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("w", encoding="utf-8", errors="replace", newline="") as file:
                write(file)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write '{path}': {error.strerror}") from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def write_csv(columns: Columns, file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(columns)
    writer.writerows(zip(*map(_cells, columns.values()), strict=True))


def _cells(column: Any) -> Iterable[Any]:
    if isinstance(column, np.ndarray):
        cells: list[Any] = (column.round(6) if column.dtype.kind == "f" else column).tolist()
        return cells
    # A leading apostrophe makes a spreadsheet show the rest as text.
    return (f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in column)
