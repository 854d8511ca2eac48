"""Reads the RTF of a Scrivener document into paragraphs, with its annotations, footnotes and comments."""

import re
from collections.abc import Iterator, Mapping

from striprtf.striprtf import rtf_to_text

from lore_engine.formats.books.book import Block

# Private-use characters stand for Scrivener's marks while the library reads the rest.
_OPEN, _CLOSE, _LINK = "\ue0f0", "\ue0f1", "\ue0f2"
_OPENING = re.compile(r"\\\{\\\\(?=Scrv_(?:annot|fn))|(\{)(?:\\\*)?\\(?=Scrv_(?:annot|fn))")
_CLOSING = re.compile(r"\\?\\(?:end_Scrv_(?:annot|fn)(?:\\\})?|Scrv_(?:annot|fn)_end)")
_OPENING_IN_RUNS = re.compile(r"\{?\\(?=Scrv_(?:annot|fn))")
"""The same in plain text, where a change of font fell within the mark."""
_FIELD = re.compile(
    r'\{\s*\\\*\\fldinst\s*\{?[^{}"]*HYPERLINK\s+"([^"]*)"[^{}]*(?:(?<=["\s\w])\}\s*)?\}(?=\s*\{\s*\\fldrslt)'
)
_PICTURE = re.compile(r"(?<![0-9a-f])[0-9a-f]{200}[0-9a-f\r\n]*")
_NOTE = re.compile(rf"{_OPEN}(?:Scrv_(annot|fn))?([^{_CLOSE}]*){_CLOSE}?")
_SETTINGS = re.compile(r"^\s*(?:\\color=\{[^{}]*\}|=?[=.\d\s]*(?==))?\s*(?:\\text)?=?")
_MARKUP = re.compile(r"<!?\$[A-Za-z][^<>\n]{0,80}>|\{\$SCRImageLink[^{}\n]*\}|\{\\Scrv_ps=|\\end_Scrv_ps\}")
_REFERENCE = re.compile(rf"{_LINK}([^{_LINK}]*){_LINK}")
_HELD = re.compile(rf"{_OPEN}(\d+){_CLOSE}")


def plain_text(rtf: str) -> str:
    # Its own pattern for links is slow on a long paragraph, and would put each address in the text.
    text: str = rtf_to_text(_FIELD.sub(_link, _PICTURE.sub("", rtf)), errors="replace")  # type: ignore[no-untyped-call]
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _MARKUP.sub("", whole.replace("\r", "\n"))


def _link(field: re.Match[str]) -> str:
    scheme, _, comment = field[1].partition("://")
    return f"{_LINK}{comment}{_LINK}" if scheme == "scrivcmt" else ""


def read_rtf(data: bytes, linked: Mapping[str, Block] | None = None) -> Iterator[Block]:
    """Yields each paragraph, and then its notes. `linked` are the comments in the margin, by their ids."""
    marked = _OPENING.sub(rf"\1{_OPEN}", _CLOSING.sub(_CLOSE, _decoded(data)))
    inline: list[Block] = []
    waiting = dict(linked or {})

    def held(note: re.Match[str]) -> str:
        """An annotation that is never closed takes the rest, as doubt hides."""
        text = " ".join(_SETTINGS.sub("", _REFERENCE.sub("", note[2]), 1).split())
        inline.append(Block(text, aside="" if note[1] == "fn" and _OPEN not in text else "Annotation"))
        return f"{_OPEN}{len(inline) - 1}{_CLOSE}"

    for paragraph in _NOTE.sub(held, _OPENING_IN_RUNS.sub(_OPEN, plain_text(marked))).split("\n"):
        if text := _REFERENCE.sub("", _HELD.sub("", paragraph)).replace(_CLOSE, "").strip():
            yield Block(text)
        yield from (note for place in _HELD.findall(paragraph) if (note := inline[int(place)]).text)
        yield from (waiting.pop(one) for one in _REFERENCE.findall(paragraph) if one in waiting)
    # A footnote that nothing shown refers to is not in the book.
    yield from (note._replace(aside=note.aside or "Footnote") for note in waiting.values())


def _decoded(data: bytes) -> str:
    """RTF should be ASCII, but other programs write their letters as they are."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
