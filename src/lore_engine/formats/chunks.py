"""Cuts prose into chunks that a language model can take in at once."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

PASSAGE_TOKENS = 512

# Tokenizers differ, so this counts a little more than most: a token for each mark, for each Chinese or
# Japanese character, and for each five letters of a word.
_TOKEN = re.compile(r"[\u2e80-\ud7ff]|[^\W\u2e80-\ud7ff]{1,5}|\S")
_BOUNDARIES = (
    re.compile(r"\n\s*\n"),
    re.compile(r"""(?<=[.!?…])(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\bMrs\.)["'”’)]*\s+|(?<=[。\uff01\uff1f])"""),
    re.compile(r"\n"),
    re.compile(r"\s+"),
    _TOKEN,
)


class Span(NamedTuple):
    """Where a part of a text begins and ends."""

    start: int
    end: int


def count_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def cut(text: str, most: int = PASSAGE_TOKENS, overlap: int = 0) -> Iterator[Span]:
    """Cuts between paragraphs where it can, and else between sentences, lines or words.

    Each chunk begins with up to `overlap` tokens of the one before, and has at most `most` in all.
    """
    if len(text) <= most:
        yield Span(0, len(text))
        return
    start = end = size = 0
    for piece, tokens in _pieces(text, Span(0, len(text)), most - overlap):
        if size + tokens > most:
            yield Span(start, end)
            start = _last_words(text, Span(start, end), overlap)
            size = count_tokens(text[start:end])
        end, size = piece.end, size + tokens
    yield Span(start, end)


def _pieces(text: str, whole: Span, most: int, fineness: int = 0) -> Iterator[tuple[Span, int]]:
    start = whole.start
    for end in (*(boundary.end() for boundary in _BOUNDARIES[fineness].finditer(text, *whole)), whole.end):
        piece, tokens = Span(start, end), count_tokens(text[start:end])
        if tokens > most:
            yield from _pieces(text, piece, most, fineness + 1)
        elif tokens:
            yield piece, tokens
        start = end


def _last_words(text: str, chunk: Span, most: int) -> int:
    """Where the last so many tokens begin: at a sentence if they hold one, and else at a word."""
    starts = [token.start() for token in _TOKEN.finditer(text, *chunk)][-most:] if most else []
    sentences = (
        {boundary.end() for pattern in _BOUNDARIES[:2] for boundary in pattern.finditer(text, *chunk)}
        if most
        else ()
    )
    words = (start for start in starts if text[start - 1].isspace())
    return next(chain((start for start in starts if start in sentences), words), chunk.end)
