"""Print a mixed file to try the plugin on: `python make_lines.py > lines.txt`."""

import random

ENGLISH = "the of and to in is that it was for with as his they be at one have this from or had by"
FINNISH = "ja on ei se että hän oli mutta niin kuin minä tämä olla kanssa joka myös kun vain sitten"


def mixed_lines(count: int = 600, seed: int = 0) -> list[tuple[int, str]]:
    """Lines of English words, of Finnish words and of a server's log, each with its source."""
    rng = random.Random(seed)

    def line(source: int) -> str:
        if source < 2:
            return " ".join(rng.choices([ENGLISH, FINNISH][source].split(), k=rng.randint(6, 12)))
        page = rng.choice(["home", "cart", "search", "login"])
        return f"GET /{page}?id={rng.randrange(10_000)} 200 {rng.randrange(900)}ms"

    return [(source, line(source)) for source in rng.choices(range(3), k=count)]


if __name__ == "__main__":
    print("\n".join(text for _, text in mixed_lines()))
