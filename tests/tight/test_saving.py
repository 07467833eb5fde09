import json

import numpy as np
import pytest

from mdlframe_tight.saving import load
from tests.tight.databases import fits, random_rows


def test_a_loaded_model_gives_the_same_prices_and_patterns():
    for data, _, model in fits(random_rows(1)):
        loaded = load(json.loads(json.dumps(model.to_json(), allow_nan=False)), data.items)
        assert np.array_equal(loaded.row_bits(data), model.row_bits(data))
        assert loaded.patterns() == model.patterns()


@pytest.mark.parametrize(
    ("key", "value"),
    [("patterns", [[0, 99]]), ("leaders", [1] * 13), ("rates", [0.5]), ("escape_bits", 0)],
)
def test_a_damaged_model_is_refused(key, value):
    data, _, model = next(fits(random_rows(1)))
    with pytest.raises(ValueError, match=r"range|length|leader|above 0"):
        load(model.to_json() | {key: value}, data.items)
