"""Bytes to text."""

import io

from charset_normalizer import from_bytes

from lore_engine.model.problem import Problems

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def open_text(data: bytes, problems: Problems) -> io.TextIOBase:
    """Reads what editors and spreadsheets save: UTF-8, UTF-16 or Windows-1252, with any line ending."""
    # With one byte sampled, the first encoding that fits wins. Scored on more, Chinese in UTF-8
    # can lose to its own mojibake.
    found = from_bytes(
        data, steps=1, chunk_size=1, threshold=10, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if found is None:
        problems.error(1, "this is not text that can be read; save it as UTF-8")
        return io.StringIO()
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig" if found.encoding == "utf_8" else found.encoding)
