"""KRIMP's loop: offer each candidate to the table, by falling support."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from mdlframe import runtime
from mdlframe.bitsets import inline_kernel, kernel
from mdlframe.data.transactions import Transactions
from mdlframe_krimp.bands import Band, Order, bands
from mdlframe_krimp.columns import Records, find_rows
from mdlframe_krimp.draft import Draft, is_earlier, must_pause, resumed, sort_items, standard_draft
from mdlframe_krimp.editing import commit, forget_changes, prune_one
from mdlframe_krimp.sources import Source
from mdlframe_krimp.trial import ROUNDING, stage, trial

_HEAD_START = 6  # times the minimum support

WAITING = np.dtype([("signature", np.uint64), ("start", np.int64)])
POINT = np.dtype(
    [("support", np.int64), ("bits", np.float64), ("candidates", np.int64), ("patterns", np.int64)]
)
CURSOR = np.dtype([(name, np.int64) for name in ("key", "group", "waiting", "points", "before")])


class Descent:
    """One run of KRIMP, which can be taken further down at any time."""

    def __init__(self, data: Transactions, source: Source, pruning: bool) -> None:
        self._data, self.candidates = data, 0
        self._source, self._pruning = source, pruning
        self._order = Order(int(data.supports.max(initial=0)), int(data.lengths.max(initial=1)))
        self.reached = self._order.top_support + 1
        self._points: list[Records] = []

    @cached_property
    def draft(self) -> Draft:
        return standard_draft(self._data)

    @property
    def bits(self) -> float:
        return float(self.draft.totals[0]["bits"])

    def down_to(self, minsup: int) -> None:
        """Offer the remaining candidates that have at least this support."""
        # With a second thread, a short first band gives the table work while the rest is mined.
        self.down_through([_HEAD_START * minsup, minsup] if runtime.width() > 1 else [minsup])

    def down_through(
        self, stops: Iterable[int], enough: Callable[[], bool] = lambda: False
    ) -> bool:
        """Go down to each of these supports in turn. Gives whether `enough` ended that at one."""

        def coming(above: int) -> Iterator[Band]:
            for stop in stops:
                yield from bands(self._source, self._order, stop, above - 1)
                above = min(above, stop)

        def offered(band: Band) -> bool:
            self._offer(band)
            self.reached = band.completes or self.reached
            return bool(band.completes) and enough()

        return runtime.piped(coming(self.reached), offered, before=lambda: self.draft)

    def _offer(self, band: Band) -> None:
        waiting = np.empty(len(band.keys) + 1, WAITING)
        points = np.empty(min(len(band.keys), self._order.top_support) + 1, POINT)
        cursor = np.zeros(1, CURSOR)
        cursor["before"] = self.candidates
        expected = band.expected or self.candidates + len(band.keys)
        while not _offer(self.draft, band, self._pruning, waiting, points, cursor):
            self.draft = resumed(self.draft)
            runtime.checkpoint()
            runtime.progress("Compressing", self.candidates + int(cursor[0]["key"]), expected)
        self.candidates += len(band.keys)
        self._points.append(points[: cursor[0]["points"]].copy())

    def points(self, minsup: int) -> Records:
        """The state after the last candidate of each support, ending at `minsup`."""
        last = (minsup, self.bits, self.candidates, self.draft.totals[0]["patterns"])
        points = np.concatenate([*self._points, np.array([last], POINT)], dtype=POINT)
        supports = points["support"]
        return points.compress(np.append(supports[:-1] != supports[1:], True))


@kernel
def _offer(
    draft: Draft, band: Band, pruning: bool, waiting: Records, points: Records, cursors: Records
) -> bool:
    """Go on through the band until it is done, or a pause is due.

    A candidate lands last among the entries of its length, and then moves only shorter ones. So a
    candidate that no row could use at the start of its group never can, and only the rest of the
    group need be put in lexicographic order.
    """
    totals, cursor, keys = draft.totals[0], cursors[0], band.keys
    while not must_pause(totals):
        support = band.order.top_support - cursor.group // band.order.longest
        length = band.order.longest - cursor.group % band.order.longest
        if totals.changed:
            if not (pruning and prune_one(draft)):
                forget_changes(draft)
        elif cursor.key < len(keys) and keys[cursor.key] >> band.shift == cursor.group:
            _screen(draft, band, length, waiting, cursor)
        elif cursor.waiting:
            start = _pop(waiting, cursor, band.items, length)
            number = stage(draft, band.items, start, length, support)
            bits = trial(draft, number, length - 1)
            if bits < -ROUNDING:
                commit(draft, number, bits)
        else:
            if cursor.key:
                cursor.points += cursor.points == 0 or points[cursor.points - 1].support != support
                point = points[cursor.points - 1]
                point.support, point.bits, point.patterns = support, totals.bits, totals.patterns
                point.candidates = cursor.before + cursor.key
            if cursor.key == len(keys):
                return True
            cursor.group = keys[cursor.key] >> band.shift
    return False


@inline_kernel
def _screen(draft: Draft, band: Band, length: int, waiting: Records, cursor: np.record) -> None:
    """Put the next few of the group on the heap, if some row could use them."""
    last = min(len(band.keys), cursor.key + 256)
    while cursor.key < last and band.keys[cursor.key] >> band.shift == cursor.group:
        start = band.keys[cursor.key] - (cursor.group << band.shift)
        cursor.key += 1
        draft.totals[0].work += 4 + len(draft.words) // 16
        if length > 1 and find_rows(
            draft.columns, length - 1, band.items, start, start + length, draft.rows[:1]
        ):
            newcomer = waiting[cursor.waiting + 1]
            newcomer.signature = sort_items(band.items, start, start + length)
            newcomer.start = start
            cursor.waiting += 1
            _rise(waiting, cursor.waiting, newcomer.signature, start, band.items, length)


@inline_kernel
def _pop(heap: Records, cursor: np.record, items: Records, length: int) -> int:
    """Take the first candidate off the heap, whose root is at 1."""
    first: int = heap[1].start
    signature, start = heap[cursor.waiting].signature, heap[cursor.waiting].start
    cursor.waiting -= 1
    gap = 1
    while 2 * gap <= cursor.waiting:
        child = 2 * gap
        if child < cursor.waiting:
            right = heap[child + 1]
            child += _goes_first(right.signature, right.start, heap[child], items, length)
        heap[gap] = heap[child]
        gap = child
    _rise(heap, gap, signature, start, items, length)
    return first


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
