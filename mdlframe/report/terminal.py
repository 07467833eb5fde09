"""The pieces of every terminal report. Users' text enters only through `text`, never as markup."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from mdlframe.protocols import Details
from mdlframe.wording import counted, figure, visible

WIDTH = 80
_COLOURS = ("blue", "yellow", "green", "magenta", "cyan", "red")
_MOST_DETAIL_ROWS = 10

# Named and not imported, so that a command loads only the report that it prints.
_REPORTS = {
    "Assignment": ("assignment", "assignment_report"),
    "CodeTable": ("code_table", "code_table_report"),
    "Explanation": ("assignment", "explanation_report"),
    "Result": ("components", "components_report"),
    "Sweep": ("code_table", "sweep_report"),
}


def report_of(answer: object) -> Any:
    module, function = _REPORTS[type(answer).__name__]
    return getattr(import_module(f"mdlframe.report.{module}"), function)(answer)


def as_text(report: Any) -> str:
    return rendered(report, Console(width=WIDTH, color_system=None, force_jupyter=False))


def rendered(report: Any, console: Console) -> str:
    with console.capture() as page:
        console.print(report, highlight=False)
    return "\n".join(line.rstrip() for line in page.get().splitlines())


def text(content: object, style: str = "") -> Text:
    return Text.assemble((visible(content), style))


def named(name: str, style: str = "") -> Text:
    """A component's name, in quotes if it could be taken for the component's number."""
    return text(f"“{name}”" if name.isdigit() else name, style)


def colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def bar(share: float, width: int, style: str = "blue") -> Text:
    cells, eighths = divmod(max(1, round(8 * width * share)) if share > 0 else 0, 8)
    return text("█" * cells + " ▏▎▍▌▋▊▉"[eighths].strip(), style)


def grid(
    shape: str, rows: Iterable[Sequence[RenderableType]], heads: Sequence[str] = (), gap: int = 2
) -> Table:
    """A plain table. In `shape`, a column is `<` left, `>` right, `~` wrapped or `…` cut to fit."""
    table = Table(
        box=None,
        padding=(0, gap, 0, 0),
        pad_edge=False,
        show_header=bool(heads),
        expand="…" in shape,
    )
    for kind, head in zip(shape, heads or [""] * len(shape), strict=True):
        table.add_column(
            text(head),
            header_style="dim",
            justify="right" if kind == ">" else "left",
            no_wrap=kind != "~",
            overflow="fold" if kind == "~" else "ellipsis",
            ratio=1 if kind == "…" else None,
        )
    for row in rows:
        table.add_row(*row)
    return table


def notes(notices: Iterable[str], style: str = "yellow") -> Table:
    return grid("<~", ((text("!", style), text(notice)) for notice in notices), gap=1)


def details_report(details: Details, everything: bool = False) -> RenderableType:
    """The tables that a plugin adds."""
    parts: list[RenderableType] = []
    for title, columns, rows in details.tables:
        if rows:
            shown = rows if everything else rows[:_MOST_DETAIL_ROWS]
            shape = "".join("…" if isinstance(cell, str) else ">" for cell in rows[0])
            cells = ([text(figure(cell)) for cell in row] for row in shown)
            parts += ["", text(title, "bold"), grid(shape, cells, columns)]
            if len(shown) < len(rows):
                parts.append(text(f"and {counted(len(rows) - len(shown), 'more row')}", "dim"))
    return Group(*parts)
