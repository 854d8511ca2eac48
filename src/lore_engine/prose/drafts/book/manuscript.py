"""Reads a book that is no part of the world, just as the world would read its own, and stores nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lore_engine.formats.context import Context, Listed
from lore_engine.formats.registry import BOOK, CHAPTER, format_of
from lore_engine.ingest.folder import Folder
from lore_engine.ingest.listing import Listing
from lore_engine.model.claim import NOBODY, OF_SCENES, PASSAGE, Claim, Passage, positions
from lore_engine.model.config import Config
from lore_engine.model.config_sections import ChapterSpec, NotesSpec
from lore_engine.model.problem import BadSourceError, BadValueError, Problems
from lore_engine.prose.drafts.book.scenes import Book, BookChapter, PassageAt, scenes_of
from lore_engine.story.outline import Outline
from lore_engine.story.telling.assembly import Assembly
from lore_engine.story.telling.chapter import Chapter, Found
from lore_engine.story.telling.records import Row, Story, Stretch

_TEXT = "draft.md"


def in_text(text: str, config: Config, name: str) -> Book:
    book = _book({_TEXT: _claims(_TEXT, text.encode(errors="replace"), _for_chapters(config, _TEXT), None)})
    for scene in book.scenes:
        scene.file = name
    return book


def at_path(path: Path, config: Config) -> Book:
    """Returns the book in a folder of chapters, a project, a Word file or an EPUB."""
    root, pattern = (path, "**") if path.is_dir() else (path.parent, path.name)
    config = _for_chapters(config, pattern)
    listing = Listing(Folder(root, config), config)
    names = [name for name, found in sorted(listing.formats.items()) if found in (BOOK, CHAPTER)]
    # Whatever lies beside a project's index is the project's own affair.
    names = [name for name in names if name in listing.projects.texts] or names
    data = {name: listing.read(name, Problems(str(root / name))) for name in names}
    book = _book({name: _claims(name, data[name], config, listing.listed.get(name)) for name in names})
    if not book.chapters:
        raise BadValueError(
            f"{path} has no chapters; give a Markdown or text file, a folder of those, or a book"
        )
    for scene in book.scenes:
        scene.file = str(root / scene.file)
    return book


def _for_chapters(config: Config, pattern: str) -> Config:
    notes = config.spec.notes.model_copy(
        update={key: getattr(NotesSpec(), key) for key in ("drafts", "types")}
    )
    changes = {"chapters": (ChapterSpec(path=pattern),), "sessions": (), "ignore": (), "notes": notes}
    return replace(config, spec=config.spec.model_copy(update=changes), event_calendars=())


def _claims(name: str, data: bytes, config: Config, listed: Listed | None) -> list[Claim]:
    problems, found = Problems(name), format_of(name, config) or CHAPTER
    batch = found.reader(data, problems, Context(config, listed=listed))
    claims = [claim for claim in (batch.claims if batch else ()) if claim.subject == NOBODY]
    if problems.failed:
        raise BadSourceError(problems.all())
    return [claim for claim in claims if claim.predicate == PASSAGE or claim.predicate in OF_SCENES]


def _book(files: Mapping[str, Sequence[Claim]]) -> Book:
    claims: list[Claim] = []
    rows: list[Row] = []
    for source, own in enumerate(files.values()):
        for claim, position in zip(
            own, positions((one.line for one in own), (one.item for one in own)), strict=True
        ):
            rows.append((source, position, len(claims), 0, claim.predicate, claim.object))
            claims.append(claim)
    names = dict(enumerate(files))
    outline = Outline(
        Assembly(rows, names, {Story(""): ""}, lambda ids: {one: claims[one].object for one in ids}).chapters
    )

    def read(ids: Sequence[int]) -> list[PassageAt]:
        found = (claims[one] for one in ids)
        return [(Passage.stored(one.object, one.terms.qualifiers), one.line) for one in found]

    def book_chapter(chapter: Chapter) -> BookChapter:
        is_numbered = (
            bool(Stretch.stored(claims[chapter.slots[0].claims[0]].object).number) or not chapter.is_counted
        )
        scenes = list(scenes_of(outline, chapter, read))
        return BookChapter(
            _addresses(outline, chapter), scenes, "" if is_numbered else chapter.title, is_numbered
        )

    return Book(list(map(book_chapter, outline.chapters)))


def _addresses(outline: Outline, chapter: Chapter) -> list[str]:
    """Canon may have volumes that this book leaves out, or number straight through those that it has."""
    shortest = outline.directory.name(Found(chapter))
    if not (chapter.number and chapter.parts):
        return [shortest]
    full = ", ".join([*map(str, chapter.parts), f"{chapter.word} {chapter.number}"])
    starts_again = any(one.parts == chapter.parts and one.number == "1" for one in outline.chapters)
    # The first chapter of a second volume is not canon's chapter 1, even if this book has no other.
    return [full] if starts_again and any(part.number != "1" for part in chapter.parts) else [full, shortest]
