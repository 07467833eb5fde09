import math

import numpy as np
import pytest

from mdlframe.bitsets import kernel
from mdlframe_tight import fitting
from mdlframe_tight.cover import Rows, part_of
from mdlframe_tight.lengths import pattern_prior, rates_and_bits
from mdlframe_tight.pools import cover_of
from mdlframe_tight.questions import NO_PATTERNS
from mdlframe_tight.unions import ranked_pairs
from tests.tight import naive
from tests.tight.databases import as_sets, fits, random_rows


@pytest.mark.parametrize("seed", range(25))
def test_sizes_and_prices_equal_the_naive_code(seed):
    for data, coder, model in fits(random_rows(seed, columns=seed % 4, loose=3 + seed % 6)):
        expected = naive.total_bits(as_sets(data), model.tariff, coder.code)
        assert model.model_bits + model.data_bits == pytest.approx(expected, abs=1e-4)
        prices = [naive.row_bits(set(data.row(r).tolist()), model.tariff) for r in range(len(data))]
        assert model.row_bits(data) == pytest.approx(prices, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_trials_leave_the_tallies_of_a_fresh_count(seed):
    for data, coder, _ in fits(random_rows(seed, loose=8, rows=600)):
        searched = coder.fit(data)
        counted = coder.refit(data, [searched])  # with no drift, it only counts
        assert searched.item_sets() == counted.item_sets() != []
        assert searched.data_bits == pytest.approx(counted.data_bits, abs=1e-4)
        assert searched.item_tallies == pytest.approx(counted.item_tallies, abs=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_pauses_do_not_change_a_fit(monkeypatch, seed):
    rows = random_rows(seed, loose=12, rows=600)
    straight = [model for _, _, model in fits(rows)]
    monkeypatch.setattr(fitting, "STEP_WORK", 1)
    for model, (_, _, paused) in zip(straight, fits(rows), strict=True):
        assert paused.item_sets() == model.item_sets()
        assert paused.data_bits == pytest.approx(model.data_bits, abs=1e-4)


def test_patterns_from_a_sample_are_counted_on_all_rows(monkeypatch):
    monkeypatch.setattr(fitting, "_SEARCHED_ROWS", 60)
    monkeypatch.setattr(fitting, "_SEARCHED_CELLS", 1)
    for data, coder, model in fits(random_rows(0, loose=8, rows=180)):
        expected = naive.total_bits(as_sets(data), model.tariff, coder.code)
        assert len(data) > 60
        assert model.item_sets()
        assert model.model_bits + model.data_bits == pytest.approx(expected, abs=1e-4)


@kernel
def first_pairs(code, rows, none, active):
    part = part_of(code, rows)
    return ranked_pairs(code, part, cover_of(code, part, none, active)[0])


@pytest.mark.parametrize(("loose", "chance"), [(12, 0.4), (150, 0.02)])
def test_the_first_candidate_has_the_most_mutual_information(loose, chance):
    rng = np.random.default_rng(loose)
    held = rng.random((900, loose)) < chance
    held[:, 1] |= held[:, 0] & (rng.random(900) < 0.6)
    held[:, 3] |= held[:, 2]
    data, coder, _ = next(fits([[f"i{item}" for item in np.flatnonzero(row)] for row in held]))
    rows = Rows(data.starts, data.ids, np.arange(len(data)), data.weights)
    pairs = first_pairs(coder.code, rows, NO_PATTERNS, np.zeros(0, np.bool_))
    assert [set(data.names(pair)) for pair in pairs] == [{"i2", "i3"}, {"i0", "i1"}]


@pytest.mark.parametrize("seed", range(10))
def test_the_sized_formula_never_understates_the_integral(seed):
    rng = np.random.default_rng(seed)
    exposures = rng.integers(1, 12, 200)
    yes = rng.random(200) < -np.expm1(-exposures * 10 ** rng.uniform(-2.5, -1))
    roots = np.linspace(1e-6, 1.5, 40_000)  # in the root of the rate, the prior has no pole
    rates = roots**2
    hazards = rates[:, None] * exposures
    likelihood = np.where(yes, -np.expm1(-hazards), np.exp(-hazards)).prod(axis=1)
    exact = -math.log2(np.trapezoid(likelihood * 2 * np.exp(-rates) / math.sqrt(math.pi), roots))
    tally = np.array([[yes.sum(), exposures.sum(), exposures[yes].sum()]], float)
    bits = rates_and_bits(pattern_prior(True), tally, np.zeros(0))
    assert 0 <= bits - np.log2(exposures[yes]).sum() - exact < 0.5


@pytest.mark.parametrize("seed", range(8))
def test_a_cover_lists_the_questions_that_get_a_yes(seed):
    for data, _, model in fits(random_rows(seed)):
        for row in range(len(data)):
            cover, patterns = model.cover(data, row), len(model.item_sets())
            asked = naive.questions(set(data.row(row).tolist()), model.tariff)
            used = [model.item_sets()[entry] for entry, _, yes in asked if yes and entry < patterns]
            assert [e.items for e in cover if len(e.items) > 1] == [data.names(p) for p in used]
            assert {name for entry in cover for name in entry.items} == set(
                data.names(data.row(row))
            )
            assert sum(entry.bits for entry in cover) <= model.row_bits(data)[row] + 1e-9
