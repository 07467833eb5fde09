"""What the engine relies on in a compressor."""

import json
import math
import pickle
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from mdlframe.arrays import Floats
from mdlframe.data import Transactions
from mdlframe.options import set_up
from mdlframe.protocols import (
    CanFitRows,
    CanPropose,
    CanRefit,
    Coder,
    HasCover,
    HasVocabulary,
    Model,
)
from mdlframe.records import Compressor
from mdlframe.registry import installed
from mdlframe.search.problem import Part, Problem, row_bits

_BASKETS = ["tea jam bun", "beer nuts crisps", "tea jam bun milk", "beer nuts", "milk", ""]


class CompressorSuite:
    """Set `compressor`, and perhaps `options`.

    Unless it takes transactions, also set `data`, to a small dataset whose first two rows are
    unlike each other, and `unseen`, to one with symbols that `data` lacks.
    """

    compressor: ClassVar[Compressor]
    options: ClassVar[Mapping[str, Any]] = {}
    data: ClassVar[Any] = Transactions.from_rows(basket.split() for basket in _BASKETS * 9)
    unseen: ClassVar[Any] = Transactions.from_rows([["tea", "kiwi"], ["figs"], []])

    def _prepared(self) -> tuple[Problem, Coder]:
        problem, _ = Problem.of(self.data, self.compressor)
        setup = set_up(self.compressor, self.options, installed())
        return problem, self.compressor.prepare(problem.whole(), setup)

    def _prices(self, model: Model, data: Any) -> Floats:
        return row_bits(model, data, self.compressor.name)

    def _vocabulary(self) -> Any:
        return self.data.vocabulary() if isinstance(self.data, HasVocabulary) else None

    def _new_rows(self) -> Any:
        vocabulary = self._vocabulary()
        return self.unseen if vocabulary is None else self.unseen.aligned(vocabulary)[0]

    def test_options_cannot_change(self) -> None:
        settings = getattr(self.compressor.options, "__dataclass_params__", None)
        assert getattr(settings, "frozen", False), "the options must be a frozen dataclass"

    def test_sizes_are_code_lengths(self) -> None:
        problem, coder = self._prepared()
        problem.price(problem.fit(coder, problem.everything()))

    def test_a_model_of_one_row_prices_all(self) -> None:
        problem, coder = self._prepared()
        for row in range(min(len(problem), 8)):
            problem.price(problem.fit(coder, _copies(row, 1)))

    def test_unseen_symbols_have_a_price(self) -> None:
        problem, coder = self._prepared()
        self._prices(coder.fit(problem.whole()), self._new_rows())

    def test_a_price_depends_on_the_row_alone(self) -> None:
        problem, coder = self._prepared()
        model, rows = coder.fit(problem.whole()), np.arange(len(problem))
        for chosen in (rows[::-1].copy(), rows[:1], rows[[1, 1, 0]]):
            alone = self._prices(model, problem.rows.take(chosen))
            assert np.allclose(alone, problem.price(model)[chosen]), "other rows change a price"

    def test_a_model_favours_its_own_rows(self) -> None:
        problem, coder = self._prepared()
        rows = Problem.of(self.data, self.compressor)[1][:2]
        first, second = (
            problem.price(coder.fit(problem.part(*_copies(row, 20))))[rows] for row in rows
        )
        assert first[0] < second[0], "a row must be cheaper under a model of its own copies"
        assert second[1] < first[1], "a row must be cheaper under a model of its own copies"

    def test_fitting_changes_nothing_else(self) -> None:
        problem, coder = self._prepared()
        model = coder.fit(problem.whole())
        prices = problem.price(model)
        coder.fit(problem.part(*_copies(0, 1)))
        assert (problem.price(model) == prices).all(), "a later fit has changed an earlier model"
        again = coder.fit(problem.whole())
        assert _size(again) == _size(model), "the same part must always give the same model"

    def test_weights_count_as_copies(self) -> None:
        problem, coder = self._prepared()
        rows = np.arange(len(problem))
        weights = 1 + rows % 3 * 4
        merged = coder.fit(problem.part(rows, weights))
        copied = coder.fit(problem.rows.take(np.repeat(rows, weights)))
        assert math.isclose(_size(merged), _size(copied)), "a row must count by its weight"

    def test_a_saved_model_gives_the_same_prices(self) -> None:
        problem, coder = self._prepared()
        model = coder.fit(problem.whole())
        saved = json.dumps([model.to_json(), self._vocabulary()], allow_nan=False)
        loaded = self.compressor.load(*json.loads(saved))
        for data in (problem.rows, self._new_rows()):
            same = self._prices(loaded, data) == self._prices(model, data)
            assert same.all(), "a loaded model must give exactly the prices of the saved one"

    def test_coder_and_model_can_be_sent_to_a_cluster(self) -> None:
        problem, coder = self._prepared()
        model = coder.fit(problem.whole())
        prices = problem.price(model)
        sent_coder, sent_model = pickle.loads(pickle.dumps((coder, model)))
        for copy in (sent_model, sent_coder.fit(problem.whole())):
            assert (problem.price(copy) == prices).all(), "pickling has changed the prices"

    def test_a_cover_costs_no_more_than_its_row(self) -> None:
        problem, coder = self._prepared()
        model = coder.fit(problem.whole())
        for row, price in enumerate(problem.price(model)):
            cover = model.cover(problem.rows, row) if isinstance(model, HasCover) else []
            assert sum(entry.bits for entry in cover) <= price + 1e-6, f"row {row} costs less"

    def test_a_refitted_model_gives_code_lengths(self) -> None:
        problem, coder = self._prepared()
        if isinstance(coder, CanRefit):
            earlier = problem.fit(coder, _copies(0, 1))
            problem.price(problem.fit(coder, problem.everything(), [earlier]))

    def test_chosen_rows_fit_like_a_copy_of_them(self) -> None:
        problem, coder = self._prepared()
        if isinstance(coder, CanFitRows):
            rows = np.arange(1, len(problem))
            chosen = coder.fit_rows(problem.rows, rows, 1 + rows % 3, ())
            copied = coder.fit(problem.part(rows, 1 + rows % 3))
            assert math.isclose(_size(chosen), _size(copied)), "`fit_rows` must agree with `fit`"

    def test_a_proposal_gives_probabilities(self) -> None:
        problem, coder = self._prepared()
        if isinstance(coder, CanPropose):
            start = np.random.default_rng(0).dirichlet(np.ones(3), len(problem))
            proposed = coder.propose(problem.whole(), start)
            assert proposed.shape == start.shape, "a proposal must have the shape of its start"
            assert np.allclose(np.abs(proposed).sum(axis=1), 1, atol=1e-4), "rows must sum to 1"


def _copies(row: int, copies: int) -> Part:
    return Part(np.array([row]), np.array([copies]))


def _size(model: Model) -> float:
    return model.model_bits + model.data_bits
