"""Turning what users type into a compressor's options."""

import dataclasses
import math
import typing
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from types import NoneType, UnionType
from typing import Any

from mdlframe.errors import InputError
from mdlframe.records import Compressor, Setup
from mdlframe.registry import Registry

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def set_up(compressor: Compressor, given: Mapping[str, Any], registry: Registry) -> Setup:
    """Check the given options against the compressor's, and look up the miner that they name."""
    types = typing.get_type_hints(compressor.options)
    known = _names(compressor)
    values = {}
    for typed_key, value in given.items():
        key = typed_key.replace("-", "_")
        if key not in known:
            others = [c.name for c in registry.compressors if key in _names(c)]
            way_out = f"; --compressor {' or '.join(others)} has it" if others else ""
            raise InputError(
                f"compressor '{compressor.name}' has no option '{typed_key}'; "
                f"it has: {', '.join(known) or 'none'}{way_out}"
            )
        try:
            values[key] = _converted(value, types[key])
        except (KeyError, ValueError):
            raise InputError(
                f"option '{key}' of compressor '{compressor.name}' must be "
                f"{_described(types[key])}, not '{value}'"
            ) from None
    try:
        options = compressor.options(**values)
    except ValueError as error:
        raise InputError(f"compressor '{compressor.name}': {error}") from None
    return Setup(options, registry.miners[options.miner] if "miner" in known else None)


def _names(compressor: Compressor) -> list[str]:
    return [field.name for field in dataclasses.fields(compressor.options)]


def _converted(value: Any, wanted: Any) -> Any:
    if wanted is bool:
        return _TRUTHS[str(value).lower()]
    if wanted is NoneType:
        return {"none": None, "": None}[str(value).lower()]
    if typing.get_origin(wanted) is typing.Literal:
        return {str(choice): choice for choice in typing.get_args(wanted)}[str(value)]
    if typing.get_origin(wanted) in (typing.Union, UnionType):
        for kind in typing.get_args(wanted):
            with suppress(KeyError, ValueError):
                return _converted(value, kind)
        raise ValueError(value)
    return wanted(str(value)) if wanted in (int, float, str) else value


def _described(wanted: Any) -> str:
    kinds = {bool: "true or false", int: "a whole number", float: "a number", NoneType: "none"}
    return " or ".join(map(_described, typing.get_args(wanted))) or kinds.get(wanted, repr(wanted))


def absolute_support(minsup: int | str, rows: int) -> int:
    """A minimum support, given as a count or as a percentage such as `2%`, as a number of rows."""
    text = str(minsup).strip()
    try:
        if text.endswith("%"):
            share = Fraction(text[:-1].strip().replace(",", ".")) / 100
            if 0 < share <= 1:
                return max(1, math.ceil(share * rows))
        elif int(text) >= 1:
            return int(text)
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(
        f"the minimum support '{minsup}' is neither a whole number of rows from 1 up, such as 20, "
        "nor a percentage above 0 and up to 100, such as 2%"
    )
