"""Makes a reveal, or previews one, and reports what it changes for those who are told."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lore_engine.ingest.report import Written
from lore_engine.ingest.source import Source
from lore_engine.model.claim import Status
from lore_engine.model.names import slug
from lore_engine.model.problem import BadValueError
from lore_engine.model.revision import REVISION_PREFIX
from lore_engine.store.scan.origins import Dependencies, Origins
from lore_engine.store.session import Session
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of
from lore_engine.view.passages import passage, passages_of
from lore_engine.view.secrecy import access
from lore_engine.view.secrecy.hiding import described, names_like, text_of_note
from lore_engine.view.snapshot import Snapshot, Views
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit
from lore_engine.writes.hearer import Hearer, new_among
from lore_engine.writes.reveal import Target, find_target, grant_to, reveal_edit
from lore_engine.writes.writer import Writer

Json = dict[str, Any]

_ACTION = "reveal"
_MOST_LISTED = 60
"""Cap: Items in a reveal's `opened` or `still_hidden`. `opened_total` and `still_hidden_total` count all."""
_MOST_IN_A_MESSAGE = 10
_WORDS_FOR_GROUPS = frozenset(("party", "group", "crew", "company", "guild", "members", "players"))


class Request(NamedTuple):
    """The arguments of a reveal."""

    id: str
    to: str
    at: str | None = None
    name_only: bool = False


class Report(NamedTuple):
    """What a reveal changes for those who are told."""

    opened: list[Fact]
    hidden: list[Fact]
    """The parts of the thing that they still cannot read."""
    remarks: list[str]
    """What the author may not expect, in words that need no id."""
    warnings: list[str]
    """The same and more, for the caller of a tool."""
    listed: Json


class Revealing:
    """One reveal. Both ways of running it give the write's outcome, and a report."""

    def __init__(self, writer: Writer, views: Views, setting: str | None, request: Request) -> None:
        self._writer, self._views, self._setting, self._request = writer, views, setting, request

    def commit(self) -> tuple[Written, Report]:
        """Raises if the thing is not itself secret, and says what is."""
        written = self._writer.revise(_ACTION, self._setting, self._edit_or_refusal)
        with self._views.snapshot() as snapshot:
            return written, self._report(snapshot)

    def preview(self) -> tuple[Written, Report]:
        """Makes the reveal and rolls it back, so that the report is the one that `commit` would give."""
        with self._writer.rehearsal(_ACTION, self._setting, self._edit) as (session, written):
            return written, self._report(self._views.within(session))

    def _edit(self, session: Session, view: View) -> Edit | None:
        request = self._request
        self._grant = grant_to(view, request.to, request.at)
        self._target = target = find_target(session, view, request.id, request.name_only)
        snapshot = self._views.within(session)
        hearer = Hearer(snapshot, self._setting, self._grant)
        self._known_before = hearer.divided(_reached(snapshot, hearer.author, target))[0]
        return reveal_edit(session, view, target, self._grant) if target.claims else None

    def _edit_or_refusal(self, session: Session, view: View) -> Edit:
        if edit := self._edit(session, view):
            return edit
        report = self._report(self._views.within(session))
        still_hidden = report.listed["still_hidden"][:_MOST_IN_A_MESSAGE]
        raise BadValueError(" ".join(report.warnings), still_hidden=still_hidden)

    def _report(self, snapshot: Snapshot) -> Report:
        hearer, target = Hearer(snapshot, self._setting, self._grant), self._target
        known = hearer.divided(_reached(snapshot, hearer.author, target))[0]
        opened = sorted(new_among(known, self._known_before), key=lambda fact: not fact.is_passage)
        hidden = sorted(
            hearer.divided(_parts(snapshot, hearer.author, target))[1], key=lambda fact: not fact.is_passage
        )
        explained = list(map(hearer.hiding.explained, hidden[:_MOST_LISTED]))
        listed = {
            "opened": [described(hearer.author, fact) for fact in opened[:_MOST_LISTED]],
            "opened_total": len(opened),
            "still_hidden": explained,
            "still_hidden_total": len(hidden),
        }
        remarks = list(self._remarks(hearer, hidden))
        masks = self._masks(hearer, hidden)
        advice = [f"To tell that the two are one, reveal {id_of(hearer.author, one)}." for one in masks[:1]]
        warnings = [*remarks, *advice, *self._on_the_rest(opened, hidden, explained)]
        return Report(opened, hidden, remarks, warnings, listed)

    def _masks(self, hearer: Hearer, hidden: list[Fact]) -> list[Fact]:
        """Returns the names by which the caller asked for an entity, if those stay hidden."""
        entity = self._target.entity
        if not entity or self._request.id in entity.known_as.ids:
            return []
        is_known = entity.key in hearer.view.entities.load([entity.key])
        if not is_known or any(
            one.key == entity.key for one in hearer.view.entities.matching(self._request.id)
        ):
            return []
        return names_like(entity, hidden, self._request.id)

    def _remarks(self, hearer: Hearer, hidden: list[Fact]) -> Iterator[str]:
        target, fact, view = self._target, self._target.fact, hearer.author
        if not target.claims:
            yield f"{target.what} is not itself secret, so this reveals nothing."
        elif fact and all(claim.status == Status.BELIEF for claim in fact.claims):
            yield "It is a belief: they now hold it too, and it is still not canon."
        for mask in self._masks(hearer, hidden)[:1]:
            name = hearer.view.entities[mask.subject].name()
            opens = f"the name {name}" if target.is_name else f"{name}, under that name"
            yield f'This opens {opens}. The alias "{mask.value}" is still secret, as is all that uses it.'
        if hearer.entity and _has_nobody(view, hearer.entity, hearer.access):
            name = hearer.entity.name()
            yield f"{name} has no members, so nobody learns it; give each a MEMBER_OF {name}, and they will."
        if fact and hidden and not fact.is_image:
            parties = [fact.subject, *([fact.object] if fact.is_relation else [])]
            definitions = [claim.id for party in view.definitions(parties) for claim in party.claims]
            for unknown in (party.value for party in hearer.divided(definitions)[1]):
                yield f"It stays hidden from anyone who does not know of {unknown}; reveal that, or just its name."

    def _on_the_rest(self, opened: list[Fact], hidden: list[Fact], explained: list[Json]) -> Iterator[str]:
        target = self._target
        # The rest of a passage or a note is meant to stay hidden when only a part is revealed.
        is_partial = target.is_name or target.paragraph
        if explained and not (is_partial and opened and target.claims):
            for one in explained[:_MOST_IN_A_MESSAGE] if not target.claims else explained[:1]:
                yield f"Still hidden: {one['what']} ({one['id']}). Cause: {'; '.join(one['hidden_by'])}."
            yield from [f"`still_hidden` lists all {len(hidden)}."] if hidden[1:] and target.claims else ()
        elif target.claims and not opened:
            yield "They knew it already."


