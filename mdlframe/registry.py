"""Finding plugins through entry points, and their records by name."""

import logging
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Generic, TypeVar

import pluggy

from mdlframe import hookspecs
from mdlframe.errors import MdlframeError, PluginError
from mdlframe.records import Compressor, Miner, Reader

Record = TypeVar("Record", Compressor, Miner, Reader)

log = logging.getLogger(__name__)


@contextmanager
def blaming_plugin(who: str) -> Iterator[None]:
    """Turn an exception from a plugin's code into one line that says whose it is, and where."""
    try:
        yield
    except (MdlframeError, MemoryError):
        raise
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        raise PluginError(
            f"{who} failed in {frame.name} ({Path(frame.filename).name}, line {frame.lineno}): "
            f"{_one_line(error)}"
        ) from error


def _one_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())}"


class Catalogue(Generic[Record]):
    """The records of one kind, by name."""

    def __init__(self, record_type: type[Record]) -> None:
        self._type: type[Record] = record_type
        self._kind = record_type.__name__.lower()
        self._records: dict[str, Record] = {}
        self.plugin_of: dict[str, str] = {}

    def add(self, plugin: str, records: Iterable[Any]) -> None:
        for record in records:
            if not isinstance(record, self._type):
                raise PluginError(
                    f"plugin '{plugin}' yields {record!r} where a {self._type.__name__} is due"
                )
            if record.name in self._records:
                raise PluginError(
                    f"plugins '{self.plugin_of[record.name]}' and '{plugin}' both define the "
                    f"{self._kind} '{record.name}'; uninstall one, or rename its {self._kind}"
                )
            self._records[record.name] = record
            self.plugin_of[record.name] = plugin

    def __iter__(self) -> Iterator[Record]:
        return (self._records[name] for name in sorted(self._records))

    def __getitem__(self, name: str) -> Record:
        if name not in self._records:
            choices = ", ".join(sorted(self._records)) or "none"
            raise PluginError(f"no {self._kind} is named '{name}'; installed: {choices}")
        return self._records[name]


class Registry:
    """The compressors, miners and readers of a set of plugins."""

    def __init__(self) -> None:
        self.compressors = Catalogue(Compressor)
        self.miners = Catalogue(Miner)
        self.readers = Catalogue(Reader)
        self.skipped: dict[str, str] = {}

    def register(self, name: str, plugin: object) -> None:
        """Add the records of a module or object with hook implementations."""
        manager = pluggy.PluginManager(hookspecs.PROJECT)
        manager.add_hookspecs(hookspecs)
        try:
            manager.register(plugin, name)
            manager.check_pending()
        except pluggy.PluginValidationError as error:
            raise PluginError(f"plugin '{name}': {' '.join(str(error).split())}") from error
        for records in manager.hook.mdlframe_compressors():
            self.compressors.add(name, records)
        for records in manager.hook.mdlframe_miners():
            self.miners.add(name, records)
        for records in manager.hook.mdlframe_readers():
            self.readers.add(name, records)


@cache
def installed() -> Registry:
    """The registry of every plugin in this environment. One that cannot be imported is skipped."""
    registry = Registry()
    for entry in entry_points(group=hookspecs.PROJECT):
        try:
            plugin = entry.load()
        except Exception as error:
            registry.skipped[entry.name] = reason = f"{type(error).__name__}: {error}"
            log.warning("plugin '%s' is skipped: it fails to import (%s)", entry.name, reason)
        else:
            registry.register(entry.name, plugin)
    return registry
