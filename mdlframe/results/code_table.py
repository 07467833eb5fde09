"""One model of a whole database, and its size against the minimum support."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mdlframe.arrays import Json
from mdlframe.data import Reading
from mdlframe.protocols import CurvePoint, Details, HasDetails, HasPatterns, Model, Pattern
from mdlframe.results.assignment import patterns_json
from mdlframe.results.display import Displayed
from mdlframe.results.export import details_json
from mdlframe.results.frames import Backend, as_frame
from mdlframe.search.solution import Solution


@dataclass(frozen=True, eq=False, repr=False)
class CodeTable(Displayed):
    """What `compress` returns."""

    reading: Reading
    compressor: str
    solution: Solution

    @property
    def model(self) -> Model:
        return self.solution.single

    @property
    def bits(self) -> float:
        """The total size."""
        return self.solution.bits.total

    @property
    def model_bits(self) -> float:
        return self.solution.bits.model

    @property
    def data_bits(self) -> float:
        return self.solution.bits.data

    @property
    def standard_bits(self) -> float | None:
        """The size with single items alone, if the compressor gives it."""
        return self.details.bits.get("standard")

    @cached_property
    def patterns(self) -> list[Pattern]:
        """The entries in use, single items too, in cover order."""
        return self.model.patterns() if isinstance(self.model, HasPatterns) else []

    @cached_property
    def details(self) -> Details:
        """All that the coder and the model have to report."""
        sources = (self.solution.coder, self.model)
        parts = [source.details() for source in sources if isinstance(source, HasDetails)]
        return Details(
            {name: bits for part in parts for name, bits in part.bits.items()},
            {name: value for part in parts for name, value in part.figures.items()},
            [table for part in parts for table in part.tables],
            [notice for part in parts for notice in part.notices],
        )

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys([*self.reading.notices, *self.details.notices]))

    def patterns_frame(self, backend: Backend | None = None) -> Any:
        columns = {
            "pattern": [" + ".join(pattern.items) for pattern in self.patterns],
            "length": [len(pattern.items) for pattern in self.patterns],
            "usage": [pattern.usage for pattern in self.patterns],
            "support": [pattern.support for pattern in self.patterns],
            "bits": [pattern.bits for pattern in self.patterns],
        }
        return as_frame(columns, backend)

    def to_json(self) -> Json:
        parts = {"total": self.bits, "model": self.model_bits, "data": self.data_bits}
        return {
            "compressor": self.compressor,
            "bits": {"standard": None} | self.details.bits | parts,
            "candidates": self.details.figures.get("candidates"),
            "minsup": self.details.figures.get("minsup"),
            "patterns": patterns_json(self.patterns),
            "details": details_json(self.details),
            "notices": self.notices,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Displayed):
    """What `sweep` returns: the size at each minimum support, highest first, and the last table."""

    table: CodeTable
    points: list[CurvePoint]

    @property
    def notices(self) -> list[str]:
        return self.table.notices

    def frame(self, backend: Backend | None = None) -> Any:
        points = self.to_json()["curve"]
        return as_frame({key: [point[key] for point in points] for key in points[0]}, backend)

    def to_json(self) -> Json:
        table = self.table.to_json()
        curve = [
            {"minsup": minsup, "bits": bits, "candidates": candidates, "patterns": patterns}
            for minsup, bits, candidates, patterns in self.points
        ]
        return {"curve": curve} | {key: table[key] for key in table if key != "patterns"}
