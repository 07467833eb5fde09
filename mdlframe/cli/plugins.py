from mdlframe.cli.groups import AsJson
from mdlframe.cli.output import print_json, print_report, watching


def plugins(as_json: AsJson = False) -> None:
    """List what is installed, with each plugin's options."""
    from mdlframe.registry import installed
    from mdlframe.report.plugins import plugins_json, plugins_report

    with watching(bar=False):
        listing = plugins_json(installed())
    if as_json:
        print_json(listing)
    else:
        print_report(plugins_report(listing))
