import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

import mdlframe


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("mushroom", 110_500),
        ("adult", 585_000),
        ("anneal", 12_300),
        ("chess-krk", 420_500),
        ("pageblocks", 4_750),
    ],
)
def test_totals_lie_between_the_entropy_of_the_rows_and_the_target(data_dir, name, most):
    reading = mdlframe.read(data_dir / "2009" / f"{name}.dat")
    weights = reading.dataset.distinct()[0].weights
    floor = weights @ np.log2(weights.sum() / weights)
    assert floor < mdlframe.find_components(reading).bits.total <= most


def test_a_full_grid_has_no_components_whatever_its_items_are_called(data_dir):
    rows = [line.split() for line in (data_dir / "2009" / "nursery.dat").read_text().splitlines()]
    names = np.random.default_rng(0).permutation(100)
    assert mdlframe.find_components(rows).k == 1
    assert mdlframe.find_components([[f"x{names[int(i)]}" for i in row] for row in rows]).k == 1


def test_shoppers_differ_in_what_they_buy_and_not_in_how_much(data_dir):
    reading = mdlframe.read(data_dir / "files" / "groceries.csv")
    data, labels = reading.dataset, mdlframe.find_components(reading).labels
    assert 3 <= len(set(labels)) <= 12
    assert np.bincount(labels).max() <= 0.7 * len(data)
    quartiles = np.searchsorted(np.quantile(data.lengths, [0.25, 0.5, 0.75]), data.lengths)
    owners = np.repeat(np.arange(len(data)), data.lengths)
    holds = [np.bincount(owners[data.ids == item], minlength=len(data)) for item in range(60)]
    assert max(normalized_mutual_info_score(x, labels) for x in (quartiles, *holds)) < 0.25
