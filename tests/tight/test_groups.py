from dataclasses import replace

import numpy as np
import pytest

from benchmarks import planted
from mdlframe.data.transactions import Transactions
from mdlframe_tight.groups import find_groups


def groups_by_name(data):
    groups, _ = find_groups(data.distinct()[0])
    members = (np.flatnonzero(groups.leader == leader) for leader in set(groups.leader))
    return {frozenset(data.names(items)): bool(groups.complete[items[0]]) for items in members}


@pytest.mark.parametrize("seed", range(5))
def test_columns_are_recovered_from_the_items_alone(seed):
    data, _ = planted.classes(np.random.default_rng(seed), 1500, columns=8)
    columns = {frozenset(n for n in data.items if n.startswith(f"c{c}v")) for c in range(8)}
    assert groups_by_name(data) == dict.fromkeys(columns, True)


def test_a_column_with_gaps_is_a_group_but_not_a_complete_one():
    cells = np.random.default_rng(0).integers(4, size=(500, 2))
    data = Transactions.from_rows([[f"a{a}"] + [f"b{b}"] * (b > 0) for a, b in cells.tolist()])
    assert groups_by_name(data) == {
        frozenset({"a0", "a1", "a2", "a3"}): True,
        frozenset({"b1", "b2", "b3"}): False,
    }


def test_baskets_have_no_groups():
    data, _ = planted.sizes(np.random.default_rng(0), 2000)
    assert max(map(len, groups_by_name(data))) == 1


def test_a_declared_column_with_two_values_in_a_row_is_no_group():
    data = Transactions.from_rows([["a", "b"], ["a"], ["b"]])
    assert len(groups_by_name(replace(data, columns=np.zeros(2, np.int32)))) == 2
