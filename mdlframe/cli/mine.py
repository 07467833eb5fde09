import json
import sys
from itertools import chain, islice
from typing import Annotated

from mdlframe.cli.groups import AsJson, File, Input, Jobs, MinerName, Minsup, option
from mdlframe.cli.output import tell, watching


def mine(
    file: File,
    *,
    minsup: Minsup = None,
    miner: MinerName = None,
    count: Annotated[bool, option("--count", help="Print only how many sets there are.")] = False,
    as_json: AsJson = False,
    source: Input,
    jobs: Jobs = None,
) -> None:
    """List frequent item sets, one a line, as `a b c (support)`."""
    from mdlframe import runtime
    from mdlframe.api.patterns import MOST_WRITTEN, Mining

    # Nothing is written while the progress bar shows.
    with watching() as progress, runtime.running(jobs, progress):
        reading = source.read(file)
        runtime.progress("Mining")
        mining = Mining.of(reading, "auto" if minsup is None else minsup, miner or "eclat")
        for notice in reading.notices:
            tell(notice)
        head = {"minsup": mining.minsup, "notices": list(reading.notices)}
        if count:
            head["count"] = mining.count()
        else:
            from mdlframe.results.itemsets import write_json_objects, write_lines

            rest = mining.batches(MOST_WRITTEN)
            batches = chain(list(islice(rest, 1)), rest)
    if count:
        print(json.dumps(head) if as_json else head["count"])
        return
    out = sys.stdout.buffer
    with watching(bar=False):
        if as_json:
            out.write(json.dumps(head)[:-1].encode() + b', "itemsets": [')
            sets = write_json_objects(mining.data.items, batches, out)
            out.write(b'], "count": %d}\n' % sets)
        else:
            write_lines(mining.data.items, batches, out)
    out.flush()
