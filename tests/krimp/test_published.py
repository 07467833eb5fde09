from statistics import mean

import pytest

import mdlframe
from benchmarks.krimp import KRIMP, SLIM


def bits(data_dir, name, **options):
    return mdlframe.compress(data_dir / f"{name}.dat", jobs=1, **options).bits


def test_krimp_is_as_small_as_its_authors_program(data_dir):
    sizes = {
        case: bits(data_dir, case.data, miner=case.miner, minsup=case.minsup) for case in KRIMP
    }
    ratios = [size / case.bits for case, size in sizes.items()]
    assert max(ratios) <= 1.03
    assert mean(ratios) <= 1.01
    assert [round(size) for case, size in sizes.items() if "nursery" in case.data] == [240_537]


def test_slim_is_as_small_as_its_authors_program(data_dir):
    ratios = [bits(data_dir, case.data, compressor="slim") / case.bits for case in SLIM]
    assert max(ratios) <= 1.05
    assert mean(ratios) <= 1.02


@pytest.mark.parametrize("sanitize", [False, True])
@pytest.mark.parametrize(
    ("miner", "prune", "published"),
    [
        ("eclat", False, 435_878),
        ("eclat", True, 431_739),
        ("closed", False, 512_445),
        ("closed", True, 512_246),
    ],
)
def test_the_four_algorithms_of_2006(data_dir, miner, prune, sanitize, published):
    size = bits(data_dir, "2006/mushroom", miner=miner, minsup=724, prune=prune, sanitize=sanitize)
    assert size == pytest.approx(published, rel=0.03)
