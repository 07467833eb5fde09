"""The engine imports no plugin, and plugins import only what the manual calls public."""

import ast
import re
from importlib.util import resolve_name

import pytest

from tests.kit.conftest import EXAMPLE, MANUAL, ROOT

SECTION = MANUAL.partition("## What a plugin may import")[2].partition("\n## ")[0]
PUBLIC = set(re.findall(r"`(mdlframe\.[\w.]+)`", SECTION))


def imports(source, package):
    """The dotted name of all that a source imports: anywhere in it, and by `import_module` too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{origin}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and re.search(
            "import_module|__import__", ast.unparse(node.func)
        ):
            yield from re.findall(r"mdlframe[\w.]*", ast.unparse(node.args[0]))
        elif isinstance(node, ast.Attribute) and re.match(
            r"(mdlframe|runtime)\._[^_]", ast.unparse(node)
        ):
            yield f"mdlframe.{ast.unparse(node).removeprefix('mdlframe.')}"


def is_module(name):
    path = ROOT.joinpath(*name.split("."))
    return path.is_dir() or path.with_suffix(".py").exists()


def breaches(source, package):
    own = package.partition(".")[0]
    for name in imports(source, package):
        top = name.partition(".")[0]
        if top.startswith("mdlframe_") and top != own:
            yield name
        elif top == "mdlframe" != own:
            module = name if is_module(name) else name.rpartition(".")[0]
            if module not in PUBLIC or "._" in name:
                yield name
        elif package.startswith("mdlframe.search") and name.startswith("mdlframe.data"):
            yield name


def test_no_module_breaks_the_rules():
    found, packages = {}, set()
    for root in (ROOT / "mdlframe", *ROOT.glob("plugins/*/mdlframe_*")):
        for path in root.rglob("*.py"):
            package = ".".join(path.parent.relative_to(root.parent).parts)
            packages.add(package)
            found[path] = list(breaches(path.read_text(encoding="utf-8"), package))
    example = (EXAMPLE / "mdlframe_markov.py").read_text(encoding="utf-8")
    found[EXAMPLE] = list(breaches(example, "mdlframe_markov"))
    assert {"mdlframe.search", "mdlframe_krimp", "mdlframe_mining", "mdlframe_tight"} <= packages
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("package", "source"),
    [
        ("mdlframe", "def late():\n    import mdlframe_krimp.table"),
        ("mdlframe.cli", "import_module('mdlframe_tight')"),
        ("mdlframe.search", "from ..data import Transactions"),
        ("mdlframe_krimp", "from mdlframe_mining import ECLAT"),
        ("mdlframe_krimp", "from mdlframe.runtime import _current"),
        ("mdlframe_krimp", "from mdlframe import runtime\nruntime._current"),
        ("mdlframe_krimp", "from mdlframe.search.problem import Problem"),
        ("mdlframe_krimp", "from mdlframe.data import cells"),
    ],
)
def test_each_kind_of_breach_is_caught(package, source):
    assert len(list(breaches(source, package))) == 1
