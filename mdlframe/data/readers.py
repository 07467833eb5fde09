"""The readers that come with the engine. Their parsers are imported on first use."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from mdlframe.data.reading import Reading, ReadOptions, Source
from mdlframe.hookspecs import hookimpl
from mdlframe.records import Reader


def _read(name: str, source: Source, options: ReadOptions) -> Reading:
    from mdlframe.data.formats import FORMATS
    from mdlframe.data.layouts import interpret
    from mdlframe.data.sheet import Job

    job = Job(options)
    return interpret(FORMATS[name](source, job), job)


def _starts(pattern: bytes, source: Source) -> bool:
    head = source.content[: 1 << 16].removeprefix(b"\xef\xbb\xbf")
    return re.match(pattern, head, re.IGNORECASE) is not None


def _is_arff(source: Source) -> bool:
    return source.suffix == ".arff" or _starts(rb"(\s|%[^\r\n]*+)*+@relation\s", source)


def _is_spmf(source: Source) -> bool:
    return _starts(rb"(\s|[%#][^\r\n]*+)*+@(CONVERTED_FROM|ITEM=)", source)


def _is_workbook(source: Source) -> bool:
    zipped = source.content.startswith(b"PK\x03\x04") and (
        b"xl/workbook" in source.content
        or b"opendocument.spreadsheet" in source.content[:200]
        or source.suffix in (".xlsx", ".xlsm", ".xlsb", ".ods")
    )
    return zipped or source.content.startswith(b"\xd0\xcf\x11\xe0")


def _is_parquet(source: Source) -> bool:
    return source.content.startswith(b"PAR1") and b"\0" in source.content


_FORMATS: dict[str, tuple[str, Callable[[Source], bool]]] = {
    "arff": ("Weka's ARFF, dense or sparse", _is_arff),
    "excel": ("Excel and OpenDocument workbooks", _is_workbook),
    "fimi": ("One basket a line, with spaces between items", lambda file: file.suffix == ".fimi"),
    "krimp-db": ("The KRIMP authors' .db files", partial(_starts, rb"fic-\d\.\d\s")),
    "parquet": ("Parquet, list columns too (needs the parquet extra)", _is_parquet),
    "spmf": ("SPMF baskets with @ITEM names", _is_spmf),
    "text": ("Delimited text: baskets, tables, order lines or one-hot", lambda _: True),
}
BUNDLED = frozenset(_FORMATS)


@hookimpl
def mdlframe_readers() -> Iterator[Reader]:
    for name, (summary, claims) in _FORMATS.items():
        yield Reader(name, summary, claims, partial(_read, name), fallback=name == "text")
