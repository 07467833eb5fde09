import numpy as np
import pytest

from mdlframe import runtime
from mdlframe.data.transactions import Transactions
from mdlframe_tight import proposal
from tests.tight.databases import random_rows


def naive_sweep(held, shares, sized):
    """Each row in turn, judged by counts that are made anew from all the other rows."""
    rows, items = held.shape
    exposures = held.sum(axis=1) if sized else np.ones(rows)
    prior_exposure = items / 2 * (1 if sized else rows / held.sum())
    for row in range(rows):
        others = np.where(np.arange(rows)[:, None] == row, 0, shares)
        rates = (others.T @ held + 0.5) / (others.T @ exposures + prior_exposure)[:, None]
        odds = (others.sum(axis=0) + 0.5) * rates[:, held[row]].prod(axis=1)
        odds *= np.exp(-exposures[row] * rates.sum(axis=1))
        shares[row] = odds / odds.sum()
    return shares


@pytest.mark.parametrize("sized", [False, True])
def test_sweeps_equal_the_naive_ones(monkeypatch, sized):
    monkeypatch.setattr(proposal, "_SWEEPS", 3)
    data = Transactions.from_rows(random_rows(0, rows=60))
    held = np.array([np.isin(np.arange(len(data.items)), data.row(r)) for r in range(len(data))])
    start = np.random.default_rng(0).dirichlet(np.ones(3), len(data))
    expected = naive_sweep(held, naive_sweep(held, start.copy(), sized), sized)
    assert proposal.settled(data, sized, start) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("sized", [False, True])
def test_sweeps_in_lanes_end_where_naive_ones_stay_on_any_number_of_threads(monkeypatch, sized):
    monkeypatch.setattr(proposal, "_LEAST_STEPS", 1)
    monkeypatch.setattr(proposal, "_MOST_STEPS", 10_000)
    monkeypatch.setattr(proposal, "_SETTLED", 1e-5)
    data = Transactions.from_rows(random_rows(1, rows=300))
    held = np.array([np.isin(np.arange(len(data.items)), data.row(r)) for r in range(len(data))])
    start = np.random.default_rng(0).dirichlet(np.ones(4), len(data))
    alone = proposal.settled(data, sized, start.copy())
    with runtime.running(3):
        assert (proposal.settled(data, sized, start.copy()) == alone).all()
    assert naive_sweep(held, alone.copy(), sized) == pytest.approx(alone, abs=0.01)
