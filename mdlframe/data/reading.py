"""What a reader is given, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mdlframe.arrays import Json


@dataclass(frozen=True)
class Source:
    """A file's name, without `.gz`, and its unpacked content."""

    name: str
    content: bytes


@dataclass(frozen=True)
class ReadOptions:
    """How to read. With `schema`, from an earlier reading, new rows are read as those were."""

    layout: str | None = None
    id: tuple[str, ...] = ()
    item: str | None = None
    ignore: tuple[str, ...] = ()
    label: str | None = None
    aside: tuple[str, ...] = ()
    encoding: str | None = None
    separator: str | None = None
    schema: Json = None


@dataclass(frozen=True)
class Reading:
    """A dataset, with all that was learnt in reading it. `mdlframe.read` returns one.

    `labels` are the known classes, and `aside` holds the cells of other columns that were kept out
    of the data on request. The engine fills in `reader`, `name` and `digest` (SHA-256).
    """

    dataset: Any
    layout: str = ""
    notices: Sequence[str] = ()
    schema: Json = None
    row_ids: Sequence[str] | None = None
    labels: Sequence[str] | None = None
    aside: dict[str, Sequence[str]] = field(default_factory=dict)
    reader: str = ""
    name: str = ""
    digest: str = ""

    def __len__(self) -> int:
        return len(self.dataset)
