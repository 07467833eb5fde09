"""Several values of one column, said as one: neighbouring bins become a single range."""

import math
import re
from collections.abc import Sequence

_NUMBER = r"-?\d+(?:\.\d+)?"
_BIN = re.compile(
    rf"under {_NUMBER}|"
    rf"(?P<low>{_NUMBER})(?: to (?P<high><?{_NUMBER})|(?P<open> or more))?"
)


def any_of(chosen: Sequence[str], values: Sequence[str]) -> str:
    """`chosen`, out of all the column's `values`."""
    bins = {value: found for value in values if (found := _BIN.fullmatch(value))}
    if not bins.keys() >= set(chosen):
        return " or ".join(chosen)
    rising = sorted(bins, key=lambda value: float(bins[value]["low"] or -math.inf))
    places = sorted(map(rising.index, chosen))
    ranges = any(" " in value for value in chosen)
    if not ranges or places[-1] - places[0] >= len(places) or len(places) == len(bins):
        return " or ".join(rising[place] for place in places)
    low, last = bins[rising[places[0]]]["low"], bins[rising[places[-1]]]
    high = last["high"] or last["low"] or ""
    if last["open"]:
        return f"{low} or more"
    if low is None:
        return f"under {high[1:]}" if high.startswith("<") else f"{high} or less"
    return f"{low} to {high}"
