from typing import Annotated

from typer import Argument

from mdlframe.cli.groups import Coding, Input, Jobs, option
from mdlframe.cli.output import Output, watching
from mdlframe.errors import InputError


def compare(
    files: Annotated[
        list[str], Argument(metavar="FILE...", help="One file with labels, or a file a group.")
    ],
    *,
    membership: Annotated[
        bool,
        option(
            "--membership/--no-membership", help="Charge for naming each row's group (default)."
        ),
    ] = True,
    output: Output,
    coding: Coding,
    source: Input,
    jobs: Jobs = None,
) -> int:
    """Take known groups as the components, and say how they differ."""
    import mdlframe

    if (len(files) > 1) == bool(source.label or source.label_file):
        raise InputError("name the groups in one way: --label, --label-file, or several files")
    with watching() as progress:
        more = {"kind": coding.kind("tight"), "aside": output.map_columns() or ()}
        if len(files) == 1:
            reading = source.read(files[0], **more)
        else:
            from mdlframe.data import read_groups

            reading = read_groups(files, **source.options(), **more)
        output.check(reading)
        result = mdlframe.compare(
            reading,
            compressor=coding.compressor or "tight",
            membership=membership,
            jobs=jobs,
            progress=progress,
            options=coding.options(),
        )
    return output.deliver(result)
