"""Why a claim is hidden: the marks and secret names that stand between it and a viewer. It is for the author."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from lore_engine.formats.registry import NOTE, format_of
from lore_engine.model.binding import match, name_in
from lore_engine.model.claim import ALIAS, ID, NAME, PATH, TIER
from lore_engine.model.hold import Hold
from lore_engine.model.names import slug
from lore_engine.model.paragraphs import paragraphs_of
from lore_engine.model.revision import UPLOAD_PREFIX
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.rows import Kind
from lore_engine.store.scan.origins import Origins, Reference, StoredClaim
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of, paragraph_id
from lore_engine.view.finding import describe_fact
from lore_engine.view.passages import passage
from lore_engine.view.secrecy.access import CharacterAccess
from lore_engine.view.secrecy.marks import MarkFinder
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_LONGEST_TEXT = 300
_LONGEST_PARAGRAPH = 120
_MOST_SOURCES = 5
_MOST_CAUSES = 6


class Hiding:
    """Explains what keeps the facts of the author's view from one viewer."""

    def __init__(
        self, snapshot: Snapshot, view: View, viewer: CharacterAccess, holds: Mapping[str, Hold]
    ) -> None:
        self._view, self._viewer, self._audiences = view, viewer, snapshot.audiences()
        self._session, self._store = snapshot.session, Origins(snapshot.session)
        self._mark = MarkFinder(snapshot.session, view, holds, self._is_closed).mark_on

    def explained(self, fact: Fact) -> dict[str, Any]:
        """Describes a hidden fact, with its causes and the ids by which to reveal its paragraphs."""
        said: dict[str, Any] = described(self._view, fact) | {"hidden_by": self.causes(fact)}
        paragraphs = (
            _paragraphs(said["id"], fact.value) if fact.is_passage and is_in_a_note(self._view, fact) else []
        )
        return said | ({"paragraphs": paragraphs} if paragraphs[1:] else {})

    def causes(self, fact: Fact) -> list[str]:
        """Returns all that hides a fact. Each must be lifted before the viewer gets it."""
        claims = sorted(self._store.by_id([claim.id for claim in fact.claims]))
        causes = list(dict.fromkeys(cause for claim in claims for cause in self._causes(claim)))
        return causes[:_MOST_CAUSES] or [
            "its date, or that of something that it names, which has not come for them"
        ]

    def is_marked(self, fact: Fact) -> bool:
        """Whether a fact is itself closed to the viewer, so that revealing it would help."""
        return any(self._is_closed(claim.audience) for claim in fact.claims)

    def secrets_named(self, fact: Fact) -> list[Fact]:
        """Returns the definitions and names that are closed to the viewer, and that a fact is about or uses."""
        own = {claim.id for claim in fact.claims}
        references = list(self._store.references(own))
        keys = {fact.subject, fact.object, *(one.entity for one in references)} - {0, None}
        found = self._view.definitions(keys)
        for reference in (one for one in references if self._is_closed(one.audience)):
            (row,) = BindingWriter(self._session).references([reference.key])
            values = self._view.values([reference.entity])
            found += (
                names_like(self._view.entities[reference.entity], values, name_in(row.text)) if values else []
            )
        closed = (
            one for one in found if self.is_marked(one) and own.isdisjoint(claim.id for claim in one.claims)
        )
        return list({(one.subject, one.is_name and one.value): one for one in closed}.values())

    def _causes(self, claim: StoredClaim) -> Iterator[str]:
        if claim.predicate.lower() == TIER:
            yield "being a `tier`, which is for the author alone"
        elif self._is_closed(claim.audience):
            yield self._mark(claim)
        parties = [] if claim.predicate == ID else [key for key in (claim.subject, claim.object) if key]
        for key in parties:
            for mark in self._marks_on(key, (ID,)):
                yield f"it is about {self._described(key)}, which is hidden by {mark}"
        # Of the names that share a part, such as a surname, knowing one is enough.
        by_part: dict[int, list[list[str]]] = defaultdict(list)
        for reference in sorted(self._store.references([claim.id])):
            by_part[reference.part or reference.key].append(list(self._through(reference, parties)))
        yield from sorted(cause for each in by_part.values() if all(each) for cause in each[0])

    def _through(self, reference: Reference, parties: Collection[int]) -> Iterator[str]:
        (row,) = BindingWriter(self._session).references([reference.key])
        name, entity = name_in(row.text), reference.entity
        for mark in self._marks_on(entity, (ID,)) if entity not in parties else ():
            yield f"it names {self._described(entity)}, which is hidden by {mark}"
        if self._is_closed(reference.audience):
            mark = next(self._marks_on(entity, (NAME, ALIAS), name), "its bearers")
            yield f'it uses the secret name "{name}", which is hidden by {mark}'

    def _marks_on(self, entity: int, predicates: Collection[str], name: str = "") -> Iterator[str]:
        for claim in sorted(self._store.identity(entity)):
            is_meant = claim.predicate in predicates and (not name or slug(name) in slug(claim.value))
            if is_meant and not (claim.retracted or claim.status) and self._is_closed(claim.audience):
                yield self._mark(claim)

    def _described(self, key: int) -> str:
        entity = self._view.entities[key]
        return f"{entity.name()} ({entity.id})"

    def _is_closed(self, audience: int) -> bool:
        return bool(audience) and not self._viewer.reasons_for(self._audiences[audience])


