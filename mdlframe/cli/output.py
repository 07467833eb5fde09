"""Standard output holds the answer; progress and messages go to standard error."""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from mdlframe.cli.groups import AsJson, option
from mdlframe.errors import InputError
from mdlframe.wording import visible

if TYPE_CHECKING:
    from mdlframe.data import Reading
    from mdlframe.results.result import Result
    from mdlframe.runtime import Listener


def tell(message: str) -> None:
    print(visible(message), file=sys.stderr)


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def watching(bar: bool = True) -> Iterator["Listener | None"]:
    """Pass on the log and, on a terminal, show a progress bar that leaves no trace."""
    logger, teller = logging.getLogger("mdlframe"), _Teller()
    with ExitStack() as undo:
        undo.callback(logger.setLevel, logger.level)
        undo.callback(logger.removeHandler, teller)
        logger.setLevel(logging.INFO)
        logger.addHandler(teller)
        yield undo.enter_context(_progress_bar()) if bar and sys.stderr.isatty() else None


@contextmanager
def _progress_bar() -> Iterator["Listener"]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(20), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("Reading", total=None)

        def listen(stage: str, done: int, total: int | None) -> None:
            bar.tasks[0].total = total  # `update` cannot go back to an unknown total
            bar.update(task, description=visible(stage), completed=min(done, (total or 1) - 0.01))

        yield listen


def print_json(document: Any) -> None:
    for notice in document.get("notices", ()):
        tell(notice)
    # Plugins may hand over NumPy numbers.
    print(json.dumps(document, allow_nan=False, default=lambda number: number.item()))


def print_report(report: Any) -> None:
    from rich.console import Console

    from mdlframe.report.terminal import rendered

    print(rendered(report, Console()))


def show(answer: Any, as_json: bool) -> None:
    if as_json:
        print_json(answer.to_json())
    else:
        print_report(answer)


@dataclass(frozen=True)
class Output:
    """Where a result with components goes."""

    folder: Annotated[
        Path | None,
        option(
            "-o",
            "--output",
            metavar="DIR",
            help="Write model.json, rows.csv, patterns.csv and report.html here.",
        ),
    ] = None
    view: Annotated[
        int | None,
        option(metavar="N", help="Join the components into N groups, in the report and rows.csv."),
    ] = None
    map: Annotated[
        str | None,
        option(metavar="LAT,LON", help="Two columns that put the rows on a map in report.html."),
    ] = None
    as_json: AsJson = False

    def map_columns(self) -> tuple[str, str] | None:
        if self.map is None:
            return None
        latitude, _, longitude = (part.strip() for part in self.map.partition(","))
        if not (latitude and longitude) or "," in longitude:
            raise InputError(f"--map takes two column names, such as lat,lon, not '{self.map}'")
        if self.folder is None:
            raise InputError("--map draws in report.html; add -o DIR")
        return latitude, longitude

    def check(self, reading: "Reading") -> None:
        """Refuse now what would otherwise fail after the search."""
        from mdlframe.results.files import RESULT_FILES, check_targets

        if self.view is not None and self.view < 1:
            raise InputError(f"--view needs at least one group, not {self.view}")
        if self.folder is not None:
            check_targets((self.folder / name for name in RESULT_FILES), reading.paths)
        if columns := self.map_columns():
            from mdlframe.report.maps import positions

            positions(reading, columns)

    def deliver(self, result: "Result") -> int:
        """Write and print the result, and give the exit status."""
        from mdlframe.report.components import components_report
        from mdlframe.results.files import RESULT_FILES

        if self.folder is not None:
            with watching() as progress:
                if progress:
                    progress("Writing", 0, None)
                result.write(self.folder, view=self.view, map=self.map_columns())
        if self.as_json:
            print_json(result.to_json(self.view))
        else:
            print_report(components_report(result, self.view))
        if self.folder is not None:
            tell(f"Wrote {', '.join(RESULT_FILES)} in {self.folder}")
        return 130 if result.solution.stopped == "interrupt" else 0
