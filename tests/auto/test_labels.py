import numpy as np
import pytest

from mdlframe.search.auto.labels import drawn_parts, joint_doubt, united
from mdlframe.search.problem import Problem


def drawn(weights, odds, seed=0):
    problem = Problem(None, np.array(weights), "", True)
    parts, doubts = drawn_parts(problem, np.array(odds), np.random.default_rng(seed))
    copies = np.array([np.bincount(*part, minlength=len(weights)) for part in parts])
    return problem, parts, doubts, copies


def test_copies_follow_their_odds_and_refund_their_entropy():
    odds = [[1, 0.5, 0.25], [0, 0.5, 0.25], [0, 0, 0.5]]
    _, _, doubts, copies = drawn([1, 3, 40_000], odds)
    assert copies[:, 2] == pytest.approx([10_000, 10_000, 20_000], rel=0.03)
    assert sum(doubt.refund for doubt in doubts) == pytest.approx(3 + 40_000 * 1.5, rel=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_no_copy_is_lost_and_the_refund_is_that_of_the_labels_drawn(seed):
    rng = np.random.default_rng(seed)
    weights, k = rng.integers(1, 10 ** rng.integers(1, 10), 200), int(rng.integers(2, 40))
    odds = rng.dirichlet(np.full(k, 10 ** rng.uniform(-2, 0)), len(weights)).T
    problem, parts, doubts, copies = drawn(weights, odds, seed)
    assert copies.sum(axis=0).tolist() == weights.tolist()
    chances = np.array([np.bincount(d.rows, d.chances, len(weights)) for d in doubts])
    assert chances.sum(axis=0) == pytest.approx(1)
    assert chances == pytest.approx(odds, abs=5e-3)

    def refund(copies, chances):
        return pytest.approx(-copies[copies > 0] @ np.log2(chances[copies > 0]), abs=1e-3)

    assert [doubt.refund for doubt in doubts] == list(map(refund, copies, chances))
    joint = joint_doubt(problem, doubts[:2], united(problem, parts[:2]))
    assert joint.refund == refund(copies[:2].sum(axis=0), chances[:2].sum(axis=0))
