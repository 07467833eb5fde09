"""The `tight` compressor: a pattern code with almost no waste, so that noise is never split."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mdlframe.arrays import Json
from mdlframe.hookspecs import hookimpl
from mdlframe.protocols import Coder, Model
from mdlframe.records import Compressor, Setup

if TYPE_CHECKING:
    from mdlframe.data.transactions import Transactions


@hookimpl
def mdlframe_compressors() -> Iterator[Compressor]:
    summary = "Yes-or-no questions about patterns and items, with almost no waste."
    yield Compressor("tight", summary, _prepare, _load, weighted=True)


def _prepare(whole: "Transactions", _setup: Setup) -> Coder:
    from mdlframe_tight.coder import prepare

    return prepare(whole)


def _load(saved: Json, vocabulary: Json) -> Model:
    from mdlframe_tight.saving import load

    return load(saved, vocabulary)
