"""What makes a result show as its report at a prompt, under `rich.print` and in a notebook."""

from typing import Any


class Displayed:
    def __rich__(self) -> Any:
        from mdlframe.report.terminal import report_of

        return report_of(self)

    def __repr__(self) -> str:
        from mdlframe.report.terminal import as_text

        return as_text(self)
