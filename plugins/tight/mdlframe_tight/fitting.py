"""Fitting one part: inherited patterns are counted again or, after enough change, sought anew.

A step of the fit is one kernel call. Most parts need only one, and Python between smaller calls
would take longer than they do, and hold up the other threads.
"""

from typing import NamedTuple

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Floats, Ints, starts_of
from mdlframe.bitsets import inner_kernel, kernel, making_kernel
from mdlframe.data.transactions import Transactions
from mdlframe_tight.cover import ORDER_BITS, Code, Cover, Part, Rows, part_of
from mdlframe_tight.lengths import BITS, YES, naming_bits, rates_and_bits
from mdlframe_tight.pools import active_patterns, cover_of
from mdlframe_tight.questions import Patterns
from mdlframe_tight.rounds import ENDED, STARTING, Search, advanced

STEP_WORK = 5 * 10**7  # about a tenth of a second
_DRIFT = 0.06
_SEARCHED_ROWS, _SEARCHED_CELLS = 20_480, 400_000  # whichever allows more


class Fit(NamedTuple):
    """`usages` and `supports` count the patterns, then the items.

    `searched` has the items' usages at the last search for patterns; it is empty if unknown.
    """

    patterns: Patterns
    pattern_rates: Floats
    item_rates: Floats
    usages: Ints
    supports: Ints
    item_tallies: Floats
    searched: Floats
    rows: int
    naming_bits: float
    pattern_bits: float
    item_bits: float


def fitted(
    code: Code, data: Transactions, rows: Ints, weights: Ints, start: Patterns, searched: Floats
) -> Fit:
    whole = Rows(data.starts, data.ids, rows, weights)
    sample = _sample(whole)
    fit = _from_stage(STARTING, code, sample, start, searched)
    return fit if sample is whole else _from_stage(ENDED, code, whole, fit.patterns, fit.searched)


def _from_stage(stage: int, code: Code, rows: Rows, pool: Patterns, searched: Floats) -> Fit:
    search: Search | None = Search(stage, pool, np.ones(len(pool.starts) - 1, np.bool_))
    while search:
        runtime.checkpoint()
        fit, search = _step(code, rows, search, searched, STEP_WORK)
    return fit


def _sample(rows: Rows) -> Rows:
    """Evenly spaced rows of a large part. More rows mean more patterns, each dearer to try."""
    if len(rows.chosen) <= _SEARCHED_ROWS:
        return rows
    cells = (rows.starts[rows.chosen + 1] - rows.starts[rows.chosen]).sum()
    share = max(_SEARCHED_ROWS / len(rows.chosen), _SEARCHED_CELLS / max(1, cells))
    if share >= 1:
        return rows
    copies: Ints = np.diff(starts_of(rows.weights) * share // 1).astype(np.int64)
    return rows._replace(chosen=rows.chosen[copies > 0], weights=copies[copies > 0])


@kernel
def _step(
    code: Code, rows: Rows, search: Search, searched: Floats, budget: int
) -> tuple[Fit, Search | None]:
    """The fit so far, and the search if it is to go on."""
    part = part_of(code, rows)
    cover = cover_of(code, part, search.pool, search.active)[0]
    if search.stage == ENDED or (search.stage == STARTING and _is_close(cover, searched)):
        return _summary(code, part, cover, searched), None
    cover, search = advanced(code, part, cover, search, budget)
    searched = np.zeros(code.pattern_items, np.float64)
    for item in range(len(searched)):
        searched[item] = cover.item_tallies[item, YES]
    return _summary(code, part, cover, searched), None if search.stage == ENDED else search


@inner_kernel
def _is_close(cover: Cover, searched: Floats) -> bool:
    """Whether the items' usages are so like those at the last search that it need not be redone."""
    change = largest = 0.0
    for item in range(len(searched)):
        change = max(change, abs(cover.item_tallies[item, YES] - searched[item]))
        largest = max(largest, searched[item])
    return len(searched) > 0 and change <= _DRIFT * largest


@making_kernel
def _summary(code: Code, part: Part, cover: Cover, searched: Floats) -> Fit:
    patterns, items = active_patterns(cover), len(part.supports)
    size, place, pattern_bits = len(patterns.starts) - 1, 0, cover.totals[ORDER_BITS]
    usages, supports = np.zeros(size + items, np.int64), np.zeros(size + items, np.int64)
    pattern_rates, item_rates = np.zeros(size, np.float64), np.zeros(items, np.float64)
    for pattern in range(len(cover.active)):
        if cover.active[pattern]:
            tally = cover.pattern_tallies[pattern : pattern + 1]
            rates_and_bits(code.pattern_prior, tally, pattern_rates[place:])
            usages[place], supports[place] = tally[0, YES], cover.supports[pattern]
            place, pattern_bits = place + 1, pattern_bits + tally[0, BITS]
    for item in range(items):
        usages[size + item], supports[size + item] = (
            cover.item_tallies[item, YES],
            part.supports[item],
        )
    item_bits = rates_and_bits(code.item_prior, cover.item_tallies, item_rates)
    return Fit(
        patterns,
        pattern_rates,
        item_rates,
        usages,
        supports,
        cover.item_tallies,
        searched,
        part.rows,
        naming_bits(patterns.starts, items),
        pattern_bits,
        item_bits,
    )
