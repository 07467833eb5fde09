"""Components, or groups of them, as they are described to people."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import shorten

import numpy as np

from mdlframe.arrays import Ints
from mdlframe.protocols import HasRowText
from mdlframe.results.naming import distinct_names, names_of
from mdlframe.results.placement import Placement
from mdlframe.results.profile import Profile
from mdlframe.results.traits import Trait, traits_of

_TYPICAL = 3


@dataclass(frozen=True)
class Component:
    """`members` are the components that this one stands for: itself, except in a coarser view.

    `typical` holds the positions of a few typical rows, and `classes` the share of each known
    class that occurs, largest first.
    """

    number: int
    name: str
    size: int
    share: float
    traits: tuple[Trait, ...] = field(repr=False)
    typical: tuple[int, ...] = field(repr=False)
    classes: dict[str, float] = field(repr=False)
    members: tuple[int, ...] = field(repr=False)


@dataclass(frozen=True)
class Describer:
    """`class_counts` has a row for each component, and a column for each of `class_names`."""

    placement: Placement
    profile: Profile | None
    class_names: Sequence[str]
    class_counts: Ints

    def describe(self, groups: list[list[int]], names: Sequence[str] = ()) -> list[Component]:
        placement = self.placement
        typical = [
            placement.typical(np.concatenate([placement.members[c] for c in members]), _TYPICAL)
            for members in groups
        ]
        traits: list[tuple[Trait, ...]] = [()] * len(groups)
        if len(groups) == 1:
            names = names or ["all rows"]
        if self.profile is not None:
            profile = self.profile.grouped(groups)
            traits = [traits_of(profile, number) for number in range(len(groups))]
            names = names or names_of(profile, traits)
        names = names or distinct_names([self._name_after(entries[0]) for entries in typical])
        return [
            Component(
                number=number,
                name=names[number],
                size=int(placement.sizes[members].sum()),
                share=float(placement.sizes[members].sum() / placement.sizes.sum()),
                traits=traits[number],
                typical=tuple(placement.first_rows[typical[number]].tolist()),
                classes=self._class_shares(members),
                members=tuple(members),
            )
            for number, members in enumerate(groups)
        ]

    def _name_after(self, entry: int) -> str:
        entries = self.placement.entries
        text = entries.row_text(int(entry)) if isinstance(entries, HasRowText) else ""
        short = shorten(text, 36, placeholder="…")
        return text and f"like “{short if len(short) > 12 else text[:36]}”"

    def _class_shares(self, members: list[int]) -> dict[str, float]:
        counts = self.class_counts[members].sum(axis=0)
        ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return {self.class_names[c]: float(counts[c] / counts.sum()) for c in ranked}
