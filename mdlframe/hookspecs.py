"""The three hooks. Each only registers: behaviour lives in the records that it yields."""

from collections.abc import Iterable

import pluggy

from mdlframe.records import Compressor, Miner, Reader

PROJECT = "mdlframe"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def mdlframe_compressors() -> Iterable[Compressor]:
    """Yield the plugin's compressors."""
    return ()


@hookspec
def mdlframe_miners() -> Iterable[Miner]:
    """Yield the plugin's item set miners."""
    return ()


@hookspec
def mdlframe_readers() -> Iterable[Reader]:
    """Yield the plugin's file readers."""
    return ()
