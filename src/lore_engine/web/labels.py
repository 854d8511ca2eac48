"""Dates, types and keys as a reader would write them."""

import re

from lore_engine.model.names import snake
from lore_engine.time.date import UNKNOWN, Date
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_DOTTED = re.compile(r"(?:(\w+)\.)?\byear_(-?\d+)(?:\.month_(\d{1,4})\b(?:\.day_(\d+))?|\.([a-z]\w*))?")
_WITHIN_YEAR = re.compile(r"(?<=\d)\.(?!year_)[a-z][\w.]*")
_PLURALS = {"Person": "People", "NPC": "NPCs", "DomainEntity": "Records", "Species": "Species"}


def date(view: View, when: Date) -> str:
    """`3rd_age.year_385.month_1.day_2` is `2 Hammer 385 TA`."""
    eras, _ = _names(view)
    return eras[when.label][0] if when.label in eras else with_dates(view, when.label)


def with_dates(view: View, text: str) -> str:
    eras, months = _names(view)

    def in_words(dotted: re.Match[str]) -> str:
        era, year, month, day, feast = dotted.groups()
        if (era and era not in eras) or (month and not 0 < int(month) <= len(months)):
            return dotted[0]
        within = months[int(month) - 1] if month else feast and label(feast)
        return " ".join(filter(None, (day, within, year, era and eras[era][1])))

    return _DOTTED.sub(in_words, text)


def era_name(view: View, era: str) -> str:
    return _names(view)[0].get(era, ("",))[0]


def _names(view: View) -> tuple[dict[str, tuple[str, str]], list[str]]:
    """Each era's name and what follows a year of it, and the months."""

    def gather() -> tuple[dict[str, tuple[str, str]], list[str]]:
        described = view.calendar.describe()
        eras = {era["id"]: (era["name"], [*era["short"], era["name"]][0]) for era in described["eras"]}
        return eras, [month["name"] for month in described["months"]]

    return view.indexed("calendar words", gather)


def span(view: View, window: Window, ended: str = "ended") -> str:
    start, end = (date(view, one) if one and one.label != UNKNOWN.label else "" for one in window)
    if start and end:
        return start if start == end else _from_to(start, end)
    if window.end and not end:
        return f"{start} – ?" if start else ended
    return f"from {start}" if start else end and f"until {end}"


def _from_to(start: str, end: str) -> str:
    """Two years of one era name it once."""
    (first, _, era), (last, _, same_era) = start.partition(" "), end.partition(" ")
    are_years = first.isdecimal() and last.isdecimal() and not any(map(str.isdecimal, era.split()))
    return f"{first}–{end}" if are_years and era == same_era else f"{start} – {end}"


def lifetime(view: View, entity: Entity) -> str:
    """To the year."""
    ends = (entity.born, entity.died)
    years = Window(*(end and end._replace(label=_WITHIN_YEAR.sub("", end.label)) for end in ends))
    return span(view, years, "dead" if entity.is_a("Person", view.ontology) else "ended")


def label(key: str) -> str:
    """`MEMBER_OF` is `Member of`, and `PlayerCharacter` is `Player character`."""
    return key if key == "NPC" else snake(key).replace("_", " ").capitalize()


def plural(kind: str) -> str:
    if kind in _PLURALS:
        return _PLURALS[kind]
    word = label(kind)
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    if word.endswith(("ss", "sh", "ch", "x")):
        return word + "es"
    return word if word.endswith("s") else word + "s"


def initial(name: str) -> str:
    letters = (letter for letter in name.removeprefix("The ") if letter.isalnum())
    return next(letters, "·").upper()
