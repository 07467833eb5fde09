"""SLIM's ranking: which entries are used in the same rows, and what their unions should save."""

from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Floats, Ints
from mdlframe.bitsets import inner_kernel, kernel, lowest_bit, popcount
from mdlframe_krimp.columns import ONE, ZERO, Columns, Records, find_rows, int64
from mdlframe_krimp.draft import Draft, grown, own_bits, shared_bits

# `ranked_usage` is the entry's usage when it last told all its partners what they might gain.
# Unions that promise `ceiling` bits or more have been tried, and have failed.
RANK = np.dtype([("together", np.int64), ("ranked_usage", np.int64), ("ceiling", np.float64)])
CELL = np.dtype([("occurs", np.uint64), ("item", np.uint32), ("place", np.uint32)])
TALLY = np.dtype([("tried", np.int64), ("doubted", np.int64), ("bits_before_round", np.float64)])


class Ranking(NamedTuple):
    """A pair belongs to its less used entry, whose promise is the best gain last seen for it.

    `promises` is a tree of maxima, with its root at 1 and a leaf for each entry in its second half.
    `cells[word_starts[w]:word_starts[w + 1]]` are the items of word w.
    """

    promises: Floats
    ranks: Records
    partners: Records
    gains: Floats
    union: Records
    word_starts: Ints
    cells: Records
    tally: Records


def ranking_for(draft: Draft) -> Ranking:
    word_starts = np.zeros(len(draft.words) + 2, np.int64)
    cells = np.empty(draft.columns.masks.shape[1], CELL)
    _list_cells(draft.columns, word_starts, cells)
    union, tally = np.empty(len(draft.taken), np.uint32), np.zeros(1, TALLY)
    empty = np.zeros(0)
    ranking = Ranking(empty, np.zeros(0, RANK), union, empty, union, word_starts, cells, tally)
    return with_room(ranking, draft)


def with_room(ranking: Ranking, draft: Draft) -> Ranking:
    """The ranking with a place for each entry that the draft has room for."""
    if len(draft.entries) <= len(ranking.ranks):
        return ranking
    size, old = 1 << len(draft.entries).bit_length(), ranking.promises
    promises, width = np.zeros(2 * size), len(old) // 2
    if width:
        promises[size : size + width] = old[width:]
        for level in reversed(range(size.bit_length() - 1)):
            children = promises[2 << level : 4 << level]
            promises[1 << level : 2 << level] = np.maximum(children[::2], children[1::2])
    return ranking._replace(
        promises=promises,
        ranks=grown(ranking.ranks, size),
        partners=np.empty(size + 1, np.uint32),
        gains=np.empty(size),
    )


@kernel
def _list_cells(columns: Columns, word_starts: Ints, cells: Records) -> None:
    """A counting sort of the stored words by word: one pass counts, and the next one fills."""
    for filling in range(2):
        place = 0
        for item in range(columns.filled.shape[1]):
            for block in range(columns.filled.shape[2]):
                words = columns.filled[0, item, block]
                while words:
                    word = 64 * block + lowest_bit(words)
                    if filling:
                        cell = cells[word_starts[word + 1]]
                        cell.occurs, cell.item, cell.place = columns.masks[0, place], item, place
                    word_starts[word + 2 - filling] += 1
                    place += 1
                    words &= words - ONE
        for word in range(1, 1 if filling else len(word_starts)):
            word_starts[word] += word_starts[word - 1]


@inner_kernel
def promise(promises: Floats, number: int, bits: float) -> None:
    node = len(promises) // 2 + number
    promises[node] = bits
    while node > 1:
        node >>= 1
        promises[node] = max(promises[2 * node], promises[2 * node + 1])


@inner_kernel
def most_promising(promises: Floats) -> int:
    node = 1
    while 2 * node < len(promises):
        node = 2 * node + (promises[2 * node] < promises[node])
    return node - len(promises) // 2


@inner_kernel
def find_partners(draft: Draft, ranking: Ranking, number: int) -> int:
    """List the entries that share rows with this one, with the rows counted in `together`."""
    entry, seats, ranks = draft.entries[number], draft.seats, ranking.ranks
    start, free, count = int64(entry.start), draft.columns.masks[1], int64(0)
    words = find_rows(
        draft.columns, int64(entry.length), draft.items, start, start + entry.length, draft.rows
    )
    for index in range(words):
        rows, word = draft.rows[index].mask, draft.words[draft.rows[index].word]
        first = ranking.word_starts[draft.rows[index].word]
        end = ranking.word_starts[draft.rows[index].word + 1]
        if entry.length > 1:
            own = int64(word.start)
            while seats[own].entry != number:
                own += 1
            rows = seats[own].used
        if rows == ZERO:
            continue
        for seat in range(word.start, word.end):
            if seats[seat].used & rows:
                shared = popcount(seats[seat].used & rows) * word.weight
                count = _meet(ranks, ranking.partners, count, seats[seat].entry, shared)
        for cell in range(np.uint64(first), np.uint64(end)):
            if ranking.cells[cell].occurs & rows:
                shared = popcount(free[ranking.cells[cell].place] & rows) * word.weight
                count = _meet(ranks, ranking.partners, count, ranking.cells[cell].item, shared)
        draft.totals[0].work += (int64(word.end - word.start) + end - first) // 4
    return count


@inner_kernel
def _meet(ranks: Records, partners: Records, count: int, partner: int, shared: int) -> int:
    rank = ranks[partner]
    partners[np.uint64(count)] = partner
    is_new: int = (rank.together == 0) & (shared > 0)
    rank.together += shared
    return count + is_new


@inner_kernel
def estimated_gain(draft: Draft, one: np.record, other: np.record, together: int) -> float:
    """The bits saved if the union took the rows that the two share, and no other usage changed."""
    totals, terms = draft.totals[0], draft.usage_terms
    used_entries = totals.used_entries + 1 - (one.usage == together) - (other.usage == together)
    return float(
        totals.shared_bits
        - shared_bits(totals.codes - together, used_entries)
        + own_bits(terms, one.usage, one.standard_bits)
        - own_bits(terms, one.usage - together, one.standard_bits)
        + own_bits(terms, other.usage, other.standard_bits)
        - own_bits(terms, other.usage - together, other.standard_bits)
        - own_bits(terms, together, one.standard_bits + other.standard_bits)
    )
