"""Small generated databases, and ways to save and compare them."""

import csv
import io
import random

from mdlframe.data import Source, read

GOODS = [
    *("whole milk", "rye bread", "tea", "jam", "butter", "eggs", "ice cream", "café au lait"),
    *("apples", "pears", "rice", "pasta", "olive oil", "salt", "sugar", "soap", "beer", "wine"),
]


def baskets(count=60, sizes=(1, 2, 3, 4, 5), goods=GOODS, seed=0):
    rng = random.Random(seed)
    return [rng.sample(goods, rng.choice(sizes)) for _ in range(count)]


def people(count=60, seed=0):
    rng = random.Random(seed)
    rows = [
        [
            f"P{number:03}",
            rng.choice(["red", "green", "dark blue"]),
            rng.choice(["red", "green", "grey"]),
            str(rng.randint(18, 80)),
            f"{rng.uniform(1, 3000):.2f}",
            f"2024-03-{rng.randint(1, 28):02}",
            rng.choice(["yes", "no"]),
        ]
        for number in range(count)
    ]
    return [["person", "door", "roof", "age", "spent", "joined", "member"], *rows]


def order_lines(orders, header=("order_id", "product", "quantity")):
    lines = [
        [str(1001 + number), item, str(1 + len(item) % 3)][: len(header)]
        for number, order in enumerate(orders)
        for item in order
    ]
    return [list(header), *lines]


def one_hot(orders, yes="1", no="0"):
    return [GOODS, *([yes if item in order else no for item in GOODS] for order in orders)]


def padded(rows, filler=""):
    width = max(map(len, rows))
    return [[*row, *[filler] * (width - len(row))] for row in rows]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def read_text(text, name="data.csv", **options):
    text = text if isinstance(text, str) else saved(text)
    return read(Source(name, text.encode()), **options)


def sets(reading):
    data = reading.dataset
    return [set(data.names(data.row(row))) for row in range(len(data))]


def as_sets(rows):
    return [set(map(str, row)) for row in rows]


def supports(reading):
    return dict(zip(reading.dataset.items, reading.dataset.supports.tolist(), strict=True))


def told(reading, words):
    return any(words in notice for notice in reading.notices)
