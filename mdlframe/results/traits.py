"""What sets a component apart, ranked by the bits that it saves against the other rows."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from mdlframe.arrays import Floats
from mdlframe.results.measures import xlogx
from mdlframe.results.profile import Profile
from mdlframe.results.spans import any_of

MOST_TRAITS = 12
_CANDIDATES = 400
_MOST_ALTERNATIVES = 3
_SIMPLICITY = 1.15  # several items must save this many times what the best of them saves alone
_FAINTEST = 0.02  # of the bits that the strongest trait saves


class Trait(NamedTuple):
    """Items, and the shares of a component's rows and of the other rows that hold them.

    If the items are values of one column, a row holds any one of them, and `either` says them as
    one. With a single component, `outside` is the share that chance would give.
    """

    items: tuple[str, ...]
    inside: float
    outside: float
    bits: float
    either: str = ""

    def text(self, most_items: int | None = None) -> str:
        if self.either:
            return self.either
        if most_items is None or len(self.items) <= most_items + 1:
            return " + ".join(self.items)
        return " + ".join([*self.items[:most_items], f"{len(self.items) - most_items} more"])


class _Candidate(NamedTuple):
    bits: float
    items: tuple[int, ...]
    inside: int
    total: int
    either: bool = False


def saved_bits(inside: Any, total: Any, size: Any, rows: int) -> Floats:
    """What it saves to send a feature with one code inside a component and another outside."""
    apart = _flag_bits(inside, size) + _flag_bits(total - inside, rows - size)
    return np.maximum(_flag_bits(total, rows) - apart, 0.0)


def _flag_bits(held: Any, rows: Any) -> Floats:
    return xlogx(rows) - xlogx(held) - xlogx(rows - held)


def traits_of(profile: Profile, component: int) -> tuple[Trait, ...]:
    """The strongest traits that do not repeat each other. Absences count when little else does."""
    size, rows = int(profile.sizes[component]), int(profile.sizes.sum())
    if size == rows:
        return _habits(profile)
    inside, totals = profile.counts[component], profile.totals
    bits = saved_bits(inside, totals, size, rows)
    raised = np.where(inside * rows > totals * size, bits, 0.0)
    # An absent table value shows as the value that takes its place.
    lacked = np.where(profile.columns < 0, (bits - raised)[: len(profile.items)], 0.0)
    lacked[lacked <= 2 * raised.max(initial=0)] = 0
    candidates = [
        *_features(profile, component, raised),
        *_features(profile, component, lacked),
        *_alternatives(profile, component, raised),
    ]
    return tuple(
        Trait(
            profile.names(found.items),
            found.inside / size,
            (found.total - found.inside) / (rows - size),
            found.bits,
            _either(profile, found.items) if found.either else "",
        )
        for found in islice(_without_repeats(profile, candidates), MOST_TRAITS)
    )


def _strongest(bits: Floats, count: int) -> list[int]:
    telling = np.flatnonzero(bits > 1e-6)
    strongest: list[int] = telling[np.argsort(-bits[telling], kind="stable")[:count]].tolist()
    return strongest


def _features(profile: Profile, component: int, bits: Floats) -> Iterator[_Candidate]:
    """The best items, and the best patterns that say more than any one of their items."""
    first = len(profile.items)
    patterns = (first + pattern for pattern in _strongest(bits[first:], _CANDIDATES))
    for feature in (*_strongest(bits[:first], _CANDIDATES), *patterns):
        items = sorted(profile.itemset(feature), key=lambda item: -bits[item])
        if len(items) == 1 or bits[feature] > _SIMPLICITY * bits[items[0]]:
            counts = int(profile.counts[component, feature]), int(profile.totals[feature])
            yield _Candidate(float(bits[feature]), tuple(items), *counts)


def _alternatives(profile: Profile, component: int, bits: Floats) -> Iterator[_Candidate]:
    """Two or three values of one column, where together they say more than each."""
    size, rows = int(profile.sizes[component]), int(profile.sizes.sum())
    by_column: dict[int, list[int]] = {}
    for item in _strongest(np.where(profile.columns >= 0, bits[: len(profile.items)], 0), 60):
        by_column.setdefault(profile.subject(item), []).append(item)
    for values in by_column.values():
        to_beat = bits[values[0]]
        for count in range(2, min(len(values), _MOST_ALTERNATIVES) + 1):
            items = values[:count]
            inside, total = profile.counts[component, items].sum(), profile.totals[items].sum()
            if (saved := float(saved_bits(inside, total, size, rows))) > _SIMPLICITY * to_beat:
                to_beat = saved
                yield _Candidate(saved, tuple(items), int(inside), int(total), either=True)


def _either(profile: Profile, items: tuple[int, ...]) -> str:
    column = int(profile.columns[items[0]])
    prefix = f"{profile.column_name(column)}="
    chosen, values = (
        [name.removeprefix(prefix) for name in profile.names(some)]
        for some in (items, profile.values[column])
    )
    return prefix + any_of(chosen, values)


def _without_repeats(profile: Profile, candidates: list[_Candidate]) -> Iterator[_Candidate]:
    """Strongest first, passing over any that is half about what was already said."""
    ranked = sorted(candidates, key=lambda found: (-round(found.bits, 6), found.items))
    said: set[int] = set()
    for found in ranked:
        subjects = set(map(profile.subject, found.items))
        if found.bits >= _FAINTEST * ranked[0].bits and 2 * len(subjects - said) > len(subjects):
            # A long pattern is shown by its first items, so its others may still be said.
            said.update(map(profile.subject, found.items[:3]))
            yield found


def _habits(profile: Profile) -> tuple[Trait, ...]:
    """With no other rows to differ from: the patterns that occur most above chance."""
    rows = int(profile.sizes.sum())
    shares = profile.totals / rows
    together = shares[len(profile.items) :]
    chance = np.array([shares[list(items)].prod() for items in profile.patterns])
    bits = rows * together * np.log2(np.maximum(together, 1e-300) / np.maximum(chance, 1e-300))
    return tuple(
        Trait(
            profile.names(profile.patterns[p]), float(together[p]), float(chance[p]), float(bits[p])
        )
        for p in _strongest(bits, MOST_TRAITS)
    )


def shared_items(profile: Profile) -> list[tuple[str, float]]:
    """The items that are common, and about as common, in every component, with their shares."""
    items = len(profile.items)
    overall = profile.totals[:items] / profile.sizes.sum()
    least = (profile.counts[:, :items] / profile.sizes[:, None]).min(axis=0)
    floor = 0.0 if len(profile.sizes) == 1 else np.where(profile.columns < 0, 0.1, 0.5)
    common = np.where((least >= 0.75 * overall) & (least >= floor), overall, 0.0)
    return [(profile.items[item], float(overall[item])) for item in _strongest(common, MOST_TRAITS)]
