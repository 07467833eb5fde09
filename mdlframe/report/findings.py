"""What the terminal and the page both say about a result."""

from collections.abc import Iterator

from mdlframe.data import Reading
from mdlframe.results.components import Component
from mdlframe.results.export import agreement
from mdlframe.results.result import Result
from mdlframe.results.traits import shared_items
from mdlframe.results.verdict import inheritance


def findings(result: Result) -> Iterator[str]:
    """The sentences that follow the verdict."""
    if result.k == 1:
        return
    if not result.solution.membership:
        gain = result.gain_with_membership
        verdict = "" if gain > 0 else ": the split does not pay"
        yield f"With membership charged, the gain would be {gain:.1%}{verdict}."
    apart = f"Dissimilarity {result.dissimilarity:,.2f}"
    if result.given_names:
        yield f"{apart}; {agreement(result):.1%} of the rows are shortest in their own group."
    elif scores := result.scores:
        yield (
            f"{apart}; against the classes: purity {scores['purity']:.2f}, "
            f"NMI {scores['nmi']:.2f}, ARI {scores['ari']:.2f}."
        )
    else:
        yield f"{apart} (at 0 they are alike; at 1, rows double in another's code)."
    if fates := inheritance(result):
        yield (
            f"Of the whole's {len(fates.users):,} patterns, {fates.shared:,} are shared, "
            f"{fates.owned:,} are one component's own and {fates.dropped:,} are dropped."
        )


def common_items(result: Result) -> list[tuple[str, float]]:
    profile = result.describer.profile
    return shared_items(profile) if profile else []


def telling_ids(reading: Reading, component: Component) -> list[str]:
    """The ids of typical rows, where ids are names and not mere numbers or codes."""
    if reading.row_ids is None:
        return []
    ids = dict.fromkeys(reading.row_ids[row] for row in component.typical)
    return [name for name in ids if name and not any(map(str.isdigit, name))]
