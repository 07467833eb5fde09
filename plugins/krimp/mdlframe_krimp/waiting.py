"""The candidates of one group that wait for their trial, and how they are put in order.

A candidate lands last among the entries of its length, and then moves only shorter ones. So one
that no row could use at the start of its group never can, and only the rest need be put in
lexicographic order. That is done by heapsort, which can pause.
"""

import numpy as np

from mdlframe.bitsets import inline_kernel
from mdlframe_krimp.bands import Band
from mdlframe_krimp.columns import Records, find_rows
from mdlframe_krimp.draft import Draft, is_earlier, sort_items

WAITING = np.dtype([("signature", np.uint64), ("start", np.int64)])
# From place 1 on, `heaped` candidates wait on a heap, and then `ordered` ones in reverse order.
# `offered` and `pruned` count the band's decisions on candidates and on entries.
_COUNTS = "key group heaped ordered offered pruned points before"
CURSOR = np.dtype([(name, np.int64) for name in _COUNTS.split()])


@inline_kernel
def screen(draft: Draft, band: Band, length: int, waiting: Records, cursor: np.record) -> None:
    """Put the next few of the group on the heap, if some row could use them."""
    last = min(len(band.keys), cursor.key + 256)
    while cursor.key < last and band.keys[cursor.key] >> band.shift == cursor.group:
        start = band.keys[cursor.key] - (cursor.group << band.shift)
        cursor.key += 1
        draft.totals[0].work += 4 + len(draft.words) // 16
        if length > 1 and find_rows(
            draft.columns, length - 1, band.items, start, start + length, draft.rows[:1]
        ):
            signature = sort_items(band.items, start, start + length)
            cursor.heaped += 1
            _rise(waiting, cursor.heaped, signature, start, band.items, length)


@inline_kernel
def order_one(heap: Records, cursor: np.record, items: Records, length: int) -> None:
    """Move the first candidate from the root of the heap to just beyond its end."""
    first, last = heap[1].start, cursor.heaped
    signature, start = heap[last].signature, heap[last].start
    gap = 1
    while 2 * gap < last:
        child = 2 * gap
        if child + 1 < last:
            right = heap[child + 1]
            child += _goes_first(right.signature, right.start, heap[child], items, length)
        heap[gap] = heap[child]
        gap = child
    _rise(heap, gap, signature, start, items, length)
    heap[last].start = first
    cursor.heaped -= 1
    cursor.ordered += 1


@inline_kernel
def _rise(
    heap: Records, gap: int, signature: np.uint64, start: int, items: Records, length: int
) -> None:
    while gap > 1 and _goes_first(signature, start, heap[gap >> 1], items, length):
        heap[gap] = heap[gap >> 1]
        gap >>= 1
    heap[gap].signature, heap[gap].start = signature, start


@inline_kernel
def _goes_first(
    signature: np.uint64, start: int, other: np.record, items: Records, length: int
) -> bool:
    if signature != other.signature:
        return bool(signature > other.signature)
    return is_earlier(items, start, other.start, length)
