from typing import Annotated

from mdlframe.cli.groups import AsJson, Coding, File, Input, Jobs, option
from mdlframe.cli.output import print_json, print_report, show, watching


def compress(
    file: File,
    *,
    candidates: Annotated[
        str | None,
        option(metavar="FILE", help="Choose among these item sets, as `mine` writes them."),
    ] = None,
    everything: Annotated[
        bool, option("--all", help="Show every entry, and not only the most used.")
    ] = False,
    as_json: AsJson = False,
    coding: Coding,
    source: Input,
    jobs: Jobs = None,
) -> None:
    """Fit one code table to FILE."""
    import mdlframe
    from mdlframe.report.code_table import code_table_report

    with watching() as progress:
        table = mdlframe.compress(
            source.read(file, kind=coding.kind("krimp")),
            compressor=coding.compressor or "krimp",
            jobs=jobs,
            progress=progress,
            options=coding.options(candidates=candidates),
        )
    if as_json:
        print_json(table.to_json())
    else:
        print_report(code_table_report(table, everything))


def sweep(
    file: File, *, as_json: AsJson = False, coding: Coding, source: Input, jobs: Jobs = None
) -> None:
    """Plot the compressed size against the minimum support."""
    import mdlframe

    with watching() as progress:
        curve = mdlframe.sweep(
            source.read(file, kind=coding.kind("krimp")),
            compressor=coding.compressor or "krimp",
            jobs=jobs,
            progress=progress,
            options=coding.options(),
        )
    show(curve, as_json)
