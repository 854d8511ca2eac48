"""Cutting prose into stretches that a model can take in at once."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

PASSAGE_TOKENS = 512

# Tokenizers differ, so this counts a little more than most: a token for each mark, for each Chinese or
# Japanese character, and for each five letters of a word.
_TOKEN = re.compile(r"[\u2e80-\ud7ff]|[^\W\u2e80-\ud7ff]{1,5}|\S")
_SEAMS = (
    re.compile(r"\n\s*\n"),
    re.compile(r"""(?<=[.!?…])(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\bMrs\.)["'”’)]*\s+|(?<=[。\uff01\uff1f])"""),
    re.compile(r"\n"),
    re.compile(r"\s+"),
    _TOKEN,
)


class Stretch(NamedTuple):
    """Where a part of a text begins and ends."""

    start: int
    end: int


def count_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def cut(text: str, most: int = PASSAGE_TOKENS, overlap: int = 0) -> Iterator[Stretch]:
    """Cuts between paragraphs where it can, and else between sentences, lines or words.

    Each stretch begins with up to `overlap` tokens of the one before, and has at most `most` in all.
    """
    if len(text) <= most:
        yield Stretch(0, len(text))
        return
    start = end = size = 0
    for piece, tokens in _pieces(text, Stretch(0, len(text)), most - overlap):
        if size + tokens > most:
            yield Stretch(start, end)
            start = _last_words(text, Stretch(start, end), overlap)
            size = count_tokens(text[start:end])
        end, size = piece.end, size + tokens
    yield Stretch(start, end)


def _pieces(text: str, whole: Stretch, most: int, fineness: int = 0) -> Iterator[tuple[Stretch, int]]:
    start = whole.start
    for end in (*(seam.end() for seam in _SEAMS[fineness].finditer(text, *whole)), whole.end):
        piece, tokens = Stretch(start, end), count_tokens(text[start:end])
        if tokens > most:
            yield from _pieces(text, piece, most, fineness + 1)
        elif tokens:
            yield piece, tokens
        start = end


def _last_words(text: str, stretch: Stretch, most: int) -> int:
    """Where the last so many tokens begin: at a sentence if they hold one, and else at a word."""
    starts = [token.start() for token in _TOKEN.finditer(text, *stretch)][-most:] if most else []
    sentences = (
        {seam.end() for pattern in _SEAMS[:2] for seam in pattern.finditer(text, *stretch)} if most else ()
    )
    words = (start for start in starts if text[start - 1].isspace())
    return next(chain((start for start in starts if start in sentences), words), stretch.end)
