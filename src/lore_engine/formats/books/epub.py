"""Reads an EPUB: its spine gives the order, and its table of contents and headings give the chapters."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from lore_engine.formats.books.archive import Archive
from lore_engine.formats.books.binder import Document, in_order
from lore_engine.formats.books.book import Block, Book, BookError
from lore_engine.formats.books.epub_package import LOCKED, Listed, Package, Target
from lore_engine.formats.books.headings import as_heading, with_headings
from lore_engine.formats.books.matter import gutenberg_span, is_matter, is_notice, without_matter
from lore_engine.formats.books.xhtml import Page, Paragraph, looks_by_class, parse_page
from lore_engine.formats.scenes.labels import Sort, label_of
from lore_engine.model.names import slug
from lore_engine.model.words import count_words

_MATTER = {
    *("cover", "titlepage", "title-page", "halftitlepage", "copyright-page", "imprint", "colophon", "toc"),
    *("dedication", "acknowledgments", "acknowledgements", "loi", "lot", "index", "other-credits"),
    *("contributors", "seriespage", "errata", "imprimatur", "bibliography"),
}
_ENDS, _BODY = {"frontmatter", "backmatter"}, {"bodymatter", "text", "start"}
_TOLD = {"prologue", "epilogue", "chapter"}
_A_CHAPTER = 150
"""So many words before the first chapter are more than a title page."""
_UNLISTED = 10
"""A heading that the table of contents leaves out is deeper than any that it has."""


class _Start(NamedTuple):
    """Where a document begins."""

    place: int
    title: str
    depth: int
    taken: int
    """How many paragraphs its title takes up."""


def read(data: bytes) -> Book:
    archive = Archive(data, "get the book again, or export it again as EPUB")
    package = Package(archive)
    text = _Text(archive, package)
    if not text.paragraphs:
        raise BookError("this has no text, only pictures or empty pages; use an edition that has the text")
    starts = text.starts(package.contents())
    if sum(not is_matter(one.title) for one in starts) < 2:
        blocks = with_headings(text.blocks(0, len(text.paragraphs)))
        titled = [one for one in blocks if not (one.level and slug(one.text) == slug(package.title))]
        return Book(without_matter(titled), title=package.title)
    documents = _story_among(list(text.documents(starts)), package.title)
    return Book(list(in_order(_as_tree(documents))), is_ranked=True, title=package.title)


class _Text:
    """All the paragraphs of a book, and which of them are its story."""

    def __init__(self, archive: Archive, package: Package) -> None:
        self.paragraphs: list[Paragraph] = []
        self._places: dict[Target, int] = {}
        looks = looks_by_class(
            "\n".join(archive.read(name).decode(errors="replace") for name in package.styles)
        )
        for name in package.pages:
            if (root := parse_page(archive.read(name), name)) is None:
                is_locked = "META-INF/rights.xml" in archive or "META-INF/sinf.xml" in archive
                raise BookError(LOCKED) if is_locked else archive.damaged(f"{name} is not text")
            self._add(name, Page(root, looks))
        span = gutenberg_span([one.block for one in self.paragraphs])
        self._out = {
            place for place, one in enumerate(self.paragraphs) if place not in span or _is_marked(one)
        }
        self._follow_landmarks(package)

    def _add(self, name: str, page: Page) -> None:
        self._places[Target(name)] = len(self.paragraphs)
        for paragraph in page.paragraphs:
            self._places |= {Target(name, anchor): len(self.paragraphs) for anchor in paragraph.anchors}
            self.paragraphs.append(paragraph)
        self._places |= {Target(name, anchor): len(self.paragraphs) for anchor in page.anchors}

    def _follow_landmarks(self, package: Package) -> None:
        """Leaves out what a landmark calls matter, and what comes before the body, up to any chapter."""
        pages = {place for target, place in self._places.items() if not target.anchor}
        chapters = {place for place, one in enumerate(self.paragraphs) if _begins_a_chapter(one)}
        listed = {
            self._places[one.target]: one.title for one in package.contents() if one.target in self._places
        }
        chapters.update(place for place, title in listed.items() if _names_a_chapter(title))
        marks = [
            (kind, self._places[target]) for kind, target in package.landmarks() if target in self._places
        ]
        bodies = {place for kind, place in marks if kind in _BODY}
        headings = (place for place, one in enumerate(self.paragraphs) if one.block.level)
        ends = sorted({*pages, *chapters, *(listed or headings), *bodies, len(self.paragraphs)})
        for kind, place in marks:
            if kind in _MATTER and place not in chapters | bodies and place < len(self.paragraphs):
                end = ends[bisect_right(ends, place)]
                # A book of one page may have that page for its cover.
                self._out.update(range(place, end) if end - place < len(self.paragraphs) else ())
        if bodies:
            self._out.update(range(min(*bodies, *chapters, len(self.paragraphs))))

    def blocks(self, start: int, stop: int) -> list[Block]:
        kept = (self.paragraphs[place] for place in range(start, stop) if place not in self._out)
        return [one.block for one in kept if not _is_of_contents(one)]

    def starts(self, contents: Sequence[Listed]) -> list[_Start]:
        """Returns where each entry of the contents begins, and each heading that they leave out."""
        found = [(self._places[one.target], one) for one in contents if one.target in self._places]
        found = [(self._first_words(place), one) for place, one in sorted(found, key=lambda one: one[0])]
        found = [(place, one) for place, one in found if place < len(self.paragraphs)]
        last_at = dict(found)
        # A part with no page of its own points at its first chapter, whose heading that is.
        listed = [
            self._listed(place, one) if last_at[place] is one else _Start(place, one.title, one.depth, 0)
            for place, one in found
            if place not in self._out and (last_at[place] is one or last_at[place].depth > one.depth)
        ]
        if not listed[1:]:
            return []
        taken = {place for one in listed for place in range(one.place, one.place + max(one.taken, 1))}
        depths = {self.paragraphs[one.place].block.level: one.depth for one in listed if one.taken}
        unlisted = [
            _Start(place, one.block.text, _depth_of(one.block, depths), 1)
            for place, one in enumerate(self.paragraphs)
            if (one.block.level or _begins_a_chapter(one)) and place not in taken and place not in self._out
        ]
        return sorted([*listed, *unlisted], key=lambda one: one.place)

    def _first_words(self, place: int) -> int:
        while place < len(self.paragraphs) and self.paragraphs[place].block.is_break:
            place += 1
        return place

    def _listed(self, place: int, entry: Listed) -> _Start:
        """Takes the heading that stands at an entry's place, with any title on the line below it."""
        lines: list[str] = []
        for block in (one.block for one in self.paragraphs[place : place + 2]):
            is_named = f"_{slug(block.text)}_" in f"_{slug(entry.title)}_" and not block.is_break
            if block.aside or not (is_named or (block.level and not lines)):
                break
            lines.append(block.text)
        own = as_heading(Block("\n".join(lines)), 0).text
        is_fuller = _fullness(own) > _fullness(entry.title) or not entry.title
        return _Start(place, own if is_fuller else entry.title, entry.depth, len(lines))

    def documents(self, starts: Sequence[_Start]) -> Iterator[tuple[Document, int]]:
        """Yields each document with its depth. What comes before the first has no title."""
        ends = [_Start(0, "", 0, 0), *starts, _Start(len(self.paragraphs), "", 0, 0)]
        for start, following in pairwise(ends):
            around = self.paragraphs[start.place].kinds if start.place < following.place else frozenset()
            kinds = (
                kind for kind in ("chapter", "part", "volume") if kind in around and start.depth < _UNLISTED
            )
            blocks = self.blocks(start.place + start.taken, following.place)
            yield Document(start.title, blocks, kind=next(kinds, "")), start.depth


