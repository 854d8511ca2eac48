"""A story bible: a Markdown note for each entity, with its appearances and facts by chapter, and an index."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from lore_engine.export.contents import ExportContents, Profile
from lore_engine.export.markdown import NoteNames, as_prose, as_text, safe_name
from lore_engine.export.sentences import relation_words, value_sentence
from lore_engine.formats.yaml.writer import dump
from lore_engine.model.claim import ALIAS, IDENTITY, NAME, RESERVED_PREFIX, TOLD
from lore_engine.model.config import CONFIG_FILE
from lore_engine.queries.story.told import scenes_telling
from lore_engine.reader.sourced import sourced
from lore_engine.story.scene import Scene
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import passage
from lore_engine.view.story.scenes import Appearance, appearances, witnessed
from lore_engine.view.view import View

_INDEX = "Index"
_UNTYPED = "Other"
_NO_SOURCE = (
    "# This folder is an export. This file keeps any world from reading its notes as lore.\nignore: ['*']\n"
)


def as_folder(contents: ExportContents) -> Iterator[tuple[str, str | bytes]]:
    yield CONFIG_FILE, _NO_SOURCE
    names, index = NoteNames(_INDEX), list[str]()
    for view in contents.views():
        bible = _Bible(contents, view, names)
        yield from bible.notes()
        index += bible.index()
    yield f"{_INDEX}.md", _joined(index)


class _Bible:
    """The notes of one setting."""

    def __init__(self, contents: ExportContents, view: View, names: NoteNames) -> None:
        self._contents, self._view, self._now = contents, view, view.calendar.now
        contents.most_loaded = sys.maxsize  # Every profile is held, and any note may name any entity.
        self._profiles = sorted(contents.profiles(view), key=lambda one: self._order(one.entity))
        self._files = {one.entity.key: names.claim(one.entity.name(self._now)) for one in self._profiles}
        self._sources = sourced(contents.snapshot, view)
        by_chapter = groupby(witnessed(view).scenes, lambda scene: scene.chapter)
        self._chapters = {first: list(scenes) for first, scenes in by_chapter}
        self._cast: dict[int, list[int]] = defaultdict(list)
        self._links: dict[int, list[Fact]] = defaultdict(list)
        for fact in (fact for facts in contents.links(view) for fact in facts):
            for party in {fact.subject, fact.object}:
                self._links[party].append(fact)

    def notes(self) -> Iterator[tuple[str, str]]:
        folders = NoteNames(f"{_INDEX}.md", CONFIG_FILE)
        for kind, profiles in groupby(self._profiles, lambda one: self._kind(one.entity)):
            folder = folders.claim(kind)
            for profile in profiles:
                yield f"{folder}/{self._files[profile.entity.key]}.md", _joined(self._note(profile))

    def index(self) -> Iterator[str]:
        """Yields the blocks of the index. It lists who is in each chapter, so the notes must come first."""
        yield f"# {as_text(self._view.setting.name or _INDEX)}"
        for kind, profiles in groupby(self._profiles, lambda one: self._kind(one.entity)):
            yield f"## {as_text(kind)}"
            yield _listed(self._link(profile.entity.key) for profile in profiles)
        if self._cast:
            yield "## By chapter"
        for chapter, keys in sorted(self._cast.items()):
            yield f"### {self._heading(self._chapters[chapter])}"
            yield ", ".join(map(self._link, keys))

    def _note(self, profile: Profile) -> Iterator[str]:
        entity = profile.entity
        yield f"---\n{dump(self._front_matter(profile))}---"
        yield f"# {as_text(entity.name(self._now))}"
        lines = self._lines_by_chapter(profile)
        if general := lines.pop(None, None):
            yield _listed(general)
        heading = None
        for fact in profile.passages:
            if (own := passage(fact).headings[-1:]) and own != heading:
                yield f"## {as_text(own[0])}"
            heading = own
            yield as_prose(fact.value)
        seen = defaultdict(list)
        for appearance in appearances(self._view, entity) if self._chapters else ():
            seen[appearance.scene.chapter].append(appearance)
        if chapters := sorted(self._chapters.keys() & {*seen, *lines}):
            yield "## By chapter"
        for chapter in chapters:
            yield f"### {self._heading(self._chapters[chapter])}"
            if chapter in seen:
                self._cast[chapter].append(entity.key)
                yield self._part_played(entity, seen[chapter])
            if chapter in lines:
                yield _listed(lines[chapter])

    def _front_matter(self, profile: Profile) -> dict[str, object]:
        entity = profile.entity
        names = {fact.value for fact in profile.values if fact.predicate in (NAME, ALIAS)}
        # Obsidian would take two brackets for a link, even here.
        aliases = [name.replace("[[", "[ [") for name in sorted(names - {self._files[entity.key]})]
        is_secret = self._contents.is_authors and self._view.entities.is_secret(entity)
        return {"aliases": aliases, "type": self._kind(entity)} | ({"secret": True} if is_secret else {})

    def _lines_by_chapter(self, profile: Profile) -> dict[int | None, list[str]]:
        """Returns each fact under the chapter that tells it, or None, and again under the one that ends it."""
        values = (
            fact
            for fact in profile.values
            if fact.predicate not in (*IDENTITY, TOLD) and not fact.predicate.startswith(RESERVED_PREFIX)
        )
        lines: dict[int | None, list[str]] = defaultdict(list)
        for fact in (*values, *self._links[profile.entity.key]):
            sentence = self._sentence(fact, profile.entity)
            scenes = scenes_telling(self._view, self._sources, fact)
            began, ended = (one.chapter if one else None for one in scenes)
            lines[began].append(sentence)
            if ended not in (None, began):
                lines[ended].append(f"Ends here: {sentence}")
        return lines

    def _sentence(self, fact: Fact, own: Entity) -> str:
        mark = " *Secret.*" if self._contents.is_authors and not fact.is_public else ""
        if not fact.is_relation:
            return as_text(value_sentence(self._view, fact)) + mark
        subject, target = (
            as_text(own.name(self._now)) if key == own.key else self._link(key)
            for key in (fact.subject, fact.object)
        )
        phrase, ending = relation_words(self._view, fact)
        return f"{subject} {as_text(phrase)} {target}{' ' * ending.startswith(' ')}{as_text(ending)}{mark}"

    def _part_played(self, entity: Entity, seen: Sequence[Appearance]) -> str:
        def part(one: Appearance) -> str:
            for said, word in ((one.scene.pov, "Viewpoint"), (one.scene.where, "Setting")):
                if (listed := self._view.story.entity(said)) and listed.key == entity.key:
                    return word
            return "Present" if one.is_present else "Named"

        if len(self._chapters[seen[0].scene.chapter]) == 1:
            return f"{part(seen[0])}."
        address = self._view.story.outline.address
        return " ".join(f"{part(one)} in {as_text(address([one.scene]))}." for one in seen)

    def _heading(self, scenes: Sequence[Scene]) -> str:
        address = self._view.story.outline.address(scenes)
        titles = {scene.title for scene in scenes} - {"", address}
        return as_text(
            f"{address[:1].upper()}{address[1:]}" + (f": {min(titles)}" if len(titles) == 1 else "")
        )

    def _link(self, key: int) -> str:
        """Returns a link to an entity's note, or the name alone of one that has none."""
        name = self._view.entities[key].name(self._now)
        if (file := self._files.get(key)) is None:
            return as_text(name)
        return f"[[{file}]]" if file == safe_name(name) else f"[[{file}|{safe_name(name)}]]"

    def _kind(self, entity: Entity) -> str:
        return entity.type(self._now) or _UNTYPED

    def _order(self, entity: Entity) -> tuple[str, str, str]:
        return self._kind(entity), entity.name(self._now).casefold(), entity.id or ""


def _listed(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in dict.fromkeys(lines))


def _joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(blocks) + "\n"
