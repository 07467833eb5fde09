"""What answers and patterns cost.

An entry is asked of a row with some exposure x, and the answer is no with probability
exp(-rate * x). In the plain code x is 1; in the sized code it grows with the size of the row.
"""

import math
from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Floats, Ints
from mdlframe.bitsets import inner_kernel, kernel

BITS_PER_NAT = 1 / math.log(2)

# The columns of a tally: how often an entry got a yes, its exposure in all the rows that it was
# asked of, and in those that said yes, and the bits that all its answers take.
YES, ASKED, YES_EXPOSURE, BITS = range(4)


class Prior(NamedTuple):
    """Beta(a, b) on the chance of a yes or, in the sized code, Gamma(a, b) on the rate."""

    sized: bool
    a: float
    b: float
    log_norm: float


def prior_of(sized: bool, a: float, b: float) -> Prior:
    rest = -a * math.log(b) if sized else math.lgamma(b) - math.lgamma(a + b)
    return Prior(sized, a, b, math.lgamma(a) + rest)


@inner_kernel
def log_gamma(x: float) -> float:
    """Stirling's series: the C library's version is slower, and writes to a shared variable."""
    shift = 1.0
    while x < 8:
        shift *= x
        x += 1
    inverse = 1 / x
    series = inverse * (1 / 12 - inverse * inverse * (1 / 360 - inverse * inverse / 1260))
    value = (x - 0.5) * math.log(x) - x + 0.9189385332046728 + series
    return value if shift == 1 else value - math.log(shift)


@inner_kernel
def answer_bits(prior: Prior, yes: float, asked: float, yes_exposure: float) -> float:
    """All the answers to one entry, its rate integrated out.

    The sized code's figure still lacks minus the log exposure of each yes. It rests on
    1 - exp(-y) = y exp(-y/2) sinh(y/2) / (y/2), whose last factor is taken at the mean y: by
    Jensen's inequality that never understates the size.
    """
    if asked <= 0:
        return 0.0
    nats = prior.log_norm - log_gamma(yes + prior.a)
    if not prior.sized:
        nats += log_gamma(asked + prior.a + prior.b) - log_gamma(asked - yes + prior.b)
        return nats * BITS_PER_NAT
    exposure = asked - yes_exposure / 2 + prior.b
    nats += (yes + prior.a) * math.log(exposure)
    if yes > 0:
        square = ((yes + prior.a) / exposure * yes_exposure / (2 * yes)) ** 2
        nats -= yes * square * (1 / 6 - square / 180)
    return nats * BITS_PER_NAT


@kernel
def rates_and_bits(prior: Prior, tallies: Floats, rates: Floats) -> float:
    """Fill in each entry's rate for pricing rows, and give the size of all their answers."""
    bits = 0.0
    for entry in range(len(tallies)):
        yes, asked = tallies[entry, YES], tallies[entry, ASKED]
        yes_exposure = tallies[entry, YES_EXPOSURE]
        bits += answer_bits(prior, yes, asked, yes_exposure)
        if prior.sized:
            rates[entry] = (yes + prior.a) / (asked - yes_exposure / 2 + prior.b)
        else:
            rates[entry] = math.log1p((min(yes, asked) + prior.a) / (max(asked - yes, 0) + prior.b))
    return bits


@inner_kernel
def yes_bits(hazard: float) -> float:
    return -math.log(-math.expm1(-hazard)) * BITS_PER_NAT


@inner_kernel
def pattern_bits(length: int, alphabet: int) -> float:
    """Naming a pattern's length and items."""
    choices = log_gamma(alphabet + 1.0) - log_gamma(alphabet - length + 1.0)
    return (choices - log_gamma(length + 1.0)) * BITS_PER_NAT + 2 * math.log2(length) + 2


def best_prior(start: Prior, tallies: Floats) -> Prior:
    """The best prior for these tallies, by descent on the grid of powers of two."""
    rates = np.empty(len(tallies))
    sizes: dict[tuple[float, float], float] = {}
    best, previous = (start.a, start.b), None
    while best != previous:
        previous = best
        for a_step, b_step in _STEPS:
            a, b = previous[0] * a_step, previous[1] * b_step
            if (a, b) not in sizes and _LOWEST <= a <= _HIGHEST_A and _LOWEST <= b <= _HIGHEST_B:
                sizes[a, b] = rates_and_bits(prior_of(start.sized, a, b), tallies, rates)
        best = min(sizes, key=sizes.__getitem__)
    return prior_of(start.sized, *best)


_STEPS = [(1, 1), (2, 1), (0.5, 1), (1, 2), (1, 0.5), (2, 2), (0.5, 0.5)]
_LOWEST, _HIGHEST_A, _HIGHEST_B = 2.0**-5, 2.0**2, 2.0**14
PRIOR_BITS = math.log2(8 * 20)


@kernel
def naming_bits(starts: Ints, alphabet: int) -> float:
    """The size of a list of patterns, with one bit that ends it."""
    bits = 1.0
    for pattern in range(len(starts) - 1):
        bits += pattern_bits(starts[pattern + 1] - starts[pattern], alphabet)
    return bits
