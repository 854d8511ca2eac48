"""What is known of English naming: titles, given names, nicknames, and the words that stand around names."""

from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import yaml

MALE, FEMALE = "male", "female"
MR, MRS, MISS = "mr", "mrs", "miss"


class Title(NamedTuple):
    """A title in its usual spelling, with the gender that it shows, if any."""

    word: str = ""
    gender: str | None = None


@cache
def words(name: str) -> frozenset[str]:
    """Returns one of the lists in english.yaml."""
    return frozenset(_data()[name].split())


@cache
def titles() -> dict[str, Title]:
    """Returns the title that each spelling stands for."""
    return {
        spelling: Title(spellings.partition("/")[0], gender if gender in (MALE, FEMALE) else None)
        for gender, listed in _data()["titles"].items()
        for spellings in listed.split()
        for spelling in spellings.split("/")
    }


def gender_of(given: str) -> str | None:
    return next((gender for gender in (MALE, FEMALE) if given in words(f"{gender}_names")), None)


def is_nickname(short: str, given: str) -> bool:
    """Whether one name is a customary short form of another."""
    return short in _data()["nicknames"].get(given, "").split()


def is_clipped(short: str, given: str) -> bool:
    """Whether one name could be another cut short, as Gil and Gilly are of Gilbert."""
    stem = short.removesuffix("ie").removesuffix("y")
    stems = {short, stem, stem[:-1] if stem[-1:] == stem[-2:-1] else stem}
    return len(short) < len(given) - 1 and any(len(one) > 2 and given.startswith(one) for one in stems)


@cache
def _data() -> dict[str, Any]:
    return dict(yaml.safe_load(files(__package__).joinpath("english.yaml").read_text(encoding="utf-8")))
