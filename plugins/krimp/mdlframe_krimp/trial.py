"""What adding or removing one entry would do to a draft's size. A trial changes only scratch."""

import numpy as np

from mdlframe.bitsets import inline_kernel, inner_kernel, lowest_bit, popcount
from mdlframe_krimp.columns import ONE, ZERO, Records, find_rows, int64
from mdlframe_krimp.draft import Draft, own_bits, precedes, shared_bits

ROUNDING = 1e-6  # sizes that differ by fewer bits than this are equal


@inline_kernel
def pays(entry: np.record, bits: float) -> bool:
    """Whether a trial is to be carried out: an entry enters if it gains, and stays only then."""
    return bits < (ROUNDING if entry.in_table else -ROUNDING)


@inline_kernel
def stage(draft: Draft, items: Records, start: int, length: int, support: int) -> int:
    """Write sorted items into the first free entry, outside the table, and return its number."""
    totals = draft.totals[0]
    entry = draft.entries[totals.entries]
    entry.start, entry.length, entry.support = totals.cells, length, support
    standard_bits, signature = 0.0, ZERO
    for step in range(length):
        item = items[np.uint64(start + step)]
        draft.items[np.uint64(totals.cells + step)] = item
        standard_bits += draft.entries[item].standard_bits
        signature |= draft.entries[item].signature
    entry.standard_bits, entry.signature = standard_bits, signature
    return int(totals.entries)


@inner_kernel
def count_support(draft: Draft, number: int) -> None:
    entry, rows = draft.entries[number], draft.occurrences
    start, entry.support = int64(entry.start), 0
    words = find_rows(draft.columns, int64(0), draft.items, start, start + entry.length, rows)
    for index in range(words):
        entry.support += popcount(rows[index].mask) * draft.words[rows[index].word].weight


@inner_kernel
def trial(draft: Draft, number: int, level: int) -> float:
    """The change in bits if this entry left the table, or entered it.

    The entry must be usable only in rows where its items are free at `level` of the columns.
    """
    totals, subject = draft.totals[0], draft.entries[number]
    for index in range(totals.touched):
        entry = draft.entries[draft.touched[index]]
        entry.change, entry.is_touched = 0, False
    totals.flips = 0
    start = int64(subject.start)
    totals.words = find_rows(
        draft.columns, level, draft.items, start, start + subject.length, draft.rows
    )
    if level > 1:  # else it is a pair that comes last, and that takes only single items' rows
        _cover_again(draft, subject)
    usage = 0
    for index in range(totals.words):
        usage += popcount(draft.rows[index].mask) * draft.words[draft.rows[index].word].weight
    totals.work += subject.length + totals.words
    totals.touched = 0
    _touch(draft, number, -usage if subject.in_table else usage)
    _tally(draft)
    return _size_change(draft)


@inline_kernel
def _cover_again(draft: Draft, subject: np.record) -> None:
    """Narrow `draft.rows` to those that use the subject, and log how later entries change there."""
    totals, seats, hits, entries = draft.totals[0], draft.seats, draft.hits, draft.entries
    claimed, flips = ZERO if subject.in_table else subject.signature, 0
    for index in range(totals.words):
        word, rows = draft.rows[index].word, draft.rows[index].mask
        count = _find_hits(draft, draft.words[word], rows, claimed)
        hit = dirty = int64(0)
        while hit < count and precedes(draft.items, entries[seats[hits[hit]].entry], subject):
            seat = seats[hits[hit]]
            dirty = _take(draft, entries[seat.entry], seat.used & rows, dirty)
            hit += 1
        if dirty:
            rows = draft.rows[index].mask = _free(draft, subject, rows)
        if subject.in_table:
            hit += 1
        elif hit < count:
            dirty = _take(draft, subject, rows, dirty)
        for later in range(np.uint64(hit), np.uint64(count if rows else 0)):
            seat, used = seats[hits[later]], ZERO
            if not seat.signature & claimed:
                used = _free(draft, entries[seat.entry], draft.occurs[hits[later]] & rows)
                dirty = _take(draft, entries[seat.entry], used, dirty)
            flip = draft.flips[np.uint64(flips)]
            flip.seat, flip.word, flip.mask = hits[later], word, (seat.used & rows) ^ used
            flips += flip.mask != ZERO
        for marked in range(dirty):
            draft.taken[draft.taken_items[marked]] = ZERO
    totals.flips = flips


