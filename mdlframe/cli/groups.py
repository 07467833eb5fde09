"""The options that several commands share, each group declared once."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from mdlframe.errors import InputError

if TYPE_CHECKING:
    from mdlframe.data import Reading


def option(*names: str, help: str, metavar: str | None = None) -> Any:
    return Option(*names, help=help, metavar=metavar, show_default=False)


File = Annotated[str, Argument(metavar="FILE", help="The data, or - for standard input.")]
AsJson = Annotated[bool, option("--json", help="Print one JSON object and nothing else.")]
Jobs = Annotated[
    int | None, option(metavar="N", help="Threads; all cores by default. Never changes the result.")
]
# Commands that use one thread take --jobs too, so that a script can pass it to all.
UnusedJobs = Annotated[int | None, Option(hidden=True)]
Seed = Annotated[int, option(metavar="N", help="The random seed; 0 by default.")]
Minsup = Annotated[
    str | None,
    option(metavar="20|2%|auto", help="The minimum support: rows, a share of them, or auto."),
]
MinerName = Annotated[
    str | None, option("--miner", metavar="NAME", help="eclat (the default), closed or a plugin's.")
]


@dataclass(frozen=True)
class Input:
    """How to read a file."""

    layout: Annotated[
        str | None,
        option(metavar="basket|table|long|one-hot", help="The file's layout, if it is not plain."),
    ] = None
    id: Annotated[
        list[str] | None,
        option(metavar="COLUMN", help="The column that names a row or an order. Repeatable."),
    ] = None
    item: Annotated[
        str | None, option(metavar="COLUMN", help="The column of an order line's item.")
    ] = None
    ignore: Annotated[
        list[str] | None, option(metavar="COLUMN", help="A column to leave out. Repeatable.")
    ] = None
    encoding: Annotated[
        str | None, option(metavar="NAME", help="The text encoding, if it is not UTF-8.")
    ] = None
    separator: Annotated[
        str | None, option(metavar="CHAR", help="The character between cells.")
    ] = None
    reader: Annotated[
        str | None, option(metavar="NAME", help="The reader to use; see `mdlframe plugins`.")
    ] = None
    label: Annotated[
        str | None, option(metavar="COLUMN", help="Known classes, kept out of the data.")
    ] = None
    label_file: Annotated[
        Path | None, option(metavar="FILE", help="Known classes, one a line.")
    ] = None

    def options(self) -> dict[str, Any]:
        """The keywords for `mdlframe.read`."""
        if self.label and self.label_file:
            raise InputError("--label and --label-file both give the classes; use only one")
        given = {key: value for key, value in vars(self).items() if value is not None}
        given.pop("label_file", None)
        return {key: tuple(v) if isinstance(v, list) else v for key, v in given.items()}

    def read(self, file: str, **more: Any) -> "Reading":
        from mdlframe.data import read

        return self.labelled(read(file, **self.options(), **more))

    def labelled(self, reading: "Reading") -> "Reading":
        if self.label_file is None:
            return reading
        from mdlframe.data import read_labels

        labels = read_labels(self.label_file, encoding=self.encoding, rows=len(reading))
        return dataclasses.replace(reading, labels=labels, paths=(*reading.paths, self.label_file))


@dataclass(frozen=True)
class Coding:
    """The compressor and its options."""

    compressor: Annotated[
        str | None, option(metavar="NAME", help="tight, krimp, slim or a plugin's.")
    ] = None
    miner: MinerName = None
    minsup: Minsup = None
    settings: Annotated[
        list[str] | None,
        option("--set", metavar="KEY=VALUE", help="An option of the compressor. Repeatable."),
    ] = None

    def options(self, **more: str | None) -> dict[str, str]:
        shorthand = {"miner": self.miner, "minsup": self.minsup, **more}
        options = {key: value for key, value in shorthand.items() if value is not None}
        for setting in self.settings or ():
            key, equals, value = (part.strip() for part in setting.partition("="))
            if not (key and equals):
                raise InputError(f"--set takes KEY=VALUE, such as prune=false, not '{setting}'")
            if options.setdefault(key, value) != value:
                raise InputError(f"option '{key}' is given as both '{options[key]}' and '{value}'")
        return options

    def kind(self, default: str) -> str:
        """The kind of dataset to read. Wrong names and options are refused before any reading."""
        from mdlframe.api.start import Choice

        return Choice.of(self.compressor or default, self.options()).compressor.takes


def with_option_groups(command: Callable[..., Any]) -> Callable[..., Any]:
    """Show typer a dataclass parameter's fields as options, and hand the command the dataclass."""
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        p.name: p.annotation for p in own if dataclasses.is_dataclass(p.annotation)
    }

    @functools.wraps(command, assigned=("__name__", "__doc__"))
    def gathered(**values: Any) -> Any:
        for name, group in groups.items():
            values[name] = group(*(values.pop(field.name) for field in dataclasses.fields(group)))
        return command(**values)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for p in own
        for parameter in (
            inspect.signature(p.annotation).parameters.values() if p.name in groups else [p]
        )
    ]
    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {p.name: p.annotation for p in parameters}
    return gathered
