"""The file format of saved models. Every version that was ever written stays readable."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from mdlframe.arrays import Ints, Json
from mdlframe.errors import InputError, PluginError
from mdlframe.records import TRANSACTIONS
from mdlframe.registry import installed
from mdlframe.results.pricing import Codebook

FORMAT = "mdlframe-model"
VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Saved:
    """All that a file holds. Component `c` is called `names[c]`, and has model `order[c]`."""

    book: Codebook
    order: Ints
    names: tuple[str, ...]
    vocabulary: Json
    schema: Json
    provenance: dict[str, Json]


def as_text(saved: Saved) -> str:
    """JSON with a line for each key and each component, so that a name is easy to find and edit."""
    book = saved.book
    head = {
        "format": FORMAT,
        "version": VERSION,
        "compressor": book.compressor,
        "membership": book.membership,
        "provenance": saved.provenance,
        "schema": saved.schema,
        "vocabulary": saved.vocabulary,
    }
    components = [
        {
            "name": name,
            "weight": float(book.sizes[place]),
            "precedence": place,
            "model": book.models[place].to_json(),
        }
        for name, place in zip(saved.names, saved.order.tolist(), strict=True)
    ]
    try:
        lines = [f' "{key}": {_compact(value)},\n' for key, value in head.items()]
        listing = ",\n".join(f"  {_compact(component)}" for component in components)
    except (TypeError, ValueError) as error:
        raise PluginError(
            f"compressor '{book.compressor}' or its reader gave data that is not JSON: {error}"
        ) from error
    return f'{{\n{"".join(lines)} "components": [\n{listing}\n ]\n}}\n'


def _compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def read_saved(path: Path) -> Saved:
    document = _document(path)
    name = _field(path, document, "compressor", str)
    try:
        compressor = installed().compressors[name]
    except PluginError as error:
        raise PluginError(f"install the plugin that made '{path}': {error}") from None
    vocabulary = _field(path, document, "vocabulary")
    if compressor.takes == TRANSACTIONS and not _are_distinct_names(vocabulary):
        _damaged(path, "'vocabulary' is not a list of distinct item names")
    components = _field(path, document, "components", list)
    names = tuple(_field(path, component, "name", str) for component in components)
    order = [_field(path, component, "precedence", int) for component in components]
    if not order or sorted(order) != list(range(len(order))):
        _damaged(path, "its components' precedences are not 0, 1, 2 and so on, once each")
    sizes, models = [], []
    for number in np.argsort(order):
        sizes.append(_field(path, components[number], "weight", int, float))
        if not 1e-300 < sizes[-1] < 1e300:
            _damaged(path, f"component {number} has the weight {sizes[-1]}")
        model = _field(path, components[number], "model")
        try:
            models.append(compressor.load(model, vocabulary))
        except Exception as error:
            _damaged(path, f"compressor '{name}' cannot load component {number}: {error!r}")
    book = Codebook(
        name, models, np.array(sizes, float), _field(path, document, "membership", bool)
    )
    if (schema := _field(path, document, "schema")) is not None:
        _field(path, schema, "reader", str)
    provenance = _field(path, document, "provenance", dict)
    return Saved(book, np.array(order), names, vocabulary, schema, provenance)


def _are_distinct_names(names: Json) -> bool:
    is_text = isinstance(names, list) and all(isinstance(name, str) for name in names)
    return is_text and len(set(names)) == len(names)


def _document(path: Path) -> Json:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the model '{path}': {error.strerror}") from None
    try:
        document = json.loads(content, parse_constant=int)  # int() refuses NaN and Infinity
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() in content[:200]:
            _damaged(path, f"it is cut off or is not valid JSON ({error})")
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(
            f"'{path}' is not a saved model, or is cut off; give the model.json that -o DIR writes"
        )
    version = _field(path, document, "version", int)
    if version > VERSION:
        raise InputError(
            f"'{path}' has format version {version}, which is newer than this mdlframe reads "
            f"({VERSION}); upgrade mdlframe"
        )
    if version < 1:
        _damaged(path, f"there is no format version {version}")
    return document


def _field(path: Path, holder: Json, key: str, *kinds: type) -> Any:
    if not isinstance(holder, dict) or key not in holder:
        _damaged(path, f"'{key}' is missing")
    if kinds and type(holder[key]) not in kinds:
        _damaged(path, f"'{key}' is not of type {kinds[-1].__name__}")
    return holder[key]


def _damaged(path: Path, why: str) -> NoReturn:
    raise InputError(f"the model '{path}' is damaged: {why}; save it again")
