"""Finds the books that are in a format of their own: projects, Word files and EPUBs."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from posixpath import basename, dirname

from lore_engine.formats.books.longform import Index, is_single, read_index
from lore_engine.formats.books.projects import is_index
from lore_engine.formats.books.reader import is_book, open_book
from lore_engine.formats.scenes.labels import Sort, label_of, label_of_name, stem_of
from lore_engine.ingest.books import is_a_sheet
from lore_engine.model.config_sections import PROSE_ENDINGS
from lore_engine.model.names import slug
from lore_engine.model.problem import BadSourceError
from lore_engine.model.words import count_words
from lore_engine.onboarding.books import Book, folder_of_book, is_about_a_book
from lore_engine.onboarding.vocabulary import WORDS, norm

Read = Callable[[str], bytes]

_VERSION = re.compile(
    r"(?:_(?:draft|final|copy|compiled|edit(?:ed)?|rev(?:ised)?|backup|bak|v)\d*(?:_\d+)*)+$"
)
_A_STORY, _A_NOVEL = 1000, 20_000
"""The fewest words that make a text with no headings a story, and any text more than notes on one."""


def find_projects(files: Collection[str], read: Read) -> list[Book]:
    """Returns the Scrivener, novelWriter and Longform projects."""
    books = [
        Book(_place(name, files), [name], _title(name, read) or stem_of(_place(name, files)))
        for name in files
        if is_index(name) and not _is_set_aside(name)
    ]
    notes = [name for name in files if name.lower().endswith(".md")]
    indexes = [index for name in notes if (index := read_index(name, read(name)))]
    books += (Book(name, [name], stem_of(name)) for name in notes if is_single(read(name)))
    return books + [_longform(index, notes) for index in indexes]


def _place(index: str, files: Collection[str]) -> str:
    """Returns a project's folder, or its index if the folder has other prose."""
    folder = dirname(index)
    prose = [name for name in files if name.startswith(f"{folder}/") and name.lower().endswith(PROSE_ENDINGS)]
    return folder if prose == [index] else index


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
    names = [name for name in names if not any(map(is_about_a_book, name.split("/")[:-1]))]
    stems = {stem_of(name) for book in found for name in book.files}
    chapters: dict[str, list[str]] = defaultdict(list)
    for name in names:
        is_numbered = label_of_name(stem_of(name)).sort >= Sort.NUMBER and not is_about_a_book(basename(name))
        if is_numbered and name.lower().endswith(".docx"):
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
    words = sum(count_words(one.text) for one in told)
    is_a_story = chapters or sum(bool(one.level) for one in told) > 1 or words > _A_STORY
    if is_about_a_book(basename(name)):  # Or it is `Notes from Underground`.
        is_a_story = words > _A_NOVEL
    return book.title if is_a_story or not name.lower().endswith(".docx") else None


def _is_set_aside(name: str) -> bool:
    return any(norm(word) in WORDS.folders.discarded for word in dirname(name).split("/"))


def _bare(title: str) -> str:
    """Returns a title without what tells its versions apart. `Book 2` is no version of `Book 1`."""
    return _VERSION.sub("", slug(title))
