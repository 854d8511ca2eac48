"""Dates, types and keys as a reader would write them."""

import re
from functools import lru_cache
from operator import attrgetter

from lore_engine.model.names import split_key
from lore_engine.model.template import Field
from lore_engine.time.date import UNKNOWN, Date
from lore_engine.time.labels import DateParts, only_year, reword_dates, without_repeats
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_PLURALS = {"Person": "People", "NPC": "NPCs", "DomainEntity": "Records", "Species": "Species"}
_INITIALS = frozenset({"AC", "CR", "DC", "DM", "GM", "HP", "ID", "NPC", "PC", "POV", "TV", "URL", "XP"})
_LABELS = {"started_at": "Began", "ended_at": "Ended", "valid_from": "From", "valid_until": "Until"}
_HEADINGS = {
    "CHILD_OF": "Parents",
    "SIBLING_OF": "Siblings",
    "SPOUSE_OF": "Married to",
    "PARENT_OF": "Children",
    "HAS_HEIR": "Heirs",
    "RULED_BY": "Rulers",
    "HAS_CAPITAL": "Capital",
    "HAS_MEMBER": "Members",
    "HAS_BRANCH": "Branches",
    "HAS_PART": "Parts",
    "HAS_LAYER": "Layers",
    "HAS_PATRON": "Patrons",
    "HAS_PRESENCE_OF": "Active here",
    "HAD_PARTICIPANT": "Took part",
    "PARTICIPATED_IN": "Took part in",
    "OCCURS_IN": "Took place in",
    "OF_SPECIES": "Species",
    "OF_CULTURE": "Culture",
}
_WORDS = {"true": "yes", "false": "no"}
_KEY = re.compile(r"[^\W\d_]+(?:_[^\W\d_]+)+")
_TITLE = re.compile(r"^(?:[Tt]he|Mr|Mrs|Ms|Miss|Dr)\.? (?=\w)")
_DOTLESS_WORD = re.compile(r"(?<![\w.])\w+(?![\w.])")


def date(view: View, when: Date) -> str:
    """`3rd_age.year_385.month_1.day_2` is `2 Hammer 385 TA`."""

    def worded() -> str:
        eras, text = _eras(view), without_repeats(when.label)
        if text in eras or not when.moment:  # The words of a moment are the author's own.
            text = _DOTLESS_WORD.sub(lambda word: eras.get(word[0], (word[0],))[0], text)
        return with_dates(view, text)

    return view.remembered(("date", when.label, bool(when.moment)), worded)


def value(view: View, text: str) -> str:
    """A property's value in words: `lawful_evil` is `lawful evil`, and an entity's id is its name."""
    if _KEY.fullmatch(text) and (text.islower() or text.isupper()):
        named = [entity for entity in view.entities.matching(text) if entity.id == text]
        return named[0].name() if named and named[0].name() != text else phrase(text)
    if "_" in text and text in _eras(view):
        return era_name(view, text)
    return _WORDS.get(text) or with_dates(view, text)


def with_dates(view: View, text: str) -> str:
    """The text with each dotted date in words. One that the calendar does not know stays as written."""
    eras = _eras(view)

    def in_words(parts: DateParts) -> str:
        month = view.calendar.month_name(parts)
        is_known_month = month or (parts.month is None and not parts.leap_day)
        if (parts.era and parts.era not in eras) or not is_known_month:
            return parts.text
        era = parts.era and eras[parts.era][1]
        return " ".join(str(word) for word in (parts.day, month, parts.year, era) if word not in (None, ""))

    return reword_dates(text, in_words)


def era_name(view: View, era: str) -> str:
    return _eras(view).get(era, ("",))[0]


def _eras(view: View) -> dict[str, tuple[str, str]]:
    """Each era's name and abbreviation, by id."""

    def gather() -> dict[str, tuple[str, str]]:
        eras = view.calendar.describe()["eras"]
        return {era["id"]: (era["name"], [*era["short"], era["name"]][0]) for era in eras}

    return view.cached_index("era names", gather)


def span(view: View, window: Window, ended: str = "ended") -> str:
    if window.start and window.end and (year := only_year(window.start.label, window.end.label)):
        return with_dates(view, year)
    start, end = (date(view, one) if one and one.label != UNKNOWN.label else "" for one in window)
    if start and end:
        return start if start == end else _from_to(start, end)
    if window.end and not end:
        return f"{start} – ?" if start else ended
    return f"from {start}" if start else end and f"until {end}"


def _from_to(start: str, end: str) -> str:
    """A range of dates. Two years of one era name the era once."""
    (first, _, era), (last, _, same_era) = start.partition(" "), end.partition(" ")
    are_years = first.isdecimal() and last.isdecimal() and not any(map(str.isdecimal, era.split()))
    return f"{first}–{end}" if are_years and era == same_era else f"{start} – {end}"


def lifetime(view: View, entity: Entity) -> str:
    """An entity's birth and death, to the year."""
    return view.remembered(("lifetime", entity.key), lambda: _lifetime(view, entity))


def _lifetime(view: View, entity: Entity) -> str:
    ends, to_year = (entity.born, entity.died), attrgetter("year_label")
    years = Window(*(end and end._replace(label=reword_dates(end.label, to_year)) for end in ends))
    if not entity.is_a("Person", view.ontology):
        return span(view, years, "ended")
    # Beside a tie, `from 1822` would read as the date of the tie.
    return re.sub(r"^until ", "died ", re.sub(r"^from ", "born ", span(view, years, "dead")))


def label(key: str) -> str:
    """`MEMBER_OF` is `Member of`, and `PlayerCharacter` is `Player character`."""
    words = _LABELS.get(key) or phrase(key)
    return words[:1].upper() + words[1:]


@lru_cache(maxsize=1024)
def phrase(key: str) -> str:
    """A key as it would stand within a sentence: `maxHP` is `max HP`."""
    words = split_key(key if " " in key.strip() else key.replace("-", "_").replace(".", "_")).split()
    return " ".join(word.upper() if word.upper() in _INITIALS else word.lower() for word in words) or key


def column(field: Field) -> str:
    """A field's heading. A reference is shown by name, so `location_id` is `Location`."""
    words = label(field.shown)
    return words.removesuffix(" ID") if field.type == "ref" else words


def heading(relation: str, toward: str = "") -> str:
    """What stands over the other ends of a relation. One with no inverse's name is read `toward` a name."""
    if not toward:
        return _HEADINGS.get(relation) or label(relation)
    return f"{label(relation)} {'by' if re.fullmatch('[A-Z]+ED', relation) else toward}"


def name(entity: Entity, at: Date | None = None) -> str:
    """An entity's name. One that is known only by an id such as `house_vyr` is `House Vyr`."""
    text = entity.name(at)
    return text.replace("_", " ").title() if text.islower() and _KEY.fullmatch(text) else text


def without_title(name: str) -> str:
    """`Mr. Darcy` is `Darcy`, and `the Lucases` is `Lucases`."""
    return _TITLE.sub("", name)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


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
    letters = (letter for letter in without_title(name) if letter.isalnum())
    return next(letters, "·").upper()