def secret_aliases(view: View, entity: Entity, name: str) -> list[Fact]:
    """Returns the facts that give an entity this name, if they are kept from some who know of the entity."""
    values = view.values([entity.key])
    known = {PUBLIC, *(claim.audience for fact in values if fact.predicate == ID for claim in fact.claims)}
    names = names_like(entity, values, name)
    is_open = name in entity.known_as.ids or any(
        one.audience in known for fact in names for one in fact.claims
    )
    return [] if is_open else names


def names_like(entity: Entity, facts: Iterable[Fact], name: str) -> list[Fact]:
    """Returns those of an entity's facts that give it this name."""
    return [
        fact
        for fact in facts
        if fact.is_name and match(name, [entity.known_as._replace(ids=[], paths=(), names=[fact.value])])
    ]


def is_in_a_note(view: View, fact: Fact) -> bool:
    """Whether a passage is in a note of the world's folder, and so can be cut into its paragraphs."""
    files = (one.source for one in view.citations([claim.id for claim in fact.claims]).values())
    return any(format_of(name, view.config) is NOTE and not name.startswith(UPLOAD_PREFIX) for name in files)


def text_of_note(snapshot: Snapshot, view: View, entity: int) -> list[Fact]:
    """Returns an entity's passages and, for a session, those of its scenes."""
    store = Origins(snapshot.session)
    files = {claim.source for claim in store.values(entity, PATH)}
    ids = {claim.id for file in files for claim in store.of_kind(file, Kind.PASSAGE)}
    return view.as_written(view.facts_of(ids.union(row.id for row in view.prose.of([entity]))))


def described(view: View, fact: Fact) -> dict[str, Any]:
    """Returns a fact's id, words and sources. A passage also has its heading and text."""
    fact_id = (
        None
        if fact.is_image
        else view.entities[fact.subject].id
        if fact.predicate == ID
        else id_of(view, fact)
    )
    said: dict[str, Any] = {"id": fact_id, "what": describe_fact(view, fact)}
    if fact.is_passage:
        said |= {"heading": " > ".join(passage(fact).headings), "text": _opening(fact.value, _LONGEST_TEXT)}
    return said | {"sources": list(map(str, view.sources([fact])[0][:_MOST_SOURCES]))}


def _paragraphs(passage_id: str, text: str) -> list[dict[str, str]]:
    numbered = enumerate(paragraphs_of(text), 1)
    return [
        {"id": paragraph_id(passage_id, number), "text": _opening(one, _LONGEST_PARAGRAPH)}
        for number, one in numbered
    ]


def _opening(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"
