"""The examples of the README and the manual run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from mdlframe.demo import supermarket
from tests.face import cli_reference
from tests.face.conftest import write_rows

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC_FILES = ("groceries.csv", "mushrooms.csv", "zoo.csv")


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(page):
    """Each `$ mdlframe ...` line, with the output that is shown under it."""
    pattern = r"^\$ mdlframe (.*)\n((?:(?!\$ ).*\n)*)"
    return [
        found for b in blocks(page, "console") for found in re.findall(pattern, b, re.MULTILINE)
    ]


def pages_with(examples):
    return pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda p: p.name)


def lay_out(folder, examples, request):
    write_rows(folder / "baskets.csv", supermarket()[0])
    write_rows(folder / "new.csv", supermarket(8, seed=1)[0])
    for name in PUBLIC_FILES:
        if name in examples:
            source = request.getfixturevalue("data_dir") / "files" / name
            (folder / name).write_bytes(source.read_bytes())


@pages_with(lambda page: blocks(page, "python"))
def test_python_examples_run(page, tmp_path, request):
    script = "\n".join(blocks(page, "python"))
    lay_out(tmp_path, script, request)
    (tmp_path / "example.py").write_text(script, encoding="utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pages_with(commands)
def test_commands_run(page, run, tmp_path, request):
    lay_out(tmp_path, str([command for command, _ in commands(page)]), request)
    for command, shown in commands(page):
        status, out, err = run(*shlex.split(command, comments=True))
        assert status == 0, f"{command}: {err}"
        if page.name == "README.md" and command.startswith("demo") and shown:
            assert out.strip() in shown


@pages_with(bool)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_command_line_reference_is_current():
    assert cli_reference.PAGE.read_text(encoding="utf-8") == cli_reference.reference()
