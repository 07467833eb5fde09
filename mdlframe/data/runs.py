"""Counting and sorting over millions of cells, a block at a time so that memory stays low."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Ids, Ints

_BLOCK = 1 << 15


def tally(codes: NDArray[Any], size: int) -> Ints:
    """How often each code below `size` occurs. Code -1 is not counted."""
    counts, step = np.zeros(size + 1, np.int64), max(_BLOCK, 2 * size)
    for first in range(0, len(codes), step):
        counts += np.bincount(
            np.add(codes[first : first + step], 1, dtype=np.int64), None, size + 1
        )
    return counts[1:]


def renumbered(starts: Ints, ids: Ids, numbers: Ids) -> tuple[Ints, Ids]:
    """The same runs with `numbers[id]` for each id, rising, without repeats and without -1."""
    shift = (int(numbers.max(initial=0)) + 1).bit_length()
    none = (1 << shift) - 1
    new_starts, new_ids, size = np.zeros_like(starts), np.empty(len(ids), np.int32), 0
    edges = np.searchsorted(starts, np.arange(0, len(ids), _BLOCK)).tolist()
    for first, end in pairwise(sorted({0, *edges, len(starts) - 1})):
        key_type = np.int32 if (end - first + 1) << shift < 2**31 else np.int64
        rows = np.arange(end - first + 1, dtype=key_type) << shift
        keys = np.repeat(rows[:-1], np.diff(starts[first : end + 1]))
        keys |= numbers.take(ids[starts[first] : starts[end]]) & none
        keys.sort()
        kept = keys & none != none
        kept[1:] &= keys[1:] != keys[:-1]
        if kept.all():
            new_starts[first : end + 1] = starts[first : end + 1] - starts[first] + size
        else:
            keys = keys[kept]
            new_starts[first : end + 1] = np.searchsorted(keys, rows) + size
        new_ids[size : size + len(keys)] = keys & none
        size += len(keys)
    return new_starts, new_ids[:size] if 2 * size > len(ids) else new_ids[:size].copy()
