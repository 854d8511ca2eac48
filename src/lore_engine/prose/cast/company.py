"""The characters of a book while their names are being joined, and the tests that keep two of them apart."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lore_engine.prose.cast.names import Character, Name
from lore_engine.prose.cast.usage import Cue, gender_shown

_NEAR = 12
"""How many paragraphs apart two names may be, and still be in one conversation."""
_MOST_SLIPS = 3
"""How many signs of being two people may be put down to misreading, for names that are used often."""
_HABIT = 8
"""How many times the narrator must use a name for it to be their usual one for somebody."""


class Doubt(NamedTuple):
    """A name that may belong to any of some others' bearers."""

    name: Name
    others: Sequence[Name]


class Company:
    """Who bears each name so far. `known` has the id of the world's entity for a name, where it has one."""

    def __init__(self, names: Sequence[Name], known: Mapping[str, str]) -> None:
        self.names = sorted(names, key=lambda name: (-name.usage.count, name.usage.name))
        self.doubts: list[Doubt] = []
        self._bearers: dict[str, Character] = {}
        self._with_word: dict[str, list[Name]] = defaultdict(list)
        entities: dict[str, Character] = {}
        for name in self.names:
            bearer = Character([], known.get(name.usage.name))
            if bearer.known:
                bearer = entities.setdefault(bearer.known, bearer)
            bearer.names.append(name)
            self._bearers[name.usage.name] = bearer
            for word in dict.fromkeys(name.parts):
                self._with_word[word].append(name)

    def __getitem__(self, name: Name) -> Character:
        return self._bearers[name.usage.name]

    def __iter__(self) -> Iterator[Character]:
        return iter(dict.fromkeys(self._bearers.values()))

    def called(self, written: str) -> Character | None:
        return self._bearers.get(written)

    def with_word(self, word: str) -> Sequence[Name]:
        return self._with_word.get(word, ())

    def rivals(self, name: Name, others: Iterable[Name]) -> list[Character]:
        """Returns the bearers of other names who could also bear this one, the most mentioned first."""
        own = self[name]
        bearers = (one for one in dict.fromkeys(map(self.__getitem__, others)) if one is not own)
        return sorted((one for one in bearers if may_be_one(own, one)), key=lambda one: -one.count)

    def join(self, name: Name, other: Character) -> None:
        own = self[name]
        if own is not other and not (own.known and other.known):
            other.names += own.names
            other.known = other.known or own.known
            self._bearers.update((one.usage.name, other) for one in own.names)

    def ask(self, name: Name, others: Sequence[Character]) -> None:
        if others:
            self.doubts.append(Doubt(name, [other.names[0] for other in others]))


def may_be_one(one: Character, other: Character) -> bool:
    """Whether nothing shows two characters to be different people."""
    if one.known and other.known:
        return False
    genders = {_sure_gender(one), _sure_gender(other)} - {None}
    clashes = one.meets(other) + one.calls(other) + other.calls(one)
    return len(genders) < 2 and clashes <= min(_MOST_SLIPS, one.count // 25, other.count // 25)


def nearness(one: Character, other: Character) -> float:
    """Returns the share of one's mentions that have a mention of the other close by."""
    theirs = other.paragraphs

    def is_near(paragraph: int) -> bool:
        place = bisect_left(theirs, paragraph - _NEAR)
        return place < len(theirs) and theirs[place] <= paragraph + _NEAR

    return sum(map(is_near, one.paragraphs)) / max(one.count, 1)


def are_both_narrated(one: Character, other: Character) -> bool:
    """Whether the narrator is in the habit of using both names. For one person, a narrator keeps to one."""
    fewer, more = sorted((one, other), key=lambda character: character.cues[Cue.NARRATED])
    narrated = fewer.cues[Cue.NARRATED]
    is_usual = narrated * 5 > fewer.count * 2 or narrated * 4 > more.cues[Cue.NARRATED]
    return narrated >= _HABIT and is_usual


def _sure_gender(character: Character) -> str | None:
    cues = character.cues
    return character.stated_gender or (gender_shown(cues) if cues[Cue.HE] + cues[Cue.SHE] > 5 else None)
