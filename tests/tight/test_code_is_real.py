from itertools import compress, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlframe.data.transactions import Transactions
from tests.tight.databases import fits, random_rows


def prices(model, rows):
    return model.row_bits(Transactions.from_rows(rows).aligned(model.items)[0])


def mass(model):
    """The probability of every row over the alphabet and two unknown items."""
    names = [*model.items, "x", "y"]
    rows = [list(compress(names, held)) for held in product((0, 1), repeat=len(names))]
    bits = prices(model, rows)
    assert np.isfinite(bits).all()
    return np.exp2(-bits).sum()


@given(st.lists(st.tuples(st.sets(st.sampled_from("abcdef")), st.integers(1, 40)), min_size=1))
def test_all_possible_rows_have_probability_at_most_one(repeated_rows):
    for _, _, model in fits([sorted(row) for row, copies in repeated_rows for _ in range(copies)]):
        assert mass(model) <= 1 + 1e-9


@pytest.mark.parametrize("seed", range(10))
def test_with_groups_and_patterns_too_and_with_little_waste(seed):
    for _, _, model in fits(random_rows(seed, loose=3)):
        assert (0.1 if model.tariff.sized else 0.7) < mass(model) <= 1 + 1e-9


@pytest.mark.parametrize("seed", range(5))
def test_an_escape_never_undercuts_a_regular_row(seed):
    rows = random_rows(seed)
    _, _, model = next(fits(rows))
    regular = prices(model, rows)
    for faulty in (
        [[*row, "new"] for row in rows],
        [[*row, "c0v0", "c0v1", "c0v2"] for row in rows],
        [[name for name in row if not name.startswith("c0")] for row in rows],
        [["new"]],
    ):
        assert prices(model, faulty).min() > regular.max()
    assert (prices(model, [[*row, "new"] for row in rows]) > regular + 10).all()
