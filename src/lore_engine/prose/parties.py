"""Whom a candidate claim is about, and whether its quote names them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.model.name_finder import telling_words
from lore_engine.model.names import slug
from lore_engine.prose.drafts.text import is_person, personal_words, roster
from lore_engine.prose.extractor import DroppedError, Reason
from lore_engine.prose.quotes import QuoteMatcher, Words
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_TITLE = re.compile(r"^(?:miss|ms|mr|dr)\.? (?=\S+ \S)", re.IGNORECASE)


class Party(NamedTuple):
    reference: str
    """What to call it in a claim."""
    types: Sequence[str]
    entity: Entity | None
    """None for a newcomer, whom canon does not define."""
    is_masked: bool = False
    """The quote calls it by a part of a secret name, which does not hide a passage as the whole name does."""


def party(view: View, name: str, kind: str, quote: QuoteMatcher, passage: QuoteMatcher) -> Party:
    """`kind` is the extractor's idea of its type, which counts only where canon has none."""
    whole = _in_full(name, passage) if view.ontology.is_a(kind, "Person") else _untitled(name)
    entity = _entity(view, whole, kind, passage) or _entity(view, name, kind, passage)
    name = name if entity else whole
    spellings = [name, *(entity.known_as.names if entity else ())]
    if not any(_is_named(view, entity, spelling, quote, passage) for spelling in spellings):
        raise DroppedError(Reason.PARTY_NOT_NAMED)
    if entity:
        types = [dated.text for dated in entity.types]
        return Party(_reference(view, entity), types, entity, _is_masked(view, entity, quote, passage))
    written = passage.spelling_of(name) or ""
    # `He` and `the old man` are nobody. A script without capitals gives no such sign.
    if written.lower() != written.upper() and not _has_a_name(written, passage):
        raise DroppedError(Reason.PARTY_NOT_NAMED)
    return Party(written, [view.ontology.type(kind)] if kind else [], None)


def identity(view: View, reference: str) -> int | str:
    """The same for two references that mean the same, whether or not canon defined it when they were made."""
    found = _defined(view, reference) or _called_by_part(view, reference)
    return found[0].key if len(found) == 1 else slug(reference)


def _entity(view: View, name: str, kind: str, passage: QuoteMatcher) -> Entity | None:
    found = _defined(view, name) or _called_by_part(view, name)
    if len(found) > 1 and kind:
        found = [one for one in found if one.is_a(kind, view.ontology)] or found
    if len(found) > 1:
        found = [one for one in found if any(map(passage.spelling_of, one.known_as.names))] or found
    if len(found) > 1:
        raise DroppedError(Reason.AMBIGUOUS_NAME)
    return found[0] if found else None


def _in_full(name: str, passage: QuoteMatcher) -> str:
    """`Oona` is `Oona Quill` if the passage has no other, so that one newcomer does not become two."""
    words = set(QuoteMatcher(name).words)
    spellings = (
        passage.spelling_of(" ".join(other).title()) for other in passage.names if words < set(other)
    )
    fuller = {_untitled(spelling) for spelling in spellings if spelling}
    return fuller.pop() if len(fuller) == 1 else _untitled(name)


def _untitled(name: str) -> str:
    """`Miss Oona Quill` is `Oona Quill`. But `Miss Quill` may be the daughter of `Quill`."""
    return _TITLE.sub("", name)


def _defined(view: View, name: str) -> list[Entity]:
    bare = " ".join(telling_words(name))
    found = (one for spelling in (name, bare, f"the {bare}") for one in view.entities.matching(spelling))
    return list({one.key: one for one in found if one.defined}.values())


def _called_by_part(view: View, name: str) -> list[Entity]:
    """The people of whose name this is a part, as `Holmes` and `Captain Holmes` are."""
    bearers = _bearers(view, tuple(personal_words(name)))
    return [one for one in bearers if one.defined and is_person(view, one)]


def _bearers(view: View, words: Words) -> list[Entity]:
    known = roster(view)
    names = known.with_word.get(words[0], []) if words else []
    keys = {key for name in names if set(words) <= set(personal_words(name)) for key in known.bearers[name]}
    return [view.entities[key] for key in sorted(keys)]


def _is_named(
    view: View, entity: Entity | None, spelling: str, quote: QuoteMatcher, passage: QuoteMatcher
) -> bool:
    """In full; or by a part of the name that can mean nobody else."""
    if quote.spelling_of(spelling):
        return True
    own = set(personal_words(spelling))
    own.update(title for title in ("miss", "ms") if passage.spelling_of(f"{title} {spelling}"))
    for part in (words for words in quote.names if set(words) <= own):
        if any(set(part) <= set(other) and not set(other) <= own for other in passage.names):
            continue
        if passage.spelling_of(spelling) or (entity and _bearers(view, part) == [entity]):
            return True
    return False


def _is_masked(view: View, entity: Entity, quote: QuoteMatcher, passage: QuoteMatcher) -> bool:
    names = entity.known_as.names
    plain = [
        name for name in names if passage.spelling_of(name) or view.entities.bears_in_public(entity, name)
    ]
    open_words = {word for name in plain for word in telling_words(name)}
    secret_words = {word for name in names for word in personal_words(name)} - open_words
    return not secret_words.isdisjoint(quote.words)


def _has_a_name(written: str, passage: QuoteMatcher) -> bool:
    return any(set(QuoteMatcher(written).words).intersection(name) for name in passage.names)


def _reference(view: View, entity: Entity) -> str:
    """Its name is easier to review, if that is public and nobody else's."""
    name = entity.name()
    is_plain = view.entities.matching(name) == [entity] and view.entities.bears_in_public(entity, name)
    return name if is_plain else entity.known_as.ids[0]
