"""The numbers of chapters, parts and scenes, written in digits, Roman numerals or words."""

import re

_UNITS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = [
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_IRREGULAR |= {"nine": "ninth", "twelve": "twelfth"}
_LETTERS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


def _ordinal(word: str) -> str:
    return _IRREGULAR.get(word) or re.sub("y$", "ie", word) + "th"


def _any_of(words: list[str]) -> str:
    return "(?:" + "|".join(sorted([*words, *map(_ordinal, words)], key=len, reverse=True)) + ")"


_VALUES = dict(zip([*_UNITS, *_TEENS, *_TENS], [*range(1, 20), *range(20, 100, 10)], strict=True))
_VALUES |= {_ordinal(word): value for word, value in _VALUES.items()}
_BELOW_100 = rf"(?:{_any_of(_TENS)}(?:[ _-]?{_any_of(_UNITS)})?|{_any_of(_TEENS + _UNITS)}|zero)"
_HUNDREDS = rf"(?:{_any_of(_UNITS)}[ _-])?hundred(?:[ _-](?:and[ _-])?{_BELOW_100})?"
_WORD = re.compile(_any_of([*_UNITS, *_TEENS, *_TENS]) + "|hundred")

DIGITS = r"\d{1,5}(?:\.\d{1,2}(?!\d))?[a-z]?"
ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxlc])"
IN_WORDS = rf"(?:the[ _-])?(?:{_HUNDREDS}|{_BELOW_100})"
NUMBER = rf"(?:{DIGITS}|{IN_WORDS}|{ROMAN})(?![^\W_]|['’])"
"""A pattern for a number in any of its forms, in lower case."""

_PLAIN = re.compile(r"(\d+)(.*)")


def number_in(written: str) -> str:
    """Returns what `NUMBER` matched in digits, keeping any letter or fraction: `12` for `XII`, `7a` for `07A`."""
    written = written.lower()
    if plain := _PLAIN.match(written):
        return f"{int(plain[1])}{plain[2]}"
    if set(written) <= _LETTERS.keys():
        values = [_LETTERS[letter] for letter in written]
        pairs = zip(values, [*values[1:], 0], strict=True)
        return str(sum(-value if value < following else value for value, following in pairs))
    total = 0
    for word in _WORD.findall(written):
        total = (total or 1) * 100 if word == "hundred" else total + _VALUES[word]
    return str(total)


def size_of(number: str) -> tuple[int, str]:
    """Returns a key that sorts numbers, with `7a` between `7` and `8`."""
    plain = _PLAIN.match(number)
    return (int(plain[1]), plain[2]) if plain else (0, "")
