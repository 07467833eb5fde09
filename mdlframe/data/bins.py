"""Cutting continuous numbers into a few bins with readable names."""

import math
from itertools import pairwise

import numpy as np

from mdlframe.arrays import Floats, Ints, starts_of
from mdlframe.data.numbers import written

BINS = 5
_SLACK = 0.02  # the share of the rows that may change bins so that a cut is a round number


def cut(numbers: Floats, counts: Ints) -> tuple[list[float], list[str]]:
    """Where each bin but the first starts, and all bins' names, for rising distinct numbers.

    Bins hold about equal numbers of rows. A number that fills a bin alone gets one to itself.
    """
    below = starts_of(counts)
    heavy = counts >= below[-1] / BINS
    fixed = {
        0,
        len(numbers),
        *np.flatnonzero(heavy).tolist(),
        *(np.flatnonzero(heavy) + 1).tolist(),
    }
    light_rows = int(counts[~heavy].sum())
    light_bins = min(BINS - int(heavy.sum()), math.ceil(2 * BINS * light_rows / below[-1]))
    cuts = set()
    for first, end in pairwise(sorted(fixed)):
        if first:
            cuts.add(_roundest(numbers[first - 1], numbers[first], numbers[first]))
        rows = int(below[end] - below[first])
        bins = 1 if heavy[first] else round(light_bins * rows / light_rows)
        for step in range(1, bins if end - first > 1 else 0):
            target, slack = below[first] + rows * step / bins, _SLACK * rows
            low, middle, high = (
                first + 1 + int(np.abs(below[first + 1 : end] - position).argmin())
                for position in (target - slack, target, target + slack)
            )
            cuts.add(_roundest(numbers[low - 1], numbers[middle], numbers[high]))
    return sorted(cuts), _names(sorted(cuts), numbers)


def _roundest(above: float, near: float, at_most: float) -> float:
    """The number with the fewest digits in (above, at_most], close to `near`."""
    if above < 0 <= at_most:
        return 0.0
    for digits in range(17):
        for start in (near, above / 2 + at_most / 2):
            if above < (rounded := float(f"{start:.{digits}e}")) <= at_most:
                return rounded
    return float(near)


def _names(cuts: list[float], numbers: Floats) -> list[str]:
    whole = bool((numbers == np.floor(numbers)).all())
    edges = [0, *np.searchsorted(numbers, cuts).tolist(), len(numbers)]
    names = []
    for place, (first, end) in enumerate(pairwise(edges)):
        if end - first == 1:
            names.append(written(float(numbers[first])))
        elif place == 0:
            names.append(f"under {written(cuts[0])}")
        elif place == len(cuts):
            names.append(f"{written(cuts[-1])} or more")
        elif whole:
            low, high = math.ceil(cuts[place - 1]), math.ceil(cuts[place]) - 1
            names.append(f"{written(float(low))} to {written(float(high))}")
        else:
            names.append(f"{written(cuts[place - 1])} to <{written(cuts[place])}")
    return names
