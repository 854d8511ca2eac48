"""Scans a folder for its notes, its other files, and whatever is not lore."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lore_engine.formats.books.projects import Projects
from lore_engine.formats.config import read_config
from lore_engine.formats.notes.note import Field, Note, name_of, read_note
from lore_engine.formats.notes.secrecy import secrecy_under
from lore_engine.formats.notes.structure.entries import Entry as NoteEntry
from lore_engine.formats.notes.structure.entries import entries_of
from lore_engine.formats.notes.structure.labels import labels_of
from lore_engine.formats.registry import BOOK, NOTE, format_of
from lore_engine.formats.text import open_text
from lore_engine.ingest.folder import Folder, name_within, path_of, read_file, read_source
from lore_engine.model.config import Config
from lore_engine.model.config_sections import CHAPTER_ENDINGS
from lore_engine.model.names import snake
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.onboarding.book_files import find_documents, find_projects
from lore_engine.onboarding.books import Book, entries_for, find_books, in_order
from lore_engine.onboarding.entry import Entry, counted, escaped
from lore_engine.onboarding.rule_data import other_tools_data
from lore_engine.onboarding.vocabulary import WORDS, norm, words_of

_DRAWING = ".excalidraw.md"


class NoteInfo(NamedTuple):
    """A note's path, with the fields and names that proposals go by. Labelled values count as fields."""

    path: str
    fields: list[Field]
    tags: list[str]
    headings: list[str]
    callouts: list[str]
    whole: Note
    entries: Sequence[NoteEntry] = ()
    is_secret: bool = False
    text: str = ""


class FolderScan(NamedTuple):
    """What a folder holds. `notes` are those that will be canon."""

    root: Path
    files: list[str]
    notes: list[NoteInfo]
    ignored: list[Entry]
    drafts: list[Entry]
    books: list[Book]
    chapters: list[Entry]


def scan_folder(root: Path) -> FolderScan:
    config = read_config("")
    projects = Projects(files := sorted(Folder(root, config).files()))
    files = [name for name in files if name not in projects.parts]
    set_aside: set[str] = set()
    ignored, drafts, templates = [], [], set(_template_folders(root))
    for folder, within in _by_folder(files).items():
        if set_aside.issuperset(within):
            continue
        if folder in templates or _is_called(folder, WORDS.folders.tooling):
            ignored.append(Entry(None, f"/{escaped(folder)}/", f"tooling: {counted(len(within), 'file')}"))
        elif _is_called(folder, WORDS.folders.attachments) and not any(map(_may_be_lore, within)):
            ignored.append(Entry(None, f"/{escaped(folder)}/", counted(len(within), "attachment")))
        elif _is_for_drafts(folder) and (
            texts := [name for name in within if name.lower().endswith(CHAPTER_ENDINGS)]
        ):
            drafts.append(Entry(None, everything_in(folder), counted(len(texts))))
        else:
            continue
        set_aside.update(within)

    kept = [name for name in files if name not in set_aside]
    if drawings := [name for name in kept if name.endswith(_DRAWING)]:
        ignored.append(Entry(None, f"*{_DRAWING}", counted(len(drawings), "drawing")))
    boilerplate = [name for name in kept if "/" not in name and norm(name_of(name)) in WORDS.boilerplate]
    ignored += [Entry(None, f"/{escaped(name)}", "about the folder, not the world") for name in boilerplate]
    set_aside.update(drawings, boilerplate)
    kept = [name for name in kept if name not in set_aside]
    books = find_projects(kept, partial(_bytes_at, root, projects))
    taken = {name for book in books for name in book.files}
    books += find_books(
        [name for name in kept if name not in taken], partial(text_at, root, largest=NOTE.largest)
    )
    books = in_order([*books, *find_documents(kept, partial(_bytes_at, root, projects), books)])
    set_aside.update(name for book in books for name in book.files)
    ignored += _ignoring(other_tools_data(root, kept), kept)
    infos = [_info(root, name, config) for name in files if name not in set_aside and format_of(name) is NOTE]
    return FolderScan(root, files, infos, ignored, drafts, books, list(entries_for(books, kept)))


