"""Which texts are one item, and how that item is spelt."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from mdlframe.arrays import Ids, Ints
from mdlframe.data import limits
from mdlframe.data.columns import MISSING
from mdlframe.data.wording import listed, quoted
from mdlframe.wording import counted

_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060\x1a"
_HAS_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_WORD = re.compile(r"[^\W\d_]{3}")
_WHOLE_NUMBER = re.compile(r"(-?(?:0|[1-9]\d*))[.,]0+")


def trimmed(texts: Sequence[str]) -> list[str]:
    """Without surrounding spaces, and without the marks that no one sees."""
    joined = "".join(texts)
    if any(mark in joined for mark in _INVISIBLE):
        texts = [_HAS_INVISIBLE.sub("", text) for text in texts]
    return list(map(str.strip, texts))


def plain(text: str) -> str:
    """One Unicode form, single spaces, and `12` for `12.0`."""
    if text[-1:] == "0" and (whole := _WHOLE_NUMBER.fullmatch(text)):
        return whole[1]
    return unicodedata.normalize("NFC", " ".join(text.split()))


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", plain(text)).casefold()


def _identity(text: str, has_yes: bool) -> str:
    """What all spellings of an item share. Case counts in codes, but `no` beside `yes` is none."""
    text = unicodedata.normalize("NFKC", text)
    lower = text.casefold()
    return lower if lower == text or _WORD.search(text) or (has_yes and lower == "no") else text


def unify(
    texts: Sequence[str], counts: Ints, known: Sequence[str], notices: list[str], where: str = ""
) -> tuple[list[str], Ids]:
    """The items' names, and for each text the number of its item, or -1 if it is none.

    An item keeps its `known` spelling, or else takes its commonest.
    """
    used = [code for code in np.flatnonzero(counts).tolist() if texts[code] not in MISSING]
    limits.check_items(len(used))
    spellings = [plain(texts[code]) for code in used]
    totals = dict.fromkeys(spellings, 0)
    for spelling, count in zip(spellings, counts[used].tolist(), strict=True):
        totals[spelling] += count
    has_yes = any(yes in totals or yes in known for yes in ("yes", "Yes", "YES"))
    chosen = {_identity(name, has_yes): name for name in known}
    name_of = {
        spelling: chosen.setdefault(_identity(spelling, has_yes), spelling)
        for spelling in sorted(sorted(totals), key=totals.__getitem__, reverse=True)
    }
    number_of = {name: number for number, name in enumerate(dict.fromkeys(name_of.values()))}
    numbers = np.full(len(texts), -1, np.int32)
    numbers[used] = [number_of[name_of[spelling]] for spelling in spellings]
    _report(name_of, where, notices)
    return list(number_of), numbers


def _report(name_of: dict[str, str], where: str, notices: list[str]) -> None:
    if merged := [spelling for spelling, name in name_of.items() if spelling != name]:
        notices.append(
            f"Merged {counted(len(merged), 'other spelling')}{where}, "
            f"such as {quoted(merged[0])} into {quoted(name_of[merged[0]])}."
        )
    first_of: dict[str, str] = {}
    for name in name_of.values():
        if (first := first_of.setdefault(name.casefold(), name)) != name:
            notices.append(
                f"Kept apart short codes{where} whose spelling differs only in letter case, "
                f"such as {listed([first, name])}."
            )
            return
