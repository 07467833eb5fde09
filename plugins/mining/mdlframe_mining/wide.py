"""The top of the walk, where too many items can extend a set for a row to be one word.

Only items with a lower number than a set's last one extend it. Its children share a copy of its
rows without the infrequent items, so the cost is that of those cells, however many items there are.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mdlframe.arrays import Ids, Ints
from mdlframe.bitsets import inner_kernel, kernel
from mdlframe.data.transactions import Transactions
from mdlframe.errors import InputError
from mdlframe_mining.families import Families, Query, has_room, record
from mdlframe_mining.narrow import OUTER_WORDS, WIDTH, Narrow, int_fields, walk_narrow

END = 2**31 - 1

# A set to visit: its parent's `required` and `optional` items, and `item`. Its rows start at the
# places listed in `cells[begin:end]`, and the cells from `top` on are free.
BRANCH = int_fields("item required optional begin end top")
# `seen` and `scanned` count the items and cells met in the rows of the set being visited.
STATE = int_fields("branches seen scanned wanted_branches wanted_cells")


class Wide(NamedTuple):
    """A row in `cells` is its weight, its rising items, and `END`.

    Between visits `supports` are all 0, and `places` all -1.
    """

    state: NDArray[Any]
    branches: NDArray[Any]
    cells: Ids
    supports: Ints
    places: Ids
    seen: Ids


def room_for(wanted: int, dtype: DTypeLike) -> NDArray[Any]:
    """An array with room to spare, which takes memory only where it is written to."""
    if wanted > END:
        raise InputError(
            "mining this database needs more than 2 billion cells; "
            "raise the minimum support, or take a sample of the rows"
        )
    return np.empty(min(3 * wanted, END), dtype)


def at_root(data: Transactions) -> Wide:
    """A walk that is to visit the empty set."""
    items, cells = len(data.items), room_for(len(data.ids) + 3 * len(data), np.int32)
    # In order of length, the processor foresees where each loop over a row ends.
    order = np.minimum(data.lengths, 255).astype(np.uint8).argsort(kind="stable")
    rows, top = _lay_out(data.starts, data.ids, data.weights, order, cells)
    state, branches = np.zeros(1, STATE), np.empty(items + 1, BRANCH)
    state["branches"], branches[0] = 1, (items, 0, 0, 0, rows, top)
    places, seen = np.full((2, items + 1), -1, np.int32)
    return Wide(state, branches, cells, np.zeros(items + 1, np.int64), places, seen)


@kernel
def _lay_out(starts: Ints, ids: Ids, weights: Ints, order: Ints, cells: Ids) -> tuple[int, int]:
    rows, top = 0, len(weights)
    for row in order:
        if weights[row]:
            cells[rows], cells[top] = top, weights[row]
            for cell in range(starts[row], starts[row + 1]):
                top += 1
                cells[np.uint64(top)] = ids[np.uint64(cell)]
            cells[top + 1] = END
            rows, top = rows + 1, top + 2
    return rows, top


@kernel
def walk(wide: Wide, narrow: Narrow, families: Families, query: Query, work: int) -> bool:
    """Go on until the work or some room runs out. Returns whether the walk has ended."""
    narrow.state[0].work = work
    return _walk(wide, narrow, families, query)


@inner_kernel
def _walk(wide: Wide, narrow: Narrow, families: Families, query: Query) -> bool:
    state, below = wide.state[0], narrow.state[0]
    while True:
        walk_narrow(narrow, families, query)
        if below.branches or below.work <= 0 or not has_room(families):
            return False
        if not state.branches:
            return True
        visited = _visit(wide, narrow, families, query)
        below.work -= state.scanned // 2 + 4
        for item in wide.seen[: state.seen]:
            wide.supports[np.uint32(item)], wide.places[np.uint32(item)] = 0, -1
        if not visited:
            return False


@inner_kernel
def _visit(wide: Wide, narrow: Narrow, families: Families, query: Query) -> bool:
    """Visit the last branch. Returns False if that needs more room."""
    state = wide.state[0]
    branch = wide.branches[state.branches - 1]
    last, required, optional = branch.item, branch.required, branch.optional
    bound = END if query.closed else last
    support = _count_items(wide, branch, bound)
    families.required[required], wide.supports[last] = last, 0
    required += last < len(wide.supports) - 1
    frequent = extensions = 0
    for place in range(state.seen):  # the frequent items gather at the front of `seen`
        item = np.uint32(wide.seen[np.uint64(place)])
        if wide.supports[item] == support:
            if item > last:  # the set is not closed, and neither is any below it
                state.branches -= 1
                return True
            families.optional[optional] = item
            optional += 1
        elif wide.supports[item] >= query.min_support:
            wide.seen[place], wide.seen[frequent] = wide.seen[frequent], item
            frequent += 1
            extensions += item < last
    if not extensions:
        state.branches -= 1
    elif extensions > WIDTH or frequent > WIDTH * (1 + OUTER_WORDS):
        if not _split(wide, frequent, bound, required, optional):
            return False
    elif branch.end - branch.begin > len(narrow.nodes):
        narrow.state[0].wanted_nodes = branch.end - branch.begin
        return False
    else:
        _number_bits(wide, narrow, last, frequent, extensions)
        _pack_rows(wide, narrow, branch, bound if frequent > extensions else last)
        root = narrow.branches[0]
        root.bit, root.perfect, root.required, root.optional = -1, 0, required, optional
        root.support, root.common, root.open = support, 0, ~(-2 << (extensions - 1))
        narrow.state[0].branches = 1
        state.branches -= 1
        return True
    record(families, query, support, required, optional)
    return True


@inner_kernel
def _count_items(wide: Wide, branch: Any, bound: int) -> int:
    """Fill in `supports` and `seen` for the items below `bound`. Returns the weight of the rows."""
    cells, supports, rows = wide.cells, wide.supports, wide.cells[branch.begin : branch.end]
    support = seen = scanned = 0
    span = min(bound, len(supports) - 1)
    many = 4 * len(rows) > span  # then looking through all items afterwards is the quicker way
    for row in rows:  # a loop of its own, so that the rows are fetched from memory side by side
        support += cells[np.uint32(row)]
    for row in rows:
        weight, cell = cells[np.uint32(row)], row + 1
        while cells[np.uint64(cell)] < bound:
            item = np.uint32(cells[np.uint64(cell)])
            if not many:
                wide.seen[np.uint64(seen)] = item
                seen += supports[item] == 0
            supports[item] += weight
            cell += 1
        scanned += cell - row + 1
    for number in range(span if many else 0):
        wide.seen[np.uint64(seen)] = number
        seen += supports[number] != 0
    wide.state[0].seen, wide.state[0].scanned = seen, scanned
    return support


@inner_kernel
def _split(wide: Wide, frequent: int, bound: int, required: int, optional: int) -> bool:
    """Replace the last branch by its children, unless there is too little room for that."""
    state, cells, places = wide.state[0], wide.cells, wide.places
    branch = wide.branches[state.branches - 1]
    last, rows, top = branch.item, cells[branch.begin : branch.end], branch.top
    first = children = state.branches
    if children + frequent > len(wide.branches):
        state.wanted_branches = children + frequent
        return False
    for item in wide.seen[:frequent]:
        places[item] = top
        if item < last:
            wide.branches[children].item, wide.branches[children].begin = item, top
            top += min(len(rows), wide.supports[item])
            children += 1
    if top + state.scanned > len(cells):
        state.wanted_cells = top + state.scanned
        return False
    for row in rows:
        cells[np.uint64(top)], cell, end = cells[np.uint32(row)], row + 1, top + 1
        while cells[np.uint64(cell)] < bound:
            item = np.uint32(cells[np.uint64(cell)])
            cells[np.uint64(end)] = item
            end += places[item] >= 0
            cell += 1
        cells[np.uint64(end)], cell = END, top + 1
        while cells[np.uint64(cell)] < last:
            item = np.uint32(cells[np.uint64(cell)])
            cells[np.uint32(places[item])] = top
            places[item] += 1
            cell += 1
        top = end + 1 if cell > top + 1 else top
    for place in range(first, children):
        child = wide.branches[place]
        child.required, child.optional = required, optional
        child.end, child.top = places[child.item], top
        wide.branches[place - 1] = child
    state.branches = children - 1
    return True


@inner_kernel
def _number_bits(wide: Wide, narrow: Narrow, last: int, frequent: int, extensions: int) -> None:
    """Give each frequent item a bit: the extensions first, rarest first, then the items tried."""
    placed, bits = 0, extensions
    for item in wide.seen[:frequent]:
        if item > last:
            wide.places[item] = bits
            bits += 1
        else:
            bit = placed
            while bit and wide.supports[narrow.items[bit - 1]] > wide.supports[item]:
                narrow.items[bit] = narrow.items[bit - 1]
                bit -= 1
            narrow.items[bit] = item
            placed += 1
    for bit in range(extensions):
        wide.places[narrow.items[bit]] = bit
    narrow.state[0].outer_words = (frequent - 1) // WIDTH


@inner_kernel
def _pack_rows(wide: Wide, narrow: Narrow, branch: Any, bound: int) -> None:
    """Turn a branch's rows into the nodes of the first narrow branch."""
    cells, words, top = wide.cells, narrow.state[0].outer_words, 0
    for row in cells[branch.begin : branch.end]:
        for word in range(words):
            narrow.outer[top * words + word] = 0
        key, cell = 0, row + 1
        while cells[np.uint64(cell)] < bound:
            item = np.uint32(cells[np.uint64(cell)])
            bit = wide.places[item]
            key |= (np.uint32(bit) < WIDTH) << (bit & 63)
            if words:
                outer = np.uint64(top * words + max(0, (bit >> 6) - 1))
                narrow.outer[outer] |= (bit >= WIDTH) << (bit & 63)
            cell += 1
        node = narrow.nodes[np.uint64(top)]
        node.key, node.common, node.weight, node.next = key, key, cells[np.uint32(row)], top - 1
        top += key != 0
    root = narrow.branches[0]
    root.first, root.size, root.top = top - 1, top, top
