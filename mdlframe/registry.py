"""Finding plugins through entry points, and their records by name."""

import logging
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from importlib.metadata import entry_points
from itertools import chain
from pathlib import Path
from types import FrameType, ModuleType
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
        raise _failure(who, error, *list(traceback.walk_tb(error.__traceback__))[-1]) from error


def _failure(who: str, error: Exception, frame: FrameType, line: int) -> PluginError:
    place = f"{frame.f_code.co_name} ({Path(frame.f_code.co_filename).name}, line {line})"
    return PluginError(f"{who} failed in {place}: {_one_line(error)}")


def _package(module: str) -> str:
    return module.partition(".")[0]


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
        self._plugin_in: dict[str, str] = {}

    def register(self, name: str, plugin: object) -> None:
        """Add the records of a module or object with hooks. It is skipped if a hook raises."""
        hooks = _checked_hooks(name, plugin)
        try:
            compressors, miners, readers = (
                list(chain.from_iterable(hook()))
                for hook in (
                    hooks.mdlframe_compressors,
                    hooks.mdlframe_miners,
                    hooks.mdlframe_readers,
                )
            )
        except Exception as error:
            self.skip(name, "a hook fails", error)
            return
        self.compressors.add(name, compressors)
        self.miners.add(name, miners)
        self.readers.add(name, readers)
        for compressor in compressors:
            _check_options(name, compressor)
        module = plugin.__name__ if isinstance(plugin, ModuleType) else plugin.__module__
        if _package(module) != hookspecs.PROJECT:
            self._plugin_in[_package(module)] = name

    def skip(self, name: str, why: str, error: BaseException) -> None:
        self.skipped[name] = _one_line(error)
        log.warning("plugin '%s' is skipped: %s (%s)", name, why, self.skipped[name])

    def blame(self, error: Exception) -> PluginError | None:
        """One line that names the plugin from whose code an exception came, if there is one."""
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if name := self._plugin_in.get(_package(frame.f_globals.get("__name__", ""))):
                return _failure(f"plugin '{name}'", error, frame, line)
        lacking = error.obj if isinstance(error, AttributeError) else None
        if name := self._plugin_in.get(_package(type(lacking).__module__)):
            return PluginError(f"plugin '{name}' breaks its contract: {error}")
        return None


def _checked_hooks(name: str, plugin: object) -> pluggy.HookRelay:
    manager = pluggy.PluginManager(hookspecs.PROJECT)
    manager.add_hookspecs(hookspecs)
    known = f"the hooks are {', '.join(vars(manager.hook))}, each marked with @hookimpl"
    try:
        manager.register(plugin, name)
        manager.check_pending()
    except pluggy.PluginValidationError as error:
        problem = " ".join(str(error).split()).partition(" in plugin <")[0]
        raise PluginError(f"plugin '{name}': {problem}; {known}") from error
    if not manager.get_hookcallers(plugin):
        raise PluginError(f"plugin '{name}' has no hook; {known}")
    return manager.hook


def _check_options(plugin: str, compressor: Compressor) -> None:
    options = compressor.options
    if not (isinstance(options, type) and is_dataclass(options)) or any(
        field.default is field.default_factory is MISSING for field in fields(options)
    ):
        raise PluginError(
            f"plugin '{plugin}': the options of compressor '{compressor.name}' must be a "
            "dataclass with a default for every field"
        )


@cache
def installed() -> Registry:
    """The registry of every plugin in this environment. One that cannot be imported is skipped."""
    registry = Registry()
    for entry in entry_points(group=hookspecs.PROJECT):
        try:
            plugin = entry.load()
        except (Exception, SystemExit) as error:
            registry.skip(entry.name, "it fails to import", error)
        else:
            registry.register(entry.name, plugin)
    return registry
