"""Reading numbers as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from mdlframe.arrays import Floats

# In a column of numbers, these too stand for a missing value.
NO_NUMBER = frozenset(
    {"", "?", "-", "--", "–", ".", "na", "n/a", "n.a.", "nan", "null", "none", "<na>", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
)

_DECORATION = str.maketrans("−", "-", "$€£¥₹% '\u2019")
_FORMS = {
    point: re.compile(
        rf"[-+]?(([0-9]+|[1-9][0-9]{{0,2}}(\{group}[0-9]{{3}})+)(\{point}[0-9]*)?|\{point}[0-9]+)"
        r"([eE][-+]?[0-9]+)?"
    )
    for point, group in (".,", ",.")
}
_SIMPLE = re.compile(r"[-+0-9.eE]*")
_CODE = re.compile(r"\n(0[0-9]+|[0-9]{16,})\n")


class Numerals(Sequence[str]):
    """A frame's distinct numbers, which are turned into text only on demand."""

    def __init__(self, numbers: NDArray[Any]) -> None:
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[str]:
        return map(written, self.numbers.tolist())

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        picked = self.numbers[index]
        return Numerals(picked) if isinstance(index, slice) else written(picked.item())

    def __contains__(self, text: object) -> bool:
        return text == "" and bool(np.isnan(self.numbers).any())

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        return super().index(value) if value else int(np.argmax(np.isnan(self.numbers)))


def written(number: float) -> str:
    return "" if number != number else repr(number + 0).removesuffix(".0")


def number_in(text: str, point: str = ".") -> float:
    """The number that a text holds, or NaN."""
    text = unicodedata.normalize("NFKC", text).translate(_DECORATION)
    if text[:1] == "(" and text[-1:] == ")":
        text = f"-{text[1:-1]}"
    if not _FORMS[point].fullmatch(text):
        return np.nan
    return float(text.replace("," if point == "." else ".", "").replace(",", "."))


def is_number(text: str) -> bool:
    return not (np.isnan(number_in(text)) and np.isnan(number_in(text, ",")))


def numbers_in(texts: Sequence[str], point: str = ".") -> Floats:
    """The finite number in each text, or NaN."""
    numbers = texts.numbers.astype(np.float64) if isinstance(texts, Numerals) else None
    if numbers is None:
        ready = _with_points(texts, point)
        with suppress(ValueError):
            numbers = np.fromiter(map(float, ready), np.float64, len(texts))
    if numbers is None:
        numbers = np.array([number_in(text, point) for text in texts], np.float64)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _with_points(texts: Sequence[str], point: str) -> list[str]:
    """The texts as `float` takes them, which is fast; nothing, if any needs a closer look."""
    joined = "".join(texts)
    if point == "," and "." not in joined:
        texts, joined = [text.replace(",", ".") for text in texts], joined.replace(",", ".")
    elif point == ",":
        return []
    simple = _SIMPLE.fullmatch(joined.replace("?", "").replace("NA", ""))
    return ["nan" if text in ("", "?", "NA") else text for text in texts] if simple else []


def has_codes(texts: Sequence[str]) -> bool:
    """Whether some are digits that a number would not keep: `007`, or a card number."""
    return not isinstance(texts, Numerals) and bool(_CODE.search("\n".join(["", *texts, ""])))


def decimal_point(texts: Iterable[str]) -> str | None:
    """The mark that these numbers use, or None if either would do, as in `12` or `1,234`."""
    lead = 0
    for text in texts:
        if "," in text or "." in text:
            lead += int(np.isnan(number_in(text, ","))) - int(np.isnan(number_in(text, ".")))
    return None if lead == 0 else "." if lead > 0 else ","
