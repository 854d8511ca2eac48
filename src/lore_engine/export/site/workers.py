"""Renders a large site's pages on every core. Each worker opens the store for itself."""

import gc
import pickle
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from queue import SimpleQueue
from typing import NamedTuple

from lore_engine.export.contents import ExportContents
from lore_engine.export.site.pages import Crawl
from lore_engine.inference.embedder import NoEmbedder
from lore_engine.ingest.child import Child, WorkerError, usable_cores
from lore_engine.store.connect import open_store
from lore_engine.view.images import ImageUrls
from lore_engine.view.snapshot import Views
from lore_engine.web.addresses import Address, Saved

ENTITIES_A_WORKER = 100
"""Starting a worker takes as long as the pages of about half as many."""
_MOST_WORKERS = 8
_PAGES_AT_ONCE = 20


class _Rendered(NamedTuple):
    """Some pages, with the addresses that they are the worker's first to link to, and its pictures so far."""

    pages: list[str | None]
    links: list[Address]
    images: set[str]


def pages_by_workers(contents: ExportContents, crawl: Crawl) -> Iterator[tuple[Address, str | None]]:
    """Yields the first of `crawl.pages()`: all, unless workers are of no use or fail. The rest are left waiting."""
    viewer, addresses = contents.snapshot.viewer, crawl.addresses
    count = min(usable_cores(), contents.counts["entities"] // ENTITIES_A_WORKER, _MOST_WORKERS)
    if count < 2 or viewer.is_reader:  # A reader's copy of the store is in this process alone.
        return
    site = contents.root, viewer, contents.snapshot.view().columns.generation()
    idle = SimpleQueue[Child]()
    asked = deque[tuple[Sequence[Address], Future[_Rendered]]]()

    def render(batch: Sequence[Address]) -> _Rendered:
        child = idle.get()
        try:
            child.send(batch)
            return _Rendered(*child.receive())
        finally:
            idle.put(child)

    # The children are ended first, so that no thread goes on waiting for one.
    with _warning_of_failure(), ThreadPoolExecutor(count) as threads, ExitStack() as children:
        for _ in range(count):
            idle.put(child := children.enter_context(closing(Child(__name__))))
            child.send(site)
        crawl.begin()
        while addresses.waiting or asked:
            while addresses.waiting and len(asked) < 3 * count:
                batch = [
                    addresses.waiting.popleft() for _ in range(min(len(addresses.waiting), _PAGES_AT_ONCE))
                ]
                asked.append((batch, threads.submit(render, batch)))
            rendered = asked[0][1].result()
            for address in rendered.links:
                addresses.url(address)
            addresses.images |= rendered.images
            yield from zip(asked.popleft()[0], rendered.pages, strict=True)
    addresses.waiting.extendleft(reversed([address for batch, _ in asked for address in batch]))


@contextmanager
def _warning_of_failure() -> Iterator[None]:
    try:
        yield
    except WorkerError as error:
        error.warn()


def _serve() -> None:
    """Answers each list of addresses, until its input ends."""
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    root, viewer, generation = pickle.load(requests)
    with Views(open_store(root), NoEmbedder("")).snapshot(viewer) as snapshot:
        if snapshot.view().columns.generation() != generation:  # A write has come between.
            return
        addresses = Saved(ImageUrls(root))
        crawl = Crawl(ExportContents(snapshot, root), addresses)
        while True:
            pages = list(map(crawl.page, pickle.load(requests)))
            pickle.dump((pages, list(addresses.waiting), addresses.images), replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
            addresses.waiting.clear()


if __name__ == "__main__":
    gc.freeze()
    gc.set_threshold(100_000)
    _serve()
