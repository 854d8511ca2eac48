"""Kinships and their everyday words, from `mother` to `second cousin once removed`."""

import re
from enum import IntEnum
from typing import NamedTuple

MALE, FEMALE = "male", "female"
Genders = tuple[str, str]
"""The genders of a relation's subject and object. Each is `MALE`, `FEMALE` or empty."""


class Bond(IntEnum):
    """What makes two people kin, the closest first."""

    BLOOD = 0
    HALF = 1
    ADOPTION = 2
    STEP = 3
    MARRIAGE = 4


class Kinship(NamedTuple):
    """What one person is to another: the generations `up` from the first to where their lines meet, and `down`."""

    up: int
    down: int
    bond: Bond = Bond.BLOOD
    vague: bool = False
    """A cousin of no stated degree."""

    @property
    def turned(self) -> "Kinship":
        """What the second is to the first."""
        return self._replace(up=self.down, down=self.up)

    @property
    def is_cousin(self) -> bool:
        return min(self.up, self.down) > 1

    @property
    def distance(self) -> int:
        return self.up + self.down + (self.bond >= Bond.STEP)

    def covers(self, other: "Kinship") -> bool:
        """Whether this one's word is true of the other: a half-sister is a sister, and an aunt's husband an uncle."""
        if self.is_cousin and other.is_cousin:
            fits = self.vague or (not other.vague and sorted(self[:2]) == sorted(other[:2]))
        else:
            fits = self[:2] == other[:2]
        return fits and other.bond in self.bonds

    @property
    def bonds(self) -> tuple[Bond, ...]:
        """The bonds that this one's word covers."""
        if self.bond is not Bond.BLOOD or self.distance == 1:
            return (self.bond,)
        is_uncle_or_nephew = min(self.up, self.down) == 1 and self.up != self.down
        return Bond.BLOOD, Bond.HALF, Bond.ADOPTION, *([Bond.MARRIAGE] if is_uncle_or_nephew else [])


PARENT, SIBLING, SPOUSE = Kinship(0, 1), Kinship(1, 1), Kinship(0, 0, Bond.MARRIAGE)
ADOPTER, HALF_SIBLING = Kinship(0, 1, Bond.ADOPTION), Kinship(1, 1, Bond.HALF)
BUILT_IN = {PARENT: "PARENT_OF", ADOPTER: "ADOPTIVE_PARENT_OF", SIBLING: "SIBLING_OF", SPOUSE: "SPOUSE_OF"}
"""The kinships that make up a family tree, and their relations."""

