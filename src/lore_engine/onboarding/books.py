"""Finds the books in a folder: manuscripts in one file, and folders of chapters."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from posixpath import dirname
from typing import NamedTuple

from lore_engine.formats.manuscript import read_manuscript
from lore_engine.formats.notes.meanings import is_under
from lore_engine.formats.scenes.division import Divider
from lore_engine.formats.scenes.labels import UNLABELLED, Sort, label_of_name, stem_of
from lore_engine.model.config_sections import CHAPTER_ENDINGS, PROSE_ENDINGS
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import EVERYBODY
from lore_engine.model.words import count_words
from lore_engine.onboarding.entry import Entry, counted, escaped
from lore_engine.onboarding.vocabulary import WORDS, norm, words_of
from lore_engine.story.address import BOOK
from lore_engine.story.telling.order import natural_key

_OF_A_GAME = re.compile(r"(?<![a-z])(?:sess|episode|ep[ .]?\d|s\d)", re.IGNORECASE)
_SAYS_SESSION = re.compile(
    r"---\s*\n(?:(?!---).*\n)*?(?:(?:campaign|session)\w*:|(?:[\w-]+:| *-)\W*session\w*\W*\n)", re.IGNORECASE
)
"""Front matter that makes a file the notes of a game, wherever it lies."""
_SAYS_CHAPTER = re.compile(
    r"---\s*\n(?:(?!---).*\n)*?pov:|(?:---\s*\n(?:(?!---).*\n)*---)?\s*#+ chapter\b", re.IGNORECASE
)
"""A viewpoint in the front matter, or a first heading such as `Chapter 3`."""
_NOT_PROSE = re.compile(r"^[ \t]*(?:[-*+] (?![ *-]*$)|\d+[.)] |\||>\s*\[!)|::|\[\[", re.MULTILINE)
_HAS_CHAPTERS = re.compile(r"^\W*(?:chapter |part |第.{1,8}[章回])", re.IGNORECASE | re.MULTILINE)
_SPEECH = re.compile(r"""[,.?!]["”’'] |[。\uff01\uff1f][”」]""")
_WORDS_TO_A_MARK = 100
"""Prose has fewer list items, table rows, fields and links than one in so many words."""
_A_CHAPTER, _A_STORY = 100, 2000
"""The fewest words that make a passage more than a summary, and a text with no headings a story."""


class Book(NamedTuple):
    """A book's folder or only file, and the files of its text."""

    place: str
    files: list[str]
    title: str = ""
    """Set for a book in a format of its own, which `chapters:` names by its `place`."""


def find_books(files: Collection[str], read: Callable[[str], str]) -> list[Book]:
    """Returns the books among some files of text."""
    by_folder = defaultdict(list)
    for name in files:
        if name.lower().endswith(CHAPTER_ENDINGS) and not any(map(is_about_a_book, name.split("/"))):
            by_folder[dirname(name)].append(name)
    books: dict[str, list[str]] = defaultdict(list)
    for folder, names in by_folder.items():
        whole = [name for name in names if _is_a_whole_book(name, read)]
        chapters = _chapters_among([name for name in names if name not in whole], folder, read)
        chapters = [name for name in chapters if not _SAYS_SESSION.match(read(name))]
        if chapters:
            books[folder_of_book(folder)] += chapters
        books.update((name, [name]) for name in whole)
    return [Book(place, names) for place, names in books.items()]


def in_order(books: Iterable[Book]) -> list[Book]:
    return sorted(books, key=lambda book: (natural_key(book.place), book.place))


def is_about_a_book(name: str) -> bool:
    """Whether a file or folder is called notes, an outline or the like. `03 The Plan` is a chapter."""
    label = label_of_name(name := stem_of(name))
    words = list(map(norm, words_of(label.title)))
    if _OF_A_GAME.search(name) and label.sort is not Sort.NUMBER:
        return True
    if label.sort >= Sort.NUMBER:
        return len(words) == 1 and words[0] in WORDS.not_prose
    return norm(name) in WORDS.boilerplate or any(
        word in WORDS.not_prose for word in (*words[:1], *words[-1:])
    )


def _is_for_prose(folder: str) -> bool:
    return norm(folder) in WORDS.folders.books or norm("".join(words_of(folder)[-1:])) == "manuscript"


