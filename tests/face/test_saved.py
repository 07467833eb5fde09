import copy
import json
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import mdlframe
from mdlframe.demo import supermarket
from mdlframe.results.files import RESULT_FILES, write_whole
from tests.face.conftest import animal_rows, read_rows, write_rows

VERSION_1 = Path(__file__).parent / "version_1"


def test_a_new_process_repeats_the_labels_also_with_the_columns_reversed(run, animals, tmp_path):
    run("components", animals, "--label", "kind", "-o", "out")
    path = write_rows(tmp_path / "reversed.csv", [row[:-2][::-1] for row in animal_rows()])
    main = "from mdlframe.cli import main; main()"
    command = [sys.executable, "-c", main, "assign", "out/model.json", path, "--json"]
    assigned = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    rows = read_rows("out/rows.csv")
    assert assigned["labels"] == [int(row["component"]) for row in rows]
    assert assigned["bits"] == pytest.approx([float(row["bits"]) for row in rows], abs=1e-6)
    assert rows[0]["id"] == "A000"


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"compressor": "slim", "k": 4},
        {"method": "data-driven", "k": 12, "restarts": 1, "minsup": 5},
        {"method": "model-driven", "k": 6, "minsup": 10},
    ],
    ids=str,
)
def test_a_loaded_model_repeats_labels_and_bits_exactly(baskets, tmp_path, arguments):
    result = mdlframe.find_components(baskets, jobs=1, **arguments)
    result.save(tmp_path / "model.json")
    assigned = mdlframe.load(tmp_path / "model.json").assign(baskets, jobs=2)
    assert np.array_equal(assigned, result.labels)
    assert assigned.bits.tolist() == result.rows.bits.tolist()
    assert (np.diff(np.bincount(result.labels)) <= 0).all()


@pytest.mark.parametrize("compressor", ["tight", "tight-sized", "krimp", "slim"])
def test_version_1_files_give_what_they_always_gave(compressor):
    expected = json.loads((VERSION_1 / "expected.json").read_text(encoding="utf-8"))[compressor]
    assigned = mdlframe.load(VERSION_1 / f"{compressor}.json").assign(expected["lines"])
    assert assigned.labels.tolist() == expected["labels"]
    assert assigned.bits == pytest.approx(expected["bits"])


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: "", "not a saved model"),
        (lambda text: "[1, 2]", "not a saved model"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "upgrade mdlframe"),
        (lambda text: text.replace('"compressor": "tight"', '"compressor": "gone"'), "'gone'"),
        (lambda text: text.replace('"precedence":1', '"precedence":0'), "precedences"),
    ],
)
def test_a_bad_model_gets_a_clear_error(run, kinds, animals, damage, words):
    Path("model.json").write_text(damage(kinds.mixture.text()), encoding="utf-8")
    status, _, error = run("assign", "model.json", animals)
    assert (status, error.count("\n")) == (2, 1)
    assert words in error


def places(node):
    """Every (container, key) in a JSON document, but only the start of each list."""
    keys = (
        node if isinstance(node, dict) else range(len(node))[:2] if isinstance(node, list) else ()
    )
    for key in keys:
        yield node, key
        yield from places(node[key])


@pytest.mark.parametrize("compressor", ["tight", "tight-sized", "krimp"])
def test_no_damaged_value_gives_a_traceback(run, compressor):
    saved = json.loads((VERSION_1 / f"{compressor}.json").read_text(encoding="utf-8"))
    lines = json.loads((VERSION_1 / "expected.json").read_text(encoding="utf-8"))[compressor][
        "lines"
    ]
    random, refusals = Random(0), 0
    for number in range(len(list(places(saved)))):
        for wrong in random.sample([None, -1, 10**9, 0.5, "x", [], [[7]], {}, True], 3):
            damaged = copy.deepcopy(saved)
            holder, key = list(places(damaged))[number]
            holder[key] = wrong
            Path("model.json").write_text(json.dumps(damaged))
            try:
                mixture = mdlframe.load("model.json")
                assert np.isfinite(mixture.assign(lines, jobs=1).bits).all()
                mixture.explain(lines, 0)
            except mdlframe.MdlframeError:
                refusals += 1
    assert refusals


def test_a_model_from_compare_classifies(run, animals, tmp_path):
    run("compare", animals, "--label", "kind", "-o", "out")
    header, *rows = animal_rows(30, seed=1)
    path = write_rows(tmp_path / "new.csv", [row[:-3] for row in [header, *rows]])
    assigned = run("assign", "out", path, "--json", "-o", "out").json
    assert [assigned["names"][label] for label in assigned["labels"]] == [row[-3] for row in rows]
    assert [row["name"] for row in read_rows("out/assigned.csv")] == [row[-3] for row in rows]
    assert "100.0% of the rows" in run("assign", "out", animals).out


@pytest.mark.parametrize("compressor", ["tight", "krimp"])
def test_unknown_items_cost_finite_bits_and_are_reported(compressor):
    result = mdlframe.compare(*supermarket(300), compressor=compressor)
    rows = [["beer", "crisps"], ["beer", "crisps", "caviar"]]
    assigned = result.assign(rows)
    assert assigned.bits[0] < assigned.bits[1] < np.inf
    assert "'caviar'" in assigned.notices[-1]
    assert [len(result.explain(rows, row).notices) for row in (0, 1)] == [0, 1]


def test_explain_agrees_with_assign(run, animals):
    run("components", animals, "-o", "out")
    explained = run("explain", "out", animals, "--row", "A003", "--json").json
    row = read_rows("out/rows.csv")[3]
    chosen = explained["components"][explained["component"]]
    assert explained["component"] == int(row["component"])
    assert chosen["bits"] == pytest.approx(float(row["bits"]), abs=1e-6)
    assert {i for e in chosen["cover"] for i in e["items"]} == set(explained["text"].split(", "))
    assert sum(c["probability"] for c in explained["components"]) == pytest.approx(1)
    assert "home=water" in run("explain", "out", animals, "--row", "A003").out
    assert "'A000'" in run("explain", "out", animals, "--row", "B1").err


def test_rows_of_another_distribution_rank_as_outliers():
    result = mdlframe.find_components(supermarket(1500)[0], jobs=1)
    random, rows = Random(0), supermarket(1980, seed=1)[0]
    products = result.reading.dataset.items
    strangers = [random.sample(products, len(random.choice(rows)) + 3) for _ in range(20)]
    scores = result.assign(rows + strangers).outlier_scores
    assert roc_auc_score([0] * len(rows) + [1] * 20, scores) >= 0.95


@pytest.mark.parametrize("name", RESULT_FILES[:3])
def test_the_input_is_never_overwritten(run, tmp_path, name):
    path = write_rows(tmp_path / name, supermarket(50)[0])
    before = path.read_bytes()
    assert "is an input" in run("components", name, "--reader", "text", "-o", ".").err
    result = mdlframe.find_components(mdlframe.read(path, reader="text"))
    for save in (result.save, result.mixture.save):
        with pytest.raises(mdlframe.InputError, match="is an input"):
            save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == before


def test_files_are_written_whole_or_not_at_all(tmp_path):
    def fill_the_disk(file):
        file.write("half")
        raise OSError(28, "No space left on device")

    old = tmp_path / "old.txt"
    old.write_text("old")
    with pytest.raises(mdlframe.InputError, match="No space left"):
        write_whole({old: lambda file: file.write("new"), tmp_path / "new.txt": fill_the_disk})
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")
