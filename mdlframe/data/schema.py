"""What was learnt from one file, so that new rows can be read the same way."""

from dataclasses import dataclass, field
from typing import Self

from mdlframe.arrays import Json
from mdlframe.errors import InputError


@dataclass(frozen=True)
class Rule:
    """How the cells of one column become items.

    With a decimal `point` they are numbers, which `cuts` puts into `bins`. With a `list_mark` they
    are lists. `spellings` has the known values that are no numbers.
    """

    name: str
    spellings: list[str] = field(default_factory=list)
    point: str | None = None
    cuts: list[float] = field(default_factory=list)
    bins: list[str] = field(default_factory=list)
    list_mark: str | None = None


@dataclass(frozen=True)
class Schema:
    """`names` has all the columns in order, and `items` the known items that belong to none."""

    layout: str
    separator: str | None = None
    has_header: bool = False
    names: list[str] = field(default_factory=list)
    id: list[str] = field(default_factory=list)
    item: str | None = None
    label: str | None = None
    left_out: list[str] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    items: list[str] = field(default_factory=list)

    def to_json(self) -> Json:
        return {**vars(self), "rules": [dict(vars(rule)) for rule in self.rules]}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        try:
            return cls(**{**data, "rules": [Rule(**rule) for rule in data["rules"]]})
        except (KeyError, TypeError):
            raise InputError("the saved schema is damaged; fit and save the model again") from None
