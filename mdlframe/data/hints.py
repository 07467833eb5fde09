"""What a column's name, or the look of a cell, suggests."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from mdlframe.data.columns import MISSING
from mdlframe.data.numbers import is_number

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d\d(\d\d)?|\d\d?\. ?\d\d?\. ?\d{4}"
    r"|\d\d\.\d\d\.\d\d"
    rf"|\d\d?(st|nd|rd|th|\.)?[- ]{_MONTH},?[- ]\d\d(\d\d)?|{_MONTH} \d\d?(st|nd|rd|th)?,? \d{{4}}"
)
_CLOCK = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[-+]\d\d:?\d\d|[-+]\d\d)?"
_TIME = re.compile(
    rf"([a-z]{{3,9}},? )?({_DATE})((t|,? +){_CLOCK})?|{_CLOCK}|(19|20)\d\d-(0\d|1[012])", re.I
)
_DATED = re.compile(_DATE, re.IGNORECASE)
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_NUMBERED = re.compile(r"(\D*?)[\s_.#-]*(\d+)")

_ID = {"id", "ids", "uuid", "guid", "key", "no", "nr", "nbr", "num", "number", "index", "idx"}
_CODE = {"code", "zip", "zipcode", "postcode", "sku", "ean", "upc", "isbn"}
_ORDER = {
    *("order", "invoice", "transaction", "trans", "txn", "tid", "basket", "receipt", "cart"),
    *("bill", "session", "ticket", "visit", "purchase", "sale"),
}
_BUYER = {"customer", "member", "user", "client", "household", "shopper", "visitor", "patient"}
_ITEM = {"item", "product", "article", "sku", "stock", "goods", "description", "itemset"}
_OF_ITEM = _ID | _CODE | {"name", "desc", "title", "purchased", "bought"}


@lru_cache(maxsize=4096)
def look(text: str) -> str:
    """One of `missing`, `time`, `number`, `list`, `code` and `word`."""
    if text in MISSING:
        return "missing"
    has_digit = any(map(str.isdigit, text))
    if has_digit and _TIME.fullmatch(text):
        return "time"
    if has_digit and is_number(text):
        return "number"
    return "list" if any(mark in text for mark in ",;|") else "code" if has_digit else "word"


def is_remark(text: str) -> bool:
    """Whether a cell reads like a comment, or a line of export details."""
    return text.startswith(("# ", "% ", "//")) or ": " in f"{text} " or bool(_DATED.search(text))


def _words(name: str) -> list[str]:
    words = [word.lower() for word in _WORDS.findall(name)]
    if len(words) == 1:  # as in `orderid` and `ITEMNAME`
        for ending in _OF_ITEM:
            if (stem := words[0].removesuffix(ending)) != words[
                0
            ] and stem in _ORDER | _BUYER | _ITEM:
                return [stem, ending]
    return words


def names_id(name: str) -> bool:
    words = _words(name)
    return bool(words) and (words[-1] in _ID or words[0] == "id" or words in (["unnamed"], ["tid"]))


def names_code(name: str) -> bool:
    """Whether numbers under this name tell things apart, and measure nothing."""
    return names_id(name) or not _CODE.isdisjoint(_words(name)[-1:])


def names_time(name: str) -> bool:
    return not {"date", "timestamp", "datetime"}.isdisjoint(_words(name))


def names_order(name: str) -> bool:
    words = _words(name)
    amount = words in (["bill"], ["purchase"], ["sale"])
    return not amount and _is_about(words, _ORDER, _ID | _CODE | {"sales"})


def names_buyer(name: str) -> bool:
    return _is_about(_words(name), _BUYER, _ID | _CODE | {"name"})


def names_item(name: str) -> bool:
    return _is_about([word.removesuffix("s") for word in _words(name)], _ITEM | {"good"}, _OF_ITEM)


def _is_about(words: list[str], subjects: set[str], extras: set[str]) -> bool:
    return not subjects.isdisjoint(words) and all(w in subjects or w in extras for w in words)


def heads_baskets(name: str) -> bool:
    """Whether this is a usual heading in a file of baskets."""
    plural = name.lower().removesuffix("s")
    return names_item(name) or names_order(plural) or names_buyer(name) or names_id(name)


def numbered_places(names: Sequence[str]) -> list[int]:
    """The places of the longest series of names such as `Item 1`, `Item 2`."""
    found = {p: match for p, name in enumerate(names) if (match := _NUMBERED.fullmatch(name[:99]))}
    stems = Counter(match[1].lower() for match in found.values()).most_common(1)
    series = {p: int(match[2]) for p, match in found.items() if match[1].lower() == stems[0][0]}
    numbers = sorted(series.values())
    counts_up = len(numbers) > 1 and numbers[0] <= 2 and numbers[-1] - numbers[0] < len(numbers)
    return list(series) if counts_up else []
