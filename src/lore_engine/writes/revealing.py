"""Makes a reveal, or previews one, and reports what it changes for those who are told."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from lore_engine.ingest.report import Written
from lore_engine.ingest.source import Source
from lore_engine.model.claim import OF_SCENES, PATH, TOLD, Status
from lore_engine.model.names import slug
from lore_engine.model.problem import BadValueError
from lore_engine.model.revision import REVISION_PREFIX
from lore_engine.model.secrecy import Grant
from lore_engine.model.template import LOG_PREFIX
from lore_engine.store.scan.origins import Dependencies, Origins
from lore_engine.store.session import Session
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import passage, passages_of
from lore_engine.view.secrecy import access
from lore_engine.view.secrecy.hiding import Hiding, described, text_of_note
from lore_engine.view.snapshot import Snapshot, Views
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit
from lore_engine.writes.reveal import Target, find_target, grant_to, reveal_edit
from lore_engine.writes.writer import Writer

Json = dict[str, Any]

_ACTION = "reveal"
_MOST_LISTED = 60
_MOST_IN_A_MESSAGE = 10
_WORDS_FOR_GROUPS = frozenset(("party", "group", "crew", "company", "guild", "members", "players"))


class Request(NamedTuple):
    """The arguments of a reveal."""

    id: str
    to: str
    at: str | None = None
    name_only: bool = False


class _Hearer:
    """Those whom a secret is revealed to, at one state of the store."""

    def __init__(self, snapshot: Snapshot, setting: str | None, grant: Grant) -> None:
        view = snapshot.view(setting)
        now, since = view.calendar.now, view.story.stated(grant.since) if grant.since else None
        at = since if now and since and now.certainly_before(since) else now
        self.entity = view.entities.resolve(grant.who) if grant.who else None
        self.access = (
            access.of_character(view, self.entity, at)
            if self.entity
            else access.of_tier(view, grant.tier, at)
        )
        self.author, self._own = snapshot.with_beliefs(view.setting), snapshot.uncached_view(self.access)
        self.hiding = Hiding(snapshot, self.author, self.access)

    def divided(self, claim_ids: Collection[int]) -> tuple[list[Fact], list[Fact]]:
        """Returns the facts that they know and those that they do not, in the author's words."""
        known = {claim.id for fact in self._own.facts_of(claim_ids) for claim in fact.claims}
        facts = self.author.as_written(list(filter(_is_lore, self.author.facts_of(claim_ids))))
        is_known = [any(claim.id in known for claim in fact.claims) for fact in facts]
        return (
            [fact for fact, knows in zip(facts, is_known, strict=True) if knows],
            [fact for fact, knows in zip(facts, is_known, strict=True) if not knows],
        )


class Revealing:
    """One reveal. Both ways of running it give the write's outcome, and the lists `opened` and `still_hidden`."""

    def __init__(self, writer: Writer, views: Views, setting: str | None, request: Request) -> None:
        self._writer, self._views, self._setting, self._request = writer, views, setting, request

    def commit(self) -> tuple[Written, Json]:
        """Raises if the thing is not itself secret, and says what is."""
        written = self._writer.revise(_ACTION, self._setting, self._edit_or_refusal)
        with self._views.snapshot() as snapshot:
            return self._outcome(snapshot, written)

    def preview(self) -> tuple[Written, Json]:
        """Makes the reveal and rolls it back, so that the report is the one that `commit` would give."""
        with self._writer.rehearsal(_ACTION, self._setting, self._edit) as (session, written):
            return self._outcome(self._views.within(session), written)

    def _edit(self, session: Session, view: View) -> Edit | None:
        request = self._request
        self._grant = grant_to(view, request.to, request.at)
        self._target = target = find_target(session, view, request.id, request.name_only)
        snapshot = self._views.within(session)
        hearer = _Hearer(snapshot, self._setting, self._grant)
        self._known_before = hearer.divided(_reached(snapshot, hearer.author, target))[0]
        return reveal_edit(session, view, target, self._grant) if target.claims else None

    def _edit_or_refusal(self, session: Session, view: View) -> Edit:
        if edit := self._edit(session, view):
            return edit
        warnings, report = self._report(self._views.within(session))
        raise BadValueError(" ".join(warnings), still_hidden=report["still_hidden"][:_MOST_IN_A_MESSAGE])

    def _outcome(self, snapshot: Snapshot, written: Written) -> tuple[Written, Json]:
        warnings, report = self._report(snapshot)
        return written._replace(warnings=[*warnings, *written.warnings]), report

    def _report(self, snapshot: Snapshot) -> tuple[list[str], Json]:
        hearer, target = _Hearer(snapshot, self._setting, self._grant), self._target
        known = hearer.divided(_reached(snapshot, hearer.author, target))[0]
        opened = sorted(_new_among(known, self._known_before), key=lambda fact: not fact.is_passage)
        hidden = sorted(
            hearer.divided(_parts(snapshot, hearer.author, target))[1], key=lambda fact: not fact.is_passage
        )
        explained = list(map(hearer.hiding.explained, hidden[:_MOST_LISTED]))
        return list(self._warnings(hearer, opened, hidden, explained)), {
            "opened": [described(hearer.author, fact) for fact in opened[:_MOST_LISTED]],
            "opened_total": len(opened),
            "still_hidden": explained,
            "still_hidden_total": len(hidden),
        }

    def _warnings(
        self, hearer: _Hearer, opened: list[Fact], hidden: list[Fact], explained: list[Json]
    ) -> Iterator[str]:
        target, fact, view = self._target, self._target.fact, hearer.author
        if not target.claims:
            yield f"{target.what} is not itself secret, so this reveals nothing."
        elif fact and all(claim.status == Status.BELIEF for claim in fact.claims):
            yield "It is a belief: they now hold it too, and it is still not canon."
        if hearer.entity and _has_nobody(view, hearer.entity, hearer.access):
            name = hearer.entity.name()
            yield f"{name} has no members, so nobody learns it; give each a MEMBER_OF {name}, and they will."
        if fact and hidden and not fact.is_image:
            parties = [fact.subject, *([fact.object] if fact.is_relation else [])]
            definitions = [claim.id for party in view.definitions(parties) for claim in party.claims]
            for unknown in (party.value for party in hearer.divided(definitions)[1]):
                yield f"It stays hidden from anyone who does not know of {unknown}; reveal that, or just its name."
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


def _new_among(known: list[Fact], before: list[Fact]) -> Iterator[Fact]:
    """Yields the facts that were not known before. A piece of a known passage is no news."""
    earlier, texts = {fact[:5] for fact in before}, [fact for fact in before if fact.is_passage]
    for fact in (fact for fact in known if fact[:5] not in earlier):
        if not (
            fact.is_passage and any(one.subject == fact.subject and fact.value in one.value for one in texts)
        ):
            yield fact


def _is_lore(fact: Fact) -> bool:
    return fact.predicate not in (PATH, TOLD, *OF_SCENES) and not fact.predicate.startswith(LOG_PREFIX)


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
