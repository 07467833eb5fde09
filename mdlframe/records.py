"""The named records that plugins yield from their hooks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from mdlframe.arrays import Ids, Ints, Json
from mdlframe.protocols import Coder, Model

if TYPE_CHECKING:
    from mdlframe.data.reading import Reading, ReadOptions, Source
    from mdlframe.data.transactions import Transactions

TRANSACTIONS = "transactions"


class Itemsets(NamedTuple):
    """A batch of item sets. Set `i` is `ids[starts[i]:starts[i + 1]]`, its items in any order."""

    starts: Ints
    ids: Ids
    supports: Ints


class Mine(Protocol):
    def __call__(
        self, data: "Transactions", min_support: int, max_support: int | None = None
    ) -> Iterator[Itemsets]:
        """Each non-empty set with a support in this closed range, once, in any order."""


class Count(Protocol):
    def __call__(self, data: "Transactions", min_support: int, limit: int | None = None) -> int:
        """How many sets `mine` would list. Past `limit`, any number above it will do."""


@dataclass(frozen=True)
class Miner:
    """A source of item sets. Supports count a row as often as its weight says."""

    name: str
    summary: str
    mine: Mine
    count: Count


@dataclass(frozen=True)
class NoOptions:
    """The options of a compressor that has none."""


@dataclass(frozen=True)
class Setup:
    """What a compressor is prepared with: its options, and the miner if they have a `miner`."""

    options: Any
    miner: Miner | None = None


@dataclass(frozen=True)
class Compressor:
    """A family of codes.

    `prepare` settles all that belongs to the whole database. `load` takes what a model's `to_json`
    gave, and the dataset's vocabulary (None if it has none). `options` is a frozen dataclass. With
    `weighted`, equal rows arrive merged, and the coder must count each by its weight.
    """

    name: str
    summary: str
    prepare: Callable[[Any, Setup], Coder]
    load: Callable[[Json, Json], Model]
    options: type = NoOptions
    takes: str = TRANSACTIONS
    weighted: bool = False


@dataclass(frozen=True)
class Reader:
    """A file format. A `fallback` reader is asked only after all others have declined."""

    name: str
    summary: str
    claims: Callable[["Source"], bool]
    read: Callable[["Source", "ReadOptions"], "Reading"]
    makes: str = TRANSACTIONS
    fallback: bool = False
