"""The words of a text in any script, and the forms in which they are compared and indexed."""

# ruff: noqa: RUF001

import re
import sqlite3
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise

import yaml

from lore_engine.model.names import ACCENTS

_HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9d"
HANGUL = "\u1100-\u115f\uac00-\ud7a3"
_HIRAGANA = "\u3041-\u3096\u309d-\u309f"
_THAI_TO_KHMER = (
    "\u0e01-\u0e30\u0e32\u0e33\u0e40-\u0e46\u0e81-\u0eb0\u0eb2\u0eb3\u0ebd-\u0ec6\u1000-\u102a\u1780-\u17b3"
)
# Korean has spaces, but writes its particles onto the word before them.
_UNSPACED = _HAN + KATAKANA + _HIRAGANA + HANGUL + _THAI_TO_KHMER
_UNSPACED_MARKS = (
    "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ece\u102b-\u103e\u1160-\u11ff"
    "\u17b4-\u17d3\u3099\u309a\uff9e\uff9f\ufe00-\ufe0f\U000e0100-\U000e01ef"
)
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_VOWEL_POINTS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670"
_INVISIBLE = "\u00ad\u200b\u200d-\u200f\u2060\ufeff"
_LETTER = rf"[^\W_\u02bc{_UNSPACED}]"
_MARK = f"[\u0300-\u036f\u0f71-\u0fbc{_INDIC}{_VOWEL_POINTS}]"

WORD = re.compile(
    f"{_LETTER}+(?:{_MARK}+{_LETTER}*|[{_INVISIBLE}]+{_LETTER}+)*|[{_UNSPACED}][{_UNSPACED_MARKS}]*"
)
"""A word with its marks. In scripts that run their words together, each character counts as one."""
UNSPACED = re.compile(f"[{_UNSPACED}]")

_CHARACTER = re.compile(f"[{_HAN}{KATAKANA}{_HIRAGANA}]")
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}][{_UNSPACED}{_UNSPACED_MARKS}]*)")
_IGNORED = re.compile(f"[\u0300-\u036f\ufe00-\ufe0f\U000e0100-\U000e01ef{_VOWEL_POINTS}{_INVISIBLE}]")
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øđðłħŧŋ\u0131", "oddlhtni", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th", "\u06cc": "\u064a", "\u0649": "\u064a", "\u06a9": "\u0643"}
)

_SPELLINGS = {"gray": "grey", "color": "colour", "blonde": "blond", "ocher": "ochre"}
_OTHER_SPELLING = re.compile(rf"\b(?:{'|'.join(_SPELLINGS)})")

_SHORTEST_ROOT = 3
_LONGEST_SUFFIX = 6
_CYRILLIC_VOWELS = "[аеиоуыэюяьіє]+"
_ROOT_ENDING = re.compile(f"(?<=...)(?:{_CYRILLIC_VOWELS}|[αεηιουω]+[σν]?|[\u0bcd\u0ccd\u0d4d])$")
_CASE_ENDING = re.compile(f"(?<=...){_CYRILLIC_VOWELS}(?:м|ми|го|му|х|ві)$")
# The index's stemmer takes this `s` off too, which it does not after these endings.
_PLURAL = re.compile(r"[a-z]{4,30}(?<!s)(?<!ie)(?<!sse)s")
_HEBREW_PREFIX = re.compile("ו?(?:כ?ש|מש)?[בכלמ]?ה?")
_ARABIC_PREFIX = re.compile("[وف]?[بكل]?(?:ال)?|[وف]?لل")
_ARABIC_ARTICLE, _ARABIC_FOR_THE = "ال", "لل"
_IS_INDIC = re.compile(f"[{_INDIC}]").match
_PRIVATE_USE = 0xF0000

TOKENIZER = "porter unicode61 remove_diacritics 2"
_stemmer_lock = threading.Lock()


@lru_cache(maxsize=50_000)
def fold(word: str) -> str:
    """Returns a word without its case, accents and vowel points: `Søren` gives `soren`."""
    if word.isascii():
        return word.lower()
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS) or word


@cache
def word_list(name: str) -> frozenset[str]:
    """Returns one of the named lists in words.yaml."""
    lists = yaml.load(files(__package__).joinpath("words.yaml").read_bytes(), yaml.CBaseLoader)
    return frozenset(lists[name].split())


def folded_words(text: str) -> list[str]:
    return list(map(fold, WORD.findall(text)))


