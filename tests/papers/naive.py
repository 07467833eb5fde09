"""The two algorithms of the 2009 paper, written slowly and obviously."""

from collections import Counter
from math import inf, log2

import numpy as np

TIE = 1e-7


def data_driven(problem, coder, k, seed, membership):
    """The sizes of 25 rounds, with each copy of a row on its own, and every part refitted."""
    rows = np.repeat(np.arange(len(problem)), problem.weights)
    owners = np.random.default_rng([seed, k, 0]).permutation(len(rows)) % k
    for _ in range(25):
        parts = {owner: rows[owners == owner] for owner in sorted(set(owners))}
        models = {owner: coder.fit(problem.rows.take(part)) for owner, part in parts.items()}
        shares = {owner: membership * log2(len(rows) / len(part)) for owner, part in parts.items()}
        yield (
            sum(model.model_bits + model.data_bits for model in models.values())
            + sum(shares[owner] for owner in owners)
            + membership * (len(parts) - 1) * log2(len(rows)) / 2
        )
        bits = {owner: models[owner].row_bits(problem.rows) + shares[owner] for owner in parts}
        for place, row in enumerate(rows):
            cheapest = min(bits, key=lambda owner, row=row: bits[owner][row])
            if bits[cheapest][row] < bits[owners[place]][row]:
                owners[place] = cheapest


def cover(row, table):
    """`table` lists item sets in cover order. Single items follow them."""
    codes = []
    for entry in table:
        if entry <= row:
            codes.append(entry)
            row -= entry
    return codes + [frozenset([item]) for item in row]


def first_least(values):
    least, place = inf, None
    for number, value in enumerate(values):
        if value < least - TIE:
            least, place = value, number
    return place


def eliminations(rows, entries, k):
    """The size and the rows of each copy, at first and after each best removal."""
    supports = Counter(item for row in rows for item in row)
    standard = {item: log2(supports.total() / support) for item, support in supports.items()}

    def count(tables, owners):
        usages = [Counter() for _ in tables]
        for row, owner in zip(rows, owners, strict=True):
            usages[owner].update(cover(row, tables[owner]))
        return usages

    def size(tables, owners):
        return sum(
            (usage + 1) * log2(usages.total() / usage) + sum(standard[item] for item in code)
            for usages in count(tables, owners)
            for code, usage in usages.items()
        )

    def present_codes(tables, owners):
        usages = count(tables, owners)
        totals = [usages[c].total() + len(tables[c]) + len(supports) for c in range(k)]
        return lambda copy, code: log2(totals[copy] / (usages[copy][code] + 1))

    def cheapest(row, tables, bits):
        return first_least(sum(bits(c, code) for code in cover(row, tables[c])) for c in range(k))

    def trials(tables, owners):
        bits = present_codes(tables, owners)
        for copy, usages in enumerate(count(tables, owners)):
            for entry in filter(usages.get, tables[copy]):
                without = [[e for e in tables[c] if (c, e) != (copy, entry)] for c in range(k)]
                moved = [
                    cheapest(row, without, bits)
                    if owner == copy and entry in cover(row, tables[copy])
                    else owner
                    for row, owner in zip(rows, owners, strict=True)
                ]
                yield without, moved

    tables, owners = [entries] * k, [0] * len(rows)
    while True:
        yield size(tables, owners), [owners.count(copy) for copy in sorted(set(owners))]
        if not (tried := list(trials(tables, owners))):
            return
        tables, owners = tried[first_least(size(*trial) for trial in tried)]
        bits = present_codes(tables, owners)
        owners = [cheapest(row, tables, bits) for row in rows]
