"""What the engine asks of datasets, coders and models.

`Dataset`, `Coder` and `Model` are required. Every other protocol here is an optional ability, which
the engine uses when an object has its methods. All sizes are in bits. Coders and models are never
changed once made, are used from several threads at once, and are pickled to reach a cluster.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, Protocol, Self, TypeGuard, TypeVar, runtime_checkable

from mdlframe.arrays import Floats, Ints, Json

Ability = TypeVar("Ability")


@cache
def _offers(kind: type, ability: type) -> bool:
    return issubclass(kind, ability)


def offers(thing: object, ability: Callable[..., Ability]) -> TypeGuard[Ability]:
    """`isinstance` for the abilities below, whose own check is too slow for a loop."""
    return _offers(type(thing), ability)  # type: ignore[arg-type]


class Dataset(Protocol):
    """Rows of any kind."""

    def __len__(self) -> int: ...

    def take(self, rows: Ints) -> Self:
        """The rows with these numbers, in this order. A number may occur more than once."""


@runtime_checkable
class HasRowText(Protocol):
    """A dataset whose rows can be shown in a report."""

    def row_text(self, row: int) -> str: ...


@runtime_checkable
class HasDistinct(Protocol):
    """A dataset whose equal rows can be merged. Results then cannot depend on the row order."""

    def distinct(self) -> tuple[Dataset, Ints]:
        """The distinct rows in a canonical order, and for each row its number among them."""

    def weighted(self, weights: Ints) -> Dataset:
        """The same rows, each standing for `weights[row]` copies."""


@runtime_checkable
class HasVocabulary(Protocol):
    """A dataset that holds numbers for names. The names are saved once, beside the models."""

    def vocabulary(self) -> Json: ...

    def aligned(self, vocabulary: Json) -> tuple[Dataset, list[str]]:
        """The same rows, numbered as in `vocabulary`, and the names that it lacks."""


class Model(Protocol):
    """A code fitted to one part of a database."""

    @property
    def model_bits(self) -> float: ...

    @property
    def data_bits(self) -> float:
        """The size of the part that the model was fitted to."""

    def row_bits(self, data: Any) -> Floats:
        """A finite size for one copy of each row of any dataset, seen before or not."""

    def to_json(self) -> Json:
        """Lists, dicts, numbers and text from which the compressor's `load` rebuilds the model."""


class Pattern(NamedTuple):
    """One entry of a model: `usage` rows are sent with it, at `bits` each; `support` hold it."""

    items: tuple[str, ...]
    usage: int
    support: int
    bits: float


@runtime_checkable
class HasPatterns(Protocol):
    def patterns(self) -> list[Pattern]:
        """The entries in use, single items too, in cover order."""


@runtime_checkable
class HasCover(Protocol):
    def cover(self, data: Any, row: int) -> list[Pattern]:
        """The entries that send one row of `data`, with the bits that each takes there."""


class CurvePoint(NamedTuple):
    """A model's total size at one value of the setting that its fit went through."""

    setting: int
    bits: float
    candidates: int
    patterns: int


@runtime_checkable
class HasCurve(Protocol):
    def curve(self) -> list[CurvePoint]:
        """The size at each minimum support that the fit passed, highest first."""


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str | int | float, ...]]


@dataclass(frozen=True)
class Details:
    """What a plugin adds to a report.

    `bits` holds further named sizes, such as `standard`; `figures` holds any other named values.
    """

    bits: dict[str, float] = field(default_factory=dict)
    figures: dict[str, str | int | float] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


@runtime_checkable
class HasDetails(Protocol):
    """A model, or a coder, with more to report."""

    def details(self) -> Details: ...


class Coder(Protocol):
    """A compressor prepared for one database."""

    def fit(self, part: Any) -> Model: ...


@runtime_checkable
class HasSharedBits(Protocol):
    def shared_bits(self) -> float:
        """The size of what is sent once for all parts."""


@runtime_checkable
class CanRefit(Protocol):
    def refit(self, part: Any, earlier: Sequence[Any]) -> Model:
        """Fit `part`, starting from earlier models of much the same rows."""


@runtime_checkable
class CanFitRows(Protocol):
    def fit_rows(self, data: Any, rows: Ints, weights: Ints, earlier: Sequence[Any]) -> Model:
        """As `refit`, or without `earlier` as `fit`, on `weights` copies of some rows of `data`.

        This spares the search a copy of the rows for each of its many fits.
        """


@runtime_checkable
class CanTune(Protocol):
    def tuned(self, models: Sequence[Any]) -> tuple[Coder, Sequence[Model]]:
        """The coder whose shared settings suit these parts best, and their models under it."""


@runtime_checkable
class HasAlternatives(Protocol):
    def alternatives(self) -> Sequence[Coder]:
        """Other codes for the same database. The engine keeps the one that compresses best."""


@runtime_checkable
class CanPropose(Protocol):
    def propose(self, part: Any, start: Floats) -> Floats:
        """A quick, better guess than `start`, which has each row's probability of each component.

        The engine starts from random numbers to split a part, and from its own best to refine.
        """


class Elimination(NamedTuple):
    """A state of the model-driven search: its size, and the rows of each copy that has any.

    `models` builds those copies. Only the best state is asked, possibly after later ones were made.
    """

    bits: float
    sizes: Ints
    models: Callable[[], Sequence[Model]]


@runtime_checkable
class CanEliminate(Protocol):
    def eliminations(self, data: Any, model: Any, k: int) -> Iterator[Elimination]:
        """The state with `k` copies of `model`, then that after each best removal of an entry."""
