"""Several files as one database, with the file as each row's label."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mdlframe.arrays import Json, starts_of
from mdlframe.data import table
from mdlframe.data.columns import Column
from mdlframe.data.files import blaming, load
from mdlframe.data.formats import FORMATS
from mdlframe.data.readers import BUNDLED
from mdlframe.data.reading import Reading, ReadOptions, Source
from mdlframe.data.sheet import Job
from mdlframe.data.sources import Origin, Several, choose_reader, on_disk, read
from mdlframe.data.spelling import unify
from mdlframe.data.transactions import Transactions
from mdlframe.errors import InputError


def read_groups(paths: Sequence[str | PathLike[str]], **options: Any) -> Reading:
    """Read files under one schema, learnt from all of them. It takes the options of `read`."""
    groups = _group_names(paths)
    files = [load(path) for path in paths]
    lead = read(max(files, key=lambda file: (len(file.content), file.content)), **options)
    schema = lead.schema
    if options.get("schema") is None and lead.reader in BUNDLED:
        schema = _pooled_schema(files, lead)
    readings = [read(file, **{**options, "schema": schema}) for file in files]
    if isinstance(lead.dataset, Transactions):
        dataset = _joined([reading.dataset for reading in readings])
    else:
        dataset = _read_end_to_end(files, sum(map(len, readings)), {**options, "schema": schema})
    named = list(zip(groups, readings, strict=True))
    notices = [f"{group}: {notice}" for group, reading in named for notice in reading.notices]
    notices += [text for text in lead.notices if not any(text in r.notices for r in readings)]
    return replace(
        lead,
        dataset=dataset,
        schema=schema,
        notices=notices,
        labels=[group for group, reading in named for _ in range(len(reading))],
        row_ids=[
            f"{group}:{row}"
            for group, reading in named
            for row in reading.row_ids or range(1, len(reading) + 1)
        ],
        aside={name: [c for r in readings for c in r.aside[name]] for name in lead.aside},
        name=", ".join(groups),
        digest=hashlib.sha256("".join(r.digest for r in readings).encode()).hexdigest(),
        paths=tuple(found for path in paths for found in on_disk(path)),
        origin=Origin(Several(paths), {"kind": lead.origin.arguments["kind"], **options}),
    )


def _group_names(paths: Sequence[str | PathLike[str]]) -> list[str]:
    """The files' names, or their paths where names are not enough to tell them apart."""
    for names in ([Path(path).name for path in paths], [str(path) for path in paths]):
        if names and len(set(names)) == len(names):
            return names
    raise InputError("each group needs a file of its own, named once")


def _pooled_schema(files: Sequence[Source], lead: Reading) -> Json:
    """The columns play the parts that they have in `lead`; bins and spellings come from all."""
    arguments = dict(lead.origin.arguments)
    name, kind = arguments.pop("reader", None), arguments.pop("kind")
    job = Job(ReadOptions(**arguments, schema=lead.schema["rules"]))
    assert job.saved is not None
    if not job.saved.rules:
        readings = [read(file, **lead.origin.arguments, schema=lead.schema) for file in files]
        pooled = _joined([reading.dataset for reading in readings])
        items, _ = unify(pooled.items, pooled.supports, (), [])
        return {**lead.schema, "rules": replace(job.saved, items=items).to_json()}
    columns = []
    for file in files:
        with blaming(file.name):
            sheet = FORMATS[choose_reader(file, name, lead.schema, kind).name](file, job)
            columns.append([sheet[rule.name] for rule in job.saved.rules])
    stacked = [Column.stacked(parts) for parts in zip(*columns, strict=True)]
    learnt = zip(table.learn(stacked, job), job.saved.rules, strict=True)
    rules = [replace(rule, name=saved.name) for (rule, _), saved in learnt]
    return {**lead.schema, "rules": replace(job.saved, rules=rules).to_json()}


def _joined(parts: Sequence[Transactions]) -> Transactions:
    number_of: dict[str, int] = {}
    column_of: dict[str, int] = {}
    ids = []
    for part in parts:
        numbers = [number_of.setdefault(name, len(number_of)) for name in part.items]
        ids.append(np.array(numbers, np.int32)[part.ids])
        column_of.update(zip(part.items, part.columns.tolist(), strict=True))
    starts = starts_of(np.concatenate([part.lengths for part in parts]))
    columns = np.array([column_of[name] for name in number_of], np.int32)
    return Transactions.from_runs(starts, np.concatenate(ids), list(number_of), columns)


def _read_end_to_end(files: Sequence[Source], rows: int, options: dict[str, Any]) -> Any:
    """Datasets of other kinds cannot be joined, but files of lines can."""
    content = b"".join(file.content.removesuffix(b"\n") + b"\n" for file in files)
    whole = read(Source(files[0].name, content), **options)
    if len(whole) != rows:
        raise InputError(
            f"reader '{whole.reader}' cannot read several files as one; "
            "join them yourself, and name the groups with --label-file"
        )
    return whole.dataset
