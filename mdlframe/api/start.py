"""What every call begins with: a compressor, its options, and rows of the kind that it takes."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

from mdlframe.arrays import Ints
from mdlframe.errors import InputError
from mdlframe.options import set_up
from mdlframe.protocols import Coder
from mdlframe.records import Compressor, Setup
from mdlframe.registry import installed
from mdlframe.search.problem import Problem


class Choice(NamedTuple):
    compressor: Compressor
    setup: Setup

    @classmethod
    def of(cls, name: str, options: Mapping[str, Any]) -> "Choice":
        """Options that are None keep their defaults."""
        compressor = installed().compressors[name]
        given = {key: value for key, value in options.items() if value is not None}
        return cls(compressor, set_up(compressor, given, installed()))

    def prepare(self, dataset: Any) -> tuple[Problem, Ints, Coder]:
        """The problem, each row's number in it, and the coder."""
        problem, row_of = Problem.of(dataset, self.compressor)
        return problem, row_of, self.compressor.prepare(problem.whole(), self.setup)


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {value!r}")
    return int(value)
