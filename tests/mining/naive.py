"""Slow, obvious miners."""

from collections import Counter
from itertools import combinations


def frequent(rows, weights, min_support):
    supports = Counter()
    for row, weight in zip(rows, weights, strict=True):
        for length in range(1, len(row) + 1):
            for subset in combinations(row, length):
                supports[frozenset(subset)] += weight
    return {items: support for items, support in supports.items() if support >= min_support}


def closed(rows, weights, min_support):
    """A closed set is an intersection of rows."""
    present = [
        (frozenset(row), weight) for row, weight in zip(rows, weights, strict=True) if weight
    ]
    found = set()
    for row, _ in present:
        found |= {row} | {row & items for items in found}
    supports = {items: sum(w for row, w in present if items <= row) for items in found if items}
    return {items: support for items, support in supports.items() if support >= min_support}
