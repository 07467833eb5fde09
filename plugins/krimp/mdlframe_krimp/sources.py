"""Where KRIMP's candidates come from: a miner, or the user's file."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from mdlframe import runtime
from mdlframe.arrays import Ids, Ints, starts_of, take_runs
from mdlframe.data.transactions import Transactions
from mdlframe.errors import InputError
from mdlframe.records import Itemsets, Miner
from mdlframe_krimp.columns import supports_in

CANDIDATE_LIMIT = 2_000_000_000

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\S+')
_SUPPORT = re.compile(r"\([\d.,%]+\)")


class Source(Protocol):
    def sets(self, lowest: int, highest: int) -> Iterable[Itemsets]:
        """The candidates with a support in this closed range."""

    def count(self, lowest: int) -> int:
        """How many candidates have at least this support. Raises if they are too many to try."""


@dataclass(frozen=True)
class Mined:
    miner: Miner
    data: Transactions

    def sets(self, lowest: int, highest: int) -> Iterable[Itemsets]:
        return self.miner.mine(self.data, lowest, highest)

    def count(self, lowest: int) -> int:
        count = self.miner.count(self.data, lowest, CANDIDATE_LIMIT)
        if count > CANDIDATE_LIMIT:
            closed = "" if self.miner.name == "closed" else "--miner closed, "
            raise InputError(
                f"at minimum support {lowest:,} the miner '{self.miner.name}' finds more than the "
                f"limit of {CANDIDATE_LIMIT:,} candidates; use a higher --minsup, --minsup auto, "
                f"{closed}or --compressor slim"
            )
        return count


class Given:
    """Item sets from a file, with their supports in one part."""

    def __init__(self, starts: Ints, ids: Ids, data: Transactions) -> None:
        self._starts, self._ids, self._supports = starts, ids, supports_in(data, starts, ids)

    def sets(self, lowest: int, highest: int) -> Iterable[Itemsets]:
        chosen = np.flatnonzero((self._supports >= lowest) & (self._supports <= highest))
        return [Itemsets(*take_runs(self._starts, self._ids, chosen), self._supports[chosen])]

    def count(self, lowest: int) -> int:
        return int(np.count_nonzero(self._supports >= lowest))


def read_candidates(path: str, items: Sequence[str]) -> tuple[Ints, Ids, list[str]]:
    """The different item sets in a file such as `mine` writes, and notices about it."""
    number_of = {name: number for number, name in enumerate(items)}
    sets: set[tuple[int, ...]] = set()
    strangers: list[tuple[int, str]] = []
    for number, line in enumerate(_lines(path), 1):
        if number % 50_000 == 0:
            runtime.checkpoint()
        try:
            sets.add(tuple(sorted({number_of[name] for name in _names(line)})))
        except KeyError as error:
            strangers.append((number, error.args[0]))
        except ValueError:
            raise InputError(
                f"line {number} of the candidates '{path}' has a broken quoted name; "
                'write it as in "whole milk"'
            ) from None
    sets.discard(())
    notices = [] if sets else [f"The candidates '{path}' hold no item sets."]
    if strangers:
        first = (
            f"line {strangers[0][0]} of the candidates '{path}' names {strangers[0][1]!r}, "
            "which is no item of the data"
        )
        if not sets:
            raise InputError(
                f"{first}, and no other line can be used; separate items by spaces, and put a "
                "name with spaces in double quotes"
            )
        notices = [f"Lines of candidates left out: {len(strangers):,}. For example, {first}."]
    ids = np.fromiter((item for itemset in sets for item in itemset), np.int32)
    return starts_of(np.fromiter(map(len, sets), np.int64)), ids, notices


def _lines(path: str) -> list[str]:
    try:
        return Path(path).expanduser().read_text("utf-8-sig").split("\n")
    except OSError as error:
        raise InputError(f"cannot read the candidates '{path}': {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"the candidates '{path}' are not UTF-8 text; save them so") from None


def _names(line: str) -> list[str]:
    tokens = _TOKEN.findall(line) if '"' in line else line.split()
    if not tokens or tokens[0].startswith("#"):
        return []
    if _SUPPORT.fullmatch(tokens[-1]):
        tokens.pop()
    return [json.loads(token) if token[0] == '"' else token for token in tokens]