def _is_marked(paragraph: Paragraph) -> bool:
    """Whether a paragraph is matter by its markup."""
    return bool(paragraph.kinds & _MATTER or (paragraph.kinds & _ENDS and not paragraph.kinds & _TOLD))


def _is_of_contents(paragraph: Paragraph) -> bool:
    return paragraph.is_link and label_of(paragraph.block.text).sort > Sort.TITLE


def _begins_a_chapter(paragraph: Paragraph) -> bool:
    block = paragraph.block
    if not (block.level or block.look) or paragraph.is_link or len(block.text) > _A_CHAPTER:
        return False
    return _names_a_chapter(block.text)


def _names_a_chapter(title: str) -> bool:
    label = label_of(title)
    return label.sort is Sort.CHAPTER and label.word not in ("foreword", "preface", "introduction")


def _fullness(title: str) -> tuple[bool, bool, bool]:
    label = label_of(title)
    return (
        label.sort is not Sort.TITLE,
        label.sort is not Sort.TITLE and bool(label.title),
        label.sort is Sort.CHAPTER,
    )


def _depth_of(heading: Block, depths: dict[int, int]) -> int:
    """A heading like those that are listed is at their depth, if it is labelled as they may be."""
    is_labelled = label_of(heading.text).sort in (Sort.PART, Sort.CHAPTER) or is_matter(heading.text)
    return depths.get(heading.level, _UNLISTED) if is_labelled else _UNLISTED + heading.level


