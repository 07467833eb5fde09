"""Table 3 of the 2009 paper."""

from benchmarks.harness import Section
from benchmarks.papers.published import DATA_DRIVEN, methods_section


def run() -> Section:
    return methods_section(
        "2009, Table 3: data-driven components",
        "The best of ten restarts, as in the paper, with `-k` set to the paper's. Our k counts the "
        "components that end up with rows.",
        "data-driven",
        DATA_DRIVEN,
    )
