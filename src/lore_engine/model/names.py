"""How written names are compared, turned into keys, and corrected."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA
from xxhash import xxh3_64_intdigest

# Only the accents of alphabets: in other scripts a combining mark makes a different word.
ACCENTS = re.compile("[\u0300-\u036f]")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_UNCOMPOSED = str.maketrans({"ø": "o", "đ": "d", "ł": "l", "ħ": "h", "æ": "ae", "œ": "oe", "\u0131": "i"})
_POSSESSIVE = re.compile(r"['’]s\b")
_SEPARATORS = re.compile(r"""[\s\x00-\x1f_.,:;!?'"‘’“”()\[\]{}/\\&–—-]+""")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def slug(text: str) -> str:
    """Returns a name without case, accents or punctuation. Ids are made, and references matched, this way."""
    folded = text.casefold()
    if not folded.isascii():
        # Decomposing can bring capitals back (№ gives No), and an id must be its own slug.
        bare = ACCENTS.sub("", unicodedata.normalize("NFKD", folded).casefold()).translate(_INVISIBLE)
        folded = unicodedata.normalize("NFC", bare).translate(_UNCOMPOSED)
    elif (plain := folded.replace(" ", "_")).replace("_", "").isalnum() and "__" not in plain:
        return plain.strip("_")  # Most names are only words, and this is three times as fast.
    return _SEPARATORS.sub("_", _POSSESSIVE.sub("s", folded)).strip("_") or folded.strip()


@lru_cache(maxsize=4096)
def snake(word: str) -> str:
    """Returns a key, type or relation in snake case: `alliedWith` and `Allied With` give `allied_with`."""
    return slug(_CAMEL.sub("_", word))


def split_key(key: str) -> str:
    """Returns a key with spaces between its words, as `owes Orsk` for `owesOrsk`."""
    return _CAMEL.sub("_", key).replace("_", " ")


def key_of(*parts: str) -> int:
    """Returns a 64-bit hash of some text, so that no key depends on the order in which things arrive."""
    return xxh3_64_intdigest("\x1f".join(parts).encode()) - 2**63


def keys_of(first: Iterable[str], lasts: Iterable[str]) -> list[int]:
    """Returns what `key_of` does, for many texts that begin with the same parts."""
    start = "\x1f".join((*first, ""))
    return [xxh3_64_intdigest((start + last).encode()) - 2**63 for last in lasts]


def closest(text: str, choices: Iterable[str], limit: int = 3) -> list[str]:
    found = process.extract(
        text, sorted(choices), scorer=fuzz.ratio, processor=snake, score_cutoff=65, limit=limit
    )
    return [choice for choice, _, _ in found]


def misspelling_of(word: str, choices: Iterable[str]) -> str | None:
    """Returns the choice that is one typo from the word (two, for long words), if there is one."""
    typos = {choice: OSA.distance(word, choice) for choice in choices if len(choice) > 4}
    return min(
        (choice for choice, count in typos.items() if count <= (2 if len(choice) > 9 else 1)),
        key=lambda choice: (typos[choice], choice),
        default=None,
    )


def unknown(what: str, text: str, choices: Iterable[str]) -> str:
    """Returns the error message for a word that is not a choice, suggesting the closest or listing them all."""
    choices = list(choices)
    if near := closest(text, choices, limit=1):
        return f'unknown {what} "{text}"; did you mean "{near[0]}"?'
    return f'unknown {what} "{text}"; use one of: {", ".join(choices)}'
