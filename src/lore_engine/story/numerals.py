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

_CHINESE_DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {
    "\u3007": 0,
    "○": 0,
    "两": 2,
    "兩": 2,
}
_CHINESE_UNITS = {"十": 10, "百": 100, "千": 1000}
CHINESE = rf"(?:\d{{1,5}}|[{''.join((*_CHINESE_DIGITS, *_CHINESE_UNITS))}]{{1,8}})"
"""A pattern for the number in a Chinese or Japanese heading."""

_PLAIN = re.compile(r"(\d+)(.*)")


def number_in(written: str) -> str:
    """Returns what `NUMBER` matched in digits, keeping any letter or fraction: `12` for `XII`, `7a` for `07A`."""
    written = written.lower()
    if plain := _PLAIN.match(written):
        return f"{int(plain[1])}{plain[2]}"
    if not written.isascii() and re.fullmatch(CHINESE, written):
        return str(_in_chinese(written))
    if set(written) <= _LETTERS.keys():
        values = [_LETTERS[letter] for letter in written]
        pairs = zip(values, [*values[1:], 0], strict=True)
        return str(sum(-value if value < following else value for value, following in pairs))
    total = 0
    for word in _WORD.findall(written):
        total = (total or 1) * 100 if word == "hundred" else total + _VALUES[word]
    return str(total)


def _in_chinese(written: str) -> int:
    """Reads both `一百二十` and the digit-by-digit form that older editions have."""
    total = digits = 0
    for character in written:
        if character in _CHINESE_UNITS:
            total, digits = total + (digits or 1) * _CHINESE_UNITS[character], 0
        else:
            digits = digits * 10 + _CHINESE_DIGITS[character]
    return total + digits


def size_of(number: str) -> tuple[int, str]:
    """Returns a key that sorts numbers, with `7a` between `7` and `8`."""
    plain = _PLAIN.match(number)
    return (int(plain[1]), plain[2]) if plain else (0, "")
