"""Each check of each suite fails on a plugin that is broken for the purpose."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pytest

from mdlframe.data import Reading, Source, Transactions
from mdlframe.errors import PluginError
from mdlframe.protocols import Pattern
from mdlframe.testing import CompressorSuite, MinerSuite, ReaderSuite
from tests.kit.conftest import manual_example

GOOD = {"__name__": __name__}
for word in ("class Coins", "JSONL", "def mine"):
    exec(manual_example(word), GOOD)
Coins, CoinModel, CoinOptions = GOOD["Coins"], GOOD["CoinModel"], GOOD["CoinOptions"]
PAIRS, JSONL = next(GOOD["mdlframe_miners"]()), GOOD["JSONL"]


def coins(**members):
    return type("Broken", (Coins,), members).record()


def with_model(**members):
    broken = type("BrokenModel", (CoinModel,), members)
    return coins(fit=lambda self, part: broken(**vars(Coins.fit(self, part))))


def with_prices(change):
    return with_model(row_bits=lambda self, data: change(CoinModel.row_bits(self, data), data))


@dataclass
class Thawed:
    prior: float = 0.5


class Forgetful(Coins):
    def __getstate__(self):
        return {"options": CoinOptions(prior=9.0)}


FITS = count(1)
COMPRESSORS = {
    "options_cannot_change": coins(Options=Thawed),
    "sizes_are_code_lengths": with_prices(lambda bits, data: -bits),
    "a_model_of_one_row_prices_all": coins(
        fit=lambda self, part: CoinModel(part.supports / (len(part) + 1))
    ),
    "unseen_symbols_have_a_price": with_prices(
        lambda bits, data: bits + (np.inf if "kiwi" in data.items else 0)
    ),
    "a_price_depends_on_the_row_alone": with_prices(lambda bits, data: bits + len(data)),
    "a_model_favours_its_own_rows": with_prices(lambda bits, data: data.lengths * 8.0),
    "fitting_changes_nothing_else": coins(
        fit=lambda self, part: Coins(CoinOptions(next(FITS))).fit(part)
    ),
    "weights_count_as_copies": coins(
        weighted=True, fit=lambda self, part: Coins.fit(self, part.weighted(part.weights**0))
    ),
    "a_saved_model_gives_the_same_prices": with_model(
        to_json=lambda self: self.chances.round(2).tolist()
    ),
    "coder_and_model_can_be_sent_to_a_cluster": Forgetful.record(),
    "a_cover_costs_no_more_than_its_row": with_model(
        cover=lambda self, data, row: [Pattern(("tea",), 1, 1, 99.0)]
    ),
    "a_refitted_model_gives_code_lengths": coins(
        refit=lambda self, part, earlier: CoinModel(earlier[0].chances, np.nan)
    ),
    "chosen_rows_fit_like_a_copy_of_them": coins(
        fit_rows=lambda self, data, rows, weights, earlier: self.fit(data)
    ),
    "a_proposal_gives_probabilities": coins(propose=lambda self, part, start: start * 2),
}


def with_batches(change):
    return replace(PAIRS, mine=lambda *arguments: map(change, PAIRS.mine(*arguments)))


MINERS = {
    "batches_are_arrays_of_the_right_types": with_batches(
        lambda batch: batch._replace(ids=batch.ids.astype(np.int64))
    ),
    "the_sets_and_supports_are_right": replace(
        PAIRS, mine=lambda data, low, high: PAIRS.mine(data, low + 1, high)
    ),
    "no_set_is_listed_twice": replace(PAIRS, mine=lambda *given: [*PAIRS.mine(*given)] * 2),
    "the_highest_support_is_kept_to": replace(
        PAIRS, mine=lambda data, low, _: PAIRS.mine(data, low)
    ),
    "rows_count_by_their_weights": replace(
        PAIRS, mine=lambda data, *range: PAIRS.mine(data.weighted(data.weights**0), *range)
    ),
    "there_may_be_nothing_to_find": replace(
        PAIRS, mine=lambda data, low, high: PAIRS.mine(data, min(low, data.supports.max()), high)
    ),
    "the_count_is_that_of_the_listing": replace(
        PAIRS, count=lambda *given: PAIRS.count(*given) + 1
    ),
    "a_count_past_its_limit_says_so": replace(
        PAIRS, count=lambda data, low, limit=999: min(PAIRS.count(data, low), limit)
    ),
}


class Sorting(Transactions):
    def take(self, rows):
        return super().take(np.sort(rows))


def with_reading(change):
    return replace(JSONL, read=lambda source, options: change(JSONL.read(source, options), options))


def of_lines(lines_of):
    def read(source, options):
        return Reading(Transactions.from_rows([line] for line in lines_of(source, options)))

    return replace(JSONL, read=read)


READERS = {
    "it_claims_its_sample": replace(JSONL, claims=lambda source: False),
    "ids_and_labels_are_one_a_row": with_reading(lambda r, _: replace(r, row_ids=["only"])),
    "rows_can_be_taken_in_any_order": with_reading(
        lambda r, _: Reading(Sorting.from_rows([["a"], ["b"]]))
    ),
    "a_saved_schema_gives_the_same_rows": with_reading(
        lambda r, options: Reading(
            r.dataset.take(np.array([0, 0 if options.schema else 1])), schema=1
        )
    ),
    "text_from_windows_gives_the_same_rows": of_lines(lambda s, _: s.content.decode().split("\n")),
    "the_encoding_option_is_followed": of_lines(lambda s, _: s.content.decode("latin-1").split()),
    "claiming_never_fails": replace(JSONL, claims=lambda source: source.content.decode()[0] == "["),
    "a_damaged_file_gives_rows_or_an_input_error": of_lines(
        lambda s, _: s.content.decode().split()
    ),
}

SETTINGS = {
    "is_listed": lambda self, itemset, supports: len(itemset) <= 2,
    "sample": Source("baskets.jsonl", b'["tea", "jam"]\n["tea"]\n'),
}
CASES = {
    CompressorSuite: ("compressor", Coins.record(), COMPRESSORS),
    MinerSuite: ("miner", PAIRS, MINERS),
    ReaderSuite: ("reader", JSONL, READERS),
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("suite", "check"),
    [(suite, name) for suite in CASES for name in vars(suite) if name.startswith("test_")],
)
def test_a_check_passes_a_good_plugin_and_fails_a_broken_one(suite, check):
    kind, good, broken = CASES[suite]

    def checked(plugin):
        return getattr(type("Checks", (suite,), {kind: plugin, **SETTINGS})(), check)

    checked(good)()
    failing = checked(broken[check.removeprefix("test_")])
    with pytest.raises((AssertionError, PluginError, IndexError, UnicodeError)):
        failing()
