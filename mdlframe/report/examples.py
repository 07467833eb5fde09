"""The rows that a page shows for each component: typical, borderline and odd ones."""

from typing import NamedTuple

import numpy as np

from mdlframe.arrays import Ints
from mdlframe.protocols import HasRowText
from mdlframe.report.svg import shortened
from mdlframe.results.components import Component
from mdlframe.results.result import Result
from mdlframe.results.rows import row_id

_EACH = 3
_MOST_ITEMS, _MOST_LETTERS = 40, 400
_RARE = 0.1


class Example(NamedTuple):
    """`words` are the row's items or text, each marked as a `trait`, as `rare` or not at all."""

    id: str
    copies: int
    bits: float
    probability: float
    rival: int | None
    words: list[tuple[str, str]]


def examples(result: Result) -> list[dict[str, list[Example]]]:
    placement, prices = result.placement, result.placement.prices
    chosen = [_chosen(result, entries) for entries in placement.members]
    shown = np.concatenate([entries for kinds in chosen for entries in kinds.values()])
    costs = placement.book.row_bits(placement.entries.take(shown))
    costs = (costs + placement.book.naming_bits()[:, None])[placement.order]
    costs[placement.labels[shown], np.arange(len(shown))] = np.inf
    rivals = dict(zip(shown.tolist(), costs.argmin(axis=0).tolist(), strict=True))
    return [
        {
            kind: [
                Example(
                    id=row_id(result.reading, int(placement.first_rows[entry])),
                    copies=int(placement.weights[entry]),
                    bits=float(prices.bits[entry]),
                    probability=float(prices.probabilities[entry]),
                    rival=rivals[entry] if kind == "Borderline" else None,
                    words=_words(result, component, entry),
                )
                for entry in entries.tolist()
            ]
            for kind, entries in kinds.items()
            if len(entries)
        }
        for component, kinds in zip(result.components, chosen, strict=True)
    ]


def _chosen(result: Result, entries: Ints) -> dict[str, Ints]:
    """A small component gives a third of its distinct rows to each kind, and none twice."""
    prices, each = result.placement.prices, min(_EACH, max(1, len(entries) // 3))
    typical = result.placement.typical(entries, each)
    rest = entries[~np.isin(entries, typical)]
    rest = rest[np.argsort(-prices.mixture_bits[rest], kind="stable")]
    oddest, rest = rest[:each], rest[each:]
    borderline = rest[
        np.argsort(prices.probabilities[rest], kind="stable")[: each * (result.k > 1)]
    ]
    return {"Typical": typical, "Borderline": borderline, "Oddest": oddest}


def _words(result: Result, component: Component, entry: int) -> list[tuple[str, str]]:
    entries, profile = result.placement.entries, result.describer.profile
    if profile is None:
        text = entries.row_text(entry) if isinstance(entries, HasRowText) else ""
        return [(shortened(text, _MOST_LETTERS), "")]
    ids = entries.row(entry)
    shares = profile.counts[component.number, ids] / component.size
    rare = {profile.items[ids[i]] for i in np.argsort(shares)[:_EACH] if shares[i] < _RARE}
    traits = {item for trait in component.traits[:6] for item in trait.items[:3]}
    marks = dict.fromkeys(traits, "trait") | dict.fromkeys(rare, "rare")
    words = [(name, marks.get(name, "")) for name in profile.names(ids)]
    words.sort(key=lambda word: word[1], reverse=True)
    more = len(words) - _MOST_ITEMS
    return words[:_MOST_ITEMS] + [(f"and {more:,} more", "soft")] * (more > 0) or [
        ("no items", "soft")
    ]
