from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument

from mdlframe.cli.groups import AsJson, File, Input, Jobs, UnusedJobs, option
from mdlframe.cli.output import show, tell, watching

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="The model.json that -o DIR wrote.")]


def assign(
    model: ModelFile,
    file: File,
    *,
    folder: Annotated[
        Path | None, option("-o", "--output", metavar="DIR", help="Write assigned.csv here.")
    ] = None,
    as_json: AsJson = False,
    source: Input,
    jobs: Jobs = None,
) -> None:
    """Place new rows with a saved model, or classify them."""
    import mdlframe
    from mdlframe.results.files import write_csv, write_whole

    with watching() as progress:
        mixture = mdlframe.load(model)
        reading = source.labelled(mixture.read(file, **source.options()))
        assignment = mixture.assign(reading, jobs=jobs, progress=progress)
        if folder is not None:
            writers = {folder / "assigned.csv": partial(write_csv, assignment.columns())}
            write_whole(writers, (model, *reading.paths))
    show(assignment, as_json)
    if folder is not None:
        tell(f"Wrote assigned.csv in {folder}")


def explain(
    model: ModelFile,
    file: File,
    *,
    row: Annotated[
        str, option(metavar="ID", help="The row's id or, if the rows have none, its number from 1.")
    ],
    as_json: AsJson = False,
    source: Input,
    jobs: UnusedJobs = None,
) -> None:
    """Show one row's cover and bits under each component."""
    import mdlframe

    with watching():
        mixture = mdlframe.load(model)
        explanation = mixture.explain(mixture.read(file, **source.options()), row)
    show(explanation, as_json)
