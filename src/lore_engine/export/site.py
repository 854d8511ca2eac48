"""A wiki as plain files, made of the pages that the server would show one viewer."""

import json
from collections.abc import Iterator

from lore_engine.export.contents import ExportContents
from lore_engine.model.claim import OBSERVATION
from lore_engine.queries.paging import Json
from lore_engine.tools.registry import Toolbox
from lore_engine.view.images import ImageUrls
from lore_engine.web import render
from lore_engine.web.addresses import HOME, STATIC, Address, Saved, file_name
from lore_engine.web.pages.registry import MISSING, content_for
from lore_engine.web.pages.relations import is_summary
from lore_engine.web.pages.search import suggestion
from lore_engine.web.request import MissingError, PageRequest

_GROUPS = "core,story,lineage,planes,images,templates"


def as_folder(contents: ExportContents) -> Iterator[tuple[str, str | bytes]]:
    """The site's files, found by following every link from each setting's front page."""
    addresses, tools = Saved(ImageUrls(contents.root)), Toolbox.of(_GROUPS, contents.snapshot.viewer)

    def request_for(address: Address) -> PageRequest:
        view = contents.snapshot.view(dict(address.query).get("setting"))
        return PageRequest(contents.snapshot, view, tools, addresses, address)

    for place, setting in enumerate(contents.snapshot.config.settings.values()):
        front = Address(HOME).changed(setting=place and setting.id)
        addresses.url(front)
        entries = json.dumps(list(_entries(contents, request_for(front))))
        yield request_for(front).search_index, f"window.loreIndex = {entries};\n"
    while addresses.waiting:
        request = request_for(addresses.waiting.popleft())
        contents.counts["pages"] += 1
        yield file_name(request.here), _page(request)
    for name, data in render.static_files().items():
        yield f"{STATIC}/{name}", data
    for picture in contents.pictures(addresses.images):
        contents.counts["images"] += 1
        yield picture


def _page(request: PageRequest) -> str:
    try:
        return render.page(request, content_for(request))
    except MissingError:
        return render.page(request, MISSING)


def _entries(contents: ExportContents, request: PageRequest) -> Iterator[Json]:
    """The entries of the site's search index."""
    for entity, values, passages in contents.profiles(request.view):
        details = [fact for fact in values if fact.is_property or fact.predicate == OBSERVATION]
        # A result shows the beginning, unless its words stand further on.
        texts = [fact.value for fact in sorted([*passages, *details], key=is_summary, reverse=True)]
        yield suggestion(request, entity) | {"names": entity.known_as.names, "text": " · ".join(texts)}
