"""Find the components of a database by compressing it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mdlframe.api.components import compare, find_components
    from mdlframe.api.patterns import compress, mine, sweep
    from mdlframe.data import read
    from mdlframe.errors import InputError, MdlframeError, PluginError
    from mdlframe.results.mixture import load

# Each name is imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "InputError": "errors",
    "MdlframeError": "errors",
    "PluginError": "errors",
    "compare": "api.components",
    "compress": "api.patterns",
    "find_components": "api.components",
    "load": "results.mixture",
    "mine": "api.patterns",
    "read": "data",
    "sweep": "api.patterns",
}

__all__ = [
    "InputError",
    "MdlframeError",
    "PluginError",
    "compare",
    "compress",
    "find_components",
    "load",
    "mine",
    "read",
    "sweep",
]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"mdlframe.{_HOMES[name]}"), name)
    if name == "estimator":
        return import_module("mdlframe.estimator")
    if name == "__version__":
        return import_module("importlib.metadata").version("mdlframe")
    raise AttributeError(f"module 'mdlframe' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*__all__, "estimator"]
