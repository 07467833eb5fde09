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


class Prior(NamedTuple):
    """An entry's answer is `never` yes, `always` yes, or follows a rate drawn from a slab.

    The slab is Beta(a, b) on the chance of a yes or, in the sized code, Gamma(a, b) on the rate.
    """

    sized: bool
    a: float
    b: float
    never: float
    always: float
    log_norm: float


def prior_of(sized: bool, a: float, b: float, certain: float = 0.0) -> Prior:
    rest = -a * math.log(b) if sized else math.lgamma(b) - math.lgamma(a + b)
    always = 0.0 if sized else certain / 4
    return Prior(
        sized, a, b, certain - always, always, math.lgamma(a) + rest - math.log1p(-certain)
    )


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
def _slab_nats(prior: Prior, yes: float, asked: float, yes_exposure: float) -> float:
    """The sized code's figure still lacks minus the log exposure of each yes.

    It rests on 1 - exp(-y) = y exp(-y/2) sinh(y/2) / (y/2), whose last factor is taken at the mean
    y: by Jensen's inequality that never understates the size.
    """
    nats = prior.log_norm - log_gamma(yes + prior.a)
    if not prior.sized:
        return nats + log_gamma(asked + prior.a + prior.b) - log_gamma(asked - yes + prior.b)
    exposure = asked - yes_exposure / 2 + prior.b
    nats += (yes + prior.a) * math.log(exposure)
    if yes > 0:
        square = ((yes + prior.a) / exposure * yes_exposure / (2 * yes)) ** 2
        nats -= yes * square * (1 / 6 - square / 180)
    return nats


@inner_kernel
def answer_bits(prior: Prior, yes: float, asked: float, yes_exposure: float) -> float:
    """All the answers to one entry, its rate integrated out."""
    if asked <= _NOT_ASKED:
        return 0.0
    nats = _slab_nats(prior, yes, asked, yes_exposure)
    spike = prior.never if yes == 0 else prior.always if yes == asked else 0.0
    return -math.log2(spike + math.exp(-nats)) if spike else nats * BITS_PER_NAT


@inner_kernel
def _rate(prior: Prior, yes: float, asked: float, yes_exposure: float) -> float:
    """The rate that the answers so far predict."""
    never = prior.never if yes == 0 else 0.0
    always = prior.always if yes == asked else 0.0
    slab = 1.0
    if never + always:
        slab = max(math.exp(-_slab_nats(prior, yes, asked, yes_exposure)), 1e-12)
    if prior.sized:
        return slab / (slab + never) * (yes + prior.a) / (asked - yes_exposure / 2 + prior.b)
    slab /= asked + prior.a + prior.b
    return math.log1p((always + slab * (yes + prior.a)) / (never + slab * (asked - yes + prior.b)))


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
        prior = prior_of(start.sized, _A[a], _B[b], _CERTAIN[certain])
        return rates_and_bits(prior, tallies, np.zeros(0)), prior

    best = (_A.index(start.a), _B.index(start.b), _CERTAIN.index(start.never + start.always))
    while True:
        near = [(best[0] + a, best[1] + b, best[2] + certain) for a, b, certain in _STEPS]
        near = [p for p in near if min(p) >= 0 and all(map(lt, p, map(len, (_A, _B, _CERTAIN))))]
        previous, best = best, min(near, key=lambda place: prior_at(*place)[0])
        if best == previous:
            return prior_at(*best)[1]


@kernel
def naming_bits(starts: Ints, alphabet: int) -> float:
    """The size of a list of patterns, with one bit that ends it."""
    bits = 1.0
    for pattern in range(len(starts) - 1):
        bits += pattern_bits(starts[pattern + 1] - starts[pattern], alphabet)
    return bits
