from random import Random

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import mdlframe
from mdlframe.demo import HOUSEHOLDS, supermarket
from mdlframe.results.spans import any_of
from mdlframe.wording import percent
from tests.face import naive
from tests.face.conftest import blocks


def found(result):
    """The components of known groups, under generated names."""
    return result.describer.describe([[number] for number in range(result.k)])


def test_traits_have_true_shares_and_are_ranked_by_the_bits_saved(kinds):
    data = kinds.reading.dataset
    rows = [set(data.names(data.row(row))) for row in range(len(data))]
    for component in kinds.components:
        inside = [rows[r] for r in np.flatnonzero(kinds.labels == component.number)]
        outside = [rows[r] for r in np.flatnonzero(kinds.labels != component.number)]
        assert component.traits
        for trait in component.traits:

            def holds(row, trait=trait):
                return (any if trait.either else all)(item in row for item in trait.items)

            assert trait.inside == pytest.approx(np.mean(list(map(holds, inside))))
            assert trait.outside == pytest.approx(np.mean(list(map(holds, outside))))
            assert trait.bits == pytest.approx(naive.saved_bits(inside, outside, holds))
        savings = [round(trait.bits, 6) for trait in component.traits]
        assert savings == sorted(savings, reverse=True)


def test_yes_no_columns_are_named_in_words(kinds):
    mammal, bird, _ = (component.name.split(", ") for component in found(kinds))
    assert "milk" in mammal
    assert "feathers" in bird


def test_groups_that_differ_only_in_what_goes_together_are_described_by_patterns():
    random, pairings = Random(0), {"straight": ("ab", "cd"), "crossed": ("ad", "cb")}
    labels = list(pairings) * 200
    result = mdlframe.compare([list(random.choice(pairings[g])) for g in labels], labels, jobs=1)
    for component in result.components:
        assert set(component.traits[0].items) in map(set, pairings[component.name])
        assert component.traits[0].outside == 0


def test_names_differ_even_where_groups_do_not():
    result = mdlframe.compare([["tea", "jam"]] * 9, list("abc") * 3, jobs=1)
    assert len({component.name for component in found(result)}) == 3
    assert "do not pay" in result.verdict


def test_what_all_share_is_said_once():
    report = repr(mdlframe.compare(*blocks(3), jobs=1))
    assert report.count("bread") == 1
    assert "In all: bread (100%)" in report


def test_the_demo_names_every_kind_of_household():
    baskets, households = supermarket()
    result = mdlframe.find_components(baskets, jobs=1)
    assert adjusted_rand_score(households, result.labels) > 0.85
    for component, household in zip(result.components, HOUSEHOLDS.values(), strict=True):
        assert any(product in component.name for product in household.habits[0])


def test_a_split_by_row_size_gets_a_notice():
    random, labels = Random(0), ["small", "large"] * 150
    items = [f"item{number}" for number in range(40)]
    rows = [random.sample(items, random.randint(1, 4) + 9 * (g == "large")) for g in labels]
    assert any("Row size alone" in notice for notice in mdlframe.compare(rows, labels).notices)


@pytest.mark.parametrize("others", [0, 2])
def test_a_component_that_is_one_item_gets_a_notice(others):
    random, items = Random(0), [f"item{number}" for number in range(20)]
    rows = [
        [*random.sample(items, 4), "milk" if n % 2 else random.choice(items)] for n in range(400)
    ]
    labels = ["milk" if n % 2 else str(random.randint(0, others)) for n in range(400)]
    [notice] = [notice for notice in mdlframe.compare(rows, labels).notices if "alone" in notice]
    assert "milk" in notice


def test_a_column_that_explains_the_split_gets_a_notice(kinds):
    assert any("column 'legs' alone explains" in notice for notice in kinds.notices)


def test_real_segments_get_no_such_notice():
    assert not any("alone" in notice for notice in mdlframe.compare(*supermarket(800)).notices)


def test_views_are_nested_and_largest_first():
    result = mdlframe.find_components(blocks(6, rows=40)[0], k=6, jobs=1)
    for k in range(1, 6):
        view, finer = result.view(k), result.view(k + 1)
        assert [group.size for group in view.groups] == np.bincount(view.labels).tolist()
        assert (np.diff(np.bincount(view.labels)) <= 0).all()
        assert len(view.groups) == k
        assert len(set(zip(finer.labels, view.labels, strict=True))) == k + 1
        assert view.group_of[result.labels].tolist() == view.labels.tolist()


@pytest.mark.parametrize(
    ("chosen", "said"),
    [
        (["10 to 19", "under 10"], "19 or less"),
        (["10 to 19", "20 to <30"], "10 to <30"),
        (["30 or more", "20 to <30"], "20 or more"),
        (["30 or more", "under 10"], "under 10 or 30 or more"),
        (["unknown", "under 10"], "unknown or under 10"),
    ],
)
def test_neighbouring_bins_are_said_as_one_range(chosen, said):
    assert any_of(chosen, ["30 or more", "under 10", "20 to <30", "10 to 19", "unknown"]) == said


def test_a_percentage_claims_all_or_none_only_when_true():
    assert list(map(percent, (0, 0.001, 0.5, 0.999, 1))) == ["0%", "<1%", "50%", ">99%", "100%"]


def test_zoo_report_tells_mammals_birds_and_fish_in_one_screen(run, data_dir):
    lines = run("components", data_dir / "files/zoo.csv", "--label", "class_type").out.splitlines()
    assert len(lines) <= 26
    assert max(map(len, lines)) <= 80
    names = [line for line in lines if line[:1].isdigit() and "%" in line][1:4]
    assert [w in name for w, name in zip(("milk", "feathers", "fins"), names, strict=True)] == [
        True
    ] * 3


def test_mushroom_report_shows_what_is_poisonous(run, data_dir):
    lines = run("components", data_dir / "files/mushrooms.csv", "--label", "type").out.splitlines()
    assert len(lines) <= 28
    assert sum(line.endswith(" p 100%") for line in lines) >= 2
    assert sum(line.endswith(" e 100%") for line in lines) >= 2