def _chapters_among(names: Sequence[str], folder: str, read: Callable[[str], str]) -> list[str]:
    steps = folder.split("/")
    if any(map(_is_for_prose, steps)):
        return list(names)
    labels = {name: label_of_name(stem_of(name)) for name in names}
    labelled = [name for name in names if labels[name].sort is Sort.CHAPTER]
    numbered = [name for name in names if labels[name].sort is Sort.NUMBER]
    of_folder = label_of_name(steps[-1])
    is_division = of_folder.sort in (Sort.PART, Sort.CHAPTER)
    # Vaults number their notes too, and put them under chapters, so only the text can tell.
    unsure = [name for name in names if name not in labelled] if is_division else numbered
    text = "\n".join(map(read, unsure)) if is_division or len(numbered) > 1 else ""
    is_plain = all(name.lower().endswith(".txt") for name in unsure)
    is_declared = steps[-1].casefold() == "book" or any(_SAYS_CHAPTER.match(read(name)) for name in unsure)
    is_a_story = (
        is_division
        or is_plain
        or is_declared
        or (_SPEECH.search(text) and count_words(text) > _A_CHAPTER * len(unsure))
    )
    found = labelled + (unsure if text and is_a_story and _is_prose(text) else [])
    return found if any(labels[name].number for name in found) or is_division else []


def _is_prose(text: str) -> bool:
    return len(_NOT_PROSE.findall(text)) * _WORDS_TO_A_MARK <= count_words(text)


def _is_a_whole_book(name: str, read: Callable[[str], str]) -> bool:
    label, is_plain = label_of_name(stem_of(name)), name.lower().endswith(".txt")
    text = read(name) if label.sort is not Sort.CHAPTER else ""
    if not ((is_plain or _HAS_CHAPTERS.search(text)) and _is_prose(text)):
        return False
    note = read_manuscript(text, Problems(name))
    chapters = Divider(note, UNLABELLED, lambda _scope: EVERYBODY, is_book=True).chapters
    count = sum(bool(one.label.number) and any(scene.prose for scene in one.scenes) for one in chapters)
    is_expected = is_plain or "/" not in name or any(map(_is_for_prose, name.split("/")))
    if count > 1:
        return is_expected or count_words(text) > _A_CHAPTER * count
    is_alone = label.sort < Sort.NUMBER and not any(map(_is_for_prose, name.split("/")))
    return is_plain and is_alone and count_words(text) > _A_STORY and bool(_SPEECH.search(text))


def folder_of_book(folder: str) -> str:
    """Returns the folder above any that are for a part or a chapter."""
    label = label_of_name(folder.rpartition("/")[2])
    is_within = label.sort > Sort.TITLE and BOOK not in dict(label.parts)
    return folder_of_book(dirname(folder)) if is_within else folder


def entries_for(books: Sequence[Book], files: Collection[str]) -> Iterator[Entry]:
    """Yields the items of `chapters:`. `files` are all that a pattern could match."""
    texts = [name for name in files if name.lower().endswith(PROSE_ENDINGS)]
    titles = [book.title or _title(book) for book in books]
    for book, title in zip(books, titles, strict=True):
        story = title if titles.count(title) == 1 else book.place
        for pattern, count in [(book.place, len(book.files))] if book.title else _patterns(book, texts):
            yield Entry(
                None, {"path": pattern, "story": story} if books[1:] else pattern, counted(count, "file")
            )


def _title(book: Book) -> str:
    steps = book.place.split("/")
    if book.files == [book.place]:
        steps[-1] = stem_of(book.place)
    name = next((step for step in reversed(steps) if not _is_for_prose(step)), steps[-1])
    return label_of_name(name).title or name or "Untitled"


def _patterns(book: Book, texts: Collection[str]) -> Iterator[tuple[str, int]]:
    """Yields as few patterns as match a book's files and no others, each with how many it adds."""
    left = set(book.files)
    for name in sorted(book.files, key=natural_key):
        if name in left:
            for pattern in _wider_first(book, name):
                matched = {other for other in texts if is_under(pattern, other)}
                if name in matched and matched.issubset(book.files):
                    break
            else:
                pattern, matched = name, {name}
            yield pattern, len(matched & left)
            left -= matched


def _wider_first(book: Book, name: str) -> Iterator[str]:
    if book.files == [book.place]:
        return
    path, folder = PurePosixPath(name), dirname(name)
    within = f"{escaped(folder)}/" if folder else ""
    yield from (f"{escaped(one)}/**" for one in (book.place, folder) if one)
    yield f"{within}*{path.suffix}"
    if word := re.match(r"\D+(?=\d)", path.name):
        yield f"{within}{escaped(word[0])}*{path.suffix}"
    yield f"{within}[0-9]*{path.suffix}"
