"""The walk below a set that at most 64 items can extend, so that a row is one word.

The rows with the rarest item are that item's branch. They then lose the item, and merge with the
rows that they now equal. Deep branches thus hold a handful of rows, however large the database.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Ids, Ints
from mdlframe.bitsets import inner_kernel, lowest_bit, popcount
from mdlframe_mining.families import Families, Query, has_room, record

WIDTH = 64
OUTER_WORDS = 7
_HASH_BITS = 16
_FEW_ITEMS = 4  # rows of so few items merge too fast for counting them first to pay


def int_fields(names: str) -> np.dtype[Any]:
    return np.dtype([(name, np.int64) for name in names.split()], align=True)


# Merged rows. `key` has the items still to be tried, and `common` the items in all of the rows.
NODE = int_fields("key common weight next")
# A set to visit: its parent's `required` and `optional` items, the item `bit`, and the `perfect`
# items that its rows all hold. Its rows are the `size` nodes linked from `first`, and the items in
# `open` may extend it. Nodes from `top` on are free.
BRANCH = int_fields("bit perfect required optional support first size open common top")
STATE = int_fields("branches outer_words work wanted_nodes")


class Narrow(NamedTuple):
    """Bit b stands for `items[b]`, rarest first.

    A set is closed only if its rows share none of the items already tried. Those that find no bit
    in a node's `common` go in its words of `outer`.
    """

    state: NDArray[Any]
    branches: NDArray[Any]
    nodes: NDArray[Any]
    outer: Ints
    items: Ids
    heads: Ints
    supports: Ints
    recent: Ids


def no_narrow(nodes: int) -> Narrow:
    return Narrow(
        np.zeros(1, STATE),
        np.empty(WIDTH * WIDTH, BRANCH),
        np.empty(nodes, NODE),
        np.empty(nodes * OUTER_WORDS, np.int64),
        np.empty(WIDTH, np.int32),
        np.empty(WIDTH, np.int64),
        np.empty(WIDTH, np.int64),
        np.empty(1 << _HASH_BITS, np.int32),
    )


@inner_kernel
def walk_narrow(narrow: Narrow, families: Families, query: Query) -> None:
    """Visit the waiting branches, until the work, the log or the nodes run out."""
    state = narrow.state[0]
    while state.branches and state.work > 0 and has_room(families):
        branch = narrow.branches[state.branches - 1]
        bit, perfect, support = branch.bit, branch.perfect, branch.support
        required, optional = branch.required, branch.optional
        if bit >= 0:
            families.required[required] = narrow.items[bit]
            required += 1
        while perfect:
            families.optional[optional] = narrow.items[lowest_bit(np.uint64(perfect))]
            optional += 1
            perfect &= perfect - 1
        if bit >= 0 and popcount(np.uint64(branch.open)) > _FEW_ITEMS:
            branch.open = _frequent(narrow, branch.first, branch.open, query.min_support)
        if branch.open:
            if not _split(narrow, query, required, optional):
                return
        else:
            state.branches -= 1
        record(families, query, support, required, optional)
        state.work -= 4


@inner_kernel
def _frequent(narrow: Narrow, node: int, items: int, min_support: int) -> int:
    """Those of `items` that are frequent in a list of nodes."""
    supports, frequent = narrow.supports, 0
    for bit in range(WIDTH):
        supports[bit] = 0
    while node >= 0:
        source = narrow.nodes[np.uint64(node)]
        rest, weight, node = source.key & items, source.weight, source.next
        while rest:
            supports[np.uint64(lowest_bit(np.uint64(rest)))] += weight
            rest &= rest - 1
    for bit in range(WIDTH):
        frequent |= (supports[bit] >= min_support) << bit
    return frequent


@inner_kernel
def _split(narrow: Narrow, query: Query, required: int, optional: int) -> bool:
    """Replace the last branch by its children, unless there are too few nodes for that."""
    state, nodes, heads = narrow.state[0], narrow.nodes, narrow.heads
    branch = narrow.branches[state.branches - 1]
    untried, inside, base = branch.open, branch.common, branch.top
    top, first, size = base, branch.first, branch.size
    shift = 64 - min(_HASH_BITS, popcount(np.uint64(untried)) + 3)
    rest = untried
    while rest:
        heads[lowest_bit(np.uint64(rest))] = -1
        rest &= rest - 1
    bit, children, frequent = -1, state.branches, 0
    while True:
        if top + size > len(nodes):
            state.wanted_nodes = top + size
            return False
        support, common, rows, top = _pass_on(narrow, first, untried, base, top, shift)
        state.work -= rows
        if bit >= 0 and support >= query.min_support:
            frequent |= 1 << bit
            earlier = common & ~(inside | untried | 1 << bit)
            if not (query.closed and (earlier or _share_outer(narrow, first))):
                child = narrow.branches[children]
                child.bit, child.support, child.first, child.size = bit, support, first, rows
                child.perfect, child.open, child.common = (
                    common & untried,
                    untried & ~common,
                    common,
                )
                children += 1
        if not untried:
            break
        bit = lowest_bit(np.uint64(untried))
        first = heads[bit]
        untried &= untried - 1
    # The children were written above their parent, which stays whole in case nodes run out.
    for place in range(state.branches, children):
        child = narrow.branches[place]
        child.open &= frequent
        child.required, child.optional, child.top = required, optional, top
        narrow.branches[place - 1] = child
    state.branches = children - 1
    return True


@inner_kernel
def _pass_on(
    narrow: Narrow, node: int, untried: int, base: int, top: int, shift: int
) -> tuple[int, int, int, int]:
    """Copy a list of nodes, each to the list of its rarest untried item, merging equal keys.

    Returns the list's weight, common items and length, and the new top. `recent` is a hint that is
    checked and never cleared: a miss costs a merge, and changes no result.
    """
    nodes, outer, words = narrow.nodes, narrow.outer, narrow.state[0].outer_words
    support, common, rows = 0, -1, 0
    while node >= 0:
        source = nodes[np.uint64(node)]
        support += source.weight
        common &= source.common
        rows += 1
        key = source.key & untried
        if key:
            slot = (np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(shift)
            twin = narrow.recent[slot]
            if base <= twin < top and nodes[np.uint64(twin)].key == key:
                merged = nodes[np.uint64(twin)]
                merged.weight += source.weight
                merged.common &= source.common
                for word in range(words):
                    outer[twin * words + word] &= outer[node * words + word]
            else:
                bit, copy = lowest_bit(np.uint64(key)), nodes[np.uint64(top)]
                copy.key, copy.common, copy.weight = key, source.common, source.weight
                copy.next = narrow.heads[bit]
                narrow.heads[bit] = narrow.recent[slot] = top
                for word in range(words):
                    outer[top * words + word] = outer[node * words + word]
                top += 1
        node = source.next
    return support, common, rows, top


@inner_kernel
def _share_outer(narrow: Narrow, first: int) -> bool:
    """Whether some outer item is in every node of a list."""
    words, shared = narrow.state[0].outer_words, 0
    for word in range(words):
        node, common = first, -1
        while common and node >= 0:
            common &= narrow.outer[node * words + word]
            node = narrow.nodes[node].next
        shared |= common
    return shared != 0
