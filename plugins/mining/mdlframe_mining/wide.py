"""The top of the walk, where too many items can extend a set for a row to be one word.

A set's rows are a list of row numbers, and only items with a lower number than its last one extend
it. The cost is that of the cells in those rows, however many items the database has.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Ids, Ints
from mdlframe.bitsets import inner_kernel, kernel
from mdlframe_mining.families import Families, Query, has_room, record
from mdlframe_mining.narrow import OUTER_WORDS, WIDTH, Narrow, int_fields, walk_narrow

# A set to visit: its parent's `required` and `optional` items, and `item`. Its rows are
# `occurrences[begin:end]`, which are free from `top` on.
BRANCH = int_fields("item required optional begin end top")
STATE = int_fields("branches wanted_branches wanted_occurrences")


class Rows(NamedTuple):
    starts: Ints
    ids: Ids
    weights: Ints


class Wide(NamedTuple):
    """Between visits `supports` and `sizes` are all 0, and `places` all -1."""

    state: NDArray[Any]
    branches: NDArray[Any]
    occurrences: Ids
    supports: Ints
    sizes: Ints
    places: Ints
    seen: Ints


def at_root(rows: Rows, items: int) -> Wide:
    """A walk that is to visit the empty set."""
    present = rows.weights.nonzero()[0]
    occurrences = np.empty(len(present) + 2 * len(rows.ids), np.int32)
    occurrences[: len(present)] = present
    state, branches = np.zeros(1, STATE), np.empty(items + 1, BRANCH)
    state[0], branches[0] = (1, 0, 0), (items, 0, 0, 0, len(present), len(present))
    supports, sizes, seen = np.zeros((3, items + 1), np.int64)
    return Wide(state, branches, occurrences, supports, sizes, np.full(items, -1), seen)


@kernel
def walk(
    rows: Rows, wide: Wide, narrow: Narrow, families: Families, query: Query, work: int
) -> bool:
    """Go on until the work or some room runs out. Returns whether the walk has ended."""
    narrow.state[0].work = work
    while True:
        walk_narrow(narrow, families, query)
        if narrow.state[0].branches or narrow.state[0].work <= 0 or not has_room(families):
            return False
        if not wide.state[0].branches:
            return True
        branch = wide.branches[wide.state[0].branches - 1]
        support, seen, cells = _count_items(rows, wide, branch, query.closed)
        narrow.state[0].work -= cells // 2 + 4
        visited = _visit(rows, wide, narrow, families, query, support, seen)
        for item in wide.seen[:seen]:
            wide.supports[item], wide.sizes[item], wide.places[item] = 0, 0, -1
        if not visited:
            return False


@inner_kernel
def _count_items(rows: Rows, wide: Wide, branch: Any, closed: bool) -> tuple[int, int, int]:
    """Fill in `supports`, `sizes` and `seen`. Returns the weight, items and cells of the rows."""
    bound = len(wide.places) if closed else branch.item
    support = seen = cells = 0
    for row in wide.occurrences[branch.begin : branch.end]:
        weight = rows.weights[row]
        support += weight
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            item = np.uint32(rows.ids[np.uint64(cell)])
            if item >= bound:
                break
            wide.seen[np.uint64(seen)] = item
            seen += wide.sizes[item] == 0
            wide.sizes[item] += 1
            wide.supports[item] += weight
            cells += 1
    return support, seen, cells


@inner_kernel
def _visit(
    rows: Rows,
    wide: Wide,
    narrow: Narrow,
    families: Families,
    query: Query,
    support: int,
    seen: int,
) -> bool:
    """Visit the last branch, whose items are counted. Returns False if that needs more room."""
    state = wide.state[0]
    branch = wide.branches[state.branches - 1]
    last, required, optional = branch.item, branch.required, branch.optional
    if last < len(wide.places):
        families.required[required] = last
        required += 1
    for item in families.required[:required]:
        wide.supports[item] = 0
    for item in families.optional[:optional]:
        wide.supports[item] = 0
    extensions = tried = 0
    for item in wide.seen[:seen]:
        if wide.supports[item] == support:
            if item > last:  # the set is not closed, and neither is any below it
                state.branches -= 1
                return True
            families.optional[optional] = item
            optional += 1
            wide.supports[item] = 0
        elif wide.supports[item] >= query.min_support:
            extensions += item < last
            tried += item > last
    if not extensions:
        state.branches -= 1
    elif extensions <= WIDTH and extensions + tried <= WIDTH * (1 + OUTER_WORDS):
        if branch.end - branch.begin > len(narrow.nodes):
            narrow.state[0].wanted_nodes = branch.end - branch.begin
            return False
        _number_bits(wide, narrow, query.min_support, last, seen, extensions)
        _pack_rows(rows, wide, narrow, branch, len(wide.places) if tried else last)
        root = narrow.branches[0]
        root.bit, root.perfect, root.required, root.optional = -1, 0, required, optional
        root.support, root.common, root.open = support, 0, ~(-2 << (extensions - 1))
        narrow.state[0].branches = 1
        state.branches -= 1
        return True
    elif not _split(rows, wide, query.min_support, seen, required, optional):
        return False
    record(families, query, support, required, optional)
    return True


@inner_kernel
def _split(
    rows: Rows, wide: Wide, min_support: int, seen: int, required: int, optional: int
) -> bool:
    """Replace the last branch by its children, unless there is too little room for that."""
    state = wide.state[0]
    branch = wide.branches[state.branches - 1]
    last, begin, end, top = branch.item, branch.begin, branch.end, branch.top
    children = state.branches - 1
    for item in wide.seen[:seen]:
        if item < last and wide.supports[item] >= min_support:
            wide.places[item] = top
            top += wide.sizes[item]
            children += 1
    if children > len(wide.branches) or top > len(wide.occurrences):
        state.wanted_branches, state.wanted_occurrences = children, top
        return False
    state.branches -= 1
    for item in wide.seen[:seen]:
        if wide.places[item] >= 0:
            child = wide.branches[state.branches]
            child.item, child.required, child.optional, child.top = item, required, optional, top
            child.begin, child.end = wide.places[item], wide.places[item] + wide.sizes[item]
            state.branches += 1
    for row in wide.occurrences[begin:end]:
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            item = np.uint32(rows.ids[np.uint64(cell)])
            if item >= last:
                break
            if wide.places[item] >= 0:
                wide.occurrences[np.uint64(wide.places[item])] = row
                wide.places[item] += 1
    return True


@inner_kernel
def _number_bits(
    wide: Wide, narrow: Narrow, min_support: int, last: int, seen: int, extensions: int
) -> None:
    """Give each frequent item a bit: the extensions first, rarest first, then the items tried."""
    placed, bits = 0, extensions
    for item in wide.seen[:seen]:
        if wide.supports[item] >= min_support and item > last:
            wide.places[item] = bits
            bits += 1
        elif wide.supports[item] >= min_support:
            bit = placed
            while bit and wide.supports[narrow.items[bit - 1]] > wide.supports[item]:
                narrow.items[bit] = narrow.items[bit - 1]
                bit -= 1
            narrow.items[bit] = item
            placed += 1
    for bit in range(extensions):
        wide.places[narrow.items[bit]] = bit
    narrow.state[0].outer_words = (bits - 1) // WIDTH


@inner_kernel
def _pack_rows(rows: Rows, wide: Wide, narrow: Narrow, branch: Any, bound: int) -> None:
    """Turn a branch's rows into the nodes of the first narrow branch."""
    words, top = narrow.state[0].outer_words, 0
    for row in wide.occurrences[branch.begin : branch.end]:
        for word in range(words):
            narrow.outer[top * words + word] = 0
        key = 0
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            item = np.uint32(rows.ids[np.uint64(cell)])
            if item >= bound:
                break
            bit = wide.places[item]
            if bit >= WIDTH:
                narrow.outer[top * words + bit // WIDTH - 1] |= 1 << (bit & 63)
            else:
                key |= (bit >= 0) << (bit & 63)
        node = narrow.nodes[top]
        node.key, node.common, node.weight, node.next = key, key, rows.weights[row], top - 1
        top += 1
    root = narrow.branches[0]
    root.first, root.size, root.top = top - 1, top, top
