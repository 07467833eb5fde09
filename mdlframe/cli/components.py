from typing import Annotated

from mdlframe.cli.groups import Coding, File, Input, Jobs, Seed, option
from mdlframe.cli.output import Output, watching


def components(
    file: File,
    *,
    k: Annotated[
        int | None, option("-k", metavar="N", help="Find exactly N; by default, as many as pay.")
    ] = None,
    max_k: Annotated[
        int | None, option(metavar="N", help="The most to find: 256, or 40 for model-driven.")
    ] = None,
    method: Annotated[
        str,
        option(
            metavar="auto|data-driven|model-driven",
            help="The search: auto (with tight), or one of the 2009 paper's (with krimp).",
        ),
    ] = "auto",
    restarts: Annotated[
        int | None,
        option(metavar="N", help="Runs to take the best of: 1; data-driven 10 with -k, else 2."),
    ] = None,
    membership: Annotated[
        bool | None,
        option(
            "--membership/--no-membership",
            help="Charge for naming each row's component; the papers' methods do not by default.",
        ),
    ] = None,
    seed: Seed = 0,
    time_limit: Annotated[
        float | None, option(metavar="SECONDS", help="Stop searching then, with the best so far.")
    ] = None,
    scheduler: Annotated[
        str | None, option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    ] = None,
    output: Output,
    coding: Coding,
    source: Input,
    jobs: Jobs = None,
) -> int:
    """Split FILE into the components that compress it best."""
    from mdlframe.api.components import find_components, method_named

    with watching() as progress:
        kind = coding.kind(method_named(method).compressor)
        reading = source.read(file, kind=kind, aside=output.map_columns() or ())
        output.check(reading)
        result = find_components(
            reading,
            k,
            method=method,
            compressor=coding.compressor,
            max_k=max_k,
            restarts=restarts,
            membership=membership,
            seed=seed,
            time_limit=time_limit,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
            options=coding.options(),
        )
    return output.deliver(result)
