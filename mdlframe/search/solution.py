"""What every search is asked, and what it answers."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Floats, Ints
from mdlframe.protocols import Coder, Model
from mdlframe.runtime import StopReason


@dataclass(frozen=True)
class Settings:
    """`membership` says whether a row's component is paid for; `deadline` is a monotonic time."""

    k: int | None = None
    max_k: int = 256
    restarts: int = 1
    membership: bool = True
    seed: int = 0
    deadline: float | None = None


class Bits(NamedTuple):
    """A size in its parts. `model` includes what is sent once; `membership` is net of refunds."""

    model: float
    data: float
    membership: float

    @property
    def total(self) -> float:
        return self.model + self.data + self.membership


class Merge(NamedTuple):
    """A step to a coarser view: the group that holds model `absorbed` joins that of `kept`."""

    kept: int
    absorbed: int


@dataclass(frozen=True)
class Solution:
    """Fitted components. `sizes` are their shares in an assignment: as a rule, their fitted rows.

    `single` is the model of the whole database, and `single_bits` its total. `curve` has the size
    at each k that was tried, and `merges` leads from these components down to one.
    """

    coder: Coder
    models: tuple[Model, ...]
    sizes: tuple[float, ...]
    bits: Bits
    single: Model
    single_bits: float
    membership: bool
    curve: dict[int, Bits]
    merges: tuple[Merge, ...] = ()
    notices: tuple[str, ...] = ()
    stopped: StopReason | None = None


def membership_bits(sizes: Ints | Floats) -> float:
    """The price of naming every row's component: n H(shares), and ½ log n for each free share."""
    held = [size for size in sizes.tolist() if size > 0]
    rows = sum(held)
    naming = math.fsum(size * math.log2(rows / size) for size in held)
    return naming + (len(held) - 1) * math.log2(rows) / 2


def share_bits(sizes: Ints | Floats, membership: bool) -> Floats:
    """What a row pays for naming each component. It goes where this plus its own bits is least."""
    return np.log2(sizes.sum() / sizes) if membership else np.zeros(len(sizes))
