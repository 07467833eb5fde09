"""Finding components, and measuring groups that are already known."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.api.start import Choice, whole_number
from mdlframe.data import read
from mdlframe.errors import InputError
from mdlframe.interrupts import safe_interrupts
from mdlframe.results.measures import Classes
from mdlframe.results.placement import members_of, place, place_given
from mdlframe.results.result import Result
from mdlframe.search import known
from mdlframe.search.problem import Part
from mdlframe.search.solution import Settings

MOST_COMPONENTS = 2048


class Method(NamedTuple):
    """A search's module and its defaults. `restarts` apply when k is given, and when it is not."""

    module: str
    compressor: str
    membership: bool
    max_k: int
    restarts: tuple[int, int]


METHODS = {
    "auto": Method("auto", "tight", True, 256, (1, 1)),
    "data-driven": Method("data_driven", "krimp", False, 256, (10, 2)),
    "model-driven": Method("model_driven", "krimp", False, 40, (1, 1)),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"no method is named '{name}'; choose from: {', '.join(METHODS)}")
    return METHODS[name]


@safe_interrupts()
def find_components(
    data: Any,
    k: int | None = None,
    *,
    method: str = "auto",
    compressor: str | None = None,
    max_k: int | None = None,
    restarts: int | None = None,
    membership: bool | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    progress: runtime.Listener | None = None,
    options: Mapping[str, Any] | None = None,
    **more_options: Any,
) -> Result:
    """Split `data` into the components that compress it best: `k` of them, or as many as pay.

    `data` is anything that `mdlframe.read` takes or returns. What is left as None takes the
    method's default. Ctrl-C, or `time_limit` seconds, ends the search with the best result so far.
    `scheduler` is a Dask address or client. Any other keyword is an option of the compressor.
    """
    usual = method_named(method)
    if time_limit is not None and not time_limit > 0:
        raise InputError(f"the time limit must be above 0 seconds, not {time_limit}")
    if k is not None and max_k is not None and k > max_k:
        raise InputError(f"k = {k} is above the most that is allowed, {max_k}; give only one")
    if restarts is None:
        restarts = usual.restarts[k is None]
    settings = Settings(
        k=None if k is None else whole_number("k", k, 1),
        max_k=whole_number("max-k", max(usual.max_k, k or 1) if max_k is None else max_k, 1),
        restarts=whole_number("restarts", restarts, 1),
        membership=usual.membership if membership is None else bool(membership),
        seed=whole_number("the seed", seed, 0),
        deadline=None if time_limit is None else time.monotonic() + time_limit,
    )
    choice = Choice.of(compressor or usual.compressor, {**(options or {}), **more_options})
    reading = read(data, kind=choice.compressor.takes)
    if k is not None and k > len(reading):
        raise InputError(f"k = {k:,} is above the number of rows, {len(reading):,}; ask for fewer")
    if (most := min(k or settings.max_k, len(reading))) > MOST_COMPONENTS:
        raise InputError(f"{most:,} components are above the limit of {MOST_COMPONENTS:,}")
    search = import_module(f"mdlframe.search.{usual.module}").search
    with runtime.running(jobs, progress, scheduler):
        problem, row_of, coder = choice.prepare(reading.dataset)
        solution = search(problem, coder, settings)
        placement = place(problem, solution, row_of)
    return Result(reading, method, settings, choice.setup.options, solution, placement)


@safe_interrupts()
def compare(
    data: Any,
    labels: Iterable[Any] | str | None = None,
    *,
    compressor: str = "tight",
    membership: bool = True,
    jobs: int | None = None,
    progress: runtime.Listener | None = None,
    options: Mapping[str, Any] | None = None,
    **more_options: Any,
) -> Result:
    """Take known groups as the components: what do they save, and how do they differ?

    `labels` holds a label for each row, or names a column; without it, `data` must have been read
    with one. The result's `assign` classifies new rows.
    """
    choice = Choice.of(compressor, {**(options or {}), **more_options})
    if isinstance(labels, str):
        reading = read(data, label=labels, kind=choice.compressor.takes)
    else:
        reading = read(data, kind=choice.compressor.takes)
        if labels is not None:
            reading = replace(reading, labels=[str(label) for label in labels])
    if reading.labels is None:
        raise InputError("there are no groups to compare; give a label for each row, or a column")
    if len(reading.labels) != len(reading):
        raise InputError(f"there are {len(reading.labels):,} labels for {len(reading):,} rows")
    names, given = Classes.of(reading.labels)
    if len(names) > MOST_COMPONENTS:
        raise InputError(
            f"the labels name {len(names):,} groups, above the limit of {MOST_COMPONENTS:,}; "
            "compare by a column with fewer values"
        )
    with runtime.running(jobs, progress):
        problem, row_of, coder = choice.prepare(reading.dataset)
        groups = [Part(*np.unique(row_of[own], return_counts=True)) for own in members_of(given)]
        solution = known.fit_groups(problem, coder, groups, membership)
        placement = place_given(problem, solution, row_of, given)
    settings = Settings(k=len(names), membership=membership)
    return Result(reading, "compare", settings, choice.setup.options, solution, placement, names)
