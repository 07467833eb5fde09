"""The bits of any row under a fitted model.

A row that the questions cannot send takes an escape. It lists the row's faults (an unknown item,
a second item of a group, no item of a complete group), and the questions send what is left.
"""

from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Floats, Ids, Ints, Words
from mdlframe.bitsets import inline_kernel, inner_kernel, kernel, lowest_bit, popcount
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


class Prices(NamedTuple):
    """Sums over a tariff, so that a row costs time only for the items that it holds.

    `spared` and `answered` are from `plain_prices`, `noes[item]` is what the noes to all earlier
    items take at an exposure of one, and `complete` lists the complete groups.
    """

    spared: Floats
    answered: Floats
    noes: Floats
    complete: Ints
    item_noes: float
    pattern_noes: float
    regular_bits: float


class Block(NamedTuple):
    """Up to 64 rows without their faults, and the bits that each has run up."""

    ids: Ids
    starts: Ints
    present: Words
    seen: Words
    state: Knowledge
    exposures: Floats
    bits: Floats


@inline_kernel
def _fault_bits(tariff: Tariff) -> float:
    """One of 2m + 1 faults, and whether another follows."""
    return float(np.log2(2.0 * len(tariff.item_rates) + 1) + 1)


@inline_kernel
def _admit(
    tariff: Tariff, prices: Prices, block: Block, place: int, ids: Ids, names: Floats
) -> None:
    """Put a row's regular items in the block, at the price of its escape and of all noes."""
    groups, decided, end = tariff.groups, block.state.decided, block.starts[place]
    bit, faults, complete, bits = np.uint64(1) << np.uint64(place), 0.0, 0, prices.item_noes
    for cell in range(len(ids)):
        item = np.uint32(ids[cell])
        if item >= len(block.present):
            faults += _fault_bits(tariff) + names[item - len(block.present)]
        elif block.seen[np.uint32(groups.leader[item])] & bit:
            faults += _fault_bits(tariff)
        else:
            block.seen[np.uint32(groups.leader[item])] |= bit
            block.present[item] |= bit
            block.ids[np.uint64(end)], end = item, end + 1
            complete += groups.complete[item]
    for leader in prices.complete[: len(prices.complete) * (complete < len(prices.complete))]:
        if not block.seen[leader] & bit:
            decided[leader] |= bit
            faults, bits = faults + _fault_bits(tariff), bits + prices.spared[leader]
    size = end - block.starts[place]
    exposure = pattern_exposure(size, tariff.mean_pairs) if tariff.sized else 1.0
    bits += tariff.escape_bits + faults if faults else prices.regular_bits
    block.starts[place + 1], block.exposures[place] = end, exposure
    block.bits[place] = bits + prices.pattern_noes * exposure


@inner_kernel
def _price_patterns(tariff: Tariff, block: Block, state: Knowledge, filled: np.uint64) -> None:
    """Every pattern's no is in a row's base price, so only other outcomes are visited here."""
    for pattern in range(len(tariff.pattern_rates)):
        asked = asked_rows(state, tariff.patterns, pattern, filled)
        holders = holding_rows(block.present, tariff.patterns, pattern)
        rate, not_no = tariff.pattern_rates[pattern], filled & ~asked | holders
        no_bits = rate * BITS_PER_NAT
        if popcount(not_no) > 8:
            for place in range(64):
                spared = no_bits * block.exposures[place]
                block.bits[place] -= spared if not_no >> np.uint64(place) & np.uint64(1) else 0.0
        else:
            while not_no:
                place, not_no = lowest_bit(not_no), not_no & (not_no - np.uint64(1))
                block.bits[place] -= no_bits * block.exposures[place]
        used = asked & holders
        if used:
            send(state, tariff.patterns, pattern, holders)
            plain = yes_bits(rate)
            while used:
                place, used = lowest_bit(used), used & (used - np.uint64(1))
                block.bits[place] += (
                    yes_bits(rate * block.exposures[place]) if tariff.sized else plain
                )


