"""A generated supermarket, for trying mdlframe with no file at hand."""

import math
from random import Random
from typing import NamedTuple


class Household(NamedTuple):
    """Each habit is a set of products bought together; a taste is a product bought on its own."""

    share: float
    habits: tuple[tuple[str, ...], ...]
    tastes: tuple[str, ...]


HOUSEHOLDS = {
    "young family": Household(
        0.30,
        (("diapers", "baby wipes"), ("cereal", "milk"), ("fish fingers", "frozen peas")),
        ("baby food", "apple juice", "yogurt", "biscuits", "ice cream", "carrots", "pasta"),
    ),
    "student": Household(
        0.25,
        (("instant noodles", "energy drink"), ("beer", "crisps"), ("pasta", "tomato sauce")),
        ("frozen pizza", "cola", "beer", "cereal", "ice cream", "chocolate", "rice"),
    ),
    "pensioner": Household(
        0.20,
        (("newspaper", "denture cream"), ("tea", "biscuits"), ("potatoes", "sausages", "cabbage")),
        ("marmalade", "tinned soup", "sherry", "yogurt", "carrots", "chocolate", "frozen peas"),
    ),
    "vegan": Household(
        0.15,
        (("oat milk", "granola"), ("tofu", "soy sauce", "rice"), ("hummus", "pitta")),
        ("lentils", "avocado", "spinach", "tofu", "tea", "carrots", "olives", "pasta"),
    ),
    "dinner host": Household(
        0.10,
        (("red wine", "brie"), ("salmon", "lemons", "dill"), ("steak", "asparagus")),
        ("olives", "baguette", "candles", "avocado", "potatoes", "chocolate", "beer"),
    ),
}
STAPLES = ("milk", "bread", "eggs", "bananas", "apples", "coffee", "onions", "toilet paper")

# Chances on a trip of the usual size. A household's first habit is its strongest.
_HABITS, _TASTE, _STAPLE, _WHIM = (0.5, 0.4, 0.3), 0.22, 0.2, 0.012
_FORGOTTEN = 0.07


def supermarket(baskets: int = 4000, seed: int = 0) -> tuple[list[list[str]], list[str]]:
    """The baskets, and the kind of household that bought each."""
    random = Random(seed)
    shelves = sorted(
        {p for h in HOUSEHOLDS.values() for products in (*h.habits, h.tastes) for p in products}
    )
    kinds = random.choices(list(HOUSEHOLDS), [h.share for h in HOUSEHOLDS.values()], k=baskets)
    return [_basket(random, HOUSEHOLDS[kind], shelves) for kind in kinds], kinds


def _basket(random: Random, household: Household, shelves: list[str]) -> list[str]:
    basket: set[str] = set()
    while len(basket) < 2:
        trip = random.gammavariate(5, 1 / 4)  # from a quick stop to the weekly shop

        def bought(chance: float, trip: float = trip) -> bool:
            return random.random() > math.pow(1 - chance, trip)

        for habit, chance in zip(household.habits, _HABITS, strict=True):
            if bought(chance):
                basket.update(product for product in habit if random.random() > _FORGOTTEN)
        for products, chance in ((household.tastes, _TASTE), (STAPLES, _STAPLE), (shelves, _WHIM)):
            basket.update(product for product in products if bought(chance))
    return sorted(basket)
