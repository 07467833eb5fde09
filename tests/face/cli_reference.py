"""Writes docs/cli.md from the commands themselves: `python -m tests.face.cli_reference`."""

from pathlib import Path

from typer.main import get_command

from mdlframe.cli import app
from mdlframe.cli.groups import Coding, Input
from mdlframe.cli.output import Output

PAGE = Path(__file__).parents[2] / "docs" / "cli.md"
GROUPS = {"Output options": Output, "Compressor options": Coding, "Input options": Input}
HEAD = """# Command line

<!-- Written by `python -m tests.face.cli_reference`; edit the commands, not this page. -->

The exit status is 0, or 2 for bad input or usage, or 130 after Ctrl-C. The answer goes to standard
output; progress and errors go to standard error, and with `--json` so do the notices.
[Reports](reports.md#json) lists the JSON keys.
"""


def table(parameters):
    rows = []
    for parameter in parameters:
        is_option = parameter.param_type_name == "option"
        names = ", ".join([*parameter.opts, *parameter.secondary_opts]) if is_option else ""
        usage = f"{names} {parameter.metavar or ''}".strip().replace("|", "\\|")
        rows.append(f"| `{usage}` | {parameter.help} |\n")
    return "\n| Argument or option | Meaning |\n|---|---|\n" + "".join(rows) if rows else ""


def reference():
    text, shared = HEAD, {}
    for name, command in get_command(app).commands.items():
        own, links = {p.name: p for p in command.params if not p.hidden}, []
        for title, group in GROUPS.items():
            if own.keys() >= group.__dataclass_fields__.keys():
                shared[title] = [own.pop(field) for field in group.__dataclass_fields__]
                links.append(f"[{title.lower()}](#{title.lower().replace(' ', '-')})")
        text += f"\n## `mdlframe {name}`\n\n{command.help}\n{table(own.values())}"
        text += f"\nIt also takes: {', '.join(links)}.\n" * bool(links)
    return text + "".join(f"\n## {title}\n{table(shared[title])}" for title in GROUPS)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
