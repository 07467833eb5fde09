"""Trying the removal of every entry from every copy, and making the best one.

A trial concerns only the rows that use the entry in their own copy. Their covers without it, the
fallbacks, are kept from step to step, so a step prices covers and seldom makes one.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Flags, Floats, Ids, Ints, starts_of
from mdlframe.bitsets import inner_kernel, kernel
from mdlframe_krimp.copies import Copies, Database, add_usage, cover, cover_start, price, uses
from mdlframe_krimp.table import CodeTable

TIE = 1e-7  # sizes closer than this are equal, and the first of them wins

# In a trial, `weight` rows leave their cover at `covers[:, at]`. They take that of copy `to` or, if
# that is their own copy, the fallback at `fallback`.
MOVE = np.dtype([(name, np.int64) for name in ("at", "weight", "to", "fallback", "next")])


class Trials(NamedTuple):
    """From `fallback_starts[r]` on, row r has a fallback for each entry of its cover in turn.

    `heads[c, e]` links the moves of the trial that removes entry e from copy c. `rivals[r]` is the
    cheapest copy for row r besides its own.
    """

    fallbacks: Ids
    fallback_starts: Ints
    stale: Flags
    rivals: Ints
    rival_prices: Floats
    moves: NDArray[Any]
    heads: Ints


class Ledger(NamedTuple):
    """A copy that sends n codes, m of them different, takes (n + m) log n bits and m terms.

    A code's term is its `standard` bits less `savings[usage]`, which is (usage + 1) log usage.
    `changes` is all 0 between trials, and `changed` lists the places in it that a trial has used.
    """

    standard: Floats
    savings: Floats
    sent: Ints
    different: Ints
    changes: Ints
    changed: Ints
    shifts: Ints


def no_trials(database: Database, copies: Copies) -> Trials:
    lengths = np.diff(database.rows.starts)
    most_entries = np.minimum(lengths // 2, np.diff(database.held.starts))
    starts, rows = starts_of(most_entries * (lengths + 1)), len(lengths)
    return Trials(
        np.empty(starts[-1], np.int32),
        starts,
        np.ones(rows, np.bool_),
        np.empty(rows, np.int64),
        np.empty(rows),
        np.empty(most_entries.sum(), MOVE),
        np.empty(copies.kept.shape, np.int64),
    )


def empty_ledger(table: CodeTable, k: int, rows: int) -> Ledger:
    spelt = np.add.reduceat(table.standard[table.ids], table.starts[:-1])
    standard, usages = np.concatenate([spelt, table.standard]), np.arange(rows + 1)
    sent, different = np.zeros((2, k), np.int64)
    changes, changed = np.zeros((2, k * len(standard) + 1), np.int64)
    savings: Floats = (usages + 1.0) * np.log2(np.maximum(usages, 1))
    return Ledger(standard, savings, sent, different, changes, changed, np.zeros((k, 2), np.int64))


@kernel
def find_rivals(copies: Copies, trials: Trials, live: int) -> None:
    owners, rivals, least = copies.owners, trials.rivals, trials.rival_prices
    for row in range(len(owners)):
        rivals[row], least[row] = 0, math.inf
    for copy in range(live):
        prices = copies.prices[copy]
        for row in range(len(owners)):
            better = (prices[row] < least[row] - TIE) & (owners[row] != copy)
            rivals[row] = copy if better else rivals[row]
            least[row] = prices[row] if better else least[row]


@inner_kernel
def _choice(trials: Trials, row: int, own: int, bits: float) -> int:
    """The copy for a row that takes these bits in its own. Ties go to the lowest number."""
    rival = trials.rivals[np.uint64(row)]
    margin = TIE if rival < own else -TIE
    return int(rival if trials.rival_prices[np.uint64(row)] < bits + margin else own)


@kernel
def plan_moves(
    database: Database, copies: Copies, trials: Trials, first: int, end: int, count: int
) -> int:
    """Add these rows' moves to the `count` that there are, and return the new count."""
    return _plan_moves(database, copies, trials, first, end, count)


@inner_kernel
def _plan_moves(
    database: Database, copies: Copies, trials: Trials, first: int, end: int, count: int
) -> int:
    for row in range(first, end):
        own, at = copies.owners[row], cover_start(database, row)
        kept, covers, fallback = copies.kept[own], copies.covers[own], trials.fallback_starts[row]
        for entry in covers[at + 1 : at + 1 + covers[at]]:
            if entry >= len(kept):
                break
            if trials.stale[row]:
                kept[entry] = False
                cover(database, kept, row, trials.fallbacks, fallback)
                kept[entry] = True
            move = trials.moves[np.uint64(count)]
            move.to = _choice(trials, row, own, price(copies.bits[own], trials.fallbacks, fallback))
            move.at, move.weight, move.fallback = at, database.weights[row], fallback
            move.next, trials.heads[own, entry] = trials.heads[own, entry], count
            fallback += 1 + trials.fallbacks[np.uint64(fallback)]
            count += 1
        trials.stale[row] = False
    return count


