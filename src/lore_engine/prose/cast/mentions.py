"""Finds where a text uses something that looks like a name, by its capitals."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lore_engine.model.name_finder import is_everyday
from lore_engine.model.words import word_list
from lore_engine.prose.cast.english import gender_of, titles, words

_LETTERS = r"[^\W\d_][^\W\d_]*(?:[\u0300-\u036f]+[^\W\d_]*)*"
_TOKEN = re.compile(rf"{_LETTERS}(?:(?:-|['’](?!(?:s|d|ll|ve|re|m|t)\b)){_LETTERS})*|\d+|--+|[^\s_*]")
_DOUBLE_QUOTED = re.compile(r'(?:[“«]|(?<![\w.,!?])"(?=\S))[^"”»]*')
_SINGLE_QUOTED = re.compile(r"(?<![\w.,!?])['‘](?=\w).*?(?:(?<=[^\w\s])['’](?!\w)|$)", re.DOTALL)
_WITHIN_A_SENTENCE = (",", ";", "&")
_LONGEST = 6
_AROUND = 14


class Paragraph(NamedTuple):
    """A paragraph of a book, with the index of its scene."""

    text: str
    scene: int = 0
    is_public: bool = True


class Mention(NamedTuple):
    """One use of a name, with the words and marks around it in lower case, nearest first."""

    name: str
    paragraph: int
    is_spoken: bool
    before: Sequence[str]
    after: Sequence[str]
    gap: str | None
    """The words between it and the name before it in its paragraph, if that is near."""


def mentions_in(paragraphs: Sequence[Paragraph]) -> Iterator[Mention]:
    texts = [paragraph.text for paragraph in paragraphs]
    reader = _NameReader([_TOKEN.findall(text) for text in texts])
    quoted = _quotation_style(texts)
    for number, text in enumerate(texts):
        found = list(_TOKEN.finditer(text))
        tokens = [one[0] for one in found]
        lower = [token.lower().replace("’", "'") for token in tokens]
        edges = [edge for quote in quoted.finditer(text) for edge in quote.span()]
        last = None
        for start, end in reader.names(tokens):
            yield Mention(
                " ".join(map(_tidied, tokens[start:end])).replace(" .", "."),
                number,
                bisect_right(edges, found[start].start()) % 2 == 1,
                [*lower[max(start - 3, 0) : start][::-1], "", "", ""],
                [*lower[end : end + _AROUND], "", "", ""],
                " ".join(lower[last:start]) if last and start - last < _LONGEST else None,
            )
            last = end


def _quotation_style(texts: Sequence[str]) -> re.Pattern[str]:
    openings = Counter(text[:1] in "'‘" for text in texts if text[:1] in "'‘\"“")
    return _SINGLE_QUOTED if openings[True] > openings[False] else _DOUBLE_QUOTED


def _tidied(token: str) -> str:
    """A chapter may open with `MRS.`"""
    return token.title() if token.lower() in words("abbreviations") else token


def _has_capital(token: str) -> bool:
    head, _, tail = token.replace("’", "'").partition("'")
    return (token[0].isupper() and not token.isupper()) or (head in ("d", "l", "al") and tail.istitle())


def _opens_sentence(tokens: Sequence[str], place: int) -> bool:
    before = tokens[place - 1] if place else "."
    if before == "." and place > 1:
        return tokens[place - 2].lower() not in words("abbreviations")
    return not (before[0].isalnum() or before in _WITHIN_A_SENTENCE)


class _NameReader:
    """Tells names from other capitals, by how the whole book writes each word."""

    def __init__(self, paragraphs: Sequence[Sequence[str]]) -> None:
        self._uses = Counter(token for tokens in paragraphs for token in tokens)
        self._within = Counter(
            token
            for tokens in paragraphs
            for place, token in enumerate(tokens)
            if token[0].isupper() and not _opens_sentence(tokens, place)
        )
        self._may_open = cache(self._is_name_anywhere)

    def names(self, tokens: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Yields where each name starts and ends among a paragraph's tokens."""
        end = 0
        for start, token in enumerate(tokens):
            if start >= end and not token.islower() and self._starts_name(tokens, start):
                end = self._end_of(tokens, start)
                if end - start <= _LONGEST:
                    yield start, end

    def _starts_name(self, tokens: Sequence[str], place: int) -> bool:
        token, lower = tokens[place], tokens[place].lower()
        if _is_abbreviation(tokens, place) or (lower in titles() and token.istitle() and len(token) > 1):
            return True
        if not _has_capital(token) or lower in words("epithets"):
            return False
        if _opens_sentence(tokens, place):
            return self._may_open(token)
        return lower not in word_list("common") or self._may_open(token)

    def _is_name_anywhere(self, token: str) -> bool:
        """Whether a word is a name even where any word would have a capital."""
        within, plain = self._within[token], self._uses[token.lower()]
        if token.lower() in word_list("common") | word_list("sentence_openers"):
            return within > 2 and within * 2 > plain
        if within:
            return within * 2 > plain
        return not plain and (gender_of(token.lower()) is not None or not is_everyday(token))

    def _end_of(self, tokens: Sequence[str], start: int) -> int:
        end = place = start
        while place < len(tokens):
            token, lower = tokens[place], tokens[place].lower()
            is_title = lower in titles() and len(token) > 1
            if is_title and end > start and tokens[end - 1].lower() not in titles() and _leads(tokens, place):
                break  # In `told Ann Mrs. Reed was out`, a second name begins.
            if _is_abbreviation(tokens, place):
                place += 2
            elif _has_capital(token) and (place == start or lower not in _never_within()):
                end = place = place + 1
            elif token in words("particles") or (token == "of" and _takes_of(tokens[start:place])):
                place += 1 + (token == "of" and tokens[place + 1 : place + 2] == ["the"])
            else:
                break
        return max(end, start + 1)


def _is_abbreviation(tokens: Sequence[str], place: int) -> bool:
    """Whether a token is a title or an initial, with its full stop."""
    token = tokens[place]
    is_short = token.lower() in words("abbreviations") or (len(token) == 1 and token != "I")
    return is_short and token[0].isupper() and tokens[place + 1 : place + 2] == ["."]


def _leads(tokens: Sequence[str], place: int) -> bool:
    """Whether a title has a name after it, and so is no surname, as in `Mary King`."""
    return _is_abbreviation(tokens, place) or any(map(_has_capital, tokens[place + 1 : place + 2]))


def _takes_of(tokens: Sequence[str]) -> bool:
    """Whether a name goes on after `of`, as the Queen of Hearts and the Order of the Rose do."""
    word = tokens[0].lower()
    return len(tokens) == 1 and (word in titles() or word in words("place_words") | words("group_words"))


@cache
def _never_within() -> frozenset[str]:
    days = {word for word in word_list("always_capitalised") if word.endswith("day")}
    return word_list("common") - {"will"} | days
