"""Reads what an EPUB says of itself: its pages in order, its table of contents and its landmarks."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lore_engine.formats.books.archive import Archive, Element, local, text_of
from lore_engine.formats.books.book import BookError
from lore_engine.formats.books.xhtml import kinds_of, parse_page

_ENCRYPTION = "META-INF/encryption.xml"
LOCKED = "this is locked with DRM, so its text cannot be read; use a copy without DRM, or the manuscript"


class Target(NamedTuple):
    """A page, or an anchor in it."""

    page: str
    anchor: str = ""


class Listed(NamedTuple):
    """An entry of the table of contents."""

    title: str
    target: Target
    depth: int


def _target(href: str, within: str) -> Target:
    path, _, anchor = href.partition("#")
    page = posixpath.normpath(posixpath.join(posixpath.dirname(within), unquote(path))) if path else within
    return Target(page.lstrip("/"), unquote(anchor))


class Package:
    """An EPUB's package document, in version 2 or 3."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        rootfile = archive.xml("META-INF/container.xml").find(".//{*}rootfile")
        if rootfile is None:
            raise archive.damaged("it names no package")
        self._name = rootfile.get("full-path", "")
        self._root = archive.xml(self._name)
        self._items = {one.get("id"): one for one in self._root.iterfind(".//{*}item")}
        self.title = text_of(self._root.find(".//{*}title"))
        self.styles = self._files("media-type", "text/css")
        self.pages = list(dict.fromkeys(self._spine()))
        self._refuse_if_locked()
        self._navigation = next(iter(self._files("properties", "nav")), "")

    def _file(self, item: Element) -> str:
        return _target(item.get("href", ""), self._name).page

    def _files(self, key: str, value: str) -> list[str]:
        files = (self._file(one) for one in self._items.values() if value in one.get(key, "").split())
        return [name for name in files if name in self._archive]

    def _spine(self) -> Iterator[str]:
        for reference in self._root.iterfind(".//{*}itemref"):
            item = self._items.get(reference.get("idref"))
            if (
                item is not None
                and reference.get("linear") != "no"
                and "image" not in item.get("media-type", "")
            ):
                yield self._file(item)

    def _refuse_if_locked(self) -> None:
        """Fonts may be encrypted in any book. Pages are only under DRM."""
        if _ENCRYPTION in self._archive:
            ciphers = self._archive.xml(_ENCRYPTION).iterfind(".//{*}CipherReference")
            if not {_target(one.get("URI", ""), "").page for one in ciphers}.isdisjoint(self.pages):
                raise BookError(LOCKED)

    def _lists(self, kind: str) -> list[Element]:
        name = self._navigation
        root = parse_page(self._archive.read(name), name) if name else None
        return [] if root is None else [one for one in root.iter("{*}nav") if kind in kinds_of(one)]

    def contents(self) -> list[Listed]:
        listed = [
            Listed(text_of(link), _target(link.get("href", ""), self._navigation), _depth(link, "li"))
            for nav in self._lists("toc")[:1]
            for link in nav.iter("{*}a")
        ]
        for name in [] if listed else self._files("media-type", "application/x-dtbncx+xml")[:1]:
            listed = [
                Listed(
                    text_of(point.find("{*}navLabel")),
                    _target(link.get("src", ""), name),
                    _depth(link, "navPoint"),
                )
                for point in self._archive.xml(name).iter("{*}navPoint")
                for link in point.findall("{*}content")[:1]
            ]
        return listed

    def landmarks(self) -> Iterator[tuple[str, Target]]:
        """Yields the kind of each place that the book points out, such as `copyright-page`."""
        for link in (link for nav in self._lists("landmarks") for link in nav.iter("{*}a")):
            yield from ((kind, _target(link.get("href", ""), self._navigation)) for kind in kinds_of(link))
        for reference in self._root.iterfind(".//{*}guide/{*}reference"):
            yield reference.get("type", "").lower(), _target(reference.get("href", ""), self._name)


def _depth(link: Element, holder: str) -> int:
    return sum(local(one) == holder for one in link.iterancestors())
