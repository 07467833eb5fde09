import csv
import json
from random import Random
from typing import NamedTuple

import pytest

import mdlframe
from mdlframe import cli
from mdlframe.demo import supermarket

KINDS = {
    "mammal": ("1", "0", "4", "land", (20, 90)),
    "bird": ("0", "1", "2", "air", (0.1, 3)),
    "fish": ("0", "0", "0", "water", (3, 20)),
}


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run a command in this process, in a new folder, on an 80-column screen."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return Outcome(cli.run([str(argument) for argument in arguments]), *capsys.readouterr())

    return run


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_rows(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def animal_rows(count=180, seed=0):
    """A header, then three kinds of animal in the shares 3 : 2 : 1, each in a region of its own."""
    random = Random(seed)
    rows = [["animal_id", "milk", "feathers", "legs", "home", "kg", "coat", "kind", "lat", "lon"]]
    for number in range(count):
        kind = ["mammal", "bird", "mammal", "fish", "bird", "mammal"][number % 6]
        *facts, weights = KINDS[kind]
        if random.random() < 0.1:
            facts[3] = random.choice(["land", "air", "water"])
        kg, coat = f"{random.uniform(*weights):.2f}", random.choice(["grey", "brown", "black"])
        place = (f"{random.gauss(40 + 8 * list(KINDS).index(kind), 2):.3f}" for _ in "xy")
        rows.append([f"A{number:03}", *facts, kg, coat, kind, *place])
    return rows


@pytest.fixture(scope="session")
def animals(tmp_path_factory):
    rows = [row[:-2] for row in animal_rows()]
    return write_rows(tmp_path_factory.mktemp("data") / "animals.csv", rows)


@pytest.fixture(scope="session")
def baskets(tmp_path_factory):
    return write_rows(tmp_path_factory.mktemp("data") / "baskets.csv", supermarket(600)[0])


@pytest.fixture(scope="session")
def kinds(animals):
    """The animals, split by their known kind."""
    return mdlframe.compare(animals, "kind", jobs=1)


def blocks(count, rows=12):
    """Groups of falling size that share only `bread`, with their labels."""
    groups = [(group, row) for group in range(count) for row in range(rows + (count - group) % 30)]
    data = [
        ["bread", f"tea {group}", f"jam {group}", f"bun {(group + row % 3) % count}"]
        for group, row in groups
    ]
    return data, [f"shop {group}" for group, _ in groups]
