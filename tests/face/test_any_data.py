"""Results for a dataset and a compressor that have only the required abilities."""

import math
from dataclasses import dataclass

import numpy as np
import pytest

import mdlframe
from mdlframe.records import Compressor
from mdlframe.registry import installed


@dataclass
class Digits:
    values: np.ndarray

    def __len__(self):
        return len(self.values)

    def take(self, rows):
        return Digits(self.values[rows])


@dataclass
class Histogram:
    counts: np.ndarray

    @property
    def lengths(self):
        return np.log2((self.counts.sum() + 5) / (self.counts + 0.5))

    @property
    def model_bits(self):
        return 5 * math.log2(self.counts.sum() + 1)

    @property
    def data_bits(self):
        return float(self.counts @ self.lengths)

    def row_bits(self, data):
        return self.lengths[data.values].sum(axis=1)

    def to_json(self):
        return self.counts.tolist()


class Counter:
    def fit(self, part):
        return Histogram(np.bincount(part.values.ravel(), minlength=10))


@pytest.fixture
def digits():
    def load(saved, vocabulary):
        return Histogram(np.array(saved))

    record = Compressor("digits", "Counts digits.", lambda *_: Counter(), load, takes="digits")
    installed().compressors.add("tests", [record])
    rng = np.random.default_rng(0)
    yield Digits(np.vstack([rng.integers(5, size=(40, 12)), rng.integers(5, 10, size=(20, 12))]))
    installed.cache_clear()


def test_everything_works_with_the_required_abilities(digits, tmp_path):
    result = mdlframe.find_components(digits, compressor="digits", jobs=1)
    assert result.labels.tolist() == [0] * 40 + [1] * 20
    assert "component 1" in repr(result)
    assert result.view(1).groups[0].size == 60
    assert result.to_json()["components"][0]["patterns"] == []
    result.write(tmp_path)
    assert "Typical rows" in (tmp_path / "report.html").read_text(encoding="utf-8")
    loaded = mdlframe.load(tmp_path)
    assert np.array_equal(loaded.assign(digits), result.labels)
    assert "goes to component 1" in repr(loaded.explain(digits, 59))
    assert "oddest" in repr(loaded.assign(digits))
    assert mdlframe.compare(digits, result.labels, compressor="digits").bits == result.bits
    table = mdlframe.compress(digits, compressor="digits")
    assert table.bits == result.single_bits
    assert f"{table.bits:,.0f} bits" in repr(table)
