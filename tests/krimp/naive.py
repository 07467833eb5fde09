"""KRIMP straight from its definition, on Python sets. Rows hold item numbers."""

from collections import Counter
from itertools import combinations
from math import log2

ROUNDING = 1e-6


def frequent(rows, minsup, closed=False):
    supports = Counter(
        frozenset(subset)
        for row in rows
        for length in range(1, len(row) + 1)
        for subset in combinations(row, length)
    )
    return [
        itemset
        for itemset, support in supports.items()
        if support >= minsup
        and not (closed and frozenset.intersection(*(r for r in rows if itemset <= r)) != itemset)
    ]


def support(rows, itemset):
    return sum(itemset <= row for row in rows)


def cover(table, row):
    left, used = set(row), []
    for entry in table:
        if entry <= left:
            used.append(entry)
            left -= entry
    return used + [frozenset([item]) for item in sorted(left)]


def usages(table, rows):
    return Counter(entry for row in rows for entry in cover(table, row))


def size(table, rows):
    items, used = usages([], rows), usages(table, rows)
    bits = 0
    for entry, usage in used.items():
        code = log2(used.total() / usage)
        bits += usage * code
        bits += code + sum(log2(items.total() / items[frozenset([item])]) for item in entry)
    return bits


def in_cover_order(table, supports):
    return sorted(table, key=lambda entry: (-len(entry), -supports[entry], sorted(entry)))


def krimp(rows, candidates, prune=True):
    """The entries of two or more items that are in use, in cover order."""
    supports = {itemset: support(rows, itemset) for itemset in candidates if len(itemset) > 1}
    table, bits = [], size([], rows)
    for candidate in sorted(supports, key=lambda c: (-supports[c], -len(c), sorted(c))):
        larger = in_cover_order([*table, candidate], supports)
        if size(larger, rows) < bits - ROUNDING:
            table = pruned(larger, table, rows) if prune else larger
            bits = size(table, rows)
    return [entry for entry in table if usages(table, rows)[entry]]


def pruned(table, before, rows):
    queue = fallen(table, before, rows)
    while queue:
        used = usages(table, rows)
        entry = min((e for e in reversed(table) if e in queue), key=used.__getitem__)
        queue.remove(entry)
        smaller = [other for other in table if other != entry]
        if size(smaller, rows) < size(table, rows) + ROUNDING:
            queue |= fallen(smaller, table, rows)
            table = smaller
    return table


def fallen(table, before, rows):
    now, then = usages(table, rows), usages(before, rows)
    return {entry for entry in table if now[entry] < then[entry]}


def corrected_bits(table, rows, alphabet, row):
    used = usages(table, rows)
    codes = used.total() + len(table) + alphabet
    return sum(log2(codes / (used[entry] + 1)) for entry in cover(table, row))
