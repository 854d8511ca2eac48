"""The words that mark something as secret, for every format, file name, key and column."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from lore_engine.model.names import misspelling_of, snake

SECRET = "secret"
SECRET_WORDS = ("private", "secret", "secrets", "spoiler", "spoilers", "gm", "dm")
"""Vocabulary: The secret words. A folder, tag, callout, heading, key or column with one in its name is the
author's alone. `Game Master` and `Dungeon Master` count as `gm` and `dm`."""
HIDING_KEYS = (SECRET, "believed_by")
INVISIBLE = "\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
EMOJI = "\u203c\u2049\u2139\u2190-\u2bff\ufe00-\ufe0f\U0001f000-\U0001faff"
"""Like `INVISIBLE`, the inside of a character class. Neither changes what a mark means."""

_GAME_MASTER = ("gm", "dm")
_LABEL_WORDS = frozenset(SECRET_WORDS) | {
    *("note", "notes", "only", "info", "information", "eyes", "for", "s", "ahead", "below", "is"),
    *("plan", "plans", "plot", "plots", "stuff", "lore", "details", "section", "warning", "alert", "top"),
}
"""Vocabulary: A label is a name that has a secret word, and no words but these."""
# What game masters keep secrets about. `Secret motives` needs no remark, unlike `Secrets of the Deep`.
_TOPICS = _LABEL_WORDS | frozenset(
    re.findall(
        r"\w+",
        "and or agenda agendas identity identities motive motives motivation motivations goal goals past "
        "history backstory knowledge weakness rumor rumors rumour rumours clue clues hook hooks twist twists "
        "hidden truth truths mysteries npc npcs faction factions location locations dark known",
    )
)
_FLAGS = ("hidden", "private", "gm_only", "dm_only", "author_only", "is_secret", "is_hidden", "is_private")
"""Vocabulary: These keys hide a note, with any value but a no. In YAML and JSON they are refused in favour of
`secret`."""
_MEANT_TO_HIDE = (*HIDING_KEYS, *_FLAGS, "known_by", "secrecy", "spoiler")
_YES = ("true", "yes", "y", "x", "1", "on", "checked", "✓", "✔", "✅", "☑")
"""Vocabulary: These values say yes."""
_NO = ("false", "no", "n", "0", "off", "none", "unchecked")
"""Vocabulary: These values say no."""

_ANY_SECRET_WORD = re.compile("|".join((*SECRET_WORDS, "master")))
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_WORD = re.compile(r"[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])(?!(?<=\b[GD])Ms\b)")
_SPELLED_OUT = re.compile(r"\b(?=([gd]))(?:game ?master|dungeon ?master|[gd]m)s?(notes?|only)?\b")
_SUBJECT = re.compile(r"\b(notes?|info|spoilers?) (?:on|about|regarding|for) .*")
_BETWEEN_PARTS = re.compile(r"___| [-–—] |[(\[.]")
_BETWEEN_CLAUSES = re.compile(r" [-–—] |[(\[:/]")
_RANDOM_NAME = re.compile(r"(?<![^\W_])(?=[^\W_]*?[^\W\d_]\d+[^\W\d_])[^\W_]+")


def words_in(name: str) -> list[str]:
    """The words of a name in lower case, with `Game Master` as `gm`. `GMNotes` and `gm_notes` have two."""
    words = _WORD.findall(unicodedata.normalize("NFKC", _INVISIBLE.sub("", name)))
    parts = (
        part for word in words for part in ([word] if word.casefold() in SECRET_WORDS else _HUMP.split(word))
    )
    return _SPELLED_OUT.sub(r"\1m \2", " ".join(parts).casefold()).split()


@lru_cache(maxsize=4096)
def secret_words(name: str) -> Counter[str]:
    """Counts the secret words in a name: one in `GM-only` or `dm_notes`, and none in `Secretary`."""
    found = Counter(word for word in words_in(name) if word in SECRET_WORDS)
    # An invisible character may stand within a word, or between two.
    return found | secret_words(_INVISIBLE.sub(" ", name)) if _INVISIBLE.search(name) else found


def has_secret_word(name: str) -> bool:
    return bool(secret_words(name))


def may_have_secret_word(line: str) -> bool:
    """A quick test for a line of prose, which is too long and too rare to cache."""
    return bool(_ANY_SECRET_WORD.search((line if line.isascii() else _INVISIBLE.sub("", line)).lower()))


@lru_cache(maxsize=4096)
def is_secret_label(name: str) -> bool:
    """Whether a name only marks what it names, as `DM's notes` and `Secrets` do, unlike `The Secret Garden`."""
    if not has_secret_word(name):
        return False
    words = set(_SUBJECT.sub(r"\1", " ".join(words_in(name))).split())
    ignored = set() if words.isdisjoint(_GAME_MASTER) else {"the"}
    return words - ignored <= _LABEL_WORDS and not words.isdisjoint(SECRET_WORDS)


def is_block_label(name: str) -> bool:
    """Whether a name that can only be a label, as in `<!-- hidden -->`, marks a secret block."""
    return is_secret_label(name) or snake(name) in _FLAGS


@lru_cache(maxsize=4096)
def may_be_a_title(name: str) -> bool:
    """Whether a name that hides could be a title from the story, as `Act 3 - Secrets and Lies` could."""
    found = secret_words(name).keys()
    if not found or not found.isdisjoint((*_GAME_MASTER, "spoiler", "spoilers")):
        return False
    clauses = filter(has_secret_word, _BETWEEN_CLAUSES.split(name))
    return not any(is_secret_label(one) or _TOPICS.issuperset(_longer(words_in(one))) for one in clauses)


def _longer(words: list[str]) -> list[str]:
    """Drops one-letter words, such as the `b` of `01b`, which only puts folders in order."""
    return [word for word in words if len(word) > 1]


def marks_in_title(title: str) -> list[str]:
    """The parts that mark a file or an entry, as in `GM Session 3` and `Vex (secret)`, not `Secret Door`."""
    parts = _BETWEEN_PARTS.split(title)
    labels = [part for part in parts if is_secret_label(_RANDOM_NAME.sub("x", part))]
    others = (
        word for part in parts if part not in labels for word in secret_words(_RANDOM_NAME.sub("", part))
    )
    return [*labels, *(word for word in others if word in _GAME_MASTER)]


@lru_cache(maxsize=4096)
def means_to_hide(key: str) -> bool:
    """Whether the author of a key may believe that it keeps something from readers."""
    return snake(key) in _MEANT_TO_HIDE or misspelling_of(snake(key), HIDING_KEYS) is not None


@lru_cache(maxsize=4096)
def is_flag(key: str) -> bool:
    """Whether a key, such as `private` or `GM only`, can only say whether its whole note is hidden."""
    return snake(key) in _FLAGS or "_".join(words_in(key)) in _FLAGS


def says_yes(value: object) -> bool:
    return str(value).strip(" \ufe0f").lower() in _YES


def says_no(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in _NO


def hides_its_owner(key: str, value: object) -> bool:
    """Whether a key and its value, such as `spoilers: yes`, hide the note, entity or fact that has them."""
    return (means_to_hide(key) or is_secret_label(key)) and says_yes(value)
