"""Text, file names and links that are safe in an Obsidian vault, on any disk."""

import re
import unicodedata
from itertools import count

from lore_engine.formats.notes.inline import read_links

_LONGEST_NAME = 100
"""In bytes, so that a note's whole path stays within the limit of Windows."""
_UNSAFE_IN_A_NAME = re.compile(r'[\\/:*?"<>|#^\[\]%`$=~\x00-\x1f\x7f-\x9f]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?=\.|$)", re.IGNORECASE)
_ACTIVE = r"[\\`\[\]<>#$^]|&(?=#?\w+;)|(?<=%)%|%(?=%)|(?<=:):|~(?=~~)"
_MARKUP = re.compile(rf"{_ACTIVE}|[*_|~]|=(?==)|(?<==)=|^[-+]|(?:(?<=^\d)|(?<=^\d\d)|(?<=^\d\d\d))[.)](?= )")
_BEYOND_EMPHASIS = re.compile(_ACTIVE)
_WIKILINK = re.compile(r"!?\[\[[^\[\]\n]+\]\]")


def as_text(text: str) -> str:
    """Returns text on one line, escaped so that it shows as it was written."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def as_prose(markdown: str) -> str:
    """Returns a passage with its emphasis, lists and tables, but no link, tag, comment, HTML or code."""
    unlinked = _WIKILINK.sub(lambda link: read_links(link[0]).text, markdown)
    return _BEYOND_EMPHASIS.sub(r"\\\g<0>", unlinked)


def safe_name(name: str) -> str:
    """Returns a name that Windows, macOS and a wiki link all allow."""
    plain = " ".join(_UNSAFE_IN_A_NAME.sub(" ", unicodedata.normalize("NFC", name)).split())
    plain = plain.encode(errors="ignore")[:_LONGEST_NAME].decode(errors="ignore").strip(" .") or "Unnamed"
    return _DEVICE.sub(r"\1_", plain, count=1) if _DEVICE.match(plain) else plain


class NoteNames:
    """Gives out names that are unique in the whole vault, even on a disk that ignores case and accents' forms."""

    def __init__(self, *reserved: str) -> None:
        self._taken = set(map(_as_compared, reserved))
        self._numbers: dict[str, count[int]] = {}

    def claim(self, name: str) -> str:
        # A link to `Ann.md` would be taken for one to the note Ann.
        name = safe = re.sub(r"\.(?=md$)", " ", safe_name(name), flags=re.IGNORECASE)
        while _as_compared(name) in self._taken:
            name = f"{safe} ({next(self._numbers.setdefault(_as_compared(safe), count(2)))})"
        self._taken.add(_as_compared(name))
        return name


def _as_compared(name: str) -> str:
    return unicodedata.normalize("NFKC", name.upper().casefold())
