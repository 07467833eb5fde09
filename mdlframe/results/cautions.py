"""Notices for splits that one plain fact about the rows explains almost alone."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from mdlframe.arrays import Ints
from mdlframe.results.components import Component
from mdlframe.results.measures import contingency, entropy_bits, shared_bits
from mdlframe.results.placement import Placement
from mdlframe.results.profile import Profile
from mdlframe.results.traits import saved_bits
from mdlframe.wording import listed

_BY_SIZE = 0.6  # lower, since sizes overlap even between small and large baskets
_BY_FEATURE = 0.8
_ALONE = 3  # how many times the next trait's saving makes a trait the only one


def cautions(placement: Placement, profile: Profile, components: Sequence[Component]) -> list[str]:
    if len(components) == 1:
        return []
    by_size = contingency(placement.labels, placement.entries.lengths, placement.weights)
    whole = [*_split_by_size(by_size), *_split_by_feature(profile)]
    return whole or [*_components_by_size(by_size), *_components_by_item(profile, components)]


def _explained(table: Ints) -> float:
    """The share of the components' entropy that the table's columns remove, beyond chance."""
    freedom = (len(table) - 1) * (np.count_nonzero(table.sum(axis=0)) - 1)
    return float(shared_bits(table) - freedom / math.log(4)) / entropy_bits(table.sum(axis=1))


def _split_by_size(by_size: Ints) -> Iterator[str]:
    if (share := _explained(by_size)) >= _BY_SIZE:
        yield (
            f"Row size alone explains {share:.0%} of this split: the components differ mostly in "
            "how many items a row holds."
        )


def _split_by_feature(profile: Profile) -> Iterator[str]:
    sizes, rows, items = profile.sizes, int(profile.sizes.sum()), len(profile.items)
    features = {f"column '{profile.column_name(c)}'": own for c, own in profile.values.items()}
    # An item that explains the split must tell the largest component from the rest.
    telling = saved_bits(profile.counts[0, :items], profile.totals[:items], sizes[0], rows)
    for item in np.argsort(-telling, kind="stable")[:20]:
        if profile.columns[item] < 0:
            features[f"item '{profile.items[item]}'"] = [item]
    shares = {}
    for name, values in features.items():
        counts = profile.counts[:, values]
        lacking = np.maximum(sizes - counts.sum(axis=1), 0)
        shares[name] = _explained(np.column_stack([counts, lacking]))
    alone = sorted((n for n in shares if shares[n] >= _BY_FEATURE), key=lambda n: -shares[n])
    if alone:
        others = f", and so does {listed(alone[1:], 2)}" if alone[1:] else ""
        yield f"The {alone[0]} alone explains {shares[alone[0]]:.0%} of this split{others}."


def _components_by_size(by_size: Ints) -> Iterator[str]:
    everyone, lengths, found = by_size.sum(axis=0), np.arange(by_size.shape[1]), []
    for number, own in enumerate(by_size):
        inside, outside = (rows @ lengths / rows.sum() for rows in (own, everyone - own))
        unlike = max(inside, outside) >= 1.5 * min(inside, outside)
        if unlike and _explained(np.array([own, everyone - own])) >= _BY_SIZE:
            found.append(f"{number} ({inside:.1f} items a row)")
    if found:
        mean = everyone @ lengths / everyone.sum()
        yield f"Row size alone nearly sets apart {_components(found)}; the mean is {mean:.1f}."


def _components_by_item(profile: Profile, components: Sequence[Component]) -> Iterator[str]:
    rows, found = int(profile.sizes.sum()), []
    for component in components:
        if not component.traits:
            continue
        first, *others = component.traits
        if len(first.items) > 1 and not first.either:
            continue
        apart = entropy_bits(np.array([component.size, rows - component.size]))
        if first.bits >= max(_BY_FEATURE * apart, _ALONE * (others[0].bits if others else 0)):
            found.append(f"{component.number} ({first.text()})")
    if found:
        yield f"A single item or column alone sets apart {_components(found)}."


def _components(found: list[str]) -> str:
    return f"{'components' if found[1:] else 'component'} {listed(found, 3)}"