@inline_kernel
def _sized_singles(tariff: Tariff, noes: Floats, ids: Ids, known: Words, bit: np.uint64) -> float:
    """`noes[item]` is what all earlier items' noes take for each item that is still unsent."""
    bits, unsent, chance = tariff.size_bits[len(ids)], 0, 1.0
    for cell in range(len(ids) - 1, -1, -1):
        item = ids[cell]
        bits -= unsent * (noes[item + 1] - noes[item])
        if not known[item] & bit:
            unsent += 1
            bits += noes[item]
            chance *= yes_chance(tariff.item_rates[item] * unsent)
            if chance < 1e-200:
                bits, chance = bits - np.log2(chance), 1.0
    return float(bits - np.log2(chance))


@kernel
def plain_prices(tariff: Tariff) -> tuple[Floats, Floats]:
    """What an item adds to a row of noes: when a pattern sends it, and when its own yes does."""
    groups, rates = tariff.groups, tariff.item_rates
    spared, answered = np.zeros(len(rates), np.float64), np.zeros(len(rates), np.float64)
    for item in range(len(rates) - 1, -1, -1):
        if groups.follower[item] >= 0:
            spared[item] = spared[groups.follower[item]]
        if groups.follower[item] >= 0 or not groups.complete[item]:
            spared[item] -= rates[item] * BITS_PER_NAT
            answered[item] = spared[item] + yes_bits(rates[item])
    for item in range(len(rates)):
        spared[item] = spared[groups.leader[item]]
    return spared, answered


@inner_kernel
def _price_block(
    tariff: Tariff, prices: Prices, block: Block, starts: Ints, ids: Ids, names: Floats
) -> None:
    size, state = len(starts) - 1, block.state
    for place in range(size):
        _admit(tariff, prices, block, place, ids[starts[place] : starts[place + 1]], names)
    _price_patterns(tariff, block, state, ~np.uint64(0) >> np.uint64(64 - size))
    for place in range(size):
        bit, bits = np.uint64(1) << np.uint64(place), 0.0
        regular = block.ids[block.starts[place] : block.starts[place + 1]]
        if tariff.sized:
            bits = _sized_singles(tariff, prices.noes, regular, state.known, bit)
        else:
            for cell in range(len(regular)):
                item = np.uint32(regular[cell])
                spared, answered = prices.spared[item], prices.answered[item]
                bits += spared if state.known[item] & bit else answered
        block.bits[place] += bits
    few = len(block.present) < block.starts[size]
    for cell in range(len(block.present) if few else block.starts[size]):
        item = np.uint32(cell if few else block.ids[cell])
        block.present[item] = state.known[item] = 0
        block.seen[state.leader[item]] = state.decided[state.leader[item]] = 0
    for leader in prices.complete:
        state.decided[leader] = 0


@kernel
def _prices(tariff: Tariff) -> Prices:
    groups, items = tariff.groups, len(tariff.item_rates)
    spared, answered = plain_prices(tariff)
    noes, item_noes, pattern_noes = np.zeros(items + 1, np.float64), 0.0, 0.0
    complete, size = np.zeros(items, np.int64), 0
    for item in range(items):
        noes[item + 1] = noes[item] + tariff.item_rates[item] * BITS_PER_NAT
        if groups.leader[item] == item and not tariff.sized:
            item_noes -= spared[item]
            complete[size], size = item, size + groups.complete[item]
    for rate in tariff.pattern_rates:
        pattern_noes += rate * BITS_PER_NAT
    regular_bits = yes_bits(tariff.escape_bits / BITS_PER_NAT)
    return Prices(spared, answered, noes, complete[:size], item_noes, pattern_noes, regular_bits)


@kernel
def price_rows(tariff: Tariff, starts: Ints, ids: Ids, names: Floats, bits: Floats) -> None:
    """Fill in `bits`. `names` has the bits that spell each item past the alphabet."""
    prices, items, rows, widest = _prices(tariff), len(tariff.item_rates), len(bits), 0
    for first in range(0, rows, 64):
        widest = max(widest, starts[min(first + 64, rows)] - starts[first])
    block = Block(
        np.zeros(widest, np.int32),
        np.zeros(65, np.int64),
        np.zeros(items, np.uint64),
        np.zeros(items, np.uint64),
        Knowledge(np.zeros(items, np.uint64), np.zeros(items, np.uint64), tariff.groups.leader),
        np.zeros(64, np.float64),
        np.zeros(64, np.float64),
    )
    for first in range(0, rows, 64):
        end = min(first + 64, rows)
        _price_block(tariff, prices, block, starts[first : end + 1], ids, names)
        for row in range(first, end):
            bits[row] = max(block.bits[row - first], 0.0)