def _ignoring(data: Sequence[str], files: Sequence[str]) -> Iterator[Entry]:
    """Yields one line for each outermost folder in which all files of a kind are other tools' data."""
    within, wanted = _by_folder(files), set(data)

    def pattern(name: str) -> str:
        ending = PurePosixPath(name).suffix
        for folder in folders_of(name):
            if wanted.issuperset(within[folder]):
                return f"/{escaped(folder)}/"
        for folder in folders_of(name):
            if wanted.issuperset(one for one in within[folder] if one.endswith(ending)):
                return f"/{escaped(folder)}/**/*{ending}"
        return f"/{escaped(name)}"

    for written, count in Counter(map(pattern, data)).items():
        yield Entry(None, written, f"data for other tools: {counted(count, 'file')}")


def folders_of(path: str) -> list[str]:
    """Returns the folders that contain a path, outermost first."""
    return [str(folder) for folder in reversed(PurePosixPath(path).parents[:-1])]


def everything_in(folder: str) -> str:
    return f"{escaped(folder)}/**"


def fields_by_key(notes: Sequence[NoteInfo]) -> dict[str, list[tuple[NoteInfo, Field]]]:
    """Groups the fields that have a value under the first spelling of their key, commonest key first."""
    spellings: dict[str, str] = {}
    uses = defaultdict(list)
    for note in notes:
        for field in note.fields:
            if field.values:
                uses[spellings.setdefault(snake(field.key), field.key)].append((note, field))
    return dict(sorted(uses.items(), key=lambda item: (-len(item[1]), item[0])))


def text_at(root: Path, name: str, largest: int) -> str:
    """Returns a file's text, or "" if it cannot be read: the first ingest will say why."""
    problems = Problems(name)
    if not name_within(root, path := path_of(root, name)):
        return ""
    try:
        return open_text(read_file(path, largest, problems), problems).read()
    except BadSourceError:
        return ""


def _bytes_at(root: Path, projects: Projects, name: str) -> bytes:
    try:
        return read_source(root, name, projects, BOOK.largest, Problems(name))
    except BadSourceError:
        return b""


def _info(root: Path, name: str, config: Config) -> NoteInfo:
    text = text_at(root, name, NOTE.largest)
    note = read_note(text, Problems(name))
    found = entries_of(note, lambda scope: not secrecy_under(config).of_scope(scope))
    return NoteInfo(
        name,
        [*note.fields, *labels_of(found)],
        note.tags,
        note.headings,
        note.callouts,
        note,
        found,
        text=text,
    )


def _by_folder(files: Sequence[str]) -> dict[str, list[str]]:
    within = defaultdict(list)
    for name in files:
        for folder in folders_of(name):
            within[folder].append(name)
    return within


def _is_called(folder: str, names: Sequence[str]) -> bool:
    """Whether a folder has one of these names. `Note Templates` counts; `Fallen Idea` and `Ancient Scripts` do not."""
    name = folder.rpartition("/")[2]
    last = "".join(words_of(name)[-1:])
    return norm(name) in names or (norm(last) in names and norm(last) in WORDS.folders.endings)


def _is_for_drafts(folder: str) -> bool:
    """Whether a folder is called drafts or the like, or holds prose that was set aside, as `Old Chapters` does."""
    words = list(map(norm, words_of(folder.rpartition("/")[2])))
    is_set_aside = any(word in WORDS.folders.discarded for word in words)
    is_prose = len(words) > 1 and any(word in WORDS.folders.books for word in words)
    is_in_a_book = (
        any(norm(name) in WORDS.folders.books for name in folder.split("/")[:-1]) and len(words) == 1
    )
    return _is_called(folder, WORDS.folders.drafts) or (is_set_aside and (is_prose or is_in_a_book))


def _may_be_lore(name: str) -> bool:
    return format_of(name) is not None and not name.lower().endswith((_DRAWING, ".png"))


def _template_folders(root: Path) -> Iterator[str]:
    for name, key in WORDS.template_settings.items():
        try:
            yield json.loads(text_at(root, name, NOTE.largest))[key].strip("/")
        except (ValueError, LookupError, TypeError, AttributeError):
            continue
