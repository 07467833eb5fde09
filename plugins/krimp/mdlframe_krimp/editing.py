"""Carrying out a trial, and the pruning that follows."""

import numpy as np

from mdlframe.bitsets import inner_kernel
from mdlframe_krimp.columns import ZERO, find_rows, flip, int64
from mdlframe_krimp.draft import Draft, precedes, shared_bits
from mdlframe_krimp.trial import pays, trial


@inner_kernel
def commit(draft: Draft, number: int, bits: float) -> None:
    """Carry out the last trial, which was of this entry and changed the size by `bits`."""
    totals, subject = draft.totals[0], draft.entries[number]
    for index in range(totals.flips):
        change = draft.flips[index]
        seat = draft.seats[change.seat]
        seat.used ^= change.mask
        _flip_items(draft, draft.entries[seat.entry], change.word, change.mask)
    for index in range(totals.words):
        if draft.rows[index].mask:
            _flip_items(draft, subject, draft.rows[index].word, draft.rows[index].mask)
    start = int64(subject.start)
    level = int64(0)
    words = find_rows(
        draft.columns, level, draft.items, start, start + subject.length, draft.occurrences
    )
    if subject.in_table:
        _unseat(draft, number, words)
    else:
        _seat(draft, number, words)
    subject.in_table = not subject.in_table
    totals.bits += bits
    totals.work += words
    totals.edits += 1
    _settle_usages(draft)


@inner_kernel
def _flip_items(draft: Draft, entry: np.record, word: int, mask: np.uint64) -> None:
    for cell in range(np.uint64(entry.start), np.uint64(entry.start + entry.length)):
        flip(draft.columns, draft.items[cell], entry.length, word, mask)


@inner_kernel
def _seat(draft: Draft, number: int, words: int) -> None:
    totals, seats, subject = draft.totals[0], draft.seats, draft.entries[number]
    tried = 0
    for index in range(words):
        rows = draft.occurrences[index]
        word = draft.words[rows.word]
        gap = int64(word.end)
        while gap > word.start and precedes(
            draft.items, subject, draft.entries[seats[gap - 1].entry]
        ):
            seats[gap], draft.occurs[gap] = seats[gap - 1], draft.occurs[gap - 1]
            gap -= 1
        seat = seats[gap]
        seat.entry, seat.signature = number, subject.signature
        draft.occurs[gap], seat.used = rows.mask, ZERO
        if tried < totals.words and draft.rows[tried].word == rows.word:
            seat.used = draft.rows[tried].mask
            tried += 1
        word.end += 1
        totals.cramped |= word.end == word.limit
    totals.entries += 1
    totals.cells += subject.length
    totals.cramped |= totals.entries == len(draft.entries)
    totals.cramped |= totals.cells + len(draft.taken) > len(draft.items)


@inner_kernel
def _unseat(draft: Draft, number: int, words: int) -> None:
    for index in range(words):
        word = draft.words[draft.occurrences[index].word]
        word.end -= 1
        gap = int64(word.end)
        while draft.seats[gap].entry != number:
            gap -= 1
        for later in range(gap, int64(word.end)):
            draft.seats[later] = draft.seats[later + 1]
            draft.occurs[later] = draft.occurs[later + 1]


@inner_kernel
def _settle_usages(draft: Draft) -> None:
    """Apply the pending changes, and queue for pruning the longer entries whose usage fell."""
    totals = draft.totals[0]
    for index in range(totals.touched):
        number = draft.touched[index]
        entry = draft.entries[number]
        came_into_use = (entry.usage + entry.change > 0) - (entry.usage > 0)
        totals.used_entries += came_into_use
        totals.patterns += came_into_use * (entry.length > 1)
        totals.codes += entry.change
        entry.usage += entry.change
        if entry.change:
            note_change(draft, int64(number), entry.change < 0)
    totals.shared_bits = shared_bits(totals.codes, totals.used_entries)


@inner_kernel
def note_change(draft: Draft, number: int, queue: bool) -> None:
    totals, entry = draft.totals[0], draft.entries[number]
    if not entry.is_changed:
        draft.changed[totals.changed], entry.is_changed = number, True
        totals.changed += 1
    if queue and entry.in_table and entry.length > 1:
        entry.is_queued = True


@inner_kernel
def forget_changes(draft: Draft) -> None:
    for index in range(draft.totals[0].changed):
        entry = draft.entries[draft.changed[index]]
        entry.is_changed = entry.is_queued = False
    draft.totals[0].changed = 0


@inner_kernel
def prune_one(draft: Draft) -> bool:
    """Drop the least used queued entry, unless that raises the total. False if none is queued."""
    number = least_used(draft)
    if number >= 0:
        draft.entries[number].is_queued = False
        bits = trial(draft, number, int64(draft.entries[number].length))
        if pays(draft.entries[number], bits):
            commit(draft, number, bits)
    return number >= 0


@inner_kernel
def least_used(draft: Draft) -> int:
    """Among the queued entries; of equals, the last in cover order. -1 if there are none."""
    least = int64(-1)
    for index in range(draft.totals[0].changed):
        number = int64(draft.changed[index])
        entry, rival = draft.entries[number], draft.entries[least]
        if entry.is_queued and (
            least < 0
            or entry.usage < rival.usage
            or (entry.usage == rival.usage and precedes(draft.items, rival, entry))
        ):
            least = number
    return least
