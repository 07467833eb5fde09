"""The tight code, one row and one question at a time."""

import math
from collections import defaultdict

from mdlframe_tight.lengths import WIDE_SHARE


def questions(row, tariff):
    """(entry, exposure, answer) for each question that a regular row is asked."""
    leader, follower, complete = (array.tolist() for array in tariff.groups)
    starts, items = (array.tolist() for array in tariff.patterns)
    known, decided, asked = set(), set(), []
    for number in range(len(starts) - 1):
        pattern = set(items[starts[number] : starts[number + 1]])
        open_items = {item for item in pattern if leader[item] not in decided}
        if open_items and pattern <= open_items | known:
            pairs = len(row) * (len(row) - 1) / tariff.mean_pairs
            asked.append((number, pairs if tariff.sized else 1, pattern <= row))
            if pattern <= row:
                known |= pattern
                decided |= {leader[item] for item in pattern}
    for item in range(len(leader)):
        if leader[item] not in decided and not (complete[item] and follower[item] < 0):
            exposure = len(row - known) if tariff.sized else 1
            asked.append((len(starts) - 1 + item, exposure, item in row))
            if item in row:
                known.add(item)
                decided.add(leader[item])
    return asked


def row_bits(row, tariff):
    rates = [*tariff.pattern_rates, *tariff.item_rates]
    bits = -math.log2(1 - 2**-tariff.escape_bits)
    for entry, exposure, yes in questions(row, tariff):
        hazard = rates[entry] * exposure
        bits += -math.log2(-math.expm1(-hazard)) if yes else hazard / math.log(2)
    return bits + (tariff.size_bits[len(row)] if tariff.sized else 0)


def answers_chance(answers, prior):
    """The probability of one entry's (exposure, answer) pairs; a lower bound in the sized code."""
    yeses = [exposure for exposure, yes in answers if yes]
    noes = [exposure for exposure, yes in answers if not yes]
    if not sum(yeses + noes):
        return 1.0
    uncertain = 1 - prior.never - prior.always
    wide = WIDE_SHARE if math.isfinite(prior.wide.log_norm) else 0
    chance = uncertain * (1 - wide) * slab_chance(yeses, noes, *prior.usual[:2], prior.sized)
    if not yeses:
        return chance + prior.never
    chance += uncertain * wide * slab_chance(yeses, noes, 1, 1, prior.sized)
    return chance + (0 if noes else prior.always)


def slab_chance(yeses, noes, a, b, sized):
    u = len(yeses)
    if not sized:
        return math.exp(log_beta(u + a, len(noes) + b) - log_beta(a, b))
    spread = sum(noes) + sum(yeses) / 2 + b
    log = a * math.log(b) - math.lgamma(a) + math.lgamma(u + a) - (u + a) * math.log(spread)
    half = (u + a) / spread * sum(yeses) / max(u, 1) / 2
    return math.exp(log + (u * math.log(math.sinh(half) / half) if u else 0)) * math.prod(yeses)


def log_beta(a, b):
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def total_bits(rows, tariff, code):
    patterns, answers = len(tariff.patterns.starts) - 1, defaultdict(list)
    for row in rows:
        for entry, exposure, yes in questions(row, tariff):
            answers[entry].append((exposure, yes))
    bits = 1 - len(rows) * math.log2(1 - 2**-tariff.escape_bits)
    for entry, given in answers.items():
        prior = code.pattern_prior if entry < patterns else code.item_prior
        bits -= math.log2(answers_chance(given, prior))
    for number in range(patterns):
        length = tariff.patterns.starts[number + 1] - tariff.patterns.starts[number]
        bits += length * math.log2(len(tariff.groups.leader)) + 2 * math.log2(length) + 2
    return bits + sum(tariff.size_bits[len(row)] for row in rows if tariff.sized)
