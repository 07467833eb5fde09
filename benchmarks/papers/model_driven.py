"""Table 2 of the 2009 paper."""

from benchmarks.harness import Section
from benchmarks.papers.published import MODEL_DRIVEN, methods_section


def run() -> Section:
    return methods_section(
        "2009, Table 2: model-driven components",
        "With `-k` set to the paper's. Our k counts the components that end up with rows.",
        "model-driven",
        MODEL_DRIVEN,
    )
