from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import mdlframe
from mdlframe import runtime
from mdlframe.data import Transactions
from mdlframe.results import measures, pricing
from mdlframe.results.supports import SupportCounter
from mdlframe.results.tree import groups_after, merges_to_one, within_kinds
from mdlframe.search.solution import Merge
from tests.face import naive

ROWS = st.lists(st.sets(st.sampled_from("abcdefg"), min_size=1), min_size=1, max_size=150)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=1, max_size=40))
def test_scores_equal_scikit_learns(pairs):
    found, known = np.array(pairs).T
    scores = measures.scores(measures.contingency(found, known))
    majorities = sum(np.bincount(known[found == label]).max() for label in set(found))
    assert scores["purity"] == pytest.approx(majorities / len(pairs))
    assert scores["ari"] == pytest.approx(metrics.adjusted_rand_score(known, found))
    assert scores["nmi"] == pytest.approx(
        metrics.normalized_mutual_info_score(known, found), abs=1e-9
    )


@given(ROWS)
def test_supports_equal_a_plain_count(rows):
    data = Transactions.from_rows(rows).distinct()[0]
    itemsets = [s for size in (1, 2, 3) for s in combinations(range(len(data.items)), size)]
    counted = SupportCounter(itemsets, len(data.items)).supports(data)
    assert counted.tolist() == [naive.support(rows, data.names(s)) for s in itemsets]


@pytest.mark.parametrize("compressor", ["tight", "krimp"])
def test_dissimilarity_is_the_papers(animals, compressor):
    result = mdlframe.compare(animals, "kind", compressor=compressor, jobs=1)
    parts = [result.reading.dataset.take(np.flatnonzero(result.labels == c)) for c in range(3)]
    pairs = {
        (i, j): naive.dissimilarity(result.models[i], parts[i], result.models[j], parts[j])
        for i, j in combinations(range(3), 2)
    }
    for (i, j), expected in pairs.items():
        assert result.dissimilarities[i, j] == pytest.approx(expected)
        assert result.dissimilarities[j, i] == pytest.approx(expected)
    assert result.dissimilarity == pytest.approx(np.mean(list(pairs.values())))


@dataclass
class Listed:
    bits: np.ndarray

    def row_bits(self, rows):
        return self.bits[rows]


@pytest.mark.parametrize("membership", [True, False])
def test_prices_do_not_depend_on_blocks_or_threads(monkeypatch, membership):
    rng = np.random.default_rng(0)
    bits, sizes, weights = (
        rng.integers(9, size=(4, 50)) * 1.0,
        np.array([1, 4, 2, 1]),
        np.arange(50),
    )
    shares = sizes / 8 if membership else np.full(4, 1 / 4)
    monkeypatch.setattr(pricing, "_BLOCK_ROWS", 7)
    book = pricing.Codebook("listed", [Listed(own) for own in bits], sizes, membership)
    with runtime.running(2):
        prices, cross = pricing.price(book, np.arange(50), weights)
    best = (bits - np.log2(shares)[:, None]).argmin(axis=0)
    mixed = np.array([naive.mixture_bits(row, shares) for row in bits.T])
    assert prices.best.tolist() == best.tolist()
    assert prices.bits.tolist() == bits[best, np.arange(50)].tolist()
    assert prices.mixture_bits == pytest.approx(mixed)
    assert prices.probabilities == pytest.approx(shares[best] * 2 ** (mixed - prices.bits))
    assert cross == pytest.approx(np.array([bits @ (weights * (best == c)) for c in range(4)]))


def test_merges_are_renumbered_and_skip_models_without_rows():
    merges = [Merge(3, 1), Merge(0, 2), Merge(2, 1)]
    assert merges_to_one(merges, np.array([2, 3, 0]), np.ones((3, 3))) == [(0, 2), (0, 1)]


def test_without_merges_from_the_search_the_closest_join_first():
    cross_bits = np.array([[10.0, 90, 12], [80, 10, 70], [15, 60, 10]])
    assert merges_to_one([], np.arange(3), cross_bits) == [(0, 2), (0, 1)]


def test_merges_within_kinds_never_mix_them():
    merges = within_kinds([Merge(0, 1), Merge(2, 3), Merge(0, 2)], ["e", "p", "p", "e"])
    assert groups_after(merges, np.array([4, 3, 2, 2])) == [[0, 3], [1, 2]]
