"""Decodes a file's bytes: UTF-8, UTF-16 and Windows-1252 are read, and any other encoding is refused."""

import io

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


def is_utf_8(data: bytes) -> bool:
    """Whether bytes are text in UTF-8. UTF-16 can pass for that, but for its nulls."""
    return b"\0" not in data and (data.isascii() or _decodes(data, "utf-8"))


def _encoding_of(data: bytes) -> str | None:
    # A detector alone is not enough. Of 524 Windows-1252, 571 other legacy and 294 damaged UTF-8 samples,
    # the best bare call (charset-normalizer, limited to our encodings) garbled 264, and this garbles 27.
    if is_utf_8(data):
        return "utf-8-sig"
    import chardet  # It takes longer to load than most commands take to run.

    # Pages of plain English would outvote the few lines that tell encodings apart.
    sample = data if b"\0" in data else b"".join(line for line in io.BytesIO(data) if not line.isascii())
    guesses = chardet.detect_all(
        sample,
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
