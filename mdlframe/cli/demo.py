from dataclasses import replace

from mdlframe.cli.groups import Coding, Jobs, Seed
from mdlframe.cli.output import Output, tell, watching


def demo(*, seed: Seed = 0, output: Output, coding: Coding, jobs: Jobs = None) -> int:
    """Find the kinds of household in a generated supermarket."""
    import mdlframe
    from mdlframe.demo import supermarket

    with watching() as progress:
        baskets, _ = supermarket()
        reading = mdlframe.read(baskets, layout="basket", aside=output.map_columns() or ())
        reading = replace(reading, name="A generated supermarket")
        output.check(reading)
        result = mdlframe.find_components(
            reading,
            compressor=coding.compressor,
            seed=seed,
            jobs=jobs,
            progress=progress,
            options=coding.options(),
        )
    status = output.deliver(result)
    tell("Now try your own data: mdlframe components FILE -o DIR")
    return status
