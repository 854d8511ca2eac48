"""Checks that a candidate's value is in its quote, and finds the key under which it belongs."""

import re
from collections.abc import Iterator

from lore_engine.formats.secrecy.keys import by_secret_words
from lore_engine.formats.yaml.entities import ENTITY_KEYS
from lore_engine.formats.yaml.fields import SYNONYMS
from lore_engine.formats.yaml.terms import FRAME_KEYS
from lore_engine.model.claim import IDENTITY, RESERVED_PREFIX, SOURCE_KEYS, TOLD
from lore_engine.model.names import snake
from lore_engine.prose.drafts.claims import key_words
from lore_engine.prose.extractor import DroppedError, Reason
from lore_engine.prose.instructions import LOOKS
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.prose.roster import GENDER
from lore_engine.story.lengths import amount_in
from lore_engine.story.numerals import CHINESE, number_in
from lore_engine.view.family import gender_named
from lore_engine.view.story.chronology import AGE, years_in

SINGLE = (*LOOKS, GENDER, AGE, "income")
"""The properties that have one value at a time. Any other is kept as a list, so that two remarks are no clash."""

_RESERVED = frozenset((*ENTITY_KEYS, *FRAME_KEYS, *IDENTITY, *SOURCE_KEYS, TOLD, "value"))
_USUAL = {"eye": "eyes", "sex": GENDER, "appearance": "looks", "skin": "complexion"}
_COLOUR = re.compile(r"_colou?r$")
_UNITS_FIRST = re.compile(r"\b(\w+)[ -]and[ -](twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)\b")
_LONGEST_NUMBER = 5


def property_key(written: str) -> str:
    key = snake(written)
    plain = _COLOUR.sub("", key)
    key = _USUAL.get(plain) or (plain if plain in LOOKS else key)
    if (
        not key
        or SYNONYMS.get(key, key) in _RESERVED
        or key.startswith(RESERVED_PREFIX)
        or by_secret_words(key)
    ):
        raise DroppedError(Reason.RESERVED_PROPERTY, f"use another word than `{key}`")
    return key


def stated_value(key: str, value: str, quote: QuoteMatcher) -> str:
    """Returns a value if its quote has its words. A number may be in digits for words, and an age is made so."""
    if key == GENDER and (gender := gender_named(value)):
        return gender
    numbers = set(numbers_in(quote.text))
    if key == AGE and (years := years_in(_UNITS_FIRST.sub(r"\2 \1", value.lower()))) in numbers:
        return str(years)
    words = re.sub(
        r"\d[\d,]*", lambda found: "" if amount_in(found[0].rstrip(",")) in numbers else found[0], value
    )
    missing = key_words(words) - key_words(quote.text) - key_words(key.replace("_", " "))
    if missing or not value:
        raise DroppedError(Reason.VALUE_NOT_STATED, "use only words of the quote")
    return value


def numbers_in(text: str) -> Iterator[float]:
    """Yields each number of a text, in digits or words. `five and twenty` is 25, and neither 5 nor 20."""
    yield from (int(number_in(found)) for found in re.findall(CHINESE, text) if not found.isdecimal())
    words = re.findall(r"\d[\d,]*\d|\d|[^\W\d]+", _UNITS_FIRST.sub(r"\2 \1", " ".join(text.lower().split())))
    while words:
        amounts = ((size, amount_in(" ".join(words[:size]))) for size in range(_LONGEST_NUMBER, 0, -1))
        size, amount = next((pair for pair in amounts if pair[1] is not None), (1, None))
        yield from [] if amount is None else [amount]
        del words[:size]
