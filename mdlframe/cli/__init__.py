"""The command line. Each command imports what it runs only when it runs, so that help is quick."""

import gc
import io
import sys
from collections.abc import Sequence

import typer

from mdlframe.cli import assign, compare, components, compress, demo, inspect, mine, plugins
from mdlframe.cli.groups import with_option_groups
from mdlframe.errors import MdlframeError
from mdlframe.interrupts import safe_interrupts

app = typer.Typer(
    name="mdlframe",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _command in (
    demo.demo,
    inspect.inspect,
    components.components,
    compare.compare,
    assign.assign,
    assign.explain,
    compress.compress,
    compress.sweep,
    mine.mine,
    plugins.plugins,
):
    app.command()(with_option_groups(_command))


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: bool = typer.Option(False, "--version", help="Show the version."),
) -> None:
    """Find the components of a database by compressing it, and say what sets each apart.

    Start with `mdlframe demo`, or with `mdlframe components FILE`.
    """
    if version:
        import mdlframe

        typer.echo(f"mdlframe {mdlframe.__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    try:
        with safe_interrupts():
            return app(arguments, prog_name="mdlframe", standalone_mode=False) or 0
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except MdlframeError as error:
        return _refuse(str(error))
    except Exception as error:
        # Typer has no public name for its usage errors in all the versions that we support.
        if hasattr(error, "format_message"):
            return _refuse(f"{error.format_message()} (see --help)")
        from mdlframe.registry import installed

        if blamed := installed().blame(error):
            return _refuse(str(blamed))
        raise


def _refuse(message: str) -> int:
    from mdlframe.wording import visible

    print(f"error: {visible(message)}", file=sys.stderr)
    return 2


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Importing numba makes millions of objects that never die; collecting among them is time lost.
    gc.set_threshold(200_000, 20, 50)
    status = run()
    gc.freeze()
    sys.exit(status)
