"""The pieces of inline SVG. Text is escaped as it goes in."""

import math
from collections.abc import Iterable
from unicodedata import east_asian_width

from markupsafe import Markup

from mdlframe.wording import visible

_PALETTE = ("#3b76c4", "#e8871e", "#3a9d5d", "#d1495b", "#8e63c9", "#17a2b0", "#c9a30e", "#d66fb0")


def colour(number: int) -> str:
    if number < len(_PALETTE):
        return _PALETTE[number]
    return f"hsl({number * 137.5 % 360:.0f} 55% {32 + 7 * (number % 3)}%)"


def text_width(content: str) -> float:
    """A generous guess at the pictures' font size, since the reader's font is not known."""
    return sum(map(_letter_width, visible(content)))


def _letter_width(letter: str) -> float:
    if letter in " ,.:;'-/()fijlrtI":
        return 4.7
    if letter in "mwMW…%@" or east_asian_width(letter) in "WF":
        return 12.2
    return 10.1 if letter in "=+<>#&~" else 9.0 if letter.isupper() else 7.6


def shortened(content: str, most: int) -> str:
    return content[: most - 1] + "…" if len(content) > most else content


def tag(name: str, *children: str, **attributes: object) -> Markup:
    """In attribute names, `_` stands for `-`, and `kind` for `class`."""
    pairs = Markup().join(
        Markup(' {}="{}"').format(
            "class" if key == "kind" else key.replace("_", "-"),
            round(value, 2) if isinstance(value, float) else value,
        )
        for key, value in attributes.items()
    )
    inner = Markup().join(c if isinstance(c, Markup) else visible(c) for c in children)
    return Markup("<{0}{1}>{2}</{0}>").format(name, pairs, inner)


def label(
    content: str, x: float, y: float, anchor: str = "start", most: int = 99, **more: object
) -> Markup:
    """Text centred on `y`. Past `most` letters it is cut, and shown whole on hovering."""
    parts = [shortened(content, most), tag("title", content)] if len(content) > most else [content]
    return tag("text", *parts, x=x, y=y + 4, text_anchor=anchor, **more)


def picture(title: str, width: float, height: float, parts: Iterable[Markup]) -> Markup:
    width, height = math.ceil(width), math.ceil(height)
    size = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    return tag("svg", *parts, **size, style=f"--width:{width}px", role="img", aria_label=title)


def ticks(low: float, high: float, most: int = 5, least_step: float = 0) -> list[float]:
    """Round numbers between `low` and `high`."""
    rough = max((high - low) / most, least_step) or 1
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
