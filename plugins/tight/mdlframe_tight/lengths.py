"""What answers and patterns cost.

An entry is asked of a row with some exposure x, and the answer is no with probability
exp(-rate * x). In the plain code x is 1; in the sized code it grows with the size of the row.
"""

import math
from functools import cache
from operator import lt
from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Floats, Ints
from mdlframe.bitsets import inline_kernel, inner_kernel, kernel

BITS_PER_NAT = 1 / math.log(2)

# The columns of a tally: how often an entry got a yes, its exposure in all the rows that it was
# asked of, and in those that said yes, and the bits that all its answers take.
YES, ASKED, YES_EXPOSURE, BITS = range(4)
WIDE_SHARE = 1 / 32
_NOT_ASKED = 1e-6  # sums of exposures keep some rounding

# The grid from which the prior of all single items is chosen, and the bits that name the choice.
_A = [2.0**power for power in range(-3, 5)]
_B = [2.0**power for power in range(-3, 17)]
_CERTAIN = [0.0, 1 / 16, 1 / 4, 1 / 2, 3 / 4]
PRIOR_BITS = math.log2(len(_A) * len(_B) * len(_CERTAIN))
_STEPS = [
    (sign * a, sign * b, sign * certain)
    for a, b, certain in ((0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0), (0, 0, 1), (1, 1, 1))
    for sign in (1, -1)
]


class Slab(NamedTuple):
    """Beta(a, b) on the chance of a yes or, in the sized code, Gamma(a, b) on the rate."""

    a: float
    b: float
    log_norm: float


class Prior(NamedTuple):
    """An entry's answer is `never` yes, or `always`, or has a rate from one of two slabs.

    The `wide` slab keeps an unusual rate cheap, however narrow the `usual` one is.
    """

    sized: bool
    usual: Slab
    wide: Slab
    never: float
    always: float


def _slab(sized: bool, a: float, b: float, weight: float) -> Slab:
    rest = -a * math.log(b) if sized else math.lgamma(b) - math.lgamma(a + b)
    return Slab(a, b, math.lgamma(a) + rest - math.log(weight) if weight else math.inf)


@cache
def item_prior(sized: bool, a: float = 0.5, b: float = 1.0, certain: float = 0.25) -> Prior:
    always = 0.0 if sized else certain / 4
    usual = _slab(sized, a, b, (1 - certain) * (1 - WIDE_SHARE))
    wide = _slab(sized, 1.0, 1.0, (1 - certain) * WIDE_SHARE)
    return Prior(sized, usual, wide, certain - always, always)


def pattern_prior(sized: bool) -> Prior:
    usual = _slab(sized, 0.5, 1.0 if sized else 0.5, 1.0)
    return Prior(sized, usual, _slab(sized, 1.0, 1.0, 0.0), 0.0, 0.0)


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
def _slab_nats(sized: bool, slab: Slab, yes: float, asked: float, yes_exposure: float) -> float:
    """The sized code's figure still lacks minus the log exposure of each yes.

    It rests on 1 - exp(-y) = y exp(-y/2) sinh(y/2) / (y/2), whose last factor is taken at the mean
    y: by Jensen's inequality that never understates the size.
    """
    nats = slab.log_norm - log_gamma(yes + slab.a)
    if not sized:
        return nats + log_gamma(asked + slab.a + slab.b) - log_gamma(asked - yes + slab.b)
    exposure = asked - yes_exposure / 2 + slab.b
    nats += (yes + slab.a) * math.log(exposure)
    if yes > 0:
        half = (yes + slab.a) / exposure * yes_exposure / (2 * yes)
        if half < 0.05:
            nats -= yes * half**2 * (1 / 6 - half**2 / 180)
        else:
            nats -= yes * (half + math.log(-math.expm1(-2 * half) / (2 * half)))
    return nats


@inner_kernel
def _chances(
    prior: Prior, yes: float, asked: float, yes_exposure: float
) -> tuple[float, float, float, float]:
    """The answers' probability under the usual slab, the wide one and a spike, times exp(nats)."""
    usual = _slab_nats(prior.sized, prior.usual, yes, asked, yes_exposure)
    spike = prior.never if yes == 0 else prior.always if yes == asked else 0.0
    if yes == 0 or prior.wide.log_norm == math.inf:  # no yes at all is the spike's business
        return (math.exp(-usual), 0.0, spike, 0.0) if spike else (1.0, 0.0, 0.0, usual)
    wide = _slab_nats(prior.sized, prior.wide, yes, asked, yes_exposure)
    nats = 0.0 if spike else min(usual, wide)
    return math.exp(nats - usual), math.exp(nats - wide), spike, nats


