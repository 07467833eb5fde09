from mdlframe.cli.groups import AsJson, Coding, File, Input, UnusedJobs
from mdlframe.cli.output import print_json, print_report, watching


def inspect(
    file: File, *, as_json: AsJson = False, source: Input, coding: Coding, jobs: UnusedJobs = None
) -> None:
    """Show what is read from FILE."""
    from mdlframe.records import TRANSACTIONS
    from mdlframe.registry import installed
    from mdlframe.report.reading import reading_json, reading_report

    with watching():
        if coding.compressor:
            kind = coding.kind(coding.compressor)
        else:
            kind = installed().readers[source.reader].makes if source.reader else TRANSACTIONS
        reading = source.read(file, kind=kind)
    if as_json:
        print_json(reading_json(reading))
    else:
        print_report(reading_report(reading))
