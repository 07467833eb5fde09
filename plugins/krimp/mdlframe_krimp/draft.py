"""A code table under construction, with the cover of its rows.

Rows lie 64 to a word. Each word lists, in cover order, a seat for every entry that occurs in it, so
a change to the table touches only the words and the entries that it can affect.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Words, starts_of
from mdlframe.bitsets import inner_kernel, kernel, slots_for
from mdlframe.data.transactions import Transactions
from mdlframe_krimp.columns import ROWS, ZERO, Columns, Records, bit, columns_of
from mdlframe_krimp.table import Contents, standard_lengths

STEP_WORK = 1 << 22  # seats visited between checkpoints: some tens of milliseconds
LEVELS = 32
SPARE_SEATS = 64
SPARE_ENTRIES = 512

# `signature` has bit 63 - i set for each item i under 64. `change` is the pending change in usage.
ENTRY = np.dtype(
    [
        ("start", np.uint32),
        ("length", np.uint32),
        ("support", np.int64),
        ("signature", np.uint64),
        ("usage", np.int64),
        ("change", np.int64),
        ("standard_bits", np.float64),
        ("in_table", np.bool_),
        ("is_touched", np.bool_),
        ("is_changed", np.bool_),
        ("is_queued", np.bool_),
    ],
    align=True,
)
WORD = np.dtype(
    [("start", np.uint32), ("end", np.uint32), ("limit", np.uint32), ("weight", np.int64)],
    align=True,
)
SEAT = np.dtype([("used", np.uint64), ("signature", np.uint64), ("entry", np.uint32)], align=True)
FLIP = np.dtype([("seat", np.uint32), ("word", np.uint32), ("mask", np.uint64)], align=True)
_COUNTS = "entries cells codes used_entries patterns edits words flips touched changed work cramped"
TOTALS = np.dtype(
    [
        ("bits", np.float64),
        ("shared_bits", np.float64),
        *((name, np.int64) for name in _COUNTS.split()),
    ]
)


class Draft(NamedTuple):
    """Entry number i is the single item i; longer entries follow in the order of their arrival.

    `occurs` has the rows that hold each seat's entry. It lies apart, since trials scan all of it.
    The arrays from `rows` on are scratch space. `totals[0]` says how far they are filled.
    """

    columns: Columns
    entries: Records
    items: Records
    words: Records
    seats: Records
    occurs: Words
    usage_terms: Floats
    totals: Records
    rows: Records
    occurrences: Records
    flips: Records
    hits: Records
    taken: Words
    taken_items: Records
    touched: Records
    changed: Records


_SMALL = np.arange(1 << 14, dtype=np.float64)
_USAGE_TERMS: Floats = np.log2(np.maximum(_SMALL, 1)) * (_SMALL + 1)


def standard_draft(data: Transactions) -> Draft:
    """The table of single items."""
    slot_rows, word_weights = slots_for(data.weights)
    alphabet, longest = len(data.items), int(data.lengths.max(initial=0))
    words = np.empty(len(word_weights), WORD)
    words["weight"] = word_weights
    entries, seats = alphabet + SPARE_ENTRIES, SPARE_SEATS * len(words)
    draft = Draft(
        columns_of(data, slot_rows, min(LEVELS, longest + 1)),
        np.zeros(entries, ENTRY),
        np.empty(2 * alphabet + 8 * SPARE_ENTRIES, np.uint32),
        words,
        np.empty(seats, SEAT),
        np.empty(seats, np.uint64),
        _USAGE_TERMS,
        np.zeros(1, TOTALS),
        np.empty(len(words), ROWS),
        np.empty(len(words), ROWS),
        np.empty(seats, FLIP),
        np.empty(entries, np.uint32),
        np.zeros(alphabet, np.uint64),
        np.empty(65 * longest, np.uint32),
        np.empty(entries + 1, np.uint32),
        np.empty(entries + 1, np.uint32),
    )
    _start(draft, data.supports, standard_lengths(data.supports))
    return draft


@kernel
def _start(draft: Draft, supports: Records, standard: Floats) -> None:
    totals = draft.totals[0]
    for item in range(len(supports)):
        entry = draft.entries[item]
        draft.items[item], entry.start, entry.length = item, item, 1
        entry.support = entry.usage = supports[item]
        entry.signature = sort_items(draft.items, item, item + 1)
        entry.standard_bits, entry.in_table = standard[item], True
        totals.bits += own_bits(draft.usage_terms, entry.usage, entry.standard_bits)
        totals.codes += entry.usage
        totals.used_entries += entry.usage > 0
    totals.shared_bits = shared_bits(totals.codes, totals.used_entries)
    totals.bits += totals.shared_bits
    totals.entries = totals.cells = len(supports)
    for number in range(len(draft.words)):
        word = draft.words[number]
        word.start = word.end = number * SPARE_SEATS
        word.limit = word.start + SPARE_SEATS


# An entry used u times among U codes takes (u + 1) log(U / u) bits, and its standard bits. The
# total is therefore one term for each entry, which only its own usage moves, and one shared term.


@inner_kernel
def own_bits(usage_terms: Floats, usage: int, standard_bits: float) -> float:
    if usage >= len(usage_terms):
        return standard_bits - (usage + 1) * math.log2(usage)
    term: float = usage_terms[np.uint64(usage)]
    return standard_bits * (usage > 0) - term


@inner_kernel
def shared_bits(codes: int, used_entries: int) -> float:
    return (codes + used_entries) * math.log2(max(codes, 1))


@inner_kernel
def sort_items(items: Records, start: int, end: int) -> np.uint64:
    """Put `items[start:end]` in rising order, and return their signature."""
    signature = ZERO
    for cell in range(start, end):
        item, gap = items[np.uint64(cell)], cell
        while gap > start and items[np.uint64(gap - 1)] > item:
            items[np.uint64(gap)] = items[np.uint64(gap - 1)]
            gap -= 1
        items[np.uint64(gap)] = item
        signature |= bit(63 - item) if item < 64 else ZERO
    return signature


@inner_kernel
def is_earlier(items: Records, start: int, other_start: int, length: int) -> bool:
    """Whether the sorted items at `start` come lexicographically before those at `other_start`."""
    for step in range(length):
        item, other = items[np.uint64(start + step)], items[np.uint64(other_start + step)]
        if item != other:
            return bool(item < other)
    return False


@inner_kernel
def precedes(items: Records, entry: np.record, other: np.record) -> bool:
    """The cover order: by falling length, then by falling support, then lexicographically."""
    if entry.length != other.length:
        return bool(entry.length > other.length)
    if entry.support != other.support:
        return bool(entry.support > other.support)
    return is_earlier(items, entry.start, other.start, entry.length)


@inner_kernel
def must_pause(totals: np.record) -> bool:
    """Whether a kernel should return, so that `resumed` can make room and answer Ctrl-C."""
    return bool(totals.work > STEP_WORK or totals.cramped)


def resumed(draft: Draft) -> Draft:
    """The same draft, ready for another step of work."""
    totals = draft.totals[0]
    totals["work"] = 0
    if not totals["cramped"]:
        return draft
    totals["cramped"] = 0
    if np.any(draft.words["end"] == draft.words["limit"]):
        draft = _with_more_seats(draft)
    entries = 2 * int(totals["entries"]) - len(draft.taken) + 2
    return draft._replace(
        entries=grown(draft.entries, entries),
        items=grown(draft.items, 2 * int(totals["cells"])),
        hits=grown(draft.hits, entries),
        touched=grown(draft.touched, entries + 1),
        changed=grown(draft.changed, entries + 1),
    )


def arrays_of(draft: Draft) -> list[Records]:
    return [*draft.columns, *draft[1:]]


def copied(draft: Draft) -> Draft:
    masks, filled, first, *rest = runtime.in_turn([partial(_copy, a) for a in arrays_of(draft)])
    return Draft(Columns(masks, filled, first), *rest)


def _copy(array: Records) -> Records:
    return array.view(np.uint8).copy().view(array.dtype)  # else records go field by field


def grown(array: Records, size: int) -> Records:
    if size <= len(array):
        return array
    larger = np.zeros(size, array.dtype)
    larger.view(np.uint8)[: array.nbytes] = array.view(np.uint8)
    return larger


def _with_more_seats(draft: Draft) -> Draft:
    words = draft.words
    lengths = (words["end"] - words["start"]).astype(np.int64)
    starts = starts_of(lengths + lengths // 2 + lengths.max() // 8 + SPARE_SEATS)
    sources = np.repeat(words["start"] - starts[:-1], np.diff(starts)) + np.arange(starts[-1])
    seats, occurs = (array.take(sources, mode="clip") for array in (draft.seats, draft.occurs))
    words["start"], words["end"], words["limit"] = starts[:-1], starts[:-1] + lengths, starts[1:]
    return draft._replace(seats=seats, occurs=occurs, flips=np.empty(len(seats), FLIP))


def finished(draft: Draft, data: Transactions) -> Contents:
    """The entries in use, as the contents of a code table."""
    alphabet = len(data.items)
    longer = draft.entries[alphabet : draft.totals[0]["entries"]]
    longer = longer.take(np.flatnonzero(longer["usage"]))
    cells = draft.items[alphabet : draft.totals[0]["cells"]].tolist()
    lengths, supports = longer["length"].astype(np.int64), longer["support"]
    keys = [
        (-length, -support, cells[start : start + length])
        for start, length, support in zip(
            (longer["start"] - alphabet).tolist(), lengths.tolist(), supports.tolist(), strict=True
        )
    ]
    order = np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)
    return (
        data.items,
        starts_of(lengths[order]),
        np.array([item for entry in order.tolist() for item in keys[entry][2]], np.int32),
        longer["usage"][order],
        supports[order],
        draft.entries["usage"][:alphabet].copy(),
        data.supports,
        standard_lengths(data.supports),
    )
