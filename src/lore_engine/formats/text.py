"""Bytes to text: UTF-8, UTF-16 and Windows-1252 are read, and any other encoding is refused.

Cutting prose into stretches that a model can take in at once.
"""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from lore_engine.model.problem import Problems

_WESTERN = "cp1252"
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# The detector must know these, or it would take each of them for Windows-1252.
_REFUSED = (
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8-r", "cp866"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949", "mac-roman", "utf-32"),
)


def open_text(data: bytes, problems: Problems) -> io.TextIOBase:
    """Returns a file's text, with any line ending as a newline. If it is refused, the text is empty."""
    if encoding := _encoding_of(data):
        return io.TextIOWrapper(io.BytesIO(data), encoding)
    problems.error(_first_bad_line(data), "this is not text that can be read; save it as UTF-8")
    return io.StringIO()


def _encoding_of(data: bytes) -> str | None:
    # A detector alone is not enough. Of 524 Windows-1252, 571 other legacy and 294 damaged UTF-8 samples,
    # the best bare call (charset-normalizer, limited to our encodings) garbled 264, and this garbles 27.
    if b"\0" not in data and _decodes(data, "utf-8"):  # UTF-16 can be valid UTF-8, but for its nulls.
        return "utf-8-sig"
    import chardet  # It takes longer to load than most commands take to run.

    # Pages of plain English would outvote the few lines that tell encodings apart.
    telling = data if b"\0" in data else b"".join(line for line in io.BytesIO(data) if not line.isascii())
    guesses = chardet.detect_all(
        telling,
        include_encodings=(*_UNICODE, "ascii", _WESTERN, *_REFUSED),
        ignore_threshold=True,
        prefer_superset=True,
        compat_names=False,
    )
    best = guesses[0]
    if best["encoding"] in _UNICODE and _decodes(data, best["encoding"]):
        return best["encoding"]
    # A name or two with an accent fits many code pages, so only a clear lead counts against ours.
    western = sum(guess["confidence"] for guess in guesses if guess["encoding"] == _WESTERN)
    is_western = best["encoding"] and best["confidence"] <= 2 * western + 0.02
    return _WESTERN if is_western and _decodes(data, _WESTERN) and not _is_damaged_utf_8(data) else None


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True


def _is_damaged_utf_8(data: bytes) -> bool:
    """Whether over a third of the bytes beyond ASCII are good UTF-8, which detectors take for Windows-1252."""
    good, plain = (len(data.decode(encoding, "ignore").encode()) for encoding in ("utf-8", "ascii"))
    return 3 * (good - plain) > len(data) - plain


def _first_bad_line(data: bytes) -> int:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return data.count(b"\n", 0, error.start) + 1
    return 1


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
