"""Resolves a candidate claim's subject and object, and checks that its quote names them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.model.name_finder import Words, name_words
from lore_engine.model.names import slug
from lore_engine.prose.drafts.text import is_person, name_index, personal_words
from lore_engine.prose.extractor import DroppedError, Reason
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_TITLE = re.compile(r"^(?:miss|ms|mr|dr)\.? (?=\S+ \S)", re.IGNORECASE)


class Party(NamedTuple):
    """A claim's subject or object. `reference` is what the claim calls it; `entity` is None if it is new."""

    reference: str
    types: Sequence[str]
    entity: Entity | None
    is_masked: bool = False
    """Whether the quote uses part of a secret name. Unlike the whole name, that does not hide the passage."""


def party(view: View, name: str, kind: str, quote: QuoteMatcher, passage: QuoteMatcher) -> Party:
    """Resolves a name, or raises `DroppedError`. `kind` is the extractor's guess at a type; canon's comes first."""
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
    """Returns a value that is equal for references to one entity, even if they predate its definition."""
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
    """Expands `Oona` to `Oona Quill` if the passage has no other, so that one new entity does not become two."""
    words = set(QuoteMatcher(name).words)
    spellings = (
        passage.spelling_of(" ".join(other).title()) for other in passage.names if words < set(other)
    )
    fuller = {_untitled(spelling) for spelling in spellings if spelling}
    return fuller.pop() if len(fuller) == 1 else _untitled(name)


def _untitled(name: str) -> str:
    """Drops the title from `Miss Oona Quill`, but not from `Miss Quill`, who may be the daughter of `Quill`."""
    return _TITLE.sub("", name)


def _defined(view: View, name: str) -> list[Entity]:
    bare = " ".join(name_words(name))
    found = (one for spelling in (name, bare, f"the {bare}") for one in view.entities.matching(spelling))
    return list({one.key: one for one in found if one.defined}.values())


def _called_by_part(view: View, name: str) -> list[Entity]:
    """Returns the people whose name includes this one, such as `Holmes` or `Captain Holmes`."""
    entities = _entities_with_words(view, tuple(personal_words(name)))
    return [one for one in entities if one.defined and is_person(view, one)]


def _entities_with_words(view: View, words: Words) -> list[Entity]:
    known = name_index(view)
    names = known.with_word.get(words[0], []) if words else []
    keys = {
        key for name in names if set(words) <= set(personal_words(name)) for key in known.entity_keys[name]
    }
    return [view.entities[key] for key in sorted(keys)]


def _is_named(
    view: View, entity: Entity | None, spelling: str, quote: QuoteMatcher, passage: QuoteMatcher
) -> bool:
    """Whether the quote has the whole name, or a part of it that can mean nobody else."""
    if quote.spelling_of(spelling):
        return True
    own = set(personal_words(spelling))
    own.update(title for title in ("miss", "ms") if passage.spelling_of(f"{title} {spelling}"))
    for part in (words for words in quote.names if set(words) <= own):
        if any(set(part) <= set(other) and not set(other) <= own for other in passage.names):
            continue
        if passage.spelling_of(spelling) or (entity and _entities_with_words(view, part) == [entity]):
            return True
    return False


def _is_masked(view: View, entity: Entity, quote: QuoteMatcher, passage: QuoteMatcher) -> bool:
    names = entity.known_as.names
    plain = [
        name for name in names if passage.spelling_of(name) or view.entities.bears_in_public(entity, name)
    ]
    open_words = {word for name in plain for word in name_words(name)}
    secret_words = {word for name in names for word in personal_words(name)} - open_words
    return not secret_words.isdisjoint(quote.words)


def _has_a_name(written: str, passage: QuoteMatcher) -> bool:
    return any(set(QuoteMatcher(written).words).intersection(name) for name in passage.names)


def _reference(view: View, entity: Entity) -> str:
    """Returns the entity's name, which is easier to review, if that is public and unique; else its id."""
    name = entity.name()
    is_plain = view.entities.matching(name) == [entity] and view.entities.bears_in_public(entity, name)
    return name if is_plain else entity.known_as.ids[0]
