"""From whatever the user has to a reading."""

import gzip
import hashlib
from os import PathLike
from pathlib import Path
from typing import Any

from mdlframe.data.reading import Reading
from mdlframe.data.transactions import Transactions


def read(source: Any, **options: Any) -> Reading:
    """Read baskets, one a line."""
    if isinstance(source, Reading):
        return source
    if hasattr(source, "take"):
        return Reading(source)
    if not isinstance(source, str | PathLike):
        return Reading(Transactions.from_rows(map(str, row) for row in source), "basket")
    path = Path(source)
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    separator = "," if b"," in content else None
    lines = (line.split(separator) for line in content.decode("utf-8-sig").splitlines())
    rows = ([cell.strip() for cell in line if cell.strip()] for line in lines)
    dataset = Transactions.from_rows(row for row in rows if row)
    digest = hashlib.sha256(content).hexdigest()
    return Reading(dataset, "basket", reader="text", name=path.name, digest=digest)
