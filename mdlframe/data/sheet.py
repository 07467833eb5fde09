"""What every format is brought to: named columns, and perhaps a basket for each row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from mdlframe.data.cells import Cells
from mdlframe.data.columns import Column
from mdlframe.data.reading import ReadOptions
from mdlframe.data.schema import Schema
from mdlframe.data.spelling import folded, plain
from mdlframe.data.wording import listed, quoted
from mdlframe.errors import InputError


@dataclass
class Job:
    """One act of reading: what was asked, and what there is to tell the user."""

    options: ReadOptions
    notices: list[str] = field(default_factory=list)
    separator: str | None = None

    @cached_property
    def saved(self) -> Schema | None:
        return None if self.options.schema is None else Schema.from_json(self.options.schema)

    @property
    def kept_out(self) -> list[str]:
        """The columns that the options say are no source of items."""
        options = self.options
        label = [] if options.label is None else [options.label]
        return [*options.id, *options.ignore, *options.aside, *label]

    @property
    def named(self) -> list[str]:
        return self.kept_out + ([] if self.options.item is None else [self.options.item])


class Names:
    """Finds a column by its name: exactly, or else in another spelling or letter case."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._exact = {name: place for place, name in enumerate(names)}
        self._loose = {folded(name): place for place, name in reversed(list(enumerate(names)))}

    def find(self, name: str) -> int | None:
        return self._exact.get(name, self._loose.get(folded(name)))

    def require(self, name: str) -> int:
        if (place := self.find(name)) is None:
            known = f"the columns are {listed(self._names, 30)}" if self._names else "it has none"
            raise InputError(f"no column is named {quoted(name)}; {known}")
        return place


def column_names(header: Sequence[str], width: int = 0) -> list[str]:
    """A different name for each column: `c3` where it has none, `size (2)` for a second `size`."""
    given = [*map(plain, header), *[""] * (width - len(header))]
    taken, seen, names = set(given), Counter[str](), []
    for place, heading in enumerate(given):
        name = stem = heading or f"c{place + 1}"
        seen[stem] += 1
        if seen[stem] > 1 or (not heading and stem in taken):
            while (name := f"{stem} ({max(seen[stem], 2)})") in taken:
                seen[stem] += 1
        taken.add(name)
        names.append(name)
    return names


@dataclass(frozen=True, eq=False)
class Sheet:
    """`header` has the headings as written, and `names` those of all columns, baskets' too."""

    size: int
    columns: Sequence[Column] = ()
    baskets: Cells | None = None
    header: Sequence[str] = ()
    names: Sequence[str] = ()
    row_ids: Sequence[str] | None = None
    layout: str = "basket"  # what to call the baskets

    @cached_property
    def _index(self) -> Names:
        return Names([column.name for column in self.columns])

    def __getitem__(self, name: str) -> Column:
        return self.columns[self._index.require(name)]

    def find(self, name: str) -> Column | None:
        place = self._index.find(name)
        return None if place is None else self.columns[place]

    @cached_property
    def headings(self) -> dict[str, str]:
        """For the name of each column that has a heading, that heading as written."""
        return dict(zip(self.names, self.header, strict=False))

    def without(self, columns: Sequence[Column]) -> "Sheet":
        gone = set(columns)
        return replace(self, columns=[column for column in self.columns if column not in gone])
