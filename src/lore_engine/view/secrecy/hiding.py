"""Why a claim is hidden: the marks and secret names that stand between it and a viewer. It is for the author."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from lore_engine.formats.notes.secrecy import secrecy_under
from lore_engine.formats.registry import NOTE, format_of
from lore_engine.model.binding import match, name_in
from lore_engine.model.claim import ALIAS, ID, NAME, PATH, TOLD, Passage
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.names import slug
from lore_engine.model.paragraphs import paragraphs_of
from lore_engine.model.revision import UPLOAD_PREFIX
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.scan.origins import Origins, Reference, StoredClaim
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.revisions import MarkKind, Revisions
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of, paragraph_id
from lore_engine.view.finding import describe_fact
from lore_engine.view.passages import passage
from lore_engine.view.secrecy.access import CharacterAccess
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_LONGEST_TEXT = 300
_LONGEST_PARAGRAPH = 120
_MOST_SOURCES = 5
_MOST_CAUSES = 6


class Hiding:
    """Explains what keeps the facts of the author's view from one viewer."""

    def __init__(self, snapshot: Snapshot, view: View, viewer: CharacterAccess) -> None:
        self._view, self._viewer, self._audiences = view, viewer, snapshot.audiences()
        self._session, self._store = snapshot.session, Origins(snapshot.session)
        self._secrecy = secrecy_under(view.config)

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

    def _causes(self, claim: StoredClaim) -> Iterator[str]:
        if self._is_closed(claim.audience):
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

    def _mark(self, claim: StoredClaim) -> str:
        """Names the mark that makes a claim itself secret. The store keeps only its effect, so it is found again."""
        cited, revisions = self._view.citations([claim.id])[claim.id], Revisions(self._session)
        if claim.is_belief:
            return f"`believed_by` at {cited}"
        if self._is_closed(claim.own_audience):
            return f"{next(self._written(claim, cited.source), 'a secret mark')} at {cited}"
        if revisions.statuses([claim.id])[0].withheld:
            return f"{cited.source} being broken or unsettled"
        kinds = {mark.kind for mark in revisions.marks_on([claim.key])}
        if MarkKind.VEIL in kinds:
            return f"the secrecy of {cited}, as only a name has been revealed"
        if MarkKind.HELD_CLAIM in kinds:
            return f"a hold on {cited}, which `lore review` lists"
        return f"the tier that a template gives {cited}"

    def _written(self, claim: StoredClaim, file: str) -> Iterator[str]:
        secrecy = self._secrecy
        if claim.predicate == TOLD:
            yield "`told`"
        if claim.predicate == ID or format_of(file, self._view.config) is not NOTE:
            yield from self._of_file(claim, file)
        if claim.kind == Kind.PASSAGE:
            headings = Passage.stored("", read_detail(claim.detail).qualifiers).headings
            yield from (f'the heading "{one}"' for one in headings if secrecy.of_heading(one))
            yield "a secret callout, comment or label" if format_of(file) is NOTE else "`secret`"
        elif claim.predicate != ID and secrecy.of_key(claim.predicate):
            yield f'the key "{claim.predicate}"'
        elif format_of(file) is not NOTE:
            yield (
                "its source"
                if claim.added and self._view.citations([claim.id])[claim.id].label
                else "`secret`"
            )

    def _of_file(self, claim: StoredClaim, file: str) -> Iterator[str]:
        secrecy, folders = self._secrecy, file.split("/")[:-1]
        paths = ("/".join(folders[:depth]) for depth in range(1, len(folders) + 1))
        yield from (f'the folder "{path}"' for path in paths if secrecy.of_folder(f"{path}/note"))
        if secrecy.of_path(file):
            yield "the name of its file"
        if self._store.values(claim.subject, PATH):
            tags = sorted(one.value for one in self._store.values(claim.subject, "tags"))
            yield from (f'the tag "#{tag}"' for tag in tags if secrecy.of_tag(tag))
            by_default = self._view.config.spec.notes.default == "secret"
            yield f"`notes.default` in {CONFIG_FILE}, or a key," if by_default else "a key such as `secret`"

    def _described(self, key: int) -> str:
        entity = self._view.entities[key]
        return f"{entity.name()} ({entity.id})"

    def _is_closed(self, audience: int) -> bool:
        return bool(audience) and not self._viewer.reasons_for(self._audiences[audience])


def secret_aliases(view: View, entity: Entity, name: str) -> list[Fact]:
    """Returns the facts that give an entity this name, if they are kept from some who know of the entity."""
    values = view.values([entity.key])
    known = {PUBLIC, *(claim.audience for fact in values if fact.predicate == ID for claim in fact.claims)}
    names = [
        fact
        for fact in values
        if fact.is_name and match(name, [entity.known_as._replace(ids=[], paths=(), names=[fact.value])])
    ]
    is_open = name in entity.known_as.ids or any(
        one.audience in known for fact in names for one in fact.claims
    )
    return [] if is_open else names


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
