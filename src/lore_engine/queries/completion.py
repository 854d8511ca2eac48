"""The names and addresses that fit what someone has typed so far."""

from collections.abc import Collection, Iterable
from itertools import groupby
from typing import NamedTuple, TypeVar

from lore_engine.queries.entities import of_type
from lore_engine.view.directory import spelling_of
from lore_engine.view.entity import Entity
from lore_engine.view.story.scenes import address_of, witnessed
from lore_engine.view.view import View

T = TypeVar("T")

MOST_CHOICES = 100


class Choices(NamedTuple):
    """The best few values, and how many fit in all."""

    values: list[str]
    total: int


class Heading(NamedTuple):
    """A chapter, session or scene in a table of contents."""

    address: str
    title: str


def among(values: Iterable[str], typed: str) -> Choices:
    return _first(_fitting(((spelling_of(value), value) for value in values), typed))


def names(view: View, typed: str) -> Choices:
    return _names(view, typed, nameable(view))


def characters(view: View, typed: str) -> Choices:
    """Returns people, or anyone if no person fits: a dragon can speak too."""
    people = _names(view, typed, view.cached("people", lambda: of_type(view, "Person", None)))
    return people if people.total else names(view, typed)


def addresses(view: View, typed: str) -> Choices:
    spelt = ((spelling_of(text), one.address) for one in contents(view) for text in one if text)
    return _first(_fitting(spelt, typed))


def nameable(view: View) -> Collection[int]:
    """Returns, in the order of their ids, the keys of the entities that an id leads to."""

    def gather() -> dict[int, None]:
        ids = view.entities.directory().ids
        return {key: None for key in sorted(ids, key=ids.__getitem__) if not view.entities.is_ambiguous(key)}

    return view.cached("nameable", gather)


def contents(view: View) -> list[Heading]:
    """Returns each chapter that the viewer is told of, followed by its scenes if it has several."""

    def gather() -> list[Heading]:
        outline, headings = view.story.outline, list[Heading]()
        whole = {index: list(scenes) for index, scenes in groupby(outline.scenes, lambda one: one.chapter)}
        for chapter, group in groupby(witnessed(view).scenes, lambda one: one.chapter):
            scenes = [Heading(address_of(view, scene), scene.title) for scene in group]
            if len(whole[chapter]) > 1:
                title = scenes[0].title if len({scene.title for scene in scenes}) == 1 else ""
                headings.append(Heading(outline.address(whole[chapter]), title))
            headings += scenes
        return headings

    return view.cached("contents", gather) if view.story.exists else []


def _names(view: View, typed: str, keys: Collection[int]) -> Choices:
    directory = view.entities.directory()
    spelt = (pair for pair in zip(directory.spellings, directory.keys, strict=True) if pair[1] in keys)
    found = _fitting(spelt, typed) or [entity.key for entity in view.entities.similar(typed, keys)]
    known = view.entities.load(found[:MOST_CHOICES])
    values = [_unambiguous(view, known[key]) for key in found[:MOST_CHOICES]]
    # A name that fits only by an alias looks like a mistake at the top of a menu.
    wanted = f" {spelling_of(typed)}"
    return Choices(sorted(values, key=lambda name: wanted not in f" {spelling_of(name)}"), len(found))


def _unambiguous(view: View, entity: Entity) -> str:
    """Returns an entity's name, or its id if the name would not lead back to it."""
    is_its_own = [one.key for one in view.entities.matching(entity.name())] == [entity.key]
    return entity.name() if is_its_own else entity.id or entity.name()


def _fitting(spelt: Iterable[tuple[str, T]], typed: str) -> list[T]:
    """Returns the values whose spelling starts with a text, then those with a word that does.

    Failing those it may stand anywhere, as some scripts put no spaces between words.
    """
    wanted = spelling_of(typed)
    holding = [pair for pair in spelt if wanted in pair[0]]
    starting = [value for spelling, value in holding if spelling.startswith(wanted)]
    starting += [value for spelling, value in holding if f" {wanted}" in spelling]
    return list(dict.fromkeys(starting or (value for _, value in holding)))


def _first(values: list[str]) -> Choices:
    return Choices(values[:MOST_CHOICES], len(values))
