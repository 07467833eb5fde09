"""Mined item sets, kept as arrays, and their text form: `a b c (support)`, one a line."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Ids, Ints, starts_of
from mdlframe.bitsets import kernel
from mdlframe.records import Itemsets
from mdlframe.results.frames import Backend, as_frame
from mdlframe.wording import counted

_BARE = re.compile(r'[^\s"()#][^\s"()]*')
_SETS_A_WRITE = 2**16

Bytes = NDArray[np.uint8]


class Itemset(NamedTuple):
    items: tuple[str, ...]
    support: int


@dataclass(frozen=True, eq=False, repr=False)
class MinedSets:
    """What `mine` returns. Iterate over it for each set's item names and support."""

    items: tuple[str, ...]
    minsup: int
    batches: list[Itemsets]

    def __len__(self) -> int:
        return sum(len(batch.supports) for batch in self.batches)

    def __iter__(self) -> Iterator[Itemset]:
        for starts, ids, supports in self.batches:
            names, bounds = [self.items[item] for item in ids.tolist()], starts.tolist()
            for start, end, support in zip(bounds, bounds[1:], supports.tolist(), strict=False):
                yield Itemset(tuple(names[start:end]), support)

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'item set')} with a support of at least {self.minsup:,}>"

    def frame(self, backend: Backend | None = None) -> Any:
        found = list(self)
        columns = {"items": [list(s.items) for s in found], "support": [s.support for s in found]}
        return as_frame(columns, backend)


def quoted(name: str) -> str:
    """A name as one word: itself, or else a JSON string."""
    if name.isprintable():
        return name if _BARE.fullmatch(name) else json.dumps(name, ensure_ascii=False)
    return json.dumps(name)


def write_lines(items: Sequence[str], batches: Iterable[Itemsets], file: BinaryIO) -> None:
    for text, _ in _formatted([quoted(name) for name in items], batches, "", " ", " (", ")\n"):
        file.write(text)


def write_json_objects(items: Sequence[str], batches: Iterable[Itemsets], file: BinaryIO) -> int:
    """Write the elements of a JSON list, without its brackets, and say how many there were."""
    names, written = [json.dumps(name) for name in items], 0
    for text, sets in _formatted(names, batches, ',{"items":[', ",", '],"support":', "}"):
        file.write(text if written else text[1:])
        written += sets
    return written


def _formatted(
    names: list[str], batches: Iterable[Itemsets], *marks: str
) -> Iterator[tuple[memoryview, int]]:
    """Each set as: the first mark, names with the second between, the third, support, the last."""
    words = [word.encode() for word in (*names, *marks)]
    letters = np.frombuffer(b"".join(words), np.uint8)
    bounds = starts_of(np.array([len(word) for word in words]))
    widths = np.diff(bounds) + len(words[-3])
    for starts, ids, supports in batches:
        for first in range(0, len(supports), _SETS_A_WRITE):
            some = starts[first : first + _SETS_A_WRITE + 1]
            room = widths[ids[some[0] : some[-1]]].sum() + len(some) * (20 + widths[-4:].sum())
            text = np.empty(room, np.uint8)
            end = _format(some, ids, supports[first:], letters, bounds, text)
            yield text[:end].data, len(some) - 1


@kernel
def _format(
    starts: Ints, ids: Ids, supports: Ints, letters: Bytes, bounds: Ints, text: Bytes
) -> int:
    """Word `w` is `letters[bounds[w]:bounds[w + 1]]`, and the last four words are the marks."""
    opening, end = len(bounds) - 5, 0
    for itemset in range(len(starts) - 1):
        mark = opening
        for cell in range(starts[itemset], starts[itemset + 1]):
            end = _append(letters, bounds[mark], bounds[mark + 1], text, end)
            end = _append(letters, bounds[ids[cell]], bounds[ids[cell] + 1], text, end)
            mark = opening + 1
        end = _append(letters, bounds[opening + 2], bounds[opening + 3], text, end)
        power = 1
        while power * 10 <= supports[itemset]:
            power *= 10
        while power:
            text[end] = 48 + supports[itemset] // power % 10
            end, power = end + 1, power // 10
        end = _append(letters, bounds[opening + 3], bounds[opening + 4], text, end)
    return end


@kernel
def _append(letters: Bytes, start: int, stop: int, text: Bytes, end: int) -> int:
    for letter in range(start, stop):
        text[end + letter - start] = letters[letter]
    return end + stop - start
