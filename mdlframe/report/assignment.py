"""Where new rows went, and why one row went where it did, in a terminal."""

import numpy as np
from rich.console import Group, RenderableType

from mdlframe.protocols import HasRowText
from mdlframe.report.reading import summary
from mdlframe.report.terminal import bar, colour, grid, named, notes, text
from mdlframe.results.assignment import Assignment, Explanation, Offer
from mdlframe.results.rows import row_id
from mdlframe.wording import percent

_FEW_ROWS = 20
_ODDEST = 5
_COVERS = 2
_ENTRIES = 6


def assignment_report(assignment: Assignment) -> RenderableType:
    parts: list[RenderableType] = [text(summary(assignment.reading), "dim")]
    if (accuracy := assignment.accuracy) is not None:
        parts.append(text(f"{accuracy:.1%} of the rows are placed in their known class", "bold"))
    if len(assignment) <= _FEW_ROWS:
        return Group(*parts, _each_row(assignment), notes(assignment.notices))
    hint = text("For every row's component, add -o DIR or --json.", "dim")
    return Group(
        *parts, _by_component(assignment), "", _oddest(assignment), notes(assignment.notices), hint
    )


def _each_row(assignment: Assignment) -> RenderableType:
    rows = (
        (
            text(row_id(assignment.reading, row)),
            text(label, colour(label)),
            named(assignment.names[label]),
            text(percent(assignment.probabilities[row])),
            text(f"{assignment.bits[row]:,.1f}"),
        )
        for row, label in enumerate(assignment.labels.tolist())
    )
    return grid("<>…>>", rows, ("id", "#", "component", "probability", "bits"))


def _by_component(assignment: Assignment) -> RenderableType:
    sizes = np.bincount(assignment.labels)
    bits = np.bincount(assignment.labels, assignment.bits)
    rows = (
        (
            text(number, colour(number)),
            named(assignment.names[number]),
            text(f"{sizes[number]:,}"),
            text(percent(sizes[number] / len(assignment))),
            bar(sizes[number] / sizes.max(), 10, colour(number)),
            text(f"{bits[number] / sizes[number]:,.1f}"),
        )
        for number in np.flatnonzero(sizes).tolist()
    )
    return grid(">…>><>", rows, ("#", "component", "rows", "", "", "bits a row"))


def _oddest(assignment: Assignment) -> RenderableType:
    data = assignment.reading.dataset
    rows = (
        (
            text(row_id(assignment.reading, row)),
            text(assignment.labels[row]),
            text(f"{assignment.outlier_scores[row]:,.1f}"),
            text(data.row_text(row) if isinstance(data, HasRowText) else ""),
        )
        for row in np.argsort(-assignment.outlier_scores, kind="stable")[:_ODDEST].tolist()
    )
    return grid("<>>…", rows, ("oddest", "#", "bits", ""))


def explanation_report(explanation: Explanation) -> RenderableType:
    offers = explanation.offers
    best, longest = offers[0], max(offer.bits + offer.membership_bits for offer in offers) or 1
    verdict = f"Row {explanation.row} goes to component {best.component}: {best.name}"
    rows = (
        (
            text(offer.component, colour(offer.component)),
            named(offer.name),
            text(percent(offer.probability)),
            text(f"{offer.bits:,.1f}"),
            text(f"+{offer.membership_bits:.1f}" if offer.membership_bits else ""),
            bar((offer.bits + offer.membership_bits) / longest, 10, colour(offer.component)),
        )
        for offer in offers
    )
    heads = ("#", "component", "probability", "bits", "naming it" * bool(best.membership_bits), "")
    return Group(
        text(verdict, "bold"),
        text(explanation.text),
        "",
        grid(">…>>><", rows, heads),
        *(part for offer in offers[:_COVERS] if offer.cover for part in ("", _cover(offer))),
        notes(explanation.notices),
    )


def _cover(offer: Offer) -> RenderableType:
    """The dearest entries first, since they say why a row does not belong."""
    cover = sorted(offer.cover or (), key=lambda entry: -entry.bits)
    entries = [(" + ".join(entry.items), entry.bits) for entry in cover[:_ENTRIES]]
    if cheap := cover[_ENTRIES:]:
        names = ", ".join(" + ".join(entry.items) for entry in cheap)
        entries.append((names, sum(entry.bits for entry in cheap)))
    if (rest := offer.bits - sum(bits for _, bits in entries)) >= 0.05:
        entries.append(("(all else, such as what the row lacks)", rest))
    longest = max(bits for _, bits in entries) or 1
    rows = (
        (text(f"{bits:,.1f}"), bar(bits / longest, 8, colour(offer.component)), text(name))
        for name, bits in entries
    )
    return grid("><~", rows, ("bits", "", f"cover in component {offer.component}"))
