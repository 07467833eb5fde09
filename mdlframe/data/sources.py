"""From whatever the user has to a reading: the choice of reader, and the saved schema."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mdlframe.arrays import Json
from mdlframe.data.files import blaming, load
from mdlframe.data.readers import BUNDLED
from mdlframe.data.reading import LAYOUTS, Reading, ReadOptions, Source
from mdlframe.data.schema import DAMAGED
from mdlframe.data.transactions import Transactions
from mdlframe.errors import InputError, PluginError
from mdlframe.records import TRANSACTIONS, Reader
from mdlframe.registry import blaming_plugin, installed

PYTHON = "python"  # stands for the reader of frames, matrices and lists


class Origin(NamedTuple):
    """What a reading came from, and the arguments that it was read with."""

    source: Any
    arguments: dict[str, Any]


def read(
    source: Any,
    *,
    layout: str | None = None,
    id: str | Sequence[str] = (),
    item: str | None = None,
    ignore: str | Sequence[str] = (),
    label: str | None = None,
    aside: str | Sequence[str] = (),
    encoding: str | None = None,
    separator: str | None = None,
    reader: str | None = None,
    schema: Json = None,
    kind: str = TRANSACTIONS,
) -> Reading:
    """Read a path, `-`, a frame, a matrix or lists of items, guessing whatever is not given.

    `id`, `item`, `ignore`, `label` and `aside` name columns. With the `schema` of an earlier
    reading, the rows are read as those were. A reading or a dataset is passed through.
    """
    if layout not in (None, *LAYOUTS):
        raise InputError(f"no layout is named {layout!r}; choose from {', '.join(LAYOUTS)}")
    options = ReadOptions(
        layout,
        _names(id),
        None if item is None else str(item),
        _names(ignore),
        None if label is None else str(label),
        _names(aside),
        encoding,
        separator,
    )
    given = {**vars(options), "reader": reader, "schema": schema, "kind": kind}
    given = {key: value for key, value in given.items() if value not in (None, ())}
    if isinstance(source, Reading):
        return _again(source, given)
    if _is_dataset(source):
        return Reading(source, "basket" if isinstance(source, Transactions) else "", schema=schema)
    file = _as_file(source)
    if file is None:
        source = list(source) if isinstance(source, Iterator) else source
        reading = _read_object(source, options, schema, kind)
    else:
        reading = _read_file(file, options, reader, schema, kind)
        reading = replace(reading, paths=on_disk(source))
        source = reading.paths[0] if reading.paths else file  # a pipe cannot be opened again
    return replace(reading, origin=Origin(source, given))


def _names(names: Any) -> tuple[str, ...]:
    several = isinstance(names, Iterable) and not isinstance(names, str)
    return () if names is None else tuple(map(str, names if several else [names]))


def _again(reading: Reading, given: dict[str, Any]) -> Reading:
    if reading.origin is None:
        return reading
    source, before = reading.origin
    now = {**before, "schema": reading.schema}
    if all(now.get(key) == value for key, value in given.items()):
        return reading
    if isinstance(source, Several):
        from mdlframe.data.groups import read_groups

        return read_groups(source, **(before | given))
    return read(source, **(before | given))


class Several(tuple[Any, ...]):
    """The sources of a reading that was made of several."""


def _is_dataset(source: Any) -> bool:
    foreign = ("columns", "to_frame", "tocsr", "dtype", "to_pylist")
    takes = hasattr(source, "take") and hasattr(source, "__len__")
    return isinstance(source, Transactions) or (
        takes and not any(hasattr(source, name) for name in foreign)
    )


def on_disk(source: Any) -> tuple[Path, ...]:
    named = isinstance(source, str | PathLike) and source != "-"
    return (path,) if named and (path := Path(source).expanduser().resolve()).is_file() else ()


def _as_file(source: Any) -> Source | None:
    """The source as the bytes of a file, if it is a path, an open file or a list of lines."""
    if isinstance(source, Source):
        return source
    if isinstance(source, str | PathLike):
        return load(source)
    if isinstance(source, io.IOBase):
        content = source.read()
        name = Path(str(getattr(source, "name", "stream"))).name
        return Source(name, content.encode() if isinstance(content, str) else content)
    is_list = isinstance(source, list | tuple) or (
        isinstance(source, np.ndarray) and source.ndim == 1
    )
    if is_list and len(source) and all(isinstance(line, str) for line in source):
        return Source("lines", "\n".join(" ".join(line.splitlines()) for line in source).encode())
    return None


def own_schema(schema: Json, reader: str) -> Json:
    """The part of a saved schema that this reader wrote. The bundled readers share theirs."""
    if schema is None:
        return None
    if not isinstance(schema, dict) or set(schema) != {"reader", "rules"}:
        raise InputError(DAMAGED)
    related = schema["reader"] == reader or {schema["reader"], reader} <= {*BUNDLED, PYTHON}
    return schema["rules"] if related else None


def _read_object(data: Any, options: ReadOptions, schema: Json, kind: str) -> Reading:
    from mdlframe.data.frames import sheet_of
    from mdlframe.data.layouts import interpret
    from mdlframe.data.sheet import Job

    name = f"the {type(data).__name__}"
    with blaming(name):
        if kind != TRANSACTIONS:
            raise InputError(f"the compressor takes {kind}; pass a file, or a dataset of that kind")
        job = Job(replace(options, schema=own_schema(schema, PYTHON)))
        reading = interpret(sheet_of(data, job), job)
    saved = schema or {"reader": PYTHON, "rules": reading.schema}
    return replace(reading, schema=saved, reader=PYTHON, name=type(data).__name__)


def _read_file(
    file: Source, options: ReadOptions, name: str | None, schema: Json, kind: str
) -> Reading:
    with blaming(file.name):
        own_schema(schema, "")
        reader = choose_reader(file, name, schema, kind)
        with blaming_plugin(f"reader '{reader.name}'"):
            reading = reader.read(file, replace(options, schema=own_schema(schema, reader.name)))
        if not isinstance(reading, Reading):
            raise PluginError(f"reader '{reader.name}' gave {reading!r:.60} where a Reading is due")
        if not len(reading):
            raise InputError("it has no rows")
        if options.label is not None and reading.labels is None:
            raise InputError(f"reader '{reader.name}' knows no columns; use --label-file")
    return replace(
        reading,
        schema=schema or {"reader": reader.name, "rules": reading.schema},
        reader=reader.name,
        name=file.name,
        digest=hashlib.sha256(file.content).hexdigest(),
    )


def choose_reader(file: Source, name: str | None, schema: Json, kind: str) -> Reader:
    readers = installed().readers
    if name is None and schema is not None and schema["reader"] not in {*BUNDLED, PYTHON}:
        name = schema["reader"]
    if name is not None:
        if (reader := readers[name]).makes != kind:
            raise PluginError(
                f"reader '{name}' makes {reader.makes}, but the compressor takes {kind}; "
                "choose one that fits with --compressor"
            )
        return reader
    # A plugin's reader is asked before a bundled one, so that it can take over a format.
    for reader in sorted(readers, key=lambda reader: (reader.fallback, reader.name in BUNDLED)):
        with blaming_plugin(f"reader '{reader.name}'"):
            if reader.makes == kind and reader.claims(file):
                return reader
    raise InputError(f"no installed reader makes {kind} of it; name one with --reader")
