"""A result in a sentence, and what its reader must know about how the run went."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from mdlframe.protocols import HasDetails, HasPatterns
from mdlframe.wording import counted

if TYPE_CHECKING:
    from mdlframe.results.result import Result

_STOPS = {
    "time-limit": "The time limit stopped the search; this is the best result so far.",
    "interrupt": "The search was interrupted; this is the best result so far.",
}
_MOST_MODEL_NOTICES = 3


def verdict(result: "Result") -> str:
    total, single = result.bits.total, result.single_bits
    subject = counted(result.k, "group" if result.given_names else "component")
    if result.k == 1 and (result.settings.k == 1 or result.given_names):
        return f"{subject}, as given: {total:,.0f} bits"
    if result.k == 1 and result.solution.stopped:
        return f"Stopped with no components found so far: {total:,.0f} bits as one"
    if result.k == 1:
        return f"Verdict: no components found. No split beats {total:,.0f} bits as one."
    if total < single:
        return (
            f"{subject} save {single - total:,.0f} bits ({result.gain:.1%}): "
            f"{total:,.0f} against {single:,.0f} as one"
        )
    return f"{subject} do not pay: {total:,.0f} bits against {single:,.0f} as one"


def run_notices(result: "Result") -> list[str]:
    solution = result.solution
    notices = [*solution.notices, *result.details.notices]
    if solution.stopped:
        notices.insert(0, _STOPS[solution.stopped])
    if emptied := len(solution.models) - result.k:
        notices.append(
            f"Of the {len(solution.models)} components fitted, {emptied} sent no row in fewer bits "
            f"than the others do, which leaves {result.k}."
        )
    detailed = (model for model in result.models if isinstance(model, HasDetails))
    from_models = Counter(notice for model in detailed for notice in model.details().notices)
    return notices + [notice for notice, _ in from_models.most_common(_MOST_MODEL_NOTICES)]


class Inheritance(NamedTuple):
    """The patterns of the whole database's code table, each with the components that use it."""

    users: dict[tuple[str, ...], list[int]]
    shared: int
    owned: int
    dropped: int


def inheritance(result: "Result") -> Inheritance | None:
    """What became of the one code table that the model-driven search starts from."""
    single = result.solution.single
    if result.method != "model-driven" or result.k == 1 or not isinstance(single, HasPatterns):
        return None
    users: dict[tuple[str, ...], list[int]] = {
        pattern.items: [] for pattern in single.patterns() if len(pattern.items) > 1
    }
    for number, table in enumerate(result.patterns):
        for pattern in table:
            if len(pattern.items) > 1:
                users.setdefault(pattern.items, []).append(number)
    fates = Counter(min(len(components), 2) for components in users.values())
    return Inheritance(users, fates[2], fates[1], fates[0])
