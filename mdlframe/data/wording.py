"""The user's cells and headings, quoted as notices and errors put them."""

from collections.abc import Sequence

from mdlframe import wording


def quoted(text: str) -> str:
    """The user's text on one short line, with control characters spelt out."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def listed(texts: Sequence[str], most: int = 8) -> str:
    return wording.listed([*map(quoted, texts[:most]), *texts[most:]], most)
