"""What was learnt from one file, so that new rows can be read the same way."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

from mdlframe.arrays import Json
from mdlframe.data.reading import LAYOUTS
from mdlframe.errors import InputError

DAMAGED = "the saved schema is damaged; fit and save the model again"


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
        with suppress(KeyError, TypeError):
            schema = cls(**{**data, "rules": [Rule(**rule) for rule in data["rules"]]})
            if schema._is_sound():
                return schema
        raise InputError(DAMAGED)

    def _is_sound(self) -> bool:
        texts = [*self.names, *self.id, *self.left_out, *self.items]
        texts += [self.item or "", self.label or ""]
        for rule in self.rules:
            texts += [rule.name, rule.list_mark or "", *rule.spellings, *rule.bins]
            fitting = len(rule.cuts) == max(len(rule.bins) - 1, 0) and rule.point in (None, *".,")
            if not (fitting and all(a < b for a, b in pairwise([-math.inf, *rule.cuts]))):
                return False
        return self.layout in LAYOUTS and all(isinstance(text, str) for text in texts)