def as_compared(value: str) -> str:
    """Returns a value in the form in which two are told apart: `Gray` and `grey` are one."""
    return _OTHER_SPELLING.sub(lambda found: _SPELLINGS[found[0]], " ".join(value.casefold().split()))


def unaccented(text: str) -> str:
    """Returns a text without its accents, in the case that it was written in."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def root(word: str) -> str:
    """Returns the part of a folded name that stays the same when the name is declined."""
    return word if word.isascii() else _ROOT_ENDING.sub("", word)


@lru_cache(maxsize=50_000)
def forms(written: str) -> tuple[str, ...]:
    """Returns a word folded, followed by each root that it may be with an ending or a prefix attached."""
    word = fold(written)
    if word.isascii():
        return (word, word[:-1]) if _PLURAL.fullmatch(word) else (word,)
    return tuple(dict.fromkeys((word, root(word), _CASE_ENDING.sub("", word), *_without_affixes(word))))


def _without_affixes(word: str) -> Iterator[str]:
    if _IS_INDIC(word):
        yield from (word[:end] for end in range(max(_SHORTEST_ROOT, len(word) - _LONGEST_SUFFIX), len(word)))
    for start in range(1, min(len(word) - 1, _LONGEST_SUFFIX)):
        prefix = word[:start]
        if _HEBREW_PREFIX.fullmatch(prefix) or _ARABIC_PREFIX.fullmatch(prefix):
            yield word[start:]
            if prefix.endswith(_ARABIC_FOR_THE):
                yield _ARABIC_ARTICLE + word[start:]


def search_terms(word: str) -> list[str]:
    """Returns what to look up for one word of a query: itself, or each pair of characters in an unspaced run."""
    terms = []
    for place, run in enumerate(_UNSPACED_RUN.split(word)):
        if run:
            terms += [run, *map("".join, pairwise(WORD.findall(run) if place % 2 else ()))]
    return list(dict.fromkeys(terms))


def as_indexed(text: str) -> str:
    """Returns a text as the word indexes hold it: its words in order, and then their other forms."""
    if text.isascii():
        return text
    words = list(map(forms, WORD.findall(text)))
    others = (form for word in words if not word[0].isascii() for form in word[1:])
    return " ".join(map(_unbreakable, (*(word[0] for word in words), *others)))


def as_queried(text: str) -> str:
    """Returns a phrase spelled as `as_indexed` spells it."""
    return text if text.isascii() else " ".join(map(_unbreakable, folded_words(text)))


@lru_cache(maxsize=50_000)
def _unbreakable(word: str) -> str:
    """The index would cut a word at each vowel sign, so private characters stand in for those."""
    return "".join(
        chr(_PRIVATE_USE + ord(one) % 0xFFFE) if unicodedata.category(one)[0] == "M" else one for one in word
    )


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Returns a folded English word without its ending, as the word indexes do: `ruling` gives `rule`."""
    return ("_".join(stems_of(word)) or word) if word.isascii() else word


@lru_cache(maxsize=10_000)
def stems_of(phrase: str) -> tuple[str, ...]:
    """Returns the terms under which the word indexes hold a phrase, in any script."""
    return tuple(stemmed([as_queried(phrase)])[0])


def stemmed(texts: Sequence[str]) -> list[list[str]]:
    """Returns the stems of each text, in order."""
    stems: list[list[str]] = [[] for _ in texts]
    with _stemmer_lock:
        index = _stemmer()
        try:
            index.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", enumerate(texts))
            for place, term in index.execute("SELECT doc, term FROM stems ORDER BY doc, offset"):
                stems[place].append(term)
        finally:
            index.rollback()
    return stems


@cache
def _stemmer() -> sqlite3.Connection:
    """Returns an empty index in memory, since SQLite offers its Porter stemmer only through an index."""
    index = sqlite3.connect(":memory:", check_same_thread=False)
    # The stemmer works on bytes, and can cut a letter in two.
    index.text_factory = lambda term: term.decode(errors="backslashreplace")
    index.execute(f"CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='{TOKENIZER}')")
    index.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
    return index


def count_words(text: str) -> int:
    """Counts what stands between spaces. In Chinese and Japanese each character is a word, as their writers count."""
    if text.isascii() or not _CHARACTER.search(text):
        return len(text.split())
    rest, characters = _CHARACTER.subn(" ", text)
    return characters + sum(any(map(str.isalnum, word)) for word in rest.split())
