"""The default finds the components that were planted, and no others."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import mdlframe
from benchmarks import planted
from mdlframe.search.auto import splitting


@pytest.mark.parametrize("kind", planted.KINDS)
def test_generated_data(kind):
    generate, k, least_index = planted.KINDS[kind]
    data, labels = generate(np.random.default_rng(0))
    result = mdlframe.find_components(data)
    assert result.k == k
    assert adjusted_rand_score(labels, result.labels) >= least_index


def test_a_search_on_a_sample_gives_the_sizes_and_labels_of_all_rows(monkeypatch):
    data, labels = planted.classes(np.random.default_rng(1), 6000, (0.6, 0.39, 0.01))
    whole = mdlframe.find_components(data)
    monkeypatch.setattr(splitting, "SAMPLE_ROWS", 600)
    sampled = mdlframe.find_components(data)
    assert sampled.k == whole.k == 3
    assert sampled.bits.total == pytest.approx(whole.bits.total, rel=2e-3)
    assert adjusted_rand_score(labels, sampled.labels) > 0.9


def test_much_noise_is_still_one_component():
    data, _ = planted.noise_baskets(np.random.default_rng(0), 100_000)
    assert mdlframe.find_components(data).k == 1


@pytest.mark.parametrize(
    ("name", "k", "least_index"),
    [
        *((name, 1, 1) for name in ("noise-baskets", "noise-table", "twin-columns", "patterns-1")),
        ("sizes-1", 1, 1),
        ("sizes-4", 4, 0.75),
        *((name, int(name.split("-")[1]), 0.9) for name in ("classes-5", "classes-20", "wide-6")),
        *((name, int(name.split("-")[1]), 0.9) for name in ("unbalanced-3", "baskets-4")),
        ("pairings-3", 3, 0.9),
    ],
)
def test_planted_files(data_dir, name, k, least_index):
    path = data_dir / "planted" / f"{name}.dat"
    result = mdlframe.find_components(path)
    classes = path.with_suffix(".labels").read_text().split()
    assert result.k == k
    assert adjusted_rand_score(classes, result.labels) >= least_index


def test_sizes_alone_are_no_split_even_where_an_item_is_in_nearly_every_large_basket():
    data, _ = planted.sizes(np.random.default_rng(2000), k=1)
    assert mdlframe.find_components(data).k == 1