def _story_among(found: Sequence[tuple[Document, int]], title: str) -> list[tuple[Document, int]]:
    """Leaves out the matter that only its title or its place tells."""

    def is_front(document: Document) -> bool:
        is_short = sum(count_words(one.text) for one in document.blocks if not one.aside) < _A_CHAPTER
        is_title_page = not document.title or slug(title).startswith(slug(document.title)) or has_numbers
        return is_matter(document.title) or is_notice(document.blocks[:20]) or (is_short and is_title_page)

    labelled = [place for place, (one, _) in enumerate(found) if one.stated or label_of(one.title).number]
    has_numbers = any(label_of(one.title).number for one, _ in found)
    first = next((place for place, (one, _) in enumerate(found) if not is_front(one)), 0)
    told = (
        place for place, (one, depth) in enumerate(found) if depth < _UNLISTED and not is_matter(one.title)
    )
    last = max(told, default=0)
    opening, closing = (labelled[0], labelled[-1]) if has_numbers else (min([first, *labelled]), last)
    kept, is_out = [], False
    for place, (document, depth) in enumerate(found):
        holds_more = place + 1 < len(found) and depth < found[place + 1][1] < _UNLISTED and place > 0
        holds_more &= slug(document.title) != slug(title)
        is_within_matter = is_out and depth > _UNLISTED
        is_out = is_within_matter or (is_matter(document.title) and not opening < place < closing)
        if not (is_out or (place < opening and is_front(document) and not holds_more)):
            kept.append((document, depth))
    return kept


def _as_tree(found: Sequence[tuple[Document, int]]) -> list[Document]:
    numbers = [one for one, _ in found if label_of(one.title).sort is Sort.NUMBER]
    # Bare numbers that never start again are chapters, whatever they stand under.
    if sum(label_of(one.title).number == "1" for one in numbers) == 1 and len(numbers) * 2 > len(found):
        for document in numbers:
            document.kind = "chapter"
    root = Document("")
    above = [(root, -1)]
    for document, depth in found:
        if not document.title:  # It is long, and stands before the first heading.
            document.title = "Prologue" if any(label_of(one.title).number == "1" for one, _ in found) else ""
            root.children.append(document)
            continue
        while _is_beside(document, depth, *above[-1]):
            above.pop()
        if any(document.kind == one.kind for one, _ in above):  # It only lies within that.
            document.kind = ""
        above[-1][0].children.append(document)
        above.append((document, depth))
    if len(root.children) == 1 and not root.children[0].stated and root.children[0].children:
        root.children[0].kind = "book"
    return root.children


def _is_beside(document: Document, depth: int, last: Document, its_depth: int) -> bool:
    """Whether a document cannot lie under the one before it. No chapter lies in a chapter."""
    return its_depth >= depth or all(label_of(one.title).sort is Sort.CHAPTER for one in (document, last))
