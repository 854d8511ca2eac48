"""A site for one viewer, with a file for each page."""

from collections.abc import Iterator
from itertools import chain

from lore_engine.export.contents import ExportContents
from lore_engine.export.site.pages import Crawl, assets
from lore_engine.export.site.workers import pages_by_workers
from lore_engine.view.images import ImageUrls
from lore_engine.web.addresses import Saved, file_name


def as_folder(contents: ExportContents) -> Iterator[tuple[str, str | bytes]]:
    addresses = Saved(ImageUrls(contents.root))
    crawl = Crawl(contents, addresses)
    for name, index in crawl.indexes():
        yield name, f"window.loreIndex = {index};\n"
    for address, html in chain(pages_by_workers(contents, crawl), crawl.pages()):
        contents.counts["pages"] += 1
        yield file_name(address), html or crawl.missing()
    yield from assets(contents, addresses.images)
