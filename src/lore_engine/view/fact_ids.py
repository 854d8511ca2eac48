"""The ids of facts. Each is made from what its fact says, so it is the same for every viewer and after any rebuild."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from lore_engine.model.claim import ID
from lore_engine.model.names import key_of, slug
from lore_engine.model.problem import UnknownNameError
from lore_engine.store.rows import PlacedRow
from lore_engine.view.fact import Fact
from lore_engine.view.passages import is_of_chapter, nobody
from lore_engine.view.view import View

_SCENE = "scene"
_OF_PARAGRAPH = re.compile(r"(.*~\w+)/(\d{1,6})")


def id_of(view: View, fact: Fact) -> str:
    ends = _ends(view, fact)
    if is_of_chapter(view, fact):
        return f"{_SCENE}~{_content(fact, ends)}"
    # The prefix says whose facts to search, which spares an index over every claim.
    owner = view.entities[ends[0]].id or view.entities[ends[-1]].id or ""
    return f"{owner}~{_content(fact, ends)}"


def paragraph_id(passage_id: str, number: int) -> str:
    return f"{passage_id}/{number}"


def without_paragraph(text: str) -> tuple[str, int | None]:
    """Returns the id of a fact, and the number of the paragraph that follows it, if any does."""
    found = _OF_PARAGRAPH.fullmatch(text)
    return (found[1], int(found[2])) if found else (text, None)


def fact_with_id(view: View, fact_id: str) -> Fact:
    name, tilde, content = fact_id.rpartition("~")

    def having_it(facts: Iterable[Fact]) -> Iterator[Fact]:
        return (
            fact for fact in facts if _content(fact, _ends(view, fact)) == content and fact.predicate != ID
        )

    for fact in having_it(_owned_by(view, name) if tilde else ()):
        # A symmetric fact may also be written from its other end.
        return next(having_it(view.links_of(fact.subject, fact.object))) if fact.is_relation else fact
    advice = "it may have been changed since. find_facts and entity_context give the ids"
    raise UnknownNameError(f'no fact has the id "{fact_id}"; {advice}')


def thing_with_id(view: View, thing_id: str) -> Fact:
    """Returns the fact that an id means. For an entity, that is all its definitions taken as one."""
    if "~" in thing_id and not view.entities.matching(thing_id):
        return fact_with_id(view, thing_id)
    entity = view.entities.resolve(thing_id)
    if not (definitions := view.definitions([entity.key])):
        raise UnknownNameError(f'"{entity.name()}" has no entry of its own; choose the facts that name it')
    return definitions[0]._replace(claims=[claim for fact in definitions for claim in fact.claims])


def _owned_by(view: View, name: str) -> Iterator[Fact]:
    """A fact between two ambiguous references has no owner."""
    if not name:
        yield from view.links()
        return
    if name == _SCENE:
        yield from view.singly(view.prose.of([nobody(view)]))
    for key in (owner.key for owner in view.entities.matching(name)):
        yield from chain(view.values([key]), view.links(key), view.links(target=key))
        yield from view.singly(view.prose.of([key]))


def _ends(view: View, fact: Fact) -> list[int]:
    if not fact.is_relation:
        return [fact.subject]
    ends = [fact.subject, fact.object]
    return sorted(ends) if fact.predicate in view.ontology.symmetric else ends


def _content(fact: Fact, ends: list[int]) -> str:
    # A moment's bounds move as the story grows, and its words do not.
    is_placed = isinstance(fact.claims[0], PlacedRow)
    bounds = str([date and (slug(date.label) if is_placed else date[1:4]) for date in fact.window])
    value = "" if fact.is_existence else fact.value or ""
    return f"{key_of(fact.predicate, str(ends), value, bounds) % 16**10:010x}"
