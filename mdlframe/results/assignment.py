"""Rows placed in components, and the account of why one row went where it did."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mdlframe.arrays import Floats, Ints, Json
from mdlframe.data import Reading
from mdlframe.protocols import Pattern
from mdlframe.results.display import Displayed
from mdlframe.results.files import Columns
from mdlframe.results.frames import Backend, as_frame
from mdlframe.results.rows import row_ids


@dataclass(frozen=True, eq=False, repr=False)
class Assignment(Displayed):
    """For each row: its component, its bits and probability there, and its bits under the mixture.

    It also serves as its array of labels.
    """

    reading: Reading
    names: tuple[str, ...]
    labels: Ints
    bits: Floats
    probabilities: Floats
    outlier_scores: Floats
    notices: list[str]

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: Any) -> Any:
        return self.labels[index]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.labels, dtype, copy=copy)

    @property
    def accuracy(self) -> float | None:
        """The share of rows placed in their known class, if the components are those classes."""
        classes = self.reading.labels
        if classes is None or set(classes).isdisjoint(self.names):
            return None
        placed = (self.names[label] for label in self.labels.tolist())
        return sum(map(str.__eq__, placed, classes)) / len(self)

    def columns(self) -> Columns:
        return {
            "id": row_ids(self.reading),
            "component": self.labels,
            "name": [self.names[label] for label in self.labels.tolist()],
            "probability": self.probabilities,
            "bits": self.bits,
            "outlier_score": self.outlier_scores,
        } | ({} if self.reading.labels is None else {"class": list(self.reading.labels)})

    def frame(self, backend: Backend | None = None) -> Any:
        return as_frame(self.columns(), backend)

    def to_json(self) -> Json:
        return {
            "labels": self.labels.tolist(),
            "names": list(self.names),
            "bits": self.bits.tolist(),
            "probabilities": self.probabilities.tolist(),
            "outlier_scores": self.outlier_scores.tolist(),
            "accuracy": self.accuracy,
            "notices": self.notices,
        }


class Offer(NamedTuple):
    """What one component asks for sending a row. `cover` is None if its model cannot say."""

    component: int
    name: str
    bits: float
    membership_bits: float
    probability: float
    cover: list[Pattern] | None


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    """One row, and every component's offer for it, best first."""

    row: str
    text: str
    offers: list[Offer]
    notices: list[str]

    @property
    def component(self) -> int:
        return self.offers[0].component

    def to_json(self) -> Json:
        offers = sorted(self.offers, key=lambda offer: offer.component)
        return {
            "row": self.row,
            "text": self.text,
            "component": self.component,
            "components": [
                offer._asdict() | {"cover": offer.cover and patterns_json(offer.cover)}
                for offer in offers
            ],
            "notices": self.notices,
        }


def patterns_json(patterns: list[Pattern]) -> Json:
    return [
        {"items": list(items), "usage": int(usage), "support": int(support), "bits": float(bits)}
        for items, usage, support, bits in patterns
    ]
