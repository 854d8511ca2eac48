"""Reads a Word file as it would stand with every tracked change accepted."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from docx.opc.package import OpcPackage

from lore_engine.formats.books.archive import Archive, Element, local, parse
from lore_engine.formats.books.book import BREAK, Block, Book, BookError
from lore_engine.formats.books.headings import as_heading, with_headings
from lore_engine.formats.books.matter import without_matter
from lore_engine.formats.books.word_styles import Styles, attribute, child

_FIX = "open it in Word, and save it again as .docx"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_UNREAD = ("pPr", "rPr", "sdtPr", "Fallback", "rt", "sectPr")
_DELETED = ("del", "moveFrom")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": "*"}
_LISTING = re.compile(r"\s*(?:TOC|INDEX)\b")
_NOTES = {"commentReference": "comments", "footnoteReference": "footnotes", "endnoteReference": "endnotes"}


def read(data: bytes) -> Book:
    if data.startswith(_COMPOUND_FILE):
        raise BookError(
            "this is locked with a password, or is an old .doc; save it as .docx with no password"
        )
    parts = _parts(data)
    notes = {
        (kind, attribute(note, "id")): note
        for kind in _NOTES.values()
        if kind in parts
        for note in parts[kind]
    }
    blocks = list(_Reader(Styles(parts.get("styles")), notes).blocks(parts["document"]))
    return Book(without_matter(with_headings(blocks)))


def _parts(data: bytes) -> dict[str, Element]:
    """Returns the document, and the parts that it refers to by their kinds. Each is parsed under our limits."""
    archive = Archive(data, _FIX)
    for name in archive.names:
        if name.lower().endswith((".xml", ".rels")):
            parse(archive.read(name), name)
    try:
        relations = OpcPackage.open(io.BytesIO(data)).rels.values()
        document = next(one.target_part for one in relations if one.reltype.endswith("/officeDocument"))
        related = {
            one.reltype.rpartition("/")[2]: one for one in document.rels.values() if not one.is_external
        }
        found = {kind: related[kind].target_part for kind in ("styles", *_NOTES.values()) if kind in related}
    except Exception:  # For a damaged file, python-docx lets through whatever its parsers raise.
        raise archive.damaged("it holds no document that can be read") from None
    archive = Archive(data, _FIX)
    parts = {
        kind: archive.xml(part.partname.lstrip("/")) for kind, part in {"document": document, **found}.items()
    }
    if local(parts["document"]) != "document":
        raise archive.damaged("it is no Word document")
    return parts


@dataclass
class _Paragraph:
    shown: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    looks: list[frozenset[str]] = field(default_factory=list)
    """Of each run that has words."""
    after: list[Block] = field(default_factory=list)
    """Its comments, footnotes and text boxes."""


class _Reader:
    def __init__(self, styles: Styles, notes: dict[tuple[str, str], Element]) -> None:
        self._styles, self._notes = styles, notes
        self._fields: list[str] = []
        """The instructions of the fields that are open. A table of contents is one, over many paragraphs."""
        self._is_new_page = False
        self._numbered = 0

    def blocks(self, holder: Element) -> Iterator[Block]:
        text = _Paragraph()
        for paragraph in _paragraphs(holder):
            properties = child(paragraph, "pPr")
            self._gather(paragraph, properties, text, is_deleted=False)
            # A paragraph whose mark is deleted runs on into the next.
            if all(child(properties, "rPr", one) is None for one in _DELETED):
                yield from self._finished(text, properties)
                text = _Paragraph()
        yield from self._finished(text, None)

    def _finished(self, text: _Paragraph, properties: Element | None) -> Iterator[Block]:
        shown, style = "".join(text.shown).strip(), self._styles.of_paragraph(properties)
        if style.level == 1 and style.is_numbered and not text.hidden:
            self._numbered += 1
            shown = shown or f"Chapter {self._numbered}"  # Word itself writes its words.
        if shown and not style.is_contents:
            look = style.look | frozenset.intersection(*text.looks or [frozenset()])
            block = Block(shown, look=look | {"page"} if self._is_new_page else look)
            self._is_new_page = False
            yield as_heading(block, style.level) if style.level and not block.is_break else block
        elif style.is_a_rule:
            yield BREAK
        self._is_new_page |= "".join(text.shown).rstrip(" ").endswith("\f")
        if hidden := "".join(text.hidden).strip():
            yield Block(hidden, aside="Hidden text")
        yield from text.after

    def _gather(self, holder: Element, paragraph: Element | None, text: _Paragraph, is_deleted: bool) -> None:
        for element in holder:
            name = local(element)
            if name == "r":
                self._run(element, paragraph, text, is_deleted)
            elif name not in _UNREAD and not _LISTING.match(attribute(element, "instr")):
                self._gather(element, paragraph, text, is_deleted or name in _DELETED)

    def _run(self, run: Element, paragraph: Element | None, text: _Paragraph, is_deleted: bool) -> None:
        look = self._styles.of_run(child(run, "rPr"), paragraph)
        for element in run:
            name = local(element)
            if name in ("fldChar", "instrText"):
                self._follow_field(element)
            elif name == "commentReference":
                text.after += _as_aside(self._note(element), "Comment")
            elif is_deleted or name in _UNREAD or any(map(_LISTING.match, self._fields)):
                continue
            elif name == "ruby":
                self._gather(element, paragraph, text, is_deleted)
            elif name != "t" and name not in _CHARACTERS:
                within = self._note(element) if name in _NOTES else self._boxes(element)
                text.after += _as_aside(within, "Hidden text") if "hidden" in look else within
            elif "hidden" in look:
                text.hidden.append(_written(element))
            else:
                written = _written(element)
                self._is_new_page |= written == "\f" and not text.looks
                text.shown.append(written)
                text.looks += [look] if written.strip() else []

    def _follow_field(self, element: Element) -> None:
        step = attribute(element, "fldCharType")
        if step == "begin":
            self._fields.append("")
        elif step == "end":
            del self._fields[-1:]
        elif self._fields:
            self._fields[-1] += element.text or ""

    def _note(self, reference: Element) -> list[Block]:
        note = self._notes.pop((_NOTES[local(reference)], attribute(reference, "id")), None)
        return [] if note is None else self._within(note)

    def _boxes(self, drawing: Element) -> list[Block]:
        if local(drawing) == "txbxContent":
            return self._within(drawing)
        return [block for one in drawing if local(one) not in _UNREAD for block in self._boxes(one)]

    def _within(self, holder: Element) -> list[Block]:
        """Returns the text of a note or box, which begins no chapter and no scene."""
        inner = _Reader(self._styles, self._notes)
        return [Block(one.text, aside=one.aside) for one in inner.blocks(holder) if not one.is_break]


def _written(element: Element) -> str:
    if local(element) == "t":
        return (element.text or "").replace("\n", " ")
    return "\f" if attribute(element, "type") == "page" else _CHARACTERS[local(element)]


def _as_aside(blocks: list[Block], what: str) -> list[Block]:
    return [Block(" ".join(block.text for block in blocks), aside=what)] if blocks else []


def _paragraphs(holder: Element) -> Iterator[Element]:
    """Yields the paragraphs in order, through tables and controls, but for deleted rows and a table of contents."""
    for element in holder:
        name = local(element)
        if name == "p":
            yield element
        elif name not in (*_UNREAD, *_DELETED) and not _is_left_out(element):
            yield from _paragraphs(element)


def _is_left_out(element: Element) -> bool:
    gallery = attribute(child(element, "sdtPr", "docPartObj", "docPartGallery"), "val")
    deletions = child(element, "trPr", "del"), child(element, "tcPr", "cellDel")
    return gallery == "Table of Contents" or any(one is not None for one in deletions)
