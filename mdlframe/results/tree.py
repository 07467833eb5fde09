"""The order in which components merge, and the coarser views along the way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mdlframe.arrays import Floats, Ints
from mdlframe.results.components import Component
from mdlframe.search.solution import Merge


@dataclass(frozen=True, eq=False)
class View:
    """Components joined into fewer groups. Component `c` belongs to group `group_of[c]`."""

    groups: list[Component]
    group_of: Ints
    labels: Ints


def merges_to_one(merges: Sequence[Merge], origins: Ints, cross_bits: Floats) -> list[Merge]:
    """The search's merges by component number, and after them whatever it takes to reach one.

    Each group is known by its lowest component, which is the one that a merge keeps.
    """
    group_of = {model: model for merge in merges for model in merge}
    leaders = {int(model): component for component, model in enumerate(origins)}
    steps = []
    for merge in merges:
        kept, absorbed = group_of[merge.kept], group_of[merge.absorbed]
        group_of = {m: kept if group == absorbed else group for m, group in group_of.items()}
        joined = sorted(leaders.pop(group) for group in {kept, absorbed} if group in leaders)
        if joined:
            leaders[kept] = joined[0]
        if len(joined) == 2:
            steps.append(Merge(*joined))
    return _completed(steps, cross_bits)


def _completed(steps: list[Merge], cross_bits: Floats) -> list[Merge]:
    """Go on by moving, each time, the group whose rows grow least under another group's model."""
    bits, alive = cross_bits.copy(), np.ones(len(cross_bits), bool)
    for step in range(len(bits) - 1):
        if step == len(steps):
            left = np.flatnonzero(alive)
            growth = bits[np.ix_(left, left)] - bits[left, left][:, None]
            np.fill_diagonal(growth, np.inf)
            steps.append(Merge(*sorted(left[list(divmod(growth.argmin(), len(left)))].tolist())))
        kept, absorbed = steps[step]
        bits[kept] += bits[absorbed]
        if bits[kept, absorbed] < bits[kept, kept]:
            bits[:, kept] = bits[:, absorbed]
        alive[absorbed] = False
    return steps


def within_kinds(merges: Sequence[Merge], kinds: Sequence[object]) -> list[Merge]:
    """The merges that follow the same tree, but join only components of one kind."""
    leaders = [{kind: component} for component, kind in enumerate(kinds)]
    steps = []
    for kept, absorbed in merges:
        for kind, leader in leaders[absorbed].items():
            if leaders[kept].setdefault(kind, leader) != leader:
                steps.append(Merge(leaders[kept][kind], leader))
    return steps


def groups_after(merges: Sequence[Merge], sizes: Ints) -> list[list[int]]:
    """The components of each group that these merges leave, largest group first."""
    groups = {component: [component] for component in range(len(sizes))}
    for kept, absorbed in merges:
        groups[kept] += groups.pop(absorbed)
    return sorted(map(sorted, groups.values()), key=lambda members: -sizes[members].sum())
