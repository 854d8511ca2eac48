"""Resolves a reference (an id, a name or a `[[link]]`) to the entities that it may mean."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lore_engine.model.names import key_of, keys_of, slug, snake

_WRITTEN = re.compile(r"\[\[(.+?)\]\](.*)", re.DOTALL)


class Link(NamedTuple):
    """A `[[link]]` in a note. If several notes match, the one in the linking note's `folder` wins."""

    target: str
    """A note's name, or its path or the end of its path; with no extension, anchor or display text."""
    folder: str = ""

    @property
    def reference(self) -> str:
        return f"[[{self.target}]]{self.folder}"

    @property
    def name(self) -> str:
        return self.target.rpartition("/")[2] or self.target


def link_in(reference: str) -> Link | None:
    written = reference.startswith("[[") and _WRITTEN.fullmatch(reference)
    return Link(*written.groups()) if written else None


def name_in(reference: str) -> str:
    """Returns the name in a reference. A link's folders are left out, as they could reveal a secret."""
    link = link_in(reference)
    return link.name if link else reference


class EntityNames(NamedTuple):
    """The words that can refer to an entity: its ids, names, types and supertypes, and its notes' paths."""

    key: int
    ids: list[str]
    names: list[str]
    types: list[str]
    paths: Sequence[str] = ()


def entity_key(setting: str, entity_id: str) -> int:
    return key_of("entity", setting, entity_id)


def reference_key(setting: str, text: str) -> int:
    return key_of("reference", setting, text)


def reference_keys(setting: str, texts: Iterable[str]) -> list[int]:
    return keys_of(("reference", setting), texts)


def handle(setting: str, form: str) -> int:
    return key_of("handle", setting, form)


def match(reference: str, entities: Sequence[EntityNames], prefer: str | None = None) -> list[EntityNames]:
    """Returns the entities that fit a reference most closely: none, one, or several if it is ambiguous."""
    if link := link_in(reference):
        return _linked(link, entities) or match(link.name, entities, prefer)
    wanted = slug(reference)
    tests: tuple[Callable[[EntityNames], bool], ...] = (
        lambda entity: reference in entity.ids,
        lambda entity: wanted in map(slug, entity.names),
        lambda entity: wanted in map(slug, entity.ids),
        lambda entity: wanted in _with_type_word_changed(_slugs(entity), entity),
    )
    for fits in tests:
        if found := [entity for entity in entities if fits(entity)]:
            preferred = [entity for entity in found if prefer in entity.types]
            # A family tree often shares its name with the house itself, and the house is what people mean.
            substantial = [entity for entity in found if entity.types != ["Lineage"]]
            return preferred or substantial or found
    return []


def _linked(link: Link, entities: Sequence[EntityNames]) -> list[EntityNames]:
    """Returns the note in the link's folder, else the one at exactly that path, else any whose path ends so."""
    beside, target = _as_path(f"{link.folder}/{link.target}"), _as_path(link.target)
    tests: tuple[Callable[[str], bool], ...] = (
        lambda path: path == beside,
        lambda path: path == target,
        lambda path: path.endswith(target),
    )
    found = (
        [entity for entity in entities if any(fits(_as_path(path)) for path in entity.paths)]
        for fits in tests
    )
    return next(filter(None, found), [])


def _as_path(path: str) -> str:
    # A Mac spells the accents in a file's name apart from their letters.
    return "/" + unicodedata.normalize("NFC", path).strip("/").casefold()


def handles(setting: str, entity: EntityNames) -> dict[int, bool]:
    """Returns the keys under which an entity is indexed, each with whether it is an unchanged name or id.

    Any reference that matches the entity has one of these keys among its `probes`.
    """
    plain = _slugs(entity)
    # A probe drops one leading word by itself, so forms that only add one need no handle of their own.
    changed = [
        form for form in _with_type_word_changed(plain, entity) if _without_first_word(form) not in plain
    ]
    files = [slug(Link(path).name) for path in entity.paths]
    return {handle(setting, form): form in plain for form in (*plain, *changed, *files)}


def probes(setting: str, reference: str) -> tuple[int, int]:
    """Returns the index keys to look up for a reference: with its first word, and without."""
    wanted = slug(name_in(reference))
    return handle(setting, wanted), handle(setting, _without_first_word(wanted))


def _slugs(entity: EntityNames) -> set[str]:
    return {slug(word) for word in (*entity.ids, *entity.names)}


def _without_first_word(form: str) -> str:
    return form.partition("_")[2] or form


def _with_type_word_changed(forms: set[str], entity: EntityNames) -> list[str]:
    return [
        form.removeprefix(prefix) if form.startswith(prefix) else prefix + form
        for prefix in _type_prefixes(*entity.types)
        for form in forms
    ]


@lru_cache(maxsize=1024)
def _type_prefixes(*types: str) -> set[str]:
    """Returns the type words that may lead a name. A WarCampaign is also just a campaign."""
    words = (snake(name).split("_") for name in types)
    return {f"{spelling}_" for parts in words for spelling in ("_".join(parts), "".join(parts), parts[-1])}
