"""Finds and renders every page that the server would show one viewer."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from lore_engine.export.contents import ExportContents
from lore_engine.export.site.search import indexes_for
from lore_engine.tools.registry import Toolbox
from lore_engine.web import render
from lore_engine.web.addresses import HOME, STATIC, Address, Saved
from lore_engine.web.pages.registry import MISSING, content_for
from lore_engine.web.request import MissingError, PageRequest

_GROUPS = "core,story,lineage,planes,images,templates"
_NOWHERE = Address("entity")


class Crawl:
    """Follows every link from each setting's front page."""

    def __init__(self, contents: ExportContents, addresses: Saved) -> None:
        self._contents, self.addresses = contents, addresses
        self._tools = Toolbox.of(_GROUPS, contents.snapshot.viewer)
        self._view = cache(contents.snapshot.view)
        settings = enumerate(contents.snapshot.config.settings.values())
        self._fronts = [Address(HOME).changed(setting=place and setting.id) for place, setting in settings]

    def indexes(self) -> Iterator[tuple[str, str]]:
        """Each setting's search indexes as JSON, with their names."""
        for request in map(self._request, self._fronts):
            yield from indexes_for(self._contents, request)

    def begin(self, also: Iterable[Address] = ()) -> None:
        for address in (*self._fronts, *also):
            self.addresses.url(address)

    def pages(self, also: Iterable[Address] = ()) -> Iterator[tuple[Address, str | None]]:
        """Each page that is linked to, or is among `also`, with its HTML. A missing one has none."""
        self.begin(also)
        while self.addresses.waiting:
            address = self.addresses.waiting.popleft()
            yield address, self.page(address)

    def scenes(self) -> Iterator[Address]:
        """The pages of the scenes, in telling order."""
        for request in map(self._request, self._fronts):
            yield from (Address("scene", one.name, request.kept) for one in request.contents.scenes.values())

    def missing(self) -> str:
        """The page that stands for any which is not there."""
        return render.page(self._request(_NOWHERE), MISSING)

    def page(self, address: Address) -> str | None:
        """A page's HTML, or None if it is missing. Whatever it links to joins those that are waiting."""
        with suppress(MissingError):
            request = self._request(address)
            return render.page(request, content_for(request))
        return None

    def _request(self, address: Address) -> PageRequest:
        view = self._view(dict(address.query).get("setting"))
        return PageRequest(self._contents.snapshot, view, self._tools, self.addresses, address)


def assets(contents: ExportContents, images: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """The styles, scripts and pictures that pages load."""
    for name, data in render.static_files().items():
        yield f"{STATIC}/{name}", data
    for picture in contents.pictures(images):
        contents.counts["images"] += 1
        yield picture
