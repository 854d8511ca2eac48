"""Facts in plain words, as they stand at the view's present."""

import re
from collections.abc import Callable
from functools import lru_cache

from lore_engine.model.claim import OBSERVATION
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import Date
from lore_engine.time.labels import DateParts, reword_dates
from lore_engine.time.window import Window
from lore_engine.view.fact import Fact
from lore_engine.view.secrecy.clock import Clock
from lore_engine.view.view import View

_STATES = re.compile(
    r"(at|of) .*|.* (of|by|via|after|from)|(related|betrothed|connected|adjacent) to|allied with"
    r"|(located|headquartered|buried) in"
)
"""The relations that need `is` before them. The others are verbs."""
_WITHOUT_ARTICLE = ("part of", "made of")
_ONE_OF_A_KIND = ("spouse of", "heir of", "capital of")
_PRESENT = re.compile(r"(\w*[^\Wsau]s)( .*|)")
_BARE_VERBS = {"possesses": "possess", "spies": "spy", "teaches": "teach"}


def relation_sentence(view: View, fact: Fact) -> str:
    subject, target = (view.entities[key].name(view.calendar.now) for key in (fact.subject, fact.object))
    phrase, window = _as_it_stands(view, fact)
    return _sentence(f"{subject} {phrase} {target}", view, fact, window)


def relation_words(view: View, fact: Fact) -> tuple[str, str]:
    """Returns what stands between the two parties in a relation's sentence, and what follows them."""
    phrase, window = _as_it_stands(view, fact)
    return phrase, _sentence("", view, fact, window)


def _as_it_stands(view: View, fact: Fact) -> tuple[str, Window]:
    pieces, (start, end) = view.pieces(fact), fact.window
    end = end or (pieces[-1].end if pieces else None)
    is_over = end is not None and Clock(view.calendar.now).is_past(end)
    return _phrase(fact.predicate, is_over), Window(start, end)


@lru_cache(maxsize=1024)
def _phrase(relation: str, is_over: bool) -> str:
    phrase = relation.lower().replace("_", " ")
    if phrase == "born in":
        return f"was {phrase}"
    if _STATES.fullmatch(phrase):
        return f"{'was' if is_over else 'is'} {_with_article(phrase)}"
    if is_over and (verb := _PRESENT.fullmatch(phrase)):
        return f"used to {_BARE_VERBS.get(verb[1], verb[1].removesuffix('s'))}{verb[2]}"
    return phrase


def _with_article(phrase: str) -> str:
    if not phrase.endswith(" of") or phrase in _WITHOUT_ARTICLE:
        return phrase
    article = "the" if phrase in _ONE_OF_A_KIND else "an" if phrase[0] in "aeiou" else "a"
    return f"{article} {phrase}"


def value_sentence(view: View, fact: Fact) -> str:
    if fact.predicate == OBSERVATION:
        return _sentence(fact.value, view, fact, fact.window)
    key = fact.predicate.replace("_", " ")
    if fact.is_existence:
        text = spoken(view, fact.window.start) if fact.window.start else fact.value
        return _sentence(f"{key.capitalize()}: {text}", view, fact, Window(None, None))
    return _sentence(f"{key[:1].upper()}{key[1:]}: {fact.value}", view, fact, fact.window)


def spoken(view: View, date: Date) -> str:
    """`3rd_age.year_385.month_1.day_2` is `day 2 of Hammer, year 385 (Third Age)`."""
    return view.cached_index("spoken dates", lambda: _date_writer(view.calendar))(date.label)


def _date_writer(calendar: Calendar) -> Callable[[str], str]:
    eras = {era["id"]: era["name"] for era in calendar.describe()["eras"]}

    def in_words(parts: DateParts) -> str:
        words = f"year {parts.year}" + (f" ({eras.get(parts.era, parts.era)})" if parts.era else "")
        if month := calendar.month_name(parts):
            return f"day {parts.day} of {month}, {words}" if parts.day else f"{month}, {words}"
        return words

    return lru_cache(2**16)(lambda label: eras.get(label) or reword_dates(label, in_words))


def _sentence(text: str, view: View, fact: Fact, window: Window) -> str:
    if when := _when(view, window):
        text = f"{text.removesuffix('.')}, {when}"
    remarks = [f"{name.replace('_', ' ')}: {', '.join(texts)}" for name, texts in fact.qualifiers.items()]
    if fact.confidence < 1:
        remarks.append("not certain")
    if remarks:
        text = f"{text.removesuffix('.')} ({'; '.join(remarks)})"
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _when(view: View, window: Window) -> str:
    start, end = (spoken(view, date) if date else "" for date in window)
    if start and start == end:
        return f"in {start}"
    if end == "unknown":
        end = "an unknown time"
    if start and end:
        return f"from {start} until {end}"
    return f"since {start}" if start else end and f"until {end}"
