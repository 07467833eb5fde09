"""Fitted components without their rows: what is saved, and what places new rows."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mdlframe import runtime
from mdlframe.data import Reading, Transactions, read
from mdlframe.interrupts import safe_interrupts
from mdlframe.protocols import HasCover, HasRowText, HasVocabulary
from mdlframe.registry import installed
from mdlframe.results.assignment import Assignment, Explanation, Offer
from mdlframe.results.files import PathLike, write_whole
from mdlframe.results.pricing import price
from mdlframe.results.rows import position_of, row_id
from mdlframe.results.saved import Saved, as_text, read_saved
from mdlframe.wording import counted, listed

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Mixture(Saved):
    """The model of each component. `mdlframe.load` returns one, and a result has one."""

    inputs: tuple[Path, ...] = ()

    @property
    def k(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Mixture: {counted(self.k, 'component')}, compressor '{self.book.compressor}'>"

    def read(self, data: Any, **options: Any) -> Reading:
        """Read new rows as the fitted ones were read. It takes the options of `mdlframe.read`."""
        kind = installed().compressors[self.book.compressor].takes
        return read(data, schema=self.schema, kind=kind, **options)

    def assign(
        self, data: Any, *, jobs: int | None = None, progress: runtime.Listener | None = None
    ) -> Assignment:
        """Place each row in the component that sends it in the fewest bits."""
        reading = self.read(data)
        dataset, unknown = self._aligned(reading.dataset)
        with runtime.running(jobs, progress):
            prices, _ = price(self.book, dataset)
        return Assignment(
            reading=reading,
            names=self.names,
            labels=np.argsort(self.order)[prices.best],
            bits=prices.bits,
            probabilities=prices.probabilities,
            outlier_scores=prices.mixture_bits,
            notices=[*reading.notices, *unknown],
        )

    def probabilities(self, data: Any) -> np.ndarray:
        """For each row, the probability that it belongs to each component."""
        return self.book.weigh(self._row_bits(data))[1][self.order].T

    def row_bits(self, data: Any) -> np.ndarray:
        """For each row, its size under each component."""
        return self._row_bits(data)[self.order].T

    @safe_interrupts()
    def explain(self, data: Any, row: int | str) -> Explanation:
        """One row's bits and cover under each component. `row` is a position, or an id as text."""
        reading = self.read(data)
        position, notices = position_of(reading, row)
        single, unknown = self._aligned(reading.dataset.take(np.array([position])))
        bits, naming = self.book.row_bits(single), self.book.naming_bits()
        probabilities = self.book.weigh(bits)[1]
        numbers = np.argsort(self.order).tolist()
        offers = [
            Offer(
                component=numbers[place],
                name=self.names[numbers[place]],
                bits=float(bits[place, 0]),
                membership_bits=float(naming[place]) if self.book.membership else 0.0,
                probability=float(probabilities[place, 0]),
                cover=model.cover(single, 0) if isinstance(model, HasCover) else None,
            )
            for place in np.argsort(bits[:, 0] + naming, kind="stable")
            for model in [self.book.models[place]]
        ]
        text = single.row_text(0) if isinstance(single, HasRowText) else ""
        return Explanation(row_id(reading, position), text, offers, [*notices, *unknown])

    def save(self, path: PathLike) -> None:
        """Write the models as JSON, but never over a file that they were fitted to."""
        write_whole({Path(path): lambda file: file.write(self.text())}, self.inputs)

    def text(self) -> str:
        """The content of a saved file."""
        if any(getattr(model, "holds_rows", False) for model in self.book.models):
            log.warning(
                "The saved model holds your rows, since compressor '%s' needs them to price new "
                "ones. Share it only as you would the data.",
                self.book.compressor,
            )
        return as_text(self)

    def _row_bits(self, data: Any) -> np.ndarray:
        return self.book.row_bits(self._aligned(self.read(data).dataset)[0])

    def _aligned(self, dataset: Any) -> tuple[Any, list[str]]:
        """The rows in the models' numbering, and a notice if they hold anything unknown."""
        if self.vocabulary is None or not isinstance(dataset, HasVocabulary):
            return dataset, []
        dataset, unknown = dataset.aligned(self.vocabulary)
        if unknown and isinstance(dataset, Transactions):
            known = len(self.vocabulary)
            unknown = list(dataset.names(known + np.flatnonzero(dataset.supports[known:])))
        if not unknown:
            return dataset, []
        names = listed([f"'{name}'" for name in unknown], 5)
        return dataset, [
            f"{counted(len(unknown), 'unknown item')}, new to the model, cost extra bits: {names}."
        ]


def load(path: PathLike) -> Mixture:
    """Read a saved model: the file itself, or the folder that holds `model.json`."""
    file = Path(path, "model.json") if Path(path).is_dir() else Path(path)
    return Mixture(**vars(read_saved(file)))