_GENDERS = (MALE, FEMALE, "")
_NOUNS = {
    (0, 0): ("husband", "wife", "spouse"),
    (0, 1): ("father", "mother", "parent"),
    (1, 0): ("son", "daughter", "child"),
    (1, 1): ("brother", "sister", "sibling"),
    (1, 2): ("uncle", "aunt", "uncle or aunt"),
    (2, 1): ("nephew", "niece", "nephew or niece"),
}
_MEANINGS = {
    noun.replace(" ", ""): (shape, gender)
    for shape, nouns in _NOUNS.items()
    for noun, gender in zip(nouns, _GENDERS, strict=True)
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_TIMES = (
    "once",
    "twice",
    *(f"{n} times" for n in ["three", "four", "five", "six", "seven", "eight", "nine", "ten"]),
)
_MOST_GREATS = 8
_BONDS = {"half": Bond.HALF, "step": Bond.STEP, "adoptive": Bond.ADOPTION, "adopted": Bond.ADOPTION}
_NTH = "|".join([*_ORDINALS, r"[1-9]\d?(?:st|nd|rd|th)"])
_REMOVES = "|".join([*_TIMES, r"[1-9]\d?times"]).replace(" ", "")
_WORD = re.compile(
    rf"(?P<bond>{'|'.join(_BONDS)})?(?P<nth>{_NTH})?"
    rf"(?:(?P<greats>(?:great){{,20}})(?P<grand>grand)?(?P<noun>{'|'.join(_MEANINGS)})"
    rf"|cousin(?:(?P<removes>{_REMOVES})removed)?)(?P<married>inlaw|bymarriage)?"
)


def term(kinship: Kinship, gender: str = "") -> str:
    """Returns the word for a kinship, which is neutral unless the gender is `MALE` or `FEMALE`."""
    word = _cousin(kinship) if kinship.is_cousin else _noun(kinship.up, kinship.down, gender)
    match kinship.bond:
        case Bond.HALF:
            return f"half-{word}"
        case Bond.ADOPTION:
            return f"adoptive {word}" if kinship.down else f"adopted {word}"
        case Bond.STEP:
            return f"step{word}" if max(kinship[:2]) == 1 else f"step-{word}"
        case Bond.MARRIAGE if kinship != SPOUSE:
            return f"{word}-in-law" if 0 in kinship[:2] or kinship[:2] == (1, 1) else f"{word} by marriage"
    return word


def _noun(up: int, down: int, gender: str) -> str:
    most = 2 if up and down else 1
    noun = _NOUNS[min(up, most), min(down, most)][_GENDERS.index(gender) if gender in _GENDERS else -1]
    greats = max(up, down) - 2
    prefix = "great-" * greats if greats <= _MOST_GREATS else f"{_nth(greats)} great-"
    if greats >= 0 and most == 1:
        prefix += "grand"
    return prefix + noun


def _cousin(kinship: Kinship) -> str:
    if kinship.vague:
        return "cousin"
    degree, removes = min(kinship[:2]) - 1, abs(kinship.up - kinship.down)
    times = _TIMES[removes - 1] if removes <= len(_TIMES) else f"{removes} times"
    return f"{_nth(degree)} cousin" + (f" {times} removed" if removes else "")


def _nth(number: int) -> str:
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


_COMMON: tuple[Kinship, ...] = (
    SIBLING,
    HALF_SIBLING,
    Kinship(0, 2),
    Kinship(1, 2),
    Kinship(2, 2, vague=True),
    SPOUSE,
    PARENT,
)
_COMMON += tuple(one._replace(bond=bond) for one in (PARENT, SIBLING) for bond in (Bond.STEP, Bond.MARRIAGE))
EVERYDAY = sorted(
    {
        term(way, gender).upper().replace("-", "_") + "_OF"
        for one in _COMMON
        for way in (one, one.turned)
        for gender in (MALE, FEMALE)
    }
)
"""The commonest relations between kin, to suggest."""


def read_term(word: str) -> tuple[Kinship, str] | None:
    """Returns the kinship and the gender that a word stands for, however its parts are joined."""
    found = _WORD.fullmatch(re.sub(r"[\s_-]", "", word.lower()))
    if not found or (found["bond"] and found["married"]):
        return None
    bond = Bond.MARRIAGE if found["married"] else _BONDS.get(found["bond"], Bond.BLOOD)
    nth = _number(found["nth"], _ORDINALS)
    if not found["noun"]:
        removes, up = _number(found["removes"], _TIMES), max(nth, 1) + 1
        return Kinship(up, up + removes, bond, vague=not (nth or removes)), ""
    (up, down), gender = _MEANINGS[found["noun"]]
    greats, grand = found["greats"].count("great"), bool(found["grand"])
    further = (nth or greats) + grand
    is_lineal = up + down == 1
    if (nth and greats != 1) or (is_lineal and (bond is Bond.HALF or (greats and not grand))):
        return None
    if up == down and (further or (bond and not up)):
        return None
    kinship = Kinship(up + further * (up > down), down + further * (down > up), bond)
    return (kinship if up or down else SPOUSE), gender


def _number(text: str | None, words: tuple[str, ...]) -> int:
    spelled = [word.replace(" ", "") for word in words]
    return spelled.index(text) + 1 if text in spelled else int(re.sub(r"\D", "", text or "0"))