@kernel
def try_removals(
    copies: Copies, trials: Trials, ledger: Ledger, copy: int, growths: Floats
) -> None:
    """For each entry that the copy uses, how much the total size grows without it."""
    for entry in range(len(growths)):
        if trials.heads[copy, entry] >= 0:
            changed = _note_changes(copies, trials, ledger, copy, trials.heads[copy, entry])
            growths[entry] = _growth(copies, ledger, changed)


@inner_kernel
def _note_changes(copies: Copies, trials: Trials, ledger: Ledger, own: int, link: int) -> int:
    changed = 0
    while link >= 0:
        move = trials.moves[np.uint64(link)]
        changed = _note(ledger, changed, own, copies.covers[own], move.at, -move.weight)
        if move.to == own:
            changed = _note(ledger, changed, own, trials.fallbacks, move.fallback, move.weight)
        else:
            changed = _note(ledger, changed, move.to, copies.covers[move.to], move.at, move.weight)
        link = move.next
    return changed


@inner_kernel
def _note(ledger: Ledger, changed: int, copy: int, covers: Ids, at: int, weight: int) -> int:
    """Changes are doubled, and their lowest bit says that the place is listed."""
    base = copy * len(ledger.standard)
    for cell in range(at + 1, at + 1 + covers[np.uint64(at)]):
        code = covers[np.uint64(cell)]
        change = ledger.changes[np.uint64(base + code)]
        ledger.changed[np.uint64(changed)] = copy << 32 | code
        changed += change == 0
        ledger.changes[np.uint64(base + code)] = (change | 1) + 2 * weight
    return changed


@inner_kernel
def _growth(copies: Copies, ledger: Ledger, changed: int) -> float:
    """The growth in size that the noted changes bring. Clears them."""
    growth, last = 0.0, 0
    for place in ledger.changed[:changed]:
        copy, code = np.uint64(place >> 32), np.uint32(place)
        cell = copy * np.uint64(len(ledger.standard)) + code
        before = copies.usages[copy, code]
        after = before + (ledger.changes[cell] >> 1)
        appears = (after > 0) - (before > 0)
        growth += appears * ledger.standard[code]
        growth += ledger.savings[np.uint64(before)] - ledger.savings[np.uint64(after)]
        ledger.shifts[copy, 0] += after - before
        ledger.shifts[copy, 1] += appears
        ledger.changes[cell], last = 0, max(last, place >> 32)
    for other in range(last + 1):
        more, new = ledger.shifts[other, 0], ledger.shifts[other, 1]
        if more or new:
            sent, different = ledger.sent[other], ledger.different[other]
            growth += (sent + more + different + new) * math.log2(max(sent + more, 1))
            growth -= (sent + different) * math.log2(max(sent, 1))
            ledger.shifts[other, 0] = ledger.shifts[other, 1] = 0
    return growth


@kernel
def remove(database: Database, copies: Copies, trials: Trials, copy: int, entry: int) -> None:
    """Take the entry out of the copy, and move the rows as its trial did."""
    copies.kept[copy, entry] = False
    covers = copies.covers[copy]
    for row in range(len(copies.owners)):
        at, own = cover_start(database, row), copies.owners[row] == copy
        if uses(covers, at, entry):
            weight = database.weights[row] * own
            add_usage(copies.usages[copy], covers, at, -weight)
            cover(database, copies.kept[copy], row, covers, at)
            if own:
                to = _choice(trials, row, copy, price(copies.bits[copy], covers, at))
                add_usage(copies.usages[to], copies.covers[to], at, weight)
                copies.owners[row], trials.stale[row] = to, True
        elif own and not trials.stale[row]:
            fallback = trials.fallback_starts[row]
            for code in covers[at + 1 : at + 1 + covers[at]]:
                if code < copies.kept.shape[1]:
                    trials.stale[row] |= uses(trials.fallbacks, fallback, entry)
                    fallback += 1 + trials.fallbacks[fallback]


@kernel
def reassign(database: Database, copies: Copies, trials: Trials) -> None:
    """Move every row to the copy that sends it in the fewest bits."""
    for row in range(len(copies.owners)):
        own, at, weight = copies.owners[row], cover_start(database, row), database.weights[row]
        to = _choice(trials, row, own, copies.prices[own, row])
        if to != own:
            add_usage(copies.usages[own], copies.covers[own], at, -weight)
            add_usage(copies.usages[to], copies.covers[to], at, weight)
            copies.owners[row], trials.stale[row] = to, True
