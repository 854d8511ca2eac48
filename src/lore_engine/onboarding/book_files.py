"""Finds the books that are in a format of their own: projects, Word files and EPUBs."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from posixpath import basename, dirname

from lore_engine.formats.books.longform import Index, read_index
from lore_engine.formats.books.projects import is_index
from lore_engine.formats.books.reader import is_book, open_book
from lore_engine.formats.scenes.labels import Sort, label_of, label_of_name, stem_of
from lore_engine.ingest.books import is_a_sheet
from lore_engine.model.names import slug
from lore_engine.model.problem import BadSourceError
from lore_engine.onboarding.books import Book, folder_of_book, is_about_a_book
from lore_engine.onboarding.vocabulary import WORDS, norm

Read = Callable[[str], bytes]

_OF_VERSIONS = (
    "draft",
    "final",
    "copy",
    "compiled",
    "edit",
    "edited",
    "revised",
    "rev",
    "backup",
    "bak",
    "v",
)


def find_projects(files: Collection[str], read: Read) -> list[Book]:
    """Returns the Scrivener, novelWriter and Longform projects."""
    books = [
        Book(dirname(name) or name, [name], _title(name, read) or stem_of(dirname(name) or name))
        for name in files
        if is_index(name) and not _is_set_aside(name)
    ]
    notes = [name for name in files if name.lower().endswith(".md")]
    indexes = [index for name in notes if (index := read_index(name, read(name)))]
    return books + [_longform(index, notes) for index in indexes]


def _longform(index: Index, notes: Sequence[str]) -> Book:
    """Names a project by its folder, unless that holds other notes, which must stay notes."""
    home = dirname(index.name)
    scenes = {file for _, _, file in index.scenes(notes) if file}
    own = {index.name, *scenes, *filter(index.is_beside, notes)}
    others = [name for name in notes if name.startswith(f"{home}/") and name not in own]
    others = [name for name in others if not is_a_sheet(name.removeprefix(home))]
    is_all = home and all(any(map(is_about_a_book, name.removeprefix(home).split("/"))) for name in others)
    title = index.title or basename(home) or stem_of(index.name)
    return Book(home, sorted({*own, *others}), title) if is_all else Book(index.name, sorted(own), title)


def find_documents(files: Collection[str], read: Read, found: Sequence[Book]) -> Iterator[Book]:
    """Yields the Word files and EPUBs that are books, but for copies of those `found` or of each other."""
    names = [name for name in files if is_book(name) and not is_index(name) and not _is_set_aside(name)]
    names = [name for name in names if not any(map(is_about_a_book, name.split("/")))]
    stems = {stem_of(name) for book in found for name in book.files}
    chapters: dict[str, list[str]] = defaultdict(list)
    for name in names:
        if label_of_name(stem_of(name)).sort >= Sort.NUMBER and name.lower().endswith(".docx"):
            chapters[folder_of_book(dirname(name))] += [] if stem_of(name) in stems else [name]
    by_chapter = [Book(folder, own) for folder, own in chapters.items() if own[1:]]
    yield from by_chapter
    books = [*found, *by_chapter]
    taken = {name for book in books for name in book.files}
    titles = {_bare(one) for book in books for one in (book.title, stem_of(book.place))}
    folders = tuple(f"{book.place}/" for book in books)
    # Of two versions the later name is taken, and a Word file before the EPUB that was made from it.
    for name in sorted(sorted(names, reverse=True), key=lambda name: name.lower().rpartition(".")[2]):
        if name not in taken and not name.startswith(folders) and _bare(stem_of(name)) not in titles:
            title = _title(name, read)
            if title is not None and (not title or _bare(title) not in titles):
                titles.update(filter(None, map(_bare, (stem_of(name), title))))
                yield Book(name, [name], title or stem_of(name))


def _title(name: str, read: Read) -> str | None:
    """Returns the title that a book states, or None for a Word file that is no story, as a letter is not."""
    try:
        book = open_book(read(name), name)
    except BadSourceError:  # The first ingest will say why.
        return ""
    told = [block for block in book.blocks if not block.aside]
    chapters = sum(label_of(one.text).sort >= Sort.NUMBER for one in told if one.level or len(one.text) < 40)
    is_a_story = (
        chapters or sum(bool(one.level) for one in told) > 1 or sum(len(one.text) for one in told) > 5000
    )
    return book.title if is_a_story or not name.lower().endswith(".docx") else None


def _is_set_aside(name: str) -> bool:
    return any(norm(word) in WORDS.folders.discarded for word in dirname(name).split("/"))


def _bare(title: str) -> str:
    """Returns a title without what tells its versions apart. `Book 2` is no version of `Book 1`."""
    words = slug(title).split("_")
    end = next((place for place, word in enumerate(words) if word.rstrip("0123456789") in _OF_VERSIONS), None)
    return "_".join(words[:end] or words)