@inner_kernel
def answer_bits(prior: Prior, yes: float, asked: float, yes_exposure: float) -> float:
    """All the answers to one entry, its rate integrated out."""
    if asked <= _NOT_ASKED:
        return 0.0
    usual, wide, spike, nats = _chances(prior, yes, asked, yes_exposure)
    return nats * BITS_PER_NAT - math.log2(usual + wide + spike)


@inner_kernel
def _rate(prior: Prior, yes: float, asked: float, yes_exposure: float) -> float:
    """The rate that the answers so far predict."""
    usual, wide, spike, _ = _chances(prior, yes, asked, yes_exposure)
    yeses, noes = (0.0, spike) if yes == 0 else (spike, 0.0)
    if asked <= _NOT_ASKED:
        yeses = prior.always
    for slab, chance in ((prior.usual, max(usual, 1e-12)), (prior.wide, wide)):
        if prior.sized:
            yeses += chance * (yes + slab.a) / (asked - yes_exposure / 2 + slab.b)
            noes += chance
        else:
            yeses += chance * (yes + slab.a) / (asked + slab.a + slab.b)
            noes += chance * (asked - yes + slab.b) / (asked + slab.a + slab.b)
    return yeses / noes if prior.sized else math.log1p(yeses / noes)


@kernel
def rates_and_bits(prior: Prior, tallies: Floats, rates: Floats) -> float:
    """Give the size of all these entries' answers, and fill in `rates` unless it is empty."""
    bits = 0.0
    for entry in range(len(tallies)):
        asked, yes_exposure = tallies[entry, ASKED], tallies[entry, YES_EXPOSURE]
        yes = tallies[entry, YES] if asked > _NOT_ASKED else 0.0
        bits += answer_bits(prior, yes, asked, yes_exposure)
        if len(rates):
            rates[entry] = _rate(prior, yes, asked, yes_exposure)
    return bits


@inline_kernel
def yes_chance(hazard: float) -> float:
    """1 - exp(-hazard). Most hazards are small, and their series is several times as fast."""
    if hazard > 0.1:
        return -math.expm1(-hazard)
    tail = 1 / 24 - hazard * (1 / 120 - hazard / 720)
    return hazard * (1 - hazard * (1 / 2 - hazard * (1 / 6 - hazard * tail)))


@inner_kernel
def yes_bits(hazard: float) -> float:
    return -math.log2(yes_chance(hazard))


@inner_kernel
def pattern_bits(length: int, alphabet: int) -> float:
    """A pattern's length, then its items one by one.

    Naming them as a set would be shorter, but then blocks of rows that share nothing would tie
    with one component that has a pattern for each block.
    """
    return length * math.log2(alphabet) + 2 * math.log2(length) + 2


def best_prior(start: Prior, tallies: Floats) -> Prior:
    """The best prior for these tallies, by descent on a grid."""
    tallies = tallies[tallies[:, ASKED] > _NOT_ASKED]

    @cache
    def prior_at(a: int, b: int, certain: int) -> tuple[float, Prior]:
        prior = item_prior(start.sized, _A[a], _B[b], _CERTAIN[certain])
        return rates_and_bits(prior, tallies, np.zeros(0)), prior

    best = (
        _A.index(start.usual.a),
        _B.index(start.usual.b),
        _CERTAIN.index(start.never + start.always),
    )
    while True:
        previous, best = best, min(_neighbours(*best), key=lambda place: prior_at(*place)[0])
        if best == previous:
            return prior_at(*best)[1]


@cache
def _neighbours(a: int, b: int, certain: int) -> list[tuple[int, int, int]]:
    near = [(a + step[0], b + step[1], certain + step[2]) for step in _STEPS]
    return [p for p in near if min(p) >= 0 and all(map(lt, p, map(len, (_A, _B, _CERTAIN))))]


@inner_kernel
def naming_bits(starts: Ints, alphabet: int) -> float:
    """The size of a list of patterns, with one bit that ends it."""
    bits = 1.0
    for pattern in range(len(starts) - 1):
        bits += pattern_bits(starts[pattern + 1] - starts[pattern], alphabet)
    return bits
