"""Decides whether a draft is a book, and which one is meant."""

from dataclasses import replace
from pathlib import Path

from lore_engine.formats.books.reader import is_book
from lore_engine.ingest.folder import name_within
from lore_engine.model.names import closest, slug, unknown
from lore_engine.model.problem import BadSourceError, BadValueError, UnknownNameError
from lore_engine.prose.drafts.book import manuscript
from lore_engine.prose.drafts.book.placing import names_a_scene
from lore_engine.prose.drafts.book.scenes import Book, own_book
from lore_engine.prose.drafts.stage import DraftInput, scenes_at
from lore_engine.story.scene import Scene
from lore_engine.view.view import View
from lore_engine.writes.dry_run import DRAFT

_LONGEST_CHAPTER = 5000


def own_story(view: View, given: DraftInput, story: str) -> Book:
    """Returns the world's own books, or just one `story`, or the part that `scene` names."""
    if given._replace(scene=None).sets_a_scene:
        raise BadValueError("a time, a cast or a place is that of one scene; give its text too")
    story = _known(view, story)
    part = {one.index for one in scenes_at(view, given.scene)} if given.scene else None
    has_books = any(one.campaign is None for one in view.story.outline.scenes)

    def is_wanted(scene: Scene, _file: str) -> bool:
        if part is not None:
            return scene.index in part
        return scene.story == story if story else scene.campaign is None or not has_books

    book = own_book(view, is_wanted)
    if not book.chapters:
        raise BadValueError(
            "this world has no written chapters there; give a draft, or list them under `chapters:`"
        )
    return replace(book, story=story)


def book_in(view: View, given: DraftInput, story: str, name: str = DRAFT) -> Book | None:
    """Returns the book that a text is. None if it is one chapter, or is said to be one scene."""
    if given.sets_a_scene:
        return None
    try:
        book = manuscript.in_text(given.text, view.config, name)
    except BadSourceError:  # What would spoil a chapter's file need not spoil a draft.
        return None
    # Headings that are neither numbered nor canon's may only divide one short draft.
    titles = {slug(scene.title) for scene in view.story.outline.scenes if scene.title}
    sure = sum(one.is_numbered or slug(one.title) in titles for one in book.chapters)
    is_scened = any(map(names_a_scene, given.claims))
    is_long = sum(scene.own.words for scene in book.scenes) > _LONGEST_CHAPTER
    is_a_book = sure + is_scened > 1 or (len(book.chapters) > 1 and (is_scened or is_long))
    return replace(book, story=_known(view, story)) if is_a_book else None


def book_at(view: View, given: DraftInput, story: str, path: Path, root: Path) -> Book | None:
    """Returns the book in a file or folder. For a plain file, `given` has its text."""
    is_plain = not (path.is_dir() or is_book(path.name))
    name = name_within(root, path.absolute())
    if name and not (is_plain and given.sets_a_scene):
        own = own_book(view, lambda _, file: name in (".", file) or file.startswith(f"{name}/"))
        if len(own.chapters) > is_plain:
            return replace(own, story=_known(view, story))
    if is_plain:
        return book_in(view, given, story, str(path))
    if not path.exists():
        raise BadValueError(f"there is no {path}; check its spelling")
    return replace(manuscript.at_path(path, view.config), story=_known(view, story))


def _known(view: View, story: str) -> str:
    names = {slug(one.story): one.story for one in view.story.outline.scenes if one.story}
    if story and slug(story) not in names and closest(story, names.values()):
        raise UnknownNameError(unknown("story", story, names.values()))
    return names.get(slug(story), story)
