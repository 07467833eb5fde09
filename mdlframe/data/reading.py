"""What a reader is given, and what it hands back."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mdlframe.arrays import Json
from mdlframe.errors import InputError

LAYOUTS = ("basket", "table", "long", "one-hot")


@dataclass(frozen=True)
class Source:
    """A file's name, without `.gz`, and its unpacked content."""

    name: str
    content: bytes = field(repr=False)

    @property
    def suffix(self) -> str:
        """Such as `.csv`, in lower case."""
        return Path(self.name).suffix.lower()

    def text(self, encoding: str | None = None) -> str:
        """The content as text, every line ending in `\\n`; UTF-8 unless told otherwise."""
        with self.open(encoding) as stream:
            return stream.read()

    @contextmanager
    def open(self, encoding: str | None = None) -> Iterator[io.TextIOWrapper]:
        """The same as a stream."""
        way_out = "name its encoding with --encoding, such as cp1252, latin-1 or utf-16"
        try:
            stream = io.TextIOWrapper(io.BytesIO(self.content), encoding or "utf-8")
        except LookupError:
            raise InputError(f"the encoding {encoding!r} is unknown; {way_out}") from None
        try:
            if b"\0" in self.content and "\0" in self.content.decode(stream.encoding):
                raise UnicodeError
            if stream.read(1) != "\ufeff":
                stream.seek(0)
            yield stream
        except UnicodeError:
            raise InputError(
                f"it is not {encoding or 'UTF-8'} text; if it is text at all, {way_out}"
            ) from None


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
    of the data on request. The engine fills in `reader`, `name`, `digest` (SHA-256), `paths` and
       `origin`, from which it can read the rows again under another schema.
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
    paths: tuple[Path, ...] = ()
    origin: Any = field(default=None, repr=False, compare=False)

    def __repr__(self) -> str:
        return f"<Reading of {self.name or 'data'}: {self.layout}, {self.dataset!r}>"

    def __len__(self) -> int:
        return len(self.dataset)
