"""Telling a scene break at the top of a manuscript from the `---` that opens front matter."""

import re

from lore_engine.formats.marks import has_secret_word, means_to_hide
from lore_engine.formats.notes.front_matter import CLOSING, OPENING

_SENTENCE = re.compile(r"""\w[ ,]+\w+ \w+[.!?…]['"’”]?(?:\s|$)|[。\uff01\uff1f]""")
_FIELD = re.compile(r"""[\s{-]*["']?[\w-]+(?: [\w-]+)?["']? *[:=]""")
_LONG_FIELD = re.compile(r"\s*[^:\n]{1,60}: ")
_FIRST_WORD = re.compile(r"\w+")


def without_opening_break(text: str) -> str:
    """Of the same length. Front matter that is merely damaged must still hide its chapter, so doubt keeps it."""
    opening = OPENING.match(text)
    if not opening:
        return text
    closing = CLOSING.search(text, opening.end())
    scene = text[opening.end() : closing.start() if closing else None]
    has_fields = (closing and _LONG_FIELD.match(scene)) or any(map(_could_be_a_field, scene.split("\n")))
    if has_fields or not _SENTENCE.search(scene):
        return text
    return f"{text[: opening.start(1)]}***{text[opening.end(1) :]}"


def _could_be_a_field(line: str) -> bool:
    word = _FIRST_WORD.search(line)
    return bool(_FIELD.match(line) or (word and (has_secret_word(word[0]) or means_to_hide(word[0]))))
