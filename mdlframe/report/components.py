"""A result in one terminal screen: what was read, the verdict, and each component."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.text import Text

from mdlframe.report.findings import common_items, findings, telling_ids
from mdlframe.report.reading import summary
from mdlframe.report.terminal import bar, colour, grid, named, notes, text
from mdlframe.results.components import Component
from mdlframe.results.result import Result
from mdlframe.results.traits import Trait
from mdlframe.results.tree import groups_after, within_kinds
from mdlframe.wording import listed, percent

_IN_FULL = 9  # components that fit a screen at two lines each
_IN_BRIEF = 16  # and at one line each
_COARSE = 8
_PHRASES = 8
_MATRIX = 8


@dataclass(frozen=True)
class _AsManyAsFit:
    """One line of phrases that leaves out any that would be cut."""

    phrases: Sequence[Text]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        line = Text(no_wrap=True, overflow="ellipsis")
        for phrase in self.phrases[:_PHRASES]:
            longer = line + text(", ", "dim") + phrase if line else line + phrase
            if longer.cell_len <= options.max_width:
                line = longer
        yield line or line + self.phrases[0]


@dataclass(frozen=True)
class _FirstThatFits:
    choices: Sequence[Text]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        fitting = (choice for choice in self.choices if choice.cell_len <= options.max_width)
        yield next(fitting, self.choices[-1])


def components_report(result: Result, view: int | None = None) -> RenderableType:
    groups = _screenful(result) if view is None else result.view(view).groups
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
        how = "within classes " * (view is None and bool(result.scores))
        hint = f"[Components] are joined {how}here; --view {result.k} or -o DIR shows them all."
        parts.append(text(hint, "dim"))
    return Group(*parts, notes(n for n in result.notices if n not in result.reading.notices))


def _screenful(result: Result) -> list[Component]:
    """All the components if they fit. Or else a coarser view, that keeps known classes apart."""
    if result.k <= _IN_BRIEF or result.given_names:
        return result.components
    classes = [next(iter(component.classes), None) for component in result.components]
    merges = within_kinds(result.merges, classes)[: result.k - _COARSE]
    return result.describer.describe(groups_after(merges, result.placement.sizes))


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
    if any(group.traits for group in groups):
        kind = f"{kind} and " * (not brief) + "traits (% of rows inside/outside)"
    yield line(text("#", "dim"), text(kind, "dim"), heads)
    for group, side in zip(groups, sides, strict=True):
        number = text(group.number, f"bold {colour(group.number)}")
        traits = _AsManyAsFit([_trait(trait) for trait in group.traits])
        if brief:
            yield line(number, traits if group.traits else text(group.name), side)
            continue
        yield line(number, _title(result, group, len(groups) < result.k), side)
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


def _title(result: Result, group: Component, joined: bool) -> RenderableType:
    title = named(group.name, "bold")
    if joined:
        members = [str(member) for member in group.members]
        endings = [f" [{listed(members, most)}]" for most in (6, 3, 1)]
    else:
        ids = telling_ids(result.reading, group)
        endings = [f" ({', '.join(ids[:most])})" for most in (3, 2, 1) if ids]
    return _FirstThatFits([*(title + text(ending, "dim") for ending in endings), title])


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
            text(f"{component.number} ") + named(component.name[:20]),
            *(
                text("·" if other == component.number else f"{d:.2f}")
                for other, d in enumerate(row)
            ),
        ]
        for component, row in zip(result.components, result.dissimilarities, strict=True)
    )
    return grid("<" + ">" * result.k, rows, ("dissimilarity", *map(str, range(result.k))))
