"""The bits of rows under a fitted model.

A row starts at the price of a no to every question, and is corrected for what it holds, so it costs
time only for its own items.
"""

import math
from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Floats, Words
from mdlframe.bitsets import inline_kernel, inner_kernel, kernel, lowest_bit, popcount
from mdlframe_tight.escapes import Regular
from mdlframe_tight.lengths import BITS_PER_NAT, yes_bits, yes_chance
from mdlframe_tight.questions import (
    Groups,
    Knowledge,
    Patterns,
    asked_rows,
    holding_rows,
    pattern_exposure,
    send,
)


class Tariff(NamedTuple):
    """All that pricing needs. `size_bits` and `mean_pairs` serve the sized code only."""

    groups: Groups
    sized: bool
    size_bits: Floats
    mean_pairs: float
    escape_bits: float
    patterns: Patterns
    pattern_rates: Floats
    item_rates: Floats


@kernel
def item_prices(tariff: Tariff) -> Floats:
    """What the m items add to a row of noes.

    In the plain code, that is first with an item's own yes, and then, from place m on, where its
    group is not asked at all. In the sized code it is the noes to the earlier items, at an exposure
    of one.
    """
    groups, rates, items = tariff.groups, tariff.item_rates, len(tariff.item_rates)
    prices = np.zeros(2 * items + 1, np.float64)
    if tariff.sized:
        for item in range(items):
            prices[item + 1] = prices[item] + rates[item] * BITS_PER_NAT
        return prices
    for item in range(items - 1, -1, -1):
        spared = prices[items + groups.follower[item]] if groups.follower[item] >= 0 else 0.0
        if groups.follower[item] >= 0 or not groups.complete[item]:
            spared -= rates[item] * BITS_PER_NAT
            prices[item] = spared + yes_bits(rates[item])
        prices[items + item] = spared
    for item in range(items):
        prices[items + item] = prices[items + groups.leader[item]]
    return prices


@inline_kernel
def _add(bits: Floats, rows: np.uint64, amount: float, exposures: Floats) -> None:
    """Add `amount` times its exposure to each of these rows of a word."""
    if popcount(rows) > 8:
        for place in range(64):
            added = amount * exposures[place]
            bits[place] += added if rows >> np.uint64(place) & np.uint64(1) else 0.0
        return
    while rows:
        place, rows = lowest_bit(rows), rows & (rows - np.uint64(1))
        bits[place] += amount * exposures[place]


@inner_kernel
def _price_patterns(
    tariff: Tariff, state: Knowledge, present: Words, exposures: Floats, bits: Floats
) -> None:
    """Correct one word's rows wherever a pattern's answer is not a no."""
    for pattern in range(len(tariff.pattern_rates)):
        asked = asked_rows(state, tariff.patterns, pattern, ~np.uint64(0))
        holders = holding_rows(present, tariff.patterns, pattern)
        rate, used = tariff.pattern_rates[pattern], asked & holders
        _add(bits, ~asked | holders, -rate * BITS_PER_NAT, exposures)
        if used:
            send(state, tariff.patterns, pattern, holders)
            if not tariff.sized:
                _add(bits, used, yes_bits(rate), exposures)
            while used and tariff.sized:
                place, used = lowest_bit(used), used & (used - np.uint64(1))
                bits[place] += yes_bits(rate * exposures[place])


@inline_kernel
def _sized_items(tariff: Tariff, noes: Floats, rows: Regular, row: int, known: Words) -> float:
    first, end, bit = rows.starts[row], rows.starts[row + 1], np.uint64(1) << np.uint64(row % 64)
    bits, unsent, chance = tariff.size_bits[end - first], 0, 1.0
    for cell in range(end - 1, first - 1, -1):
        item = np.uint32(rows.ids[np.uint64(cell)])
        bits -= unsent * tariff.item_rates[item] * BITS_PER_NAT
        if item >= len(known) or not known[item] & bit:
            unsent += 1
            bits += noes[item]
            chance *= yes_chance(tariff.item_rates[item] * unsent)
            if chance < 1e-200:
                bits, chance = bits - math.log2(chance), 1.0
    return float(bits - math.log2(chance))


@inline_kernel
def _plain_items(prices: Floats, rows: Regular, row: int) -> float:
    bits = 0.0
    for cell in range(rows.starts[row], rows.starts[row + 1]):
        bits += prices[np.uint32(rows.ids[np.uint64(cell)])]
    return bits


@inner_kernel
def _price_words(
    tariff: Tariff,
    prices: Floats,
    rows: Regular,
    first: int,
    bits: Floats,
    state: Knowledge,
    exposures: Floats,
) -> None:
    items, item_noes, pattern_noes = len(tariff.item_rates), 0.0, 0.0
    for item in range(0 if tariff.sized else items):
        item_noes -= prices[items + item] if tariff.groups.leader[item] == item else 0.0
    for rate in tariff.pattern_rates:
        pattern_noes += rate * BITS_PER_NAT
    regular_bits = yes_bits(tariff.escape_bits / BITS_PER_NAT)
    for word in range(first // 64, (first + len(bits)) // 64):
        word_bits = bits[64 * word - first : 64 * word - first + 64]
        size = min(64, len(rows.fault_bits) - 64 * word)
        for place in range(64):
            row = 64 * word + min(place, size - 1)
            length, faults = rows.starts[row + 1] - rows.starts[row], rows.fault_bits[row]
            exposures[place] = pattern_exposure(length, tariff.mean_pairs) if tariff.sized else 1
            word_bits[place] = tariff.escape_bits + faults if faults else regular_bits
            word_bits[place] += item_noes + pattern_noes * exposures[place]
        if len(tariff.pattern_rates):
            for item in range(len(state.known)):
                state.known[item], state.decided[item] = 0, rows.lacking[word, item]
            _price_patterns(tariff, state, rows.present[word], exposures, word_bits)
            for item in range(0 if tariff.sized else len(state.known)):
                if state.known[item]:
                    _add(
                        word_bits, state.known[item], prices[items + item] - prices[item], exposures
                    )
        for place in range(size):
            if tariff.sized:
                word_bits[place] += _sized_items(
                    tariff, prices, rows, 64 * word + place, state.known
                )
            else:
                word_bits[place] += _plain_items(prices, rows, 64 * word + place)


@kernel
def price_rows(tariff: Tariff, rows: Regular, first: int, bits: Floats) -> None:
    """Fill in `bits` for the rows from `first` on. Both come in whole words."""
    width = rows.present.shape[1]
    state = Knowledge(np.zeros(width, np.uint64), np.zeros(width, np.uint64), tariff.groups.leader)
    _price_words(tariff, item_prices(tariff), rows, first, bits, state, np.zeros(64, np.float64))
    for row in range(len(bits)):
        bits[row] = max(bits[row], 0.0)  # sums that cancel can end just below zero
