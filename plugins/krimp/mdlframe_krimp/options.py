"""The options of the two compressors."""

from dataclasses import dataclass

from mdlframe.errors import InputError


@dataclass(frozen=True)
class KrimpOptions:
    """`budget` caps the candidates of `minsup=auto`; `candidates` names a file of item sets."""

    miner: str = "eclat"
    minsup: str = "auto"
    budget: int = 1_000_000
    prune: bool = True
    sanitize: bool = False
    candidates: str = ""

    def __post_init__(self) -> None:
        if self.budget < 1:
            raise InputError(f"the budget must be at least 1 candidate, not {self.budget}")


@dataclass(frozen=True)
class SlimOptions:
    sanitize: bool = False
