"""A site whose visitor chooses how far they have read, and loads nothing from further on.

`index.html` shows every page. `places/` has the list of chapters and, for each, the table of its pages; `pieces/` has
what the pages are made of. A chapter's files are made before any later chapter is read.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from lore_engine.export.contents import ExportContents
from lore_engine.export.site.pages import Crawl, assets
from lore_engine.export.site.pieces import Pieces
from lore_engine.model.problem import BadValueError
from lore_engine.model.secrecy import Viewer
from lore_engine.reader.bookmarks import Bookmark, bookmarks_for
from lore_engine.reader.views import ReaderViews
from lore_engine.view.images import ImageUrls
from lore_engine.web import render
from lore_engine.web.addresses import HOME, Address, SavedByChapter, page_name


@dataclass
class SiteByChapter:
    """The site for the readers among one tier, or for those who follow one character."""

    views: ReaderViews
    viewer: Viewer
    """With no tier or character, they are of the public. Their `upto`, if any, is the last place to offer."""
    progress: Callable[[str, float], None] | None = None

    def as_folder(self, authors: ExportContents) -> Iterator[tuple[str, str | bytes]]:
        courses = bookmarks_for(authors.snapshot, self.viewer)
        if not courses:
            raise BadValueError(
                "there is no chapter or session that this viewer may read; list them under `chapters:` "
                "or `sessions:` in lore.yaml, or leave out --by-chapter"
            )
        world, images = authors.snapshot.config.setting().name, set[str]()
        yield "index.html", render.saved_page("site/loader.html", world)
        yield _script(
            "places/all", json.dumps(render.saved_page("site/welcome.html", world, courses=courses))
        )
        # Two courses may begin with the same bundle, and a file is written once.
        written = set[str]()
        for course in courses:
            for name, text in self._course(authors, course, images):
                if name not in written:
                    written.add(name)
                    yield name, text
        yield from assets(authors, images)
        chapters = sum(len(view.story.outline.chapters) for view in authors.views())
        if not self.viewer.upto and (withheld := chapters - authors.counts["chapters"]):
            authors.notes.append(
                f"Not offered, as secret, planned or after now (chapters or sessions: {withheld:,})."
            )

    def _course(
        self, authors: ExportContents, bookmarks: Sequence[Bookmark], images: set[str]
    ) -> Iterator[tuple[str, str]]:
        """The files of the books, or of one campaign. It has its own pieces, so that it tells nothing of another."""
        pieces, known = Pieces(), dict[Address, int]()
        for count, bookmark in enumerate(bookmarks, 1):
            if self.progress:
                self.progress(bookmark.label, count / len(bookmarks))
            with self.views.at_place(authors.snapshot, self.viewer, bookmark.place) as snapshot:
                contents = ExportContents(snapshot, authors.root)
                addresses = SavedByChapter(ImageUrls(authors.root))
                crawl = Crawl(contents, addresses)
                missing = pieces.add(crawl.missing())
                indexes = {name: pieces.add(index) for name, index in crawl.indexes()}
                # A page that was there stays, as on the server, though its subject may have a new name.
                pages = {address: pieces.add(html) for address, html in crawl.pages(known) if html}
                opening = next((one for one in crawl.scenes() if one not in known), Address(HOME))
            known = pages
            images |= addresses.images
            yield from (_script(f"pieces/{name}", text) for name, text in pieces.bundled())
            table = {
                "label": bookmark.label,
                "read": [(one.key, one.titled_unit, one.titled_group) for one in bookmarks[:count]],
                "bundles": pieces.bundles,
                "pages": {page_name(address): piece for address, piece in pages.items()},
                "indexes": indexes,
                "opening": page_name(opening),
                "missing": missing,
            }
            yield _script(f"places/{bookmark.key}", json.dumps(table, separators=(",", ":")))
        authors.counts.update(entities=contents.counts["entities"], pages=len(known), chapters=len(bookmarks))
        authors.names += contents.names
        authors.notes.append(f"A visitor can read as far as: {bookmark.label}.")
        authors.notes += snapshot.left_out()


def _script(name: str, value: str) -> tuple[str, str]:
    """A file that hands some JSON to the page. One that is opened from a disk may load a script, but may not fetch."""
    return f"{name}.js", f"loreSite.receive({value});\n"
