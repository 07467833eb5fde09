import re
import sys
from pathlib import Path

import pytest

from mdlframe import cli
from mdlframe.registry import installed

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "mdlframe-markov"
MANUAL = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")


def manual_example(word):
    """The one Python example in the manual that holds a word."""
    [code] = [c for c in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL) if word in c]
    return code


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Make modules, given as source text, visible as a distribution with entry points."""
    site, modules = tmp_path / "site", []

    def install(**sources):
        info = site / "third_party-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: third-party\nVersion: 1\n")
        entries = [f"{name} = plugin_{name}" for name in sources]
        (info / "entry_points.txt").write_text("\n".join(["[mdlframe]", *entries]))
        for name, source in sources.items():
            (site / f"plugin_{name}.py").write_text(source, encoding="utf-8")
            modules.append(f"plugin_{name}")
        monkeypatch.syspath_prepend(site)
        installed.cache_clear()

    yield install
    for module in modules:
        sys.modules.pop(module, None)
    installed.cache_clear()


@pytest.fixture
def run(capsys):
    """Run a command, and give its exit status, output and errors."""

    def run(*arguments):
        status = cli.run([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def baskets(tmp_path):
    path = tmp_path / "baskets.csv"
    path.write_text("tea,jam,bun\nbeer,nuts\ntea,jam\nbeer,nuts,crisps\n" * 25)
    return path
