"""Opens a book's zip archive and its XML, within limits."""

import io
import lzma
import zlib
from zipfile import BadZipFile, ZipFile

from lxml import etree

from lore_engine.formats.books.book import BookError
from lore_engine.formats.books.limits import (
    DEEPEST,
    LARGEST_PART,
    LARGEST_UNPACKED,
    MOST_PARTS,
    MOST_XML_ENTITIES,
    over,
)

Element = etree._Element

_DAMAGE = (BadZipFile, EOFError, OSError, ValueError, NotImplementedError, zlib.error, lzma.LZMAError)
_ENCRYPTED = 1


class Archive:
    """The parts of a zip archive, by their names in any case. `fix` is what to do if it is damaged."""

    def __init__(self, data: bytes, fix: str) -> None:
        self._fix = fix
        try:
            self._zip = ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise self.damaged("it is cut short, or is another kind of file") from None
        parts = self._zip.infolist()
        if len(parts) > MOST_PARTS:
            raise BookError(f"this holds more than the limit of {MOST_PARTS:,} files; split the book")
        # No part can unpack to more than it declares, so this is known before anything is unpacked.
        if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
            raise BookError(f"unpacked, this is {over(LARGEST_UNPACKED)}; take out its pictures, or split it")
        if any(part.flag_bits & _ENCRYPTED for part in parts):
            raise BookError("this is locked with a password; save a copy without one")
        self.names = [part.filename for part in parts]
        self._parts = {part.filename.replace("\\", "/").casefold(): part for part in parts}
        self._allowance = LARGEST_PART

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self._parts

    def damaged(self, cause: str) -> BookError:
        return BookError(f"this is damaged: {cause}; {self._fix}")

    def read(self, name: str) -> bytes:
        if name not in self:
            raise self.damaged(f"it lacks {name}")
        part = self._parts[name.casefold()]
        self.allow(part.file_size)
        try:
            return self._zip.read(part)
        except _DAMAGE:
            raise self.damaged(f"{name} cannot be unpacked") from None

    def allow(self, size: int) -> None:
        """Counts what is read in all, as a book can list one part any number of times."""
        self._allowance -= size
        if self._allowance < 0:
            raise BookError(f"its text, with its markup, is {over(LARGEST_PART)}; split the book")

    def optional(self, name: str) -> bytes:
        return self.read(name) if name in self else b""

    def xml(self, name: str) -> Element:
        if (root := parse(self.read(name), name)) is None:
            raise self.damaged(f"{name} is not well-formed XML")
        return root


def parse(data: bytes, name: str) -> Element | None:
    """Returns the root of some XML, or None if it is ill-formed. Nothing is fetched, and no entity is expanded."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error) and b"<!ENTITY" not in data:
            raise BookError(f"{name} nests deeper than the limit of {DEEPEST} levels; flatten it") from None
        root = None
    declarations = None if root is None else root.getroottree().docinfo.internalDTD
    if declarations.entities() if declarations is not None else root is None and b"<!ENTITY" in data:
        raise BookError(
            f"{name} declares XML entities, of which {MOST_XML_ENTITIES} are allowed; save the book again without them"
        )
    return root


def local(element: Element) -> str:
    """Returns an element's name without its namespace."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
