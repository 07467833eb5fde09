"""Short names for components, in the words of the user's own data."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mdlframe.results.profile import Profile
from mdlframe.results.traits import Trait

_WIDTH = 56
_WORDS = 3
_YES_NO = (("1", "0"), ("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f"))
_LESSER = 0.6  # what most rows have names them better than what they lack, or what few have


def names_of(profile: Profile, traits: Sequence[Sequence[Trait]]) -> list[str]:
    """A name for each component, from its strongest traits. No two are the same."""
    wording = _yes_no_wording(profile)
    phrases = [list(dict.fromkeys(_phrases(own, wording))) for own in traits]
    names = [_name(own) for own in phrases]
    for words in range(2, 2 * _WORDS):
        uses = Counter(frozenset(name) for name in names)
        names = [
            list(dict.fromkeys(name + own))[: max(words, len(name))]
            if uses[frozenset(name)] > 1
            else name
            for name, own in zip(names, phrases, strict=True)
        ]
    return distinct_names([", ".join(name) for name in names])


def distinct_names(names: Sequence[str]) -> list[str]:
    uses = Counter(names)
    return [
        f"component {number}" if not name else f"{name} ({number})" if uses[name] > 1 else name
        for number, name in enumerate(names)
    ]


def _yes_no_wording(profile: Profile) -> dict[str, str]:
    """For the columns that hold only yes and no: `fins` for `fins=1`, `no fins` for `fins=0`."""
    wording: dict[str, str] = {}
    for items in profile.values.values():
        item_of = {name.rpartition("=")[2].lower(): name for name in profile.names(items)}
        for yes, no in _YES_NO:
            if item_of.keys() == {yes, no}:
                column = item_of[yes].rpartition("=")[0]
                wording |= {item_of[yes]: column, item_of[no]: f"no {column}"}
    return wording


def _phrases(traits: Sequence[Trait], wording: dict[str, str]) -> Iterator[str]:
    commonest = max((trait.inside for trait in traits), default=0)

    def weight(trait: Trait) -> float:
        absent = trait.inside < trait.outside or wording.get(trait.items[0], "").startswith("no ")
        seldom = trait.outside < trait.inside < commonest / 2
        return trait.bits * (_LESSER if absent else 1) * (_LESSER if seldom else 1)

    for trait in sorted(traits, key=weight, reverse=True):
        if trait.either:
            yield trait.text()
        elif trait.inside < trait.outside:
            yield f"no {trait.items[0]}" if trait.inside < 0.05 else f"less {trait.items[0]}"
        else:
            words = [wording.get(item, item) for item in trait.items]
            yield " + ".join(words if len(" + ".join(words)) <= _WIDTH // _WORDS else words[:2])


def _name(phrases: list[str]) -> list[str]:
    name = phrases[:1]
    for phrase in phrases[1 : _WORDS + 1]:
        if len(name) < _WORDS and len(", ".join([*name, phrase])) <= _WIDTH:
            name.append(phrase)
    return name
