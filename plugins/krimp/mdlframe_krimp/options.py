"""The options of the two compressors."""

from dataclasses import dataclass, field
from typing import Any

from mdlframe.errors import InputError

_SANITIZE = "Send freak rows in the standard code, if that saves bits."


def _option(default: object, explanation: str) -> Any:
    return field(default=default, metadata={"help": explanation})


@dataclass(frozen=True)
class KrimpOptions:
    miner: str = _option("eclat", "The source of the candidates.")
    minsup: str = _option("auto", "The minimum support: rows, a percentage, or auto.")
    budget: int = _option(0, "The most candidates that minsup=auto may try; 0 suits the data.")
    prune: bool = _option(True, "Drop entries that stop paying their way.")
    sanitize: bool = _option(False, _SANITIZE)
    candidates: str = _option("", "A file of item sets to try, instead of mining.")

    def __post_init__(self) -> None:
        if self.budget < 0:
            raise InputError(f"the budget must be a number of candidates, not {self.budget}")


@dataclass(frozen=True)
class SlimOptions:
    sanitize: bool = _option(False, _SANITIZE)
