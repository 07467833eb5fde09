import math

import numpy as np
import pytest

from mdlframe_tight.cover import part_of
from mdlframe_tight.lengths import pattern_prior, rates_and_bits
from mdlframe_tight.pools import active_patterns, cover_of, total_bits
from mdlframe_tight.questions import NO_PATTERNS
from mdlframe_tight.rounds import improved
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
        part = part_of(coder.code, data.starts, data.ids, data.weights)
        bare, _ = cover_of(coder.code, part, NO_PATTERNS, 0)
        before = total_bits(bare)
        cover = improved(coder.code, part, bare)
        kept = active_patterns(cover)
        fresh, _ = cover_of(coder.code, part, kept, len(kept.starts) - 1)
        assert cover.active.any()
        assert total_bits(cover) == pytest.approx(total_bits(fresh), abs=1e-4)
        assert total_bits(cover) < before
        assert cover.item_tallies == pytest.approx(fresh.item_tallies, abs=1e-6)


@pytest.mark.parametrize(("loose", "chance"), [(12, 0.4), (150, 0.02)])
def test_the_first_candidate_has_the_most_mutual_information(loose, chance):
    rng = np.random.default_rng(loose)
    held = rng.random((900, loose)) < chance
    held[:, 1] |= held[:, 0] & (rng.random(900) < 0.6)
    held[:, 3] |= held[:, 2]
    data, coder, _ = next(fits([[f"i{item}" for item in np.flatnonzero(row)] for row in held]))
    part = part_of(coder.code, data.starts, data.ids, data.weights)
    pairs = ranked_pairs(coder.code, part, cover_of(coder.code, part, NO_PATTERNS, 0)[0])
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