@inline_kernel
def _find_hits(draft: Draft, word: np.record, rows: np.uint64, claimed: np.uint64) -> int:
    """List the seats that use or might use these rows. One with a `claimed` item cannot gain."""
    count, first, end = 0, np.uint64(word.start), np.uint64(word.end)
    while first < end:
        holding, size = ZERO, min(end - first, np.uint64(64))
        for place in range(size):  # a loop that the compiler runs on several seats at once
            holding |= np.uint64(draft.occurs[first + place] & rows != ZERO) << place
        while holding:
            number = first + np.uint64(lowest_bit(holding))
            seat, holding = draft.seats[number], holding & (holding - ONE)
            draft.hits[np.uint64(count)] = number
            count += (seat.used & rows != ZERO) | (seat.signature & claimed == ZERO)
        first += size
    draft.totals[0].work += 8 + count + int64(word.end - word.start) // 8
    return count


@inline_kernel
def _free(draft: Draft, entry: np.record, rows: np.uint64) -> np.uint64:
    """Those of `rows` in which none of the entry's items is taken."""
    for cell in range(np.uint64(entry.start), np.uint64(entry.start + entry.length)):
        rows &= ~draft.taken[draft.items[cell]]
    return rows


@inline_kernel
def _take(draft: Draft, entry: np.record, rows: np.uint64, dirty: int) -> int:
    """Mark the entry's items as taken in `rows`. The first `dirty` of `taken_items` have marks."""
    if rows:
        for cell in range(np.uint64(entry.start), np.uint64(entry.start + entry.length)):
            item = draft.items[cell]
            draft.taken[item] |= rows
            draft.taken_items[np.uint64(dirty)] = item
            dirty += 1
    return dirty


@inline_kernel
def _touch(draft: Draft, number: int, change: int) -> None:
    totals, entry = draft.totals[0], draft.entries[np.uint64(number)]
    draft.touched[np.uint64(totals.touched)] = number
    totals.touched += not entry.is_touched
    entry.is_touched = True
    entry.change += change


@inline_kernel
def _tally(draft: Draft) -> None:
    """Turn the log into changes of usage. A single item has the rows that longer entries leave."""
    totals = draft.totals[0]
    for index in range(totals.flips):
        flip = draft.flips[index]
        seat = draft.seats[flip.seat]
        gained = popcount(flip.mask) - 2 * popcount(flip.mask & seat.used)
        _touch(draft, int64(seat.entry), gained * draft.words[flip.word].weight)
    for index in range(totals.touched):
        entry = draft.entries[draft.touched[index]]
        change = entry.change
        for cell in range(np.uint64(entry.start), np.uint64(entry.start + entry.length)):
            _touch(draft, int64(draft.items[cell]), -change)


@inline_kernel
def _size_change(draft: Draft) -> float:
    totals = draft.totals[0]
    bits, codes, used_entries = 0.0, totals.codes, totals.used_entries
    for index in range(totals.touched):
        entry = draft.entries[draft.touched[index]]
        usage = entry.usage + entry.change
        bits += own_bits(draft.usage_terms, usage, entry.standard_bits)
        bits -= own_bits(draft.usage_terms, entry.usage, entry.standard_bits)
        codes += entry.change
        used_entries += (usage > 0) - (entry.usage > 0)
    shared: float = shared_bits(codes, used_entries) - totals.shared_bits
    return bits + shared
