"""The URLs of pages, on a server or among the files of a saved site."""

import base64
import re
from collections import deque
from typing import Any, NamedTuple, Protocol
from urllib.parse import quote, urlencode

from lore_engine.model.image import media_type
from lore_engine.model.names import key_of
from lore_engine.view.images import ImageUrls
from lore_engine.view.view import View

HOME = "home"
STATIC = "static"


class Address(NamedTuple):
    """A kind of page, the name of what it shows, and its query."""

    page: str
    name: str = ""
    query: tuple[tuple[str, str], ...] = ()

    def changed(self, **changes: object) -> "Address":
        """This address with other query values. An empty value removes its key."""
        query = dict(self.query) | changes
        return self._replace(query=tuple(sorted((key, str(value)) for key, value in query.items() if value)))


class Addresses(Protocol):
    """Makes the URLs that a page links to. `Served` does so for a server, and `Saved` for a saved site."""

    is_live: bool  # Whether a server is behind the pages, to answer forms.
    signed_in: bool
    can_refresh: bool  # Whether asking for the page again would give it, as with no answer to a form.
    is_by_chapter: bool  # Whether they are saved at each chapter, for the visitor to choose.

    def url(self, address: Address) -> str: ...

    def variant(self, address: Address) -> str:
        """The URL of the current page with another query."""

    def image(self, view: View, blob: str) -> str: ...

    def rendered(self) -> dict[int, Any]:
        """Where a page may keep, by claim, what it has rendered for the pages that follow."""


class Served:
    """URLs on a server."""

    is_live, is_by_chapter = True, False

    def __init__(self, links: ImageUrls, signed_in: bool, can_refresh: bool) -> None:
        self.signed_in, self.can_refresh = signed_in, can_refresh
        self._links = links

    def url(self, address: Address) -> str:
        path = "/" if address.page == HOME else f"/{address.page}"
        if address.name:
            # A browser would follow these as folders, however they were escaped. A space is no part of a name.
            name = f"{address.name} " if address.name in (".", "..") else address.name
            path += f"/{quote(name, safe='')}"
        return f"{path}?{urlencode(address.query)}" if address.query else path

    def variant(self, address: Address) -> str:
        # It leaves the path out, so that a 404 is the same bytes whatever was asked for.
        return f"?{urlencode(address.query)}"

    def image(self, view: View, blob: str) -> str:
        return self._links.path(view, blob)

    def rendered(self) -> dict[int, Any]:
        return {}  # The next page may be for another viewer.


class Saved:
    """URLs in a saved site. Each page that is linked to joins `waiting`, to be saved in its turn."""

    is_live = signed_in = can_refresh = is_by_chapter = False

    def __init__(self, links: ImageUrls) -> None:
        self.waiting = deque[Address]()
        self.images: set[str] = set()
        self._links = links
        self._rendered: dict[int, Any] = {}
        self._urls: dict[Address, str] = {}

    def url(self, address: Address) -> str:
        if address not in self._urls:
            self._urls[address] = self._link(address)
            self.waiting.append(address)
        return self._urls[address]

    variant = url

    def image(self, view: View, blob: str) -> str:
        if blob.endswith(".svg"):
            # As a file it could be opened as a page, and would run its scripts.
            data = base64.b64encode(self._links.blobs.get(blob) or b"").decode()
            return f"data:{media_type(blob)};base64,{data}"
        self.images.add(blob)
        return f"images/{blob}"

    def rendered(self) -> dict[int, Any]:
        return self._rendered

    def _link(self, address: Address) -> str:
        return file_name(address)


class SavedByChapter(Saved):
    """URLs in a site that is saved at each chapter, where one file shows every page. None holds the visitor's place."""

    is_by_chapter = True

    def _link(self, address: Address) -> str:
        return f"?page={page_name(address)}"


def file_name(address: Address) -> str:
    return f"{page_name(address)}.html"


def page_name(address: Address) -> str:
    """A saved page's name, which is unique even on a disk that ignores case."""
    parts = ["index" if address.page == HOME else address.page]
    if address.name:
        parts.append(re.sub(r"[^a-z0-9]+", "_", address.name.lower())[:60])
    if address.query or parts[1:] not in ([], [address.name]):
        parts.append(f"{key_of(address.name, repr(address.query)) % 16**10:010x}")
    return "-".join(parts)
