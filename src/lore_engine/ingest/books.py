"""Gathers the books that lie in many files: a project as one source, and Longform's scenes in their order."""

import io
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping
from zipfile import ZipFile, ZipInfo

from lore_engine.formats.books.longform import Index, listed_by, read_index
from lore_engine.formats.books.markup import as_markdown
from lore_engine.formats.books.projects import is_index
from lore_engine.formats.books.reader import is_book, open_book
from lore_engine.formats.books.sheets import type_of_folder
from lore_engine.formats.chapters import audiences_under, rules_for
from lore_engine.formats.context import Listed
from lore_engine.formats.notes.meanings import is_draft
from lore_engine.formats.registry import BOOK, CHAPTER, NOTE, Format
from lore_engine.formats.scenes.labels import Sort, label_of_name, stem_of
from lore_engine.model.config import Config
from lore_engine.model.problem import BadSourceError


def packed(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Returns a project's files as one archive, whose bytes change only if theirs do."""
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files:
            part = ZipInfo(name)
            part.create_system = 0
            archive.writestr(part, content)
    return data.getvalue()


def book_text(name: str, read: Callable[[], bytes]) -> bytes:
    """Returns a book as Markdown, or nothing if it cannot be read: its own reading says why."""
    try:
        book = open_book(read(), name)
    except BadSourceError:
        return b""
    return as_markdown([*book.blocks, *(block for one in book.sheets for block in one.blocks)]).text.encode()


def exports_among(formats: Mapping[str, Format], config: Config) -> Iterator[str]:
    """Yields the Word files and EPUBs that merely lie in a folder of other chapters, as a compiled copy does."""
    files = [name for name, found in formats.items() if found is BOOK and not is_index(name)]
    sources = [name for name, found in formats.items() if files and (found is CHAPTER or is_index(name))]
    taken, stems = (
        {rule.path for name in sources for rule in rules_for(name, config)},
        set(map(stem_of, sources)),
    )
    for name in files:
        is_a_chapter = label_of_name(stem_of(name)).sort >= Sort.NUMBER and stem_of(name) not in stems
        if not is_a_chapter and all(
            one.path in taken and not is_book(one.path) for one in rules_for(name, config)
        ):
            yield name


def longform_among(
    formats: dict[str, Format],
    chapters: Iterable[str],
    config: Config,
    read: Callable[[str], bytes],
    was_an_index: Callable[[str], bool],
) -> dict[str, Listed]:
    """Returns the place of each note of a Longform project, and corrects their `formats`."""
    found: dict[str, Listed] = {}

    def index_in(name: str) -> Index | None:
        """One that a failed save has emptied must not open the notes that it left out."""
        if (data := read(name)).strip():
            return read_index(name, data)
        return Index(name, "", posixpath.dirname(name), []) if was_an_index(name) else None

    if not (
        indexes := [
            one for name in sorted(chapters) if name.lower().endswith(".md") and (one := index_in(name))
        ]
    ):
        return {}
    notes = [name for name, one in formats.items() if one in (NOTE, CHAPTER) and not is_draft(name, config)]
    for index in indexes:
        found |= {name: one for name, one in listed_by(index, notes, read) if name != index.name}
        home = posixpath.dirname(index.name)
        rules = rules_for(index.name, config)
        for name in (name for name in notes if name not in found):
            is_within = name.startswith(f"{home}/" if home else "") and rules_for(name, config) == rules
            if is_within and is_a_sheet(name.removeprefix(home)) and not any(audiences_under(rules, config)):
                formats[name] = NOTE
            elif is_within or (index.is_beside(name) and formats[name] is NOTE):
                found[name] = Listed(index.name)
    formats.update(dict.fromkeys(found, CHAPTER))
    return found


def is_a_sheet(path: str) -> bool:
    """Whether a note lies in a folder such as `Characters`."""
    folders = path.strip("/").split("/")[:-1]
    return bool(folders and type_of_folder(folders[0]))
