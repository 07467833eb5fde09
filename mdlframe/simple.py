"""Base classes for compressors that need little more than `fit`, or only know a total size."""

import math
import zlib
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Json
from mdlframe.errors import PluginError
from mdlframe.protocols import HasRowText, Model
from mdlframe.records import TRANSACTIONS, Compressor, NoOptions, Setup


class SimpleCompressor(ABC):
    """A compressor that is its own coder. Yield `YourClass.record()` from the hook.

    The first line of the subclass's docstring is its summary. `Options` is a frozen dataclass.
    """

    name: ClassVar[str]
    takes: ClassVar[str] = TRANSACTIONS
    weighted: ClassVar[bool] = False
    Options: ClassVar[type] = NoOptions

    def __init__(self, options: Any) -> None:
        self.options = options

    @classmethod
    def prepare(cls, whole: Any, setup: Setup) -> Self:
        """Extend this to keep what all parts share, such as the alphabet of the whole database."""
        return cls(setup.options)

    @abstractmethod
    def fit(self, part: Any) -> Model: ...

    @classmethod
    @abstractmethod
    def load(cls, saved: Json, vocabulary: Json) -> Model:
        """The model whose `to_json` gave `saved`."""

    @classmethod
    def record(cls) -> Compressor:
        summary = (cls.__doc__ or "").strip().partition("\n")[0]
        return Compressor(
            cls.name, summary, cls.prepare, cls.load, cls.Options, cls.takes, cls.weighted
        )


class WholeBatchCompressor(SimpleCompressor):
    """A compressor that can only say how large a batch of rows is, such as a wrapper of `zlib`.

    A row costs what it adds to a part. So that time grows with the rows, and not with their square,
    a part with more than `context_rows` rows is stood in for by a sample of that many.
    """

    context_rows: ClassVar[int] = 128

    @abstractmethod
    def bits(self, rows: list[str]) -> float:
        """The size of these rows, which are given as text. There may be none."""

    def fit(self, part: Any) -> "BatchModel":
        # In an order of no meaning, so that the order in the file cannot be what compresses.
        rows = sorted(_texts(part, self.name), key=lambda row: (zlib.crc32(row.encode()), row))
        kept = min(len(rows), self.context_rows)
        context = [rows[step * len(rows) // kept] for step in range(kept)]
        overhead = self.bits([])
        return BatchModel(self, context, overhead, max(self.bits(rows) - overhead, 0.0))

    @classmethod
    def load(cls, saved: Json, vocabulary: Json) -> "BatchModel":
        compressor = cls(cls.Options(**saved["options"]))
        rows = [str(row) for row in saved["rows"]]
        return BatchModel(compressor, rows, float(saved["model_bits"]), float(saved["data_bits"]))


@dataclass(frozen=True, eq=False)
class BatchModel:
    """Some rows of a part. They are the user's data, which saving says because of `holds_rows`."""

    compressor: WholeBatchCompressor
    rows: list[str]
    model_bits: float
    data_bits: float

    holds_rows: ClassVar[bool] = True

    def row_bits(self, data: Any) -> Floats:
        texts = _texts(data, self.compressor.name)
        added = {text: self._added(text) for text in dict.fromkeys(texts)}
        return np.array([added[text] for text in texts], np.float64)

    @cached_property
    def _context_bits(self) -> float:
        return self.compressor.bits(self.rows)

    def _added(self, row: str) -> float:
        runtime.checkpoint()
        if row in self.rows:  # beside its own copy it would be nearly free, and never leave
            others = list(self.rows)
            others.remove(row)
            added = self.compressor.bits([*others, row]) - self.compressor.bits(others)
        else:
            added = self.compressor.bits([*self.rows, row]) - self._context_bits
        return max(added, 0.0) if math.isfinite(added) else added

    def to_json(self) -> Json:
        sizes = {"model_bits": self.model_bits, "data_bits": self.data_bits}
        return {"options": asdict(self.compressor.options), "rows": self.rows, **sizes}


def _texts(data: Any, compressor: str) -> list[str]:
    rows = len(data)
    if not isinstance(data, HasRowText):
        raise PluginError(f"compressor '{compressor}' needs a dataset that has `row_text`")
    return [data.row_text(row) for row in range(rows)]
