"""Which entity a reference means.

A link from one note to another, as a reference.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lore_engine.model.names import key_of, slug, snake

_WRITTEN = re.compile(r"\[\[(.+?)\]\](.*)", re.DOTALL)


class Link(NamedTuple):
    target: str
    """A note's name, or its path or the end of its path; with no extension, anchor or display text."""
    folder: str = ""
    """That of the note in which the link stands. Of several notes that fit, the one there is meant."""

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
    """What a reference calls its entity. The folders in a link may tell tales, so they are left out."""
    link = link_in(reference)
    return link.name if link else reference


class EntityNames(NamedTuple):
    """The words by which an entity can be referred to."""

    key: int
    ids: list[str]
    names: list[str]
    types: list[str]
    """Its types and their supertypes."""
    paths: Sequence[str] = ()
    """Where its notes are."""


def entity_key(setting: str, entity_id: str) -> int:
    return key_of("entity", setting, entity_id)


def reference_key(setting: str, text: str) -> int:
    return key_of("reference", setting, text)


def handle(setting: str, form: str) -> int:
    return key_of("handle", setting, form)


def match(reference: str, cards: Sequence[EntityNames], prefer: str | None = None) -> list[EntityNames]:
    """The cards that fit a reference most closely: none, one, or several if it is ambiguous."""
    if link := link_in(reference):
        return _linked(link, cards) or match(link.name, cards, prefer)
    wanted = slug(reference)
    tests: tuple[Callable[[EntityNames], bool], ...] = (
        lambda card: reference in card.ids,
        lambda card: wanted in map(slug, card.names),
        lambda card: wanted in map(slug, card.ids),
        lambda card: wanted in _with_type_word_changed(_slugs(card), card),
    )
    for fits in tests:
        if found := [card for card in cards if fits(card)]:
            preferred = [card for card in found if prefer in card.types]
            # A family tree often shares its name with the house itself, and the house is what people mean.
            substantial = [card for card in found if card.types != ["Lineage"]]
            return preferred or substantial or found
    return []


def _linked(link: Link, cards: Sequence[EntityNames]) -> list[EntityNames]:
    """The note beside the link, else the one at just that path, else any whose path ends so."""
    beside, target = _as_path(f"{link.folder}/{link.target}"), _as_path(link.target)
    tests: tuple[Callable[[str], bool], ...] = (
        lambda path: path == beside,
        lambda path: path == target,
        lambda path: path.endswith(target),
    )
    found = ([card for card in cards if any(fits(_as_path(path)) for path in card.paths)] for fits in tests)
    return next(filter(None, found), [])


def _as_path(path: str) -> str:
    # A Mac spells the accents in a file's name apart from their letters.
    return "/" + unicodedata.normalize("NFC", path).strip("/").casefold()


def handles(setting: str, card: EntityNames) -> dict[int, bool]:
    """Index keys for a card, and whether each is a name or id as it stands.

    Any reference that matches the card has one of them among its `probes`.
    """
    plain = _slugs(card)
    # A probe drops one leading word by itself, so forms that only add one need no handle of their own.
    changed = [
        form for form in _with_type_word_changed(plain, card) if _without_first_word(form) not in plain
    ]
    files = [slug(Link(path).name) for path in card.paths]
    return {handle(setting, form): form in plain for form in (*plain, *changed, *files)}


def probes(setting: str, reference: str) -> tuple[int, int]:
    wanted = slug(name_in(reference))
    return handle(setting, wanted), handle(setting, _without_first_word(wanted))


def _slugs(card: EntityNames) -> set[str]:
    return {slug(word) for word in (*card.ids, *card.names)}


def _without_first_word(form: str) -> str:
    return form.partition("_")[2] or form


def _with_type_word_changed(forms: set[str], card: EntityNames) -> list[str]:
    return [
        form.removeprefix(prefix) if form.startswith(prefix) else prefix + form
        for prefix in _type_prefixes(*card.types)
        for form in forms
    ]


@lru_cache(maxsize=1024)
def _type_prefixes(*types: str) -> set[str]:
    """A type of several words also goes by its last: a WarCampaign is a campaign."""
    words = (snake(name).split("_") for name in types)
    return {f"{spelling}_" for parts in words for spelling in ("_".join(parts), "".join(parts), parts[-1])}
