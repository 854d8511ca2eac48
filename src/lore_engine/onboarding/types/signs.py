"""A sign of a note's type, the words that make one, and how several are weighed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum, auto
from importlib.resources import files
from typing import NamedTuple

import yaml

from lore_engine.model.spec import Spec
from lore_engine.onboarding.vocabulary import (
    ONTOLOGY,
    Names,
    family,
    singular,
    type_called,
    words_of,
)

REMARK = re.compile(r"(?<=\w) *[(\[].*")
LEAST_WEIGHT = 1


class SignWords(Spec):
    """The contents of signs.yaml."""

    kind_keys: Names
    trades: Names
    roles: Names
    folders: dict[str, Names]
    plain_places: Names
    names: dict[str, Names]
    doubtful: dict[str, Names]
    first_words: dict[str, Names]
    parts: dict[str, Names]
    named_as: dict[str, Names]
    indexes: Names
    overviews: Names
    filing: Names


SIGNS = SignWords.model_validate(
    yaml.load(files(__package__).joinpath("signs.yaml").read_text(encoding="utf-8"), yaml.CBaseLoader)
)


class Source(IntEnum):
    """Where a sign is found. Between types of one family, an earlier source decides."""

    STATED = auto()
    TAG = auto()
    KIND = auto()
    NAME = auto()
    FOLDER = auto()
    OPENING = auto()
    NAMED_AS = auto()
    PARTS = auto()
    HINT = auto()


class Sign(NamedTuple):
    """One reason to give a note a type. `pattern` says the same under `notes.types`, if any can."""

    source: Source
    type: str
    weight: float
    pattern: str = ""
    is_final: bool = False
    """Whether it rules out any narrower type."""


def verdict(signs: Iterable[Sign]) -> str:
    """Returns the narrowest type that the signs agree on, in the family that has the most weight."""
    signs = sorted(signs, key=lambda sign: (sign.source, -sign.weight))
    strongest = {(family(sign.type), sign.source): sign.weight for sign in reversed(signs)}
    weights: dict[str, float] = defaultdict(float)
    for (name, _), weight in strongest.items():
        weights[name] += weight
    found = max((family(sign.type) for sign in signs), key=weights.__getitem__, default="")
    if weights[found] < LEAST_WEIGHT:
        return ""
    for sign in signs:
        if ONTOLOGY.is_a(sign.type, found):
            found = sign.type
            if sign.is_final:
                break
    return found


def type_in(text: str) -> str | None:
    """Returns the type that a value names, as `Small Town` and `Tavern / Inn` do."""
    first = re.split(r"[,/;&]| - ", REMARK.sub("", text))[0]
    return type_called(text) or type_called(first) or type_called(head_of(words_of(first)))


def head_of(words: Sequence[str]) -> str:
    return words[words.index("of", 1) - 1] if "of" in words[1:] else "".join(words[-1:])


def having(word: str, table: Mapping[str, Sequence[str]]) -> list[str]:
    return [type_name for type_name, words in table.items() if word in words]


def is_plural(word: str) -> bool:
    return singular(word) != word or word in ("people", "bestiary", "atlas", "gazetteer", "timeline")
