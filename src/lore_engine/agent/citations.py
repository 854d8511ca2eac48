"""Checks an answer against the tools' results: finds its sources, and any names and years made up."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lore_engine.model.name_finder import name_words
from lore_engine.model.words import WORD, unaccented, word_list
from lore_engine.prose.capitals import proper_names
from lore_engine.prose.drafts.text import Draft
from lore_engine.queries.paging import Json

_PARTIES = ("subject", "object", "name")
_PLACE = re.compile(r"(.*):(\d+)")
# Addresses, citations and code names such as ALLIED_WITH have numbers and capitals that are not lore.
_NOT_LORE = re.compile(r"https?://\S+|(?<![\w./-])[\w./-]+\.[a-z]+:\d+(?:[-–]\d+)?|\b[A-Z]+(?:_[A-Z]+)+\b")
_BOOKKEEPING = ("next_cursor", "total", "count", "revision", "url", "sources", "years", "age", "generation")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_NUMBER = re.compile(
    r"""(?P<cue>(?:\b(?i:in|year|since|until|born|died)[ _]|\b[bcd]\.\ )-?)?
    (?<![\d.])(?P<digits>\d+)(?![\d%]|\.\d|st|nd|rd|th)
    (?:(?P<era>\ ?[A-Z]{2,3}\b)|(?P<count>[ -](?:year|day|month|generation)s?\b))?""",
    re.VERBOSE,
)
_LONG_AND_INFLECTED = re.compile(r"\w{5,}(ly|ing|ed|tions?|ships?)")


def sources_behind(text: str, results: Sequence[Json]) -> list[str]:
    """Returns the sources of the records whose entities `text` names, or of all if it names none.

    They come from the tools' results, so a model cannot make one up.
    """
    words = set(name_words(text)) - word_list("name_connectors")
    cited = [record for record in _records(list(results)) if _sources(record)]
    used = [record for record in cited if _is_spoken_of(record, words)]
    return sorted({source for record in used or cited for source in _sources(record)}, key=_in_file_order)


def _sources(record: Json) -> list[str]:
    listed = record.get("sources")
    return [source for source in listed if isinstance(source, str)] if isinstance(listed, list) else []


def _is_spoken_of(record: Json, words: set[str]) -> bool:
    names = (record[key] for key in _PARTIES if isinstance(record.get(key), str))
    return all(words.intersection(name_words(name)) for name in names)


def _in_file_order(source: str) -> tuple[str, int]:
    place = _PLACE.fullmatch(source)
    return (place[1], int(place[2])) if place else (source, 0)


def unsupported(answer: str, results: Sequence[Json], instructions: str = "") -> list[str]:
    """Returns the answer's names and years that no result holds. `instructions` show what is English."""
    held = f" {' | '.join(' '.join(_words(text)) for text in _texts(results)).lower()} "
    said = Draft(_lore_of(answer))
    plain = {word for word in _words(instructions) if word.islower()}
    names = (name for name in _names(said, plain) if f" {' '.join(_words(name)).lower()} " not in held)
    numbers = set(re.findall(r"\d+", held))
    years = (year for year in _years(said.text) if year not in numbers)
    return list(dict.fromkeys([*names, *years]))


def _texts(results: Sequence[Json]) -> Iterator[str]:
    for record in _records(list(results)):
        for key, value in record.items():
            # A fact's id is a hash, whose digits would vouch for some year by chance.
            if key not in _BOOKKEEPING and not (key == "id" and "name" not in record):
                yield key
                values = value if isinstance(value, list) else [value]
                yield from (_without_places(str(one)) for one in values if isinstance(one, str | int | float))


def _names(said: Draft, plain: set[str]) -> Iterator[str]:
    def is_ordinary(place: int) -> bool:
        word = said.words[place]
        if word.lower() in word_list("capitalised_in_answers") or word.isupper():  # An era, or a relation.
            return True
        opens = place == 0 or said.gap_before(place) not in (" ", ", ")
        return opens and (word.lower() in plain or bool(_LONG_AND_INFLECTED.fullmatch(word)))

    for words in proper_names(said, is_ordinary):
        yield said.text[slice(*said.span(words.start, words.stop))]


def _years(text: str) -> Iterator[str]:
    """Yields the years in a text. A number below 100 counts only with an era, or after a word like `in`."""
    for number in _NUMBER.finditer(text):
        if not number["count"] and (number["cue"] or number["era"] or len(number["digits"]) >= 3):
            yield number["digits"]


def _lore_of(answer: str) -> str:
    return _THOUSANDS.sub("", _NOT_LORE.sub(";", answer))


def _without_places(text: str) -> str:
    """Removes line numbers, which could be mistaken for years."""
    return _THOUSANDS.sub("", re.sub(r"(?<=[a-z]):\d+", "", text))


def _words(text: str) -> list[str]:
    return WORD.findall(unaccented(text))


def _records(value: Any) -> Iterator[Json]:
    """Yields every object in a result, however deep."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _records(inner)
