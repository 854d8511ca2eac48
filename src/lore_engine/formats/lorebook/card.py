"""Character cards: PNG pictures that carry their JSON in a text chunk."""

import io
import os
import struct
from base64 import b64decode
from pathlib import Path

from lore_engine.formats.context import Context
from lore_engine.formats.lorebook.book import read_lorebook
from lore_engine.model.claim import Batch
from lore_engine.model.problem import BadSourceError, Problem, Problems

CARD_HINT = "it holds no character card"

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_KEYWORDS = ("ccv3", "chara")
"""The newer first. A V3 card carries a V2 copy of itself."""
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_CHUNK_START = struct.Struct(">I4s6s")  # Its length, its type, and enough to hold a keyword.
_CHUNK_FRAME = 12


def is_card(path: Path) -> bool:
    """Steps from chunk to chunk without reading the picture, as a vault may hold thousands."""
    try:
        with path.open("rb", buffering=0) as file:
            if file.read(len(_SIGNATURE)) != _SIGNATURE:
                return False
            while len(start := file.read(_CHUNK_START.size)) == _CHUNK_START.size:
                length, kind, content = _CHUNK_START.unpack(start)
                if kind in _TEXT_CHUNKS:
                    if content.partition(b"\0")[0].decode("latin-1").lower() in _KEYWORDS:
                        return True
                elif not kind.isalpha():
                    return False
                file.seek(length + _CHUNK_FRAME - _CHUNK_START.size, os.SEEK_CUR)
    except OSError:
        return False
    return False


def read_card(data: bytes, problems: Problems, context: Context) -> Batch | None:
    from PIL.PngImagePlugin import PngImageFile

    try:
        texts = {keyword.lower(): text for keyword, text in PngImageFile(io.BytesIO(data)).text.items()}
        encoded = next((texts[keyword] for keyword in _KEYWORDS if keyword in texts), None)
        if encoded is None:
            return None
        if batch := read_lorebook(b64decode(encoded + "=="), problems, context):
            return batch
    except (OSError, SyntaxError, ValueError):  # Pillow raises SyntaxError for a broken chunk.
        pass
    raise BadSourceError(
        [Problem(problems.source, 0, "the card in this picture is damaged; export it again")]
    )
