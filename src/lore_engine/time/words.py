"""Text to tokens. Each kind of token is one character, so a date's shape is a string to match.

    N number   O ordinal   S decade   D dotted date   E era   M month   P period   Z season   w unknown word

`KEYWORDS` gives the other kinds. Punctuation that means something is its own kind.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import fuzz, process

_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
ORDINAL_WORDS = dict(enumerate(_ORDINALS.split(), start=1))

KEYWORDS = {
    "_": "the, of, in, on, during, either, sometime, some time",
    "~": "about, abt, around, circa, c, ca, approx, approximately, roughly, est, estimated, ~, ≈, ±, +/-, ?, "
    "or around, or about, or so, or thereabouts, probably, possibly, perhaps, maybe, likely, presumed, "
    "presumably, supposedly, allegedly, reportedly, suspected",
    "<": "before, bef, pre, pre-, prior to, earlier than, <",
    ">": "after, aft, post, post-, later than, >",
    "L": "or before, or earlier, by, no later than, not after, at the latest, at latest, at most, <=, ≤",
    "G": "or after, or later, no earlier than, not before, at the earliest, at earliest, at least, >=, ≥",
    "b": "between, or between, bet, from",
    "&": "and, &",
    "|": "or",
    "t": "to, until, till, through",
    "1": "early, early-",
    "2": "mid, mid-, middle",
    "3": "late, late-",
    "y": "year, years",
    "m": "month, months",
    "d": "day, days",
    "k": "week, weeks",
    "c": "century",
    "a": "ago",
    "n": "now, current, today",
    "@": "at",
    "^": "near",
    "!": "not, later, earlier, ??",  # They change a date's meaning, so they are never passed over.
}

# Labels put these in front of dates, so there they outrank an era of the same name.
_LABEL_WORDS = {"about", "before", "after", "between", "and", "or", "early", "mid", "late"}

DOTTED = re.compile(
    r"(?:(?P<era>\w[\w-]*)\.)?year_(?P<year>-?\d+)"
    r"(?:\.month_(?P<month>\d+)(?:\.day_(?P<day>\d+))?(?!\w)|\.(?P<leap>\w+))?",
    re.IGNORECASE,
)

_LETTER = r"[^\W\d_]"
_LEXEME = re.compile(
    rf"""(?:
      (?P<D> (?:\w[\w-]*\.)? year_-?\d+ (?:\.\w+)* (?![\w]|,\d{{3}}) )
    | (?P<O> \d+ (?:st|nd|rd|th) (?!{_LETTER}) )
    | (?P<S> (?:\d{{1,3}}(?:,\d{{3}})*,\d\d | \d*) 0'?s (?!{_LETTER}) )
    | (?P<N> (?:(?<![^\s_~(.<>-])-)? (?:\d{{1,3}} (?:,\d{{3}})+ (?!\d) | \d+) )
    | (?P<w> {_LETTER} (?:\.{_LETTER})+ (?!{_LETTER}) \.? | {_LETTER}+ (?:'{_LETTER}+)* \.? )
    | (?P<t> (?<=\s)-(?=\s) | \.\. )
    | (?P<p> [^\s_] )
    ) [\s_]*""",
    re.IGNORECASE | re.VERBOSE,
)
_ACCENTS = re.compile("[\u0300-\u036f\u200b\ufeff]")
_THIN_THOUSANDS = re.compile(r"(?<=\d)[\u2009\u202f](?=\d{3}(?!\d))")
_EN_DASH_RANGE = re.compile(r"(?<![\d–])(\d+)–([1-9]\d*)(?![\d–])")
_PUNCTUATION = str.maketrans(dict.fromkeys("\u2010\u2011\u2012–—\u2015−", "-") | dict.fromkeys("‘’", "'"))
_UNSPOKEN = str.maketrans("", "", ".',")


class Token(NamedTuple):
    """One word, number or name in a date. The module's docstring lists the kinds."""

    kind: str
    text: str  # As written, with the space after it.
    value: int = 0  # A number, or the index of an era, month, period or season.


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def shape_of(tokens: Iterable[Token]) -> str:
    return "".join([token.kind for token in tokens])


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip(" _")


def slug(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", _plain(name).casefold().replace("'", "")))


def key_of(name: str) -> tuple[str, ...]:
    """A name's lookup key: its words without case, accents, dots, spacing or a leading "the"."""
    words = tuple(_lex(name)[1])
    return words[1:] if len(words) > 1 and words[0] == "the" else words


def suggestion(word: str, names: Iterable[str]) -> str | None:
    # Spelling alone would put "3th_age" nearer to "4th_age" than to "3rd_age".
    word = re.sub(r"(?i)^(\d+)(st|nd|rd|th)", lambda match: ordinal(int(match[1])), word)
    match = process.extractOne(word, list(names), scorer=fuzz.ratio, processor=slug, score_cutoff=65)
    return match[0] if match else None


def _plain(text: str) -> str:
    if text.isascii():
        return text
    text = _EN_DASH_RANGE.sub(r"\1 - \2", _THIN_THOUSANDS.sub(",", text))
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text)).translate(_PUNCTUATION)


def _lex(text: str) -> tuple[list[Token], list[str]]:
    """The smallest tokens, and for each the word to look up."""
    tokens, words = [], []
    for match in _LEXEME.finditer(_plain(text)):
        kind = match.lastgroup or "p"
        word, value = match[kind].casefold(), 0
        if kind in "NOSw":
            word = word.translate(_UNSPOKEN)
            value = 0 if kind == "w" else int(word.rstrip("stndrh"))
        elif kind == "p":
            kind = word if word in "-/.,()" else "w"
        tokens.append(Token(kind, match[0], value))
        words.append(word)
    return tokens, words


_KEYWORDS = {
    tuple(_lex(phrase)[1]): (kind, 0) for kind, phrases in KEYWORDS.items() for phrase in phrases.split(", ")
}
_KEYWORDS |= {(word,): ("O", number) for number, word in ORDINAL_WORDS.items()}
_KEYWORDS |= {("a",): ("A", 1), ("one",): ("A", 1)}
_LONGEST_KEYWORD = {key[0]: len(key) for key in sorted(_KEYWORDS, key=len)}
_RESPELT = {word: ordinal(n) for n, word in ORDINAL_WORDS.items()}
_RESPELT |= {digits: word for word, digits in _RESPELT.items()}


class Vocabulary:
    """Splits text into tokens, by one calendar's names and the keywords that all calendars share."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, ...], tuple[str, int]] = {}
        self._longest = dict(_LONGEST_KEYWORD)
        self.spellings: dict[str, str] = {}

    def add(self, name: str, kind: str, index: int) -> None:
        key = key_of(name)
        self._enter(key, kind, index)
        self.spellings[name] = kind
        if len(key) > 1 and (respelt := (_RESPELT.get(key[0], key[0]), *key[1:])) not in self._names:
            self._enter(respelt, kind, index)

    def abbreviate(self, word: str, kind: str, index: int) -> None:
        if (word,) not in self._names and (word,) not in _KEYWORDS:
            self._enter((word,), kind, index)

    def add_if_free(self, name: str, kind: str, index: int) -> None:
        if key_of(name) not in self._names:
            self.add(name, kind, index)

    def find(self, name: str, kind: str) -> int | None:
        found = self._names.get(key_of(name))
        return found[1] if found and found[0] == kind else None

    def tokens(self, text: str) -> list[Token]:
        pieces, words = _lex(text)
        tokens: list[Token] = []
        contested: list[tuple[int, str, Token]] = []
        start = 0
        while start < len(words):
            token, end = pieces[start], start + 1
            for stop in range(min(start + self._longest.get(words[start], 0), len(words)), start, -1):
                key = tuple(words[start:stop])
                name, keyword = self._names.get(key), _KEYWORDS.get(key)
                if meaning := keyword or name:
                    written = "".join([piece.text for piece in pieces[start:stop]])
                    token, end = Token(meaning[0], written, meaning[1]), stop
                    if name and keyword:
                        contested.append((len(tokens), key[0], Token(name[0], written, name[1])))
                    break
            tokens.append(token)
            start = end
        # An era may well be called "before" or "CA". It is the era where it has nothing to qualify.
        for at, word, as_name in reversed(contested):
            following = tokens[at + 1].kind if at + 1 < len(tokens) else ","
            if following in ",(|&t-LG" or (following == "N" and word not in _LABEL_WORDS):
                tokens[at] = as_name
        return tokens

    def _enter(self, key: tuple[str, ...], kind: str, index: int) -> None:
        self._names[key] = (kind, index)
        self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))
