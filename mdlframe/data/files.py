"""Getting at the bytes of a file, and naming it in errors."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from mdlframe.data import limits
from mdlframe.data.reading import Source
from mdlframe.errors import InputError

STANDARD_INPUT = "standard input"


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Say which input an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"cannot read {name}: {error}") from None


def load(path: str | os.PathLike[str]) -> Source:
    """The content of a file, or of standard input for `-`, unpacked if it is gzip."""
    file = Path(path)
    with blaming(STANDARD_INPUT if path == "-" else str(file)):
        try:
            if path == "-":
                name, content = STANDARD_INPUT, _limited(sys.stdin.buffer)
            else:
                file = file.expanduser()
                limits.check_bytes(file.stat().st_size)
                with file.open("rb") as stream:
                    name, content = file.name, stream.read() if file.is_file() else _limited(stream)
            if content.startswith(b"\x1f\x8b"):
                content = _limited(gzip.GzipFile(fileobj=io.BytesIO(content)))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"its gzip data is damaged or cut off ({error})") from None
        except OSError as error:
            raise InputError((error.strerror or str(error)).lower()) from None
    return Source(name.removesuffix(".gz"), content)


def _limited(stream: io.BufferedIOBase | BinaryIO) -> bytes:
    content = io.BytesIO()
    while block := stream.read(1 << 20):
        content.write(block)
        limits.check_bytes(content.tell())
    return content.getvalue()
