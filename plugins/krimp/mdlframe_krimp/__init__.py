"""The compressors `krimp` and `slim`. Their kernels are imported on first use."""

from collections.abc import Iterator

from mdlframe.data.transactions import Transactions
from mdlframe.hookspecs import hookimpl
from mdlframe.protocols import Coder
from mdlframe.records import Compressor, Setup
from mdlframe_krimp.options import KrimpOptions, SlimOptions
from mdlframe_krimp.table import load


def _prepare_krimp(data: Transactions, setup: Setup) -> Coder:
    from mdlframe_krimp.krimp import prepare

    return prepare(data, setup)


def _prepare_slim(data: Transactions, setup: Setup) -> Coder:
    from mdlframe_krimp.slim import SlimCoder

    return SlimCoder(setup.options.sanitize, data.total_weight)


KRIMP = Compressor(
    "krimp",
    "A code table chosen from frequent item sets, as in the KRIMP papers.",
    _prepare_krimp,
    load,
    KrimpOptions,
    weighted=True,
)
SLIM = Compressor(
    "slim",
    "A code table grown by joining entries, with no miner and no minimum support.",
    _prepare_slim,
    load,
    SlimOptions,
    weighted=True,
)


@hookimpl
def mdlframe_compressors() -> Iterator[Compressor]:
    yield KRIMP
    yield SLIM
