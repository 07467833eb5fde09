"""`python -m benchmarks [SECTION ...]`: run sections, and rewrite their tables in the docs."""

import argparse
import pkgutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module

import benchmarks
from benchmarks import page
from benchmarks.harness import ROOT, Unavailable


def sections() -> Iterator[str]:
    for module in pkgutil.walk_packages(benchmarks.__path__, "benchmarks."):
        if module.name != "benchmarks.__main__" and hasattr(import_module(module.name), "run"):
            yield module.name.removeprefix("benchmarks.")


def main() -> int:
    known = list(sections())
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="SECTION",
        default=[name for name in known if "." not in name],
        help=f"{', '.join(known)}; `papers` is all its parts, and runs only when named",
    )
    parser.add_argument("--dry-run", action="store_true", help="leave the docs as they are")
    arguments = parser.parse_args()
    chosen = []
    for name in arguments.names:
        matches = [section for section in known if name in (section, section.partition(".")[0])]
        if not matches:
            parser.error(f"no section is named '{name}'; there are: {', '.join(known)}")
        chosen += matches
    if len(chosen) == 1:
        return run_section(chosen[0], arguments.dry_run)
    # A child's peak memory is never below its parent's, so no section may follow another in one.
    command = [sys.executable, "-m", "benchmarks", *["--dry-run"] * arguments.dry_run]
    return max(subprocess.call([*command, name], cwd=ROOT) for name in chosen)


def run_section(name: str, dry_run: bool) -> int:
    try:
        section = import_module(f"benchmarks.{name}").run()
    except (Unavailable, ModuleNotFoundError) as reason:
        print(f"{name} was not run: {reason}", file=sys.stderr)
        return 1
    print(page.markdown(name, section), flush=True)
    if not dry_run:
        page.write(ROOT / "docs", name, section)
    return 0


if __name__ == "__main__":
    sys.exit(main())