def _parts(snapshot: Snapshot, view: View, target: Target) -> set[int]:
    """Returns the claims of the thing that was asked for. A passage may since have been cut into several."""
    store, fact = Origins(snapshot.session), target.fact
    if fact and fact.is_passage:
        about = store.about(fact.subject)
        return {one.id for one in about if one.predicate == fact.predicate and one.value in fact.value}
    if target.entity:
        texts = {
            claim.id for text in text_of_note(snapshot, view, target.entity.key) for claim in text.claims
        }
        return texts | {claim.id for claim in store.about(target.entity.key)}
    return {claim.id for claim in fact.claims} if fact else set()


def _reached(snapshot: Snapshot, view: View, target: Target) -> set[int]:
    """Returns all that a reveal could open: its parts, what goes by a revealed name, and what is derived."""
    store, fact, claims = Origins(snapshot.session), target.fact, _parts(snapshot, view, target)
    if named := target.entity.key if target.entity else fact and fact.is_name and fact.subject:
        claims |= store.mentioning(named) | {claim.id for claim in store.about(named)}
    for number in Dependencies(snapshot.session).dependents(None):
        derived = store.of_source(Source(f"{REVISION_PREFIX}{number}", "").key)
        claims.update(claim.id for claim in derived if claim.own_audience)
    return claims


def _has_nobody(view: View, entity: Entity, hearer: access.CharacterAccess) -> bool:
    """Whether an entity is no character, and has no members either. With no type, its words must tell."""
    if any(view.links(None, view.ontology.relations[access.MEMBER_OF], entity.key, hearer.clock.at)):
        return False
    if entity.types:
        return access.is_group(view, entity) or not view.ontology.fits(
            entity.known_as.types, ("Person", "Creature")
        )
    headings = (one for fact in passages_of(view, [entity.key]) for one in passage(fact).headings)
    return not _WORDS_FOR_GROUPS.isdisjoint(slug(" ".join([entity.name(), *headings])).split("_"))
