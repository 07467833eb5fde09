"""Names for the array types that cross module boundaries, and small helpers for arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ids: TypeAlias = NDArray[np.int32]
Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Words: TypeAlias = NDArray[np.uint64]
Json: TypeAlias = Any


def dot(values: NDArray[Any], weights: NDArray[Any]) -> Any:
    """`values @ weights` on this thread. Numpy's would start its own, which spin and slow ours."""
    return np.einsum("...i,i", values, weights)


def starts_of(lengths: NDArray[Any]) -> Ints:
    """Where each of the consecutive runs with these lengths starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=starts[1:])
    return starts


def take_runs(starts: Ints, values: Ids, runs: Ints) -> tuple[Ints, Ids]:
    """The starts and values of the ragged array that holds only `runs`, in that order."""
    first = starts.take(runs)
    lengths = starts[1:].take(runs) - first
    taken = starts_of(lengths)
    positions = (first - taken[:-1]).repeat(lengths)
    positions += np.arange(len(positions))
    return taken, values.take(positions)
