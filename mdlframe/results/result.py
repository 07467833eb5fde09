"""A database split into components: the labels, their price, and all that describes them."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

import mdlframe
from mdlframe.arrays import Floats, Ints, Json
from mdlframe.data import Reading, Transactions
from mdlframe.errors import InputError
from mdlframe.protocols import Details, HasDetails, HasPatterns, HasVocabulary, Model, Pattern
from mdlframe.results import export, measures
from mdlframe.results.assignment import Assignment, Explanation
from mdlframe.results.cautions import cautions
from mdlframe.results.components import Component, Describer
from mdlframe.results.display import Displayed
from mdlframe.results.files import PathLike
from mdlframe.results.frames import Backend, as_frame
from mdlframe.results.mixture import Mixture
from mdlframe.results.placement import Placement
from mdlframe.results.profile import Profile
from mdlframe.results.tree import View, groups_after, merges_to_one
from mdlframe.results.verdict import run_notices, verdict
from mdlframe.search.solution import Bits, Merge, Settings, Solution, membership_bits


@dataclass(frozen=True, eq=False, repr=False)
class Result(Displayed):
    """What `find_components` and `compare` return. Descriptions are worked out on first use."""

    reading: Reading
    method: str
    settings: Settings
    options: Any
    solution: Solution
    placement: Placement
    given_names: tuple[str, ...] = ()

    @property
    def k(self) -> int:
        return len(self.placement.order)

    @cached_property
    def labels(self) -> Ints:
        """Each row's component; 0 is the largest."""
        return self.placement.labels[self.placement.entry_of]

    @property
    def bits(self) -> Bits:
        return self.solution.bits

    @property
    def single_bits(self) -> float:
        return self.solution.single_bits

    @property
    def gain(self) -> float:
        """The share of its size as one component that the split saves."""
        return self._gain(self.bits.total)

    @property
    def gain_with_membership(self) -> float:
        """The gain if each row's component is paid for, as the papers' score does not ask."""
        unpaid = 0 if self.solution.membership else membership_bits(np.array(self.solution.sizes))
        return self._gain(self.bits.total + unpaid)

    @property
    def verdict(self) -> str:
        return verdict(self)

    @cached_property
    def dissimilarities(self) -> Floats:
        return measures.dissimilarities(self.placement.cross_bits)

    @property
    def dissimilarity(self) -> float | None:
        """The mean over all pairs of components."""
        pairs = self.dissimilarities[np.triu_indices(self.k, 1)]
        return float(pairs.mean()) if len(pairs) else None

    @property
    def scores(self) -> dict[str, float] | None:
        """Purity, NMI and adjusted Rand index against the known classes, if there are any."""
        return measures.scores(self.describer.class_counts) if self.describer.class_names else None

    @cached_property
    def models(self) -> list[Model]:
        return [self.placement.book.models[place] for place in self.placement.order]

    @cached_property
    def patterns(self) -> list[list[Pattern]]:
        """Each component's code table, in cover order."""
        return [model.patterns() if isinstance(model, HasPatterns) else [] for model in self.models]

    @cached_property
    def details(self) -> Details:
        coder = self.solution.coder
        return coder.details() if isinstance(coder, HasDetails) else Details()

    @cached_property
    def describer(self) -> Describer:
        profile = None
        if isinstance(self.placement.entries, Transactions):
            itemsets = (pattern.items for table in self.patterns for pattern in table)
            profile = Profile.of(self.placement, itemsets)
        if self.reading.labels is None:
            return Describer(self.placement, profile, (), np.zeros((self.k, 0), np.int64))
        classes = measures.Classes.of(self.reading.labels)
        counts = measures.contingency(self.labels, classes.numbers)
        return Describer(self.placement, profile, classes.names, counts)

    @cached_property
    def components(self) -> list[Component]:
        return self.describer.describe([[number] for number in range(self.k)], self.given_names)

    @cached_property
    def merges(self) -> list[Merge]:
        """The order in which the components join into one."""
        placement = self.placement
        return merges_to_one(self.solution.merges, placement.origins, placement.cross_bits)

    def view(self, k: int) -> View:
        """The components joined into at most `k` groups."""
        if k < 1:
            raise InputError(f"a view needs at least one group, not {k}")
        if k >= self.k:
            return View(self.components, np.arange(self.k), self.labels)
        groups = groups_after(self.merges[: self.k - k], self.placement.sizes)
        group_of = np.empty(self.k, np.int64)
        for number, members in enumerate(groups):
            group_of[members] = number
        return View(self.describer.describe(groups), group_of, group_of[self.labels])

    @cached_property
    def notices(self) -> list[str]:
        notices = [*self.reading.notices, *run_notices(self)]
        if self.describer.profile is not None:
            notices += cautions(self.placement, self.describer.profile, self.components)
        return list(dict.fromkeys(notices))

    @cached_property
    def rows(self) -> Assignment:
        """Each row's component, membership probability, bits and outlier score."""
        prices = self.placement.prices.take(self.placement.entry_of)
        names = tuple(component.name for component in self.components)
        return Assignment(self.reading, names, self.labels, *prices[1:], self.notices)

    @property
    def provenance(self) -> dict[str, Json]:
        """What it takes to repeat the run."""
        settings = dataclasses.asdict(self.settings)
        options = dataclasses.asdict(self.options).items()
        return {
            "mdlframe": mdlframe.__version__,
            "input": Path(self.reading.name).name,
            "sha256": self.reading.digest,
            "rows": len(self.reading),
            "method": self.method,
            **{key: value for key, value in settings.items() if key != "deadline"},
            "stopped": self.solution.stopped,
            "compressor": self.placement.book.compressor,
            "options": {k: v if isinstance(v, int | None) else str(v) for k, v in options},
        }

    @cached_property
    def mixture(self) -> Mixture:
        entries = self.placement.entries
        return Mixture(
            book=self.placement.book,
            order=self.placement.order,
            names=tuple(component.name for component in self.components),
            vocabulary=entries.vocabulary() if isinstance(entries, HasVocabulary) else None,
            schema=self.reading.schema,
            provenance=self.provenance,
            inputs=self.reading.paths,
        )

    def assign(self, data: Any, *, jobs: int | None = None) -> Assignment:
        """Place new rows."""
        return self.mixture.assign(data, jobs=jobs)

    def explain(self, data: Any, row: int | str) -> Explanation:
        """One row's bits and cover under each component. `row` is a position, or an id as text."""
        return self.mixture.explain(data, row)

    def save(self, path: PathLike) -> None:
        """Write the models as JSON, for `mdlframe.load`."""
        self.mixture.save(path)

    def write(
        self, folder: PathLike, *, view: int | None = None, map: tuple[str, str] | None = None
    ) -> None:
        """Write model.json, rows.csv, patterns.csv and report.html."""
        export.write_folder(self, Path(folder), view, map)

    def to_json(self, view: int | None = None) -> Json:
        return export.as_json(self, view)

    def to_html(self, map: tuple[str, str] | None = None) -> str:
        """The report as one page. `map` names the latitude and longitude columns set aside."""
        from mdlframe.report.html import page

        return page(self, map)

    def components_frame(self, backend: Backend | None = None) -> Any:
        return as_frame(export.component_columns(self), backend)

    def patterns_frame(self, backend: Backend | None = None) -> Any:
        return as_frame(export.pattern_columns(self), backend)

    def rows_frame(self, backend: Backend | None = None) -> Any:
        return as_frame(export.row_columns(self), backend)

    def _repr_html_(self) -> str:
        from mdlframe.report.html import notebook_display

        return notebook_display(self)

    def _gain(self, total: float) -> float:
        return 1 - total / self.single_bits if self.single_bits else 0.0
