"""An mdlframe plugin: a reader for lines of text, and a character Markov compressor."""

import math
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain
from typing import Self

import numpy as np

from mdlframe.arrays import Floats, Ints, Json
from mdlframe.data import Reading, ReadOptions, Source
from mdlframe.hookspecs import hookimpl
from mdlframe.protocols import Pattern
from mdlframe.records import Compressor, Reader, Setup
from mdlframe.simple import SimpleCompressor


@dataclass(frozen=True)
class Lines:
    lines: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Ints) -> "Lines":
        return Lines(tuple(self.lines[row] for row in rows))

    def row_text(self, row: int) -> str:
        return self.lines[row]


def read_lines(source: Source, options: ReadOptions) -> Reading:
    lines = source.text(options.encoding).removesuffix("\n").split("\n")
    kept = {str(number): line for number, line in enumerate(lines, 1) if line.strip()}
    notices = [f"Blank lines skipped: {len(lines) - len(kept)}."] * (len(kept) < len(lines))
    return Reading(Lines(tuple(kept.values())), "lines", notices, row_ids=list(kept))


@lru_cache(maxsize=100_000)
def grams(line: str, order: int) -> list[str]:
    """Each character, and the line's end, after the `order` characters before it."""
    text = "¶" * order + line + "¶"
    return [sys.intern(text[start : start + order + 1]) for start in range(len(line) + 1)]


class Chain:
    """Counts of grams. A context with few counts leans on the part's character frequencies."""

    def __init__(self, order: int, alphabet: int, counts: dict[str, int]) -> None:
        self.order, self.alphabet, self.counts = order, alphabet, counts
        self.contexts, self.characters = Counter[str](), Counter[str]()
        for gram, count in counts.items():
            self.contexts[gram[:-1]] += count
            self.characters[gram[-1]] += count
        self.length = self.characters.total()
        self.data_bits, self.leaning = min((self._adaptive_bits(w), w) for w in (1, 4, 16, 64))
        # Which characters occur, their frequencies to the precision that matters, and the leaning.
        self.model_bits = alphabet + sum(math.log2(n) / 2 for n in self.characters.values()) + 2

    def _prior(self, gram: str) -> float:
        return (self.characters[gram[-1]] + 1 / self.alphabet) / (self.length + 1)

    def _adaptive_bits(self, leaning: float) -> float:
        """The size of the part under a code that learns the counts as it goes."""

        def rising(start: float, steps: int) -> float:
            return (math.lgamma(start + steps) - math.lgamma(start)) / math.log(2)

        seen = math.fsum(rising(leaning * self._prior(g), n) for g, n in self.counts.items())
        return math.fsum(rising(leaning, total) for total in self.contexts.values()) - seen

    def bits(self, gram: str) -> float:
        count = self.counts.get(gram, 0) + self.leaning * self._prior(gram)
        return math.log2((self.contexts[gram[:-1]] + self.leaning) / count)

    def row_bits(self, data: Lines) -> Floats:
        bits = cache(self.bits)
        return np.array([sum(map(bits, grams(line, self.order))) for line in data.lines], float)

    def patterns(self) -> list[Pattern]:
        commonest = Counter(self.counts).most_common()
        return [Pattern((gram,), count, count, self.bits(gram)) for gram, count in commonest]

    def to_json(self) -> Json:
        return {"order": self.order, "alphabet": self.alphabet, "counts": self.counts}


@dataclass(frozen=True)
class MarkovOptions:
    order: int = field(
        default=2, metadata={"help": "The most characters that may predict the next."}
    )

    def __post_init__(self) -> None:
        if not 0 <= self.order <= 8:
            raise ValueError(f"the order must be from 0 to 8, not {self.order}")


class Markov(SimpleCompressor):
    """Predicts each character of a line from those before it."""

    name = "markov"
    takes = "lines"
    Options = MarkovOptions
    alphabet: int

    @classmethod
    def prepare(cls, whole: Lines, setup: Setup) -> Self:
        coder = super().prepare(whole, setup)
        coder.alphabet = len(set("".join(whole.lines))) + 2  # a line's end, and any new character
        return coder

    def fit(self, part: Lines) -> Chain:
        chains = []
        for order in range(self.options.order + 1):
            counts = Counter(chain.from_iterable(grams(line, order) for line in part.lines))
            chains.append(Chain(order, self.alphabet, counts))
        return min(chains, key=lambda model: model.model_bits + model.data_bits)

    @classmethod
    def load(cls, saved: Json, vocabulary: Json) -> Chain:
        return Chain(**saved)


LINES = Reader("lines", "One row for each line of text.", lambda _: True, read_lines, makes="lines")


@hookimpl
def mdlframe_compressors() -> Iterator[Compressor]:
    yield Markov.record()


@hookimpl
def mdlframe_readers() -> Iterator[Reader]:
    yield LINES
