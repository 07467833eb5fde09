"""The bits of any row under a fitted model.

A row that the questions cannot send takes an escape. It lists the row's faults (an unknown item,
a second item of a group, no item of a complete group), and the questions send what is left.
"""

from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Floats, Ids, Ints, Words
from mdlframe.bitsets import inner_kernel, kernel, lowest_bit, popcount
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


class Block(NamedTuple):
    """Up to 64 rows without their faults, and the bits that each has run up."""

    ids: Ids
    starts: Ints
    present: Words
    last_seen: Ints
    exposures: Floats
    bits: Floats


@inner_kernel
def _fault_bits(tariff: Tariff) -> float:
    """One of 2m + 1 faults, and whether another follows."""
    return float(np.log2(2.0 * len(tariff.item_rates) + 1) + 1)


@inner_kernel
def _admit(tariff: Tariff, block: Block, place: int, row: int, ids: Ids, names: Floats) -> int:
    """Put a row's regular items in the block. Gives how many complete groups they decide."""
    groups, known_items, end = tariff.groups, len(tariff.item_rates), block.starts[place]
    bit, escape, complete = np.uint64(1) << np.uint64(place), 0.0, 0
    for item in ids:
        if item >= known_items:
            escape += _fault_bits(tariff) + names[item - known_items]
        elif block.last_seen[groups.leader[item]] == row + 1:
            escape += _fault_bits(tariff)
        else:
            block.last_seen[groups.leader[item]] = row + 1
            block.present[item] |= bit
            block.ids[end], end, complete = item, end + 1, complete + groups.complete[item]
    block.starts[place + 1], block.bits[place] = end, escape
    return complete


@inner_kernel
def _price_patterns(tariff: Tariff, block: Block, state: Knowledge, filled: np.uint64) -> None:
    """Every pattern's no is in a row's base price, so only other outcomes are visited here."""
    for pattern in range(len(tariff.pattern_rates)):
        asked = asked_rows(state, tariff.patterns, pattern, filled)
        holders = holding_rows(block.present, tariff.patterns, pattern)
        rate, not_no = tariff.pattern_rates[pattern], filled & ~asked | holders
        if popcount(not_no) > 8:
            for place in range(64):
                spared = np.float64(np.int32(not_no >> np.uint64(place) & np.uint64(1)))
                block.bits[place] -= spared * rate * BITS_PER_NAT * block.exposures[place]
        else:
            while not_no:
                place, not_no = lowest_bit(not_no), not_no & (not_no - np.uint64(1))
                block.bits[place] -= rate * BITS_PER_NAT * block.exposures[place]
        used = asked & holders
        if used:
            send(state, tariff.patterns, pattern, holders)
            plain = yes_bits(rate)
            while used:
                place, used = lowest_bit(used), used & (used - np.uint64(1))
                block.bits[place] += (
                    yes_bits(rate * block.exposures[place]) if tariff.sized else plain
                )


@inner_kernel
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


@kernel
def price_rows(tariff: Tariff, starts: Ints, ids: Ids, names: Floats, bits: Floats) -> None:
    """Fill in `bits`. `names` has the bits that spell each item past the alphabet."""
    groups, items, rows = tariff.groups, len(tariff.item_rates), len(bits)
    spared, answered = plain_prices(tariff)
    regular_bits = yes_bits(tariff.escape_bits / BITS_PER_NAT)
    noes, all_noes, pattern_noes = np.zeros(items + 1, np.float64), 0.0, 0.0
    complete, completes, widest = np.zeros(items, np.int64), 0, 0
    for item in range(items):
        noes[item + 1] = noes[item] + tariff.item_rates[item] * BITS_PER_NAT
        if groups.leader[item] == item:
            all_noes -= spared[item]
            complete[completes], completes = item, completes + groups.complete[item]
    for rate in tariff.pattern_rates:
        pattern_noes += rate * BITS_PER_NAT
    for first in range(0, rows, 64):
        widest = max(widest, starts[min(first + 64, rows)] - starts[first])
    state = Knowledge(np.zeros(items, np.uint64), np.zeros(items, np.uint64), groups.leader)
    block = Block(
        np.empty(widest, np.int32),
        np.zeros(65, np.int64),
        np.zeros(items, np.uint64),
        np.zeros(items, np.int64),
        np.zeros(64, np.float64),
        np.zeros(64, np.float64),
    )
    for first in range(0, rows, 64):
        size = min(64, rows - first)
        for place in range(size):
            row, lacking = first + place, 0.0
            decided = _admit(tariff, block, place, row, ids[starts[row] : starts[row + 1]], names)
            for leader in complete[: completes if decided < completes else 0]:
                if block.last_seen[leader] != row + 1:
                    state.decided[leader] |= np.uint64(1) << np.uint64(place)
                    block.bits[place] += _fault_bits(tariff)
                    lacking += spared[leader]
            length = block.starts[place + 1] - block.starts[place]
            block.exposures[place] = (
                pattern_exposure(length, tariff.mean_pairs) if tariff.sized else 1
            )
            block.bits[place] += tariff.escape_bits if block.bits[place] else regular_bits
            block.bits[place] += lacking + pattern_noes * block.exposures[place]
        _price_patterns(tariff, block, state, ~np.uint64(0) >> np.uint64(64 - size))
        for place in range(size):
            bit, total = np.uint64(1) << np.uint64(place), block.bits[place]
            regular = block.ids[block.starts[place] : block.starts[place + 1]]
            if tariff.sized:
                total += _sized_singles(tariff, noes, regular, state.known, bit)
            else:
                total += all_noes
                for item in regular:
                    total += spared[item] if state.known[item] & bit else answered[item]
            bits[first + place] = max(total, 0.0)
        for item in block.ids[: block.starts[size]]:
            block.present[item] = state.known[item] = state.decided[groups.leader[item]] = 0
        for leader in complete[:completes]:
            state.decided[leader] = 0
