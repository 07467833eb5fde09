"""Both methods of the 2009 paper, left to choose k."""

from benchmarks.harness import Section, measure
from benchmarks.papers.published import DATA_DRIVEN, MODEL_DRIVEN, PAGE, TIMING, beside, components


def run() -> Section:
    rows = []
    for method, published in (("model-driven", MODEL_DRIVEN), ("data-driven", DATA_DRIVEN)):
        for name in MODEL_DRIVEN:
            ours = measure(components, name, method, None, repeats=1)
            rows.append((method, name, *beside(ours.result[:2], published[name][:2]), ours.cpu))
    return Section(
        "Both methods without k",
        "With the defaults: at most 40 model-driven components, and at most 256 data-driven ones "
        "with two restarts at each k. The paper's model-driven search stopped at k = 2 on adult, "
        "30 on anneal, 7 on chess-krk, 15 on mushroom, 20 on nursery and 40 on pageblocks. "
        + TIMING,
        ("Method", "Data", "k", "Paper", "Gain %", "Paper", "Seconds"),
        rows,
        page=PAGE,
    )
