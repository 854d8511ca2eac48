"""The words that mark something as secret, for every format, file name, key and column."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from lore_engine.model.names import misspelling_of, snake

SECRET = "secret"
SECRET_WORDS = ("private", "secret", "secrets", "spoiler", "spoilers", "gm", "dm")
"""A folder, tag, callout, heading, key or column with one of these in its name is the author's alone."""
HIDING_KEYS = (SECRET, "believed_by")

_GAME_MASTER = ("gm", "dm")
_SPELLED_OUT = re.compile(r"\b(?:(g)ame|(d)ungeon) ?masters?\b|\b([gd])ms\b")
_LABEL_WORDS = frozenset(
    (
        *SECRET_WORDS,
        *("note", "notes", "only", "info", "information", "eyes", "for", "s", "ahead", "below"),
        *("plan", "plans", "plot", "plots", "stuff", "lore", "details", "section", "warning", "alert", "top"),
    )
)
_MEANT_TO_HIDE = (
    *HIDING_KEYS,
    *("known_by", "secrecy", "hidden", "private", "spoiler", "gm_only", "dm_only", "author_only"),
    *("is_secret", "is_hidden", "is_private"),
)
_WORD = re.compile(r"[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])(?!(?<=\b[GD])Ms\b)")
INVISIBLE = re.compile("[\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_BETWEEN_PARTS = re.compile(r"___| [-–—] |[(\[.]")


def words_in(name: str) -> list[str]:
    """The words of a name in lower case, with `Game Master` as `gm`. `GMNotes` and `gm_notes` have two."""
    text = unicodedata.normalize("NFKC", INVISIBLE.sub("", name))
    parts = (
        part
        for word in _WORD.findall(text)
        for part in ([word] if word.casefold() in SECRET_WORDS else _HUMP.split(word))
    )
    return _SPELLED_OUT.sub(
        lambda role: f"{role[1] or role[2] or role[3]}m", " ".join(parts).casefold()
    ).split()


@lru_cache(maxsize=4096)
def secret_words(name: str) -> Counter[str]:
    """`GM-only`, `dm_notes` and `GMNotes` each have one; `Admiral` and `Secretary` have none."""
    words = words_in(name)
    if INVISIBLE.search(name):  # It may stand within a word, or between two.
        words = [*{*words, *words_in(INVISIBLE.sub(" ", name))}]
    return Counter(word for word in words if word in SECRET_WORDS)


def has_secret_word(name: str) -> bool:
    return bool(secret_words(name))


def is_secret_label(name: str) -> bool:
    """Whether a name says nothing else, as `DM's notes` and `Secrets` do, unlike `The Secret Garden`."""
    words = [word for word in words_in(name) if word != "the" or not names_game_master(name)]
    return has_secret_word(name) and _LABEL_WORDS.issuperset(words)


def names_game_master(name: str) -> bool:
    return any(word in _GAME_MASTER for word in secret_words(name))


def marks_in_file_name(stem: str) -> list[str]:
    """The parts that mark a file, as in `GM Session 3` and `Vex (secret)`. `The Secret Garden` has none."""
    parts = _BETWEEN_PARTS.split(stem)
    labels = [part for part in parts if is_secret_label(part)]
    others = (word for part in parts if part not in labels for word in secret_words(part))
    return [*labels, *(word for word in others if word in _GAME_MASTER)]


@lru_cache(maxsize=4096)
def means_to_hide(key: str) -> bool:
    """Whether the author of a key may believe that it keeps something from readers."""
    return snake(key) in _MEANT_TO_HIDE or misspelling_of(snake(key), HIDING_KEYS) is not None
