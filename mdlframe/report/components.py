"""A result in one terminal screen: what was read, the verdict, and each component."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.text import Text

from mdlframe.report.findings import common_items, findings, telling_ids
from mdlframe.report.reading import summary
from mdlframe.report.terminal import bar, colour, grid, notes, text
from mdlframe.results.components import Component
from mdlframe.results.result import Result
from mdlframe.results.traits import Trait
from mdlframe.results.wording import percent

_IN_FULL = 10  # components that fit a screen at two lines each
_IN_BRIEF = 20  # and at one line each
_COARSE = 8
_MATRIX = 8


@dataclass(frozen=True)
class _AsManyAsFit:
    """One line of phrases that ends after the last whole one."""

    phrases: Sequence[Text]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        line = Text(no_wrap=True, overflow="ellipsis")
        for phrase in self.phrases:
            longer = line + text(", ", "dim") + phrase if line else line + phrase
            if line and longer.cell_len > options.max_width:
                break
            line = longer
        yield line


def components_report(result: Result, view: int | None = None) -> RenderableType:
    shown = view or (result.k if result.k <= _IN_BRIEF or result.given_names else _COARSE)
    groups = result.view(shown).groups
    parts: list[RenderableType] = [
        text(summary(result.reading), "dim"),
        notes(result.reading.notices, "dim"),
        text(result.verdict, "bold"),
        *map(text, findings(result)),
    ]
    if result.k == 1:
        parts += _unsplit(result)
    else:
        brief = view is None and len(groups) > _IN_FULL and not result.given_names
        parts += ["", *_listing(result, groups, brief), *_shared(result)]
    if result.given_names and 2 < result.k <= _MATRIX:
        parts += ["", _matrix(result)]
    if len(groups) < result.k:
        hint = (
            f"Joined into {len(groups)} groups; --view {result.k} or -o DIR shows all {result.k}."
        )
        parts.append(text(hint, "dim"))
    return Group(*parts, notes(n for n in result.notices if n not in result.reading.notices))


def _listing(result: Result, groups: list[Component], brief: bool) -> Iterator[RenderableType]:
    """A table for each line, with fixed widths, so that traits can run under all the columns."""
    classed = bool(result.scores) and not (result.given_names and len(groups) == result.k)
    margin = len(str(len(groups) - 1))
    sides = [_side(group, groups[0].size, classed) for group in groups]
    heads = [text("rows", "dim"), text(""), text("class" * classed, "dim")]
    widths = [max(cell.cell_len for cell in column) for column in zip(heads, *sides, strict=True)]

    def line(number: Text, body: RenderableType, side: Sequence[Text] = ()) -> RenderableType:
        cells = [_padded(number, margin), body]
        if side:
            cells += [_padded(side[0], widths[0]), _padded(side[1], widths[1])]
            cells.append(_padded(side[2], widths[2], right=classed))
        return grid("<…<<<"[: len(cells)], [cells], gap=1)

    kind = "group" if len(groups) < result.k or result.given_names else "component"
    legend = ", and its traits (share of rows inside/outside)" * any(g.traits for g in groups)
    yield line(text("#", "dim"), text(kind + legend, "dim"), heads)
    for group, side in zip(groups, sides, strict=True):
        number = text(group.number, f"bold {colour(group.number)}")
        traits = _AsManyAsFit([_trait(trait) for trait in group.traits])
        if brief:
            yield line(number, traits if group.traits else text(group.name), side)
            continue
        yield line(number, _title(result, group), side)
        if group.traits:
            yield line(text(""), traits)


def _padded(cell: Text, width: int, right: bool = True) -> Text:
    gap = text(" " * (width - cell.cell_len))
    return gap + cell if right else cell + gap


def _side(group: Component, largest: int, classed: bool) -> list[Text]:
    if classed:
        name, share = next(iter(group.classes.items()))
        last = text(name, "cyan")
        last.truncate(14, overflow="ellipsis")
        last = text(" ") + last + text(f" {percent(share):>4}")
    else:
        last = bar(group.size / largest, 8, colour(group.number))
    return [text(f" {group.size:,}"), text(percent(group.share), "dim"), last]


def _title(result: Result, group: Component) -> Text:
    title = text(group.name, "bold")
    if len(group.members) > 1:
        return title + text(f" ({len(group.members)} components)", "dim")
    if examples := telling_ids(result.reading, group):
        return title + text(f" ({', '.join(examples[:2])})", "dim")
    return title


def _trait(trait: Trait) -> Text:
    shares = f" ({percent(trait.inside)[:-1]}/{percent(trait.outside)})"
    return text(trait.text(most_items=2)) + text(shares, "dim")


def _labelled(label: str, phrases: Iterable[Text]) -> RenderableType:
    return grid("<…", [(text(label, "dim"), _AsManyAsFit(list(phrases)))], gap=1)


def _shared(result: Result) -> Iterator[RenderableType]:
    if common := common_items(result):
        phrases = (text(item) + text(f" ({percent(share)})", "dim") for item, share in common)
        yield _labelled("In all:" if result.k > 1 else "Most common:", phrases)


def _unsplit(result: Result) -> Iterator[RenderableType]:
    yield from _shared(result)
    if habits := result.components[0].traits[:6]:
        rows = (
            (text(habit.text()), text(percent(habit.inside)), text(percent(habit.outside), "dim"))
            for habit in habits
        )
        yield from ("", grid("…>>", rows, ("what goes together", "of rows", "by chance")))


def _matrix(result: Result) -> RenderableType:
    rows = (
        [
            text(f"{component.number} {component.name[:20]}"),
            *(
                text("·" if other == component.number else f"{d:.2f}")
                for other, d in enumerate(row)
            ),
        ]
        for component, row in zip(result.components, result.dissimilarities, strict=True)
    )
    return grid("<" + ">" * result.k, rows, ("dissimilarity", *map(str, range(result.k))))
