"""KRIMP's loop: offer each candidate to the table, by falling support."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cached_property, partial

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Ints
from mdlframe.data.transactions import Transactions
from mdlframe_krimp.bands import Band, Order, bands
from mdlframe_krimp.columns import Records
from mdlframe_krimp.draft import Draft, arrays_of, copied, resumed, standard_draft
from mdlframe_krimp.offering import POINT, offer
from mdlframe_krimp.sources import Source
from mdlframe_krimp.verdicts import open_verdicts
from mdlframe_krimp.waiting import CURSOR, WAITING

_HEAD_START = 6  # times the minimum support
_TWIN_BYTES = 1 << 27
_BYTES_A_CANDIDATE = 1000  # copying these takes a fraction of the time of a trial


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
        threaded = runtime.width() > 1

        def coming(above: int) -> Iterator[Band]:
            for stop in stops:
                yield from bands(self._source, self._order, stop, above - 1)
                above = min(above, stop)

        def offered(band: Band) -> bool:
            self._offer(band, threaded)
            self.reached = band.completes or self.reached
            return bool(band.completes) and enough()

        return runtime.piped(coming(self.reached), offered, before=lambda: self.draft)

    def _offer(self, band: Band, threaded: bool) -> None:
        verdicts, twins = open_verdicts(self.draft, band), []
        if threaded and _is_worth_sharing(self.draft, band):
            twin, own_items = copy(self), band.items.copy()  # screening sorts these in place
            twin.draft = copied(self.draft)
            twins.append(partial(twin._through, band._replace(items=own_items), verdicts))
        self._points.append(runtime.meanwhile(partial(self._through, band, verdicts), twins))
        self.candidates += len(band.keys)

    def _through(self, band: Band, verdicts: Ints) -> Records:
        """Take the draft through a band, and give the points on the way."""
        waiting = np.empty(len(band.keys) + 1, WAITING)
        points = np.empty(min(len(band.keys), self._order.top_support) + 1, POINT)
        cursor = np.zeros(1, CURSOR)
        cursor["before"] = self.candidates
        expected = band.expected or self.candidates + len(band.keys)
        while not offer(self.draft, band, self._pruning, waiting, points, cursor, verdicts):
            self.draft = resumed(self.draft)
            runtime.checkpoint()
            runtime.progress("Compressing", self.candidates + int(cursor[0]["key"]), expected)
        return points[: cursor[0]["points"]].copy()

    def points(self, minsup: int) -> Records:
        """The state after the last candidate of each support, ending at `minsup`."""
        last = (minsup, self.bits, self.candidates, self.draft.totals[0]["patterns"])
        points = np.concatenate([*self._points, np.array([last], POINT)], dtype=POINT)
        supports = points["support"]
        return points.compress(np.append(supports[:-1] != supports[1:], True))


def _is_worth_sharing(draft: Draft, band: Band) -> bool:
    """Whether the copies that a second thread needs are small, also beside the work to share."""
    size = sum(array.nbytes for array in arrays_of(draft))
    return size <= _BYTES_A_CANDIDATE * len(band.keys) and size + band.items.nbytes <= _TWIN_BYTES
