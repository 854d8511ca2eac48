"""Tells what canon already has, and what has been proposed before, in whatever words."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress

from lore_engine.ingest.history import decided_ids, ever_proposed, rejected_ids
from lore_engine.model.claim import ALIAS, EXISTENCE, IDENTITY, OF_SCENES, TYPE, Claim, Status
from lore_engine.model.name_finder import name_words
from lore_engine.model.names import slug
from lore_engine.prose.drafts.claims import agree, under_key
from lore_engine.prose.excerpts import all_prose
from lore_engine.prose.extractor import Timing
from lore_engine.prose.guards.names import identity
from lore_engine.prose.roster import Roster
from lore_engine.prose.statements import Statement
from lore_engine.story.address import PIN
from lore_engine.story.moments import has_address
from lore_engine.story.telling.records import Stated
from lore_engine.time.date import Date, DateError
from lore_engine.time.instant import identity as identity_of
from lore_engine.time.instant import precedes
from lore_engine.view.fact import Fact
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_BELIEVED, _LEARNED = "believed", "learned"


class Repeats:
    """The fingerprint of everything that was ever proposed in a setting, whether waiting, accepted or rejected."""

    def __init__(self, snapshot: Snapshot, view: View) -> None:
        self._view = view
        self.ids: dict[Hashable, str] = {}
        """The proposal with each fingerprint. One that is not yet recorded has no id."""
        self._quoted: dict[str, list[Claim]] = defaultdict(list)
        self._values: dict[Hashable, list[str]] = defaultdict(list)
        self._lost: set[str] = set()
        decided, rejected = decided_ids(snapshot.revisions), rejected_ids(snapshot.revisions)
        own = [
            (proposal_id, claims)
            for proposal_id, claims in ever_proposed(snapshot.revisions, view.config)
            if any(view.config.setting(one.terms.setting or None).id == view.setting.id for one in claims)
        ]
        self.roster = Roster.of_proposals(view, (claims for one, claims in own if one not in decided))
        for proposal_id, claim in ((proposal_id, claim) for proposal_id, claims in own for claim in claims):
            if claim.quote and proposal_id not in rejected and not all_prose(view).has(claim.quote):
                self._lost.add(claim.quote)  # The passage was rewritten, so its new words may say it afresh.
                continue
            with suppress(DateError):  # The calendar has changed since, or the scene is gone.
                self.ids |= dict.fromkeys(self._of_claim(claim), proposal_id)
            self._quoted[claim.quote].append(claim)

    def is_new(self, fingerprint: Hashable) -> bool:
        """Whether nothing with this fingerprint has been proposed. From now on, something has."""
        is_new = fingerprint not in self.ids
        self.ids.setdefault(fingerprint, "")
        return is_new

    def is_canon(self, statement: Statement) -> bool:
        """Whether canon already has the statement, with dates at least as precise."""
        view, keys = self._view, [party.entity.key for party in statement.parties if party.entity]
        if len(keys) < len(statement.parties) or any(statement.knowers):
            return False
        if statement.object:
            relation, inverted = view.ontology.relation(statement.relation)
            subject, target = keys[::-1] if inverted else keys
            facts = list(view.links(subject, relation, target))
        else:
            facts = under_key(view, keys[0], statement.relation)
            facts = [one for one in facts if statement.is_life_event or agree(one.value, statement.value)]
        facts = [fact for fact in facts if not self._is_lost(fact)]
        start, end = statement.window
        if statement.timing is Timing.EARLIER or (
            statement.timing is Timing.HOLDS and statement.is_life_event
        ):
            return any(
                not (end and one.window.start and end.certainly_before(one.window.start)) for one in facts
            )
        if statement.timing is Timing.HOLDS and not end:
            return any(fact.may_hold(start) for fact in facts)
        stated = [start] if statement.is_life_event else [start, end]
        return any(all(map(_includes, stated, fact.window)) for fact in facts)

    def _is_lost(self, fact: Fact) -> bool:
        cited = self._view.citations([claim.id for claim in fact.claims]).values() if self._lost else ()
        return bool(cited) and all(one.quote in self._lost for one in cited)

    def was_misnamed(self, statement: Statement) -> bool:
        """Whether it was proposed under other names. As canon grows, `Oona` may be read as `Oona Quill`."""
        return any(_repeats(statement, one) for one in self._quoted.get(statement.quote, ()))

    def of_entity(self, reference: str) -> Hashable:
        return TYPE, identity(self.roster, reference)

    def of_alias(self, reference: str, alias: str) -> Hashable:
        return ALIAS, identity(self.roster, reference), slug(alias)

    def of_scene_key(self, stated: Stated) -> Hashable:
        scenes = self._view.story.outline.find(stated.target)
        text = identity(self.roster, PIN.sub("", stated.text)) if stated.text else ""
        return scenes and scenes[0].index, slug(stated.starts), stated.key, text

    def of_statement(self, statement: Statement) -> Hashable:
        knowers, references = statement.knowers, [one.reference for one in statement.parties]
        sort = _BELIEVED if knowers.is_belief else _LEARNED if knowers.as_keys(statement.scene) else ""
        said = self._said(statement.relation, references, statement.value)
        return said, _days(statement.window), sort, statement.quote if sort else ""

    def _of_claim(self, claim: Claim) -> Iterator[Hashable]:
        name, terms = claim.predicate, claim.terms
        if name in OF_SCENES:
            yield self.of_scene_key(Stated.stored(claim.object))
        elif name == TYPE:
            yield self.of_entity(claim.subject)
        elif name == ALIAS:
            yield self.of_alias(claim.subject, claim.object)
        elif terms.relation or name not in IDENTITY:
            is_life_event = name in EXISTENCE and not terms.relation
            ends = [claim.object] * 2 if is_life_event else [claim.valid_from, claim.valid_until]
            references = [claim.subject, claim.object] if terms.relation else [claim.subject]
            said = self._said(name, references, "" if terms.relation or is_life_event else claim.object)
            is_learned = any(
                has_address(one.since) and not one.tier for some in terms.audience for one in some
            )
            sort = _BELIEVED if terms.status & Status.BELIEF else _LEARNED if is_learned else ""
            yield said, _days(map(self._date, ends)), sort, claim.quote if sort else ""

    def _date(self, text: str) -> Date | None:
        view = self._view
        return (
            ((view.story.exists and view.story.stated(text)) or view.calendar.parse_end(text))
            if text
            else None
        )

    def _said(self, name: str, references: Sequence[str], value: str) -> Hashable:
        """Returns what a claim says, apart from its wording. A value is the first that agreed with it."""
        ends = [identity(self.roster, reference) for reference in references]
        if len(ends) == 1:
            earlier = self._values[ends[0], name.lower()]
            first = next((one for one in earlier if value and agree(one, value)), value)
            earlier += [first] * (first not in earlier)
            return name.lower(), ends[0], first
        relation, inverted = self._view.ontology.relation(name)
        return relation.name, frozenset(ends) if relation.spec.symmetric else tuple(
            ends[::-1] if inverted else ends
        )


def _days(window: Iterable[Date | None]) -> Hashable:
    """Returns a window's identity. `by chapter 3` and `before chapter 9` only tell where a fact was mentioned."""
    dates = (None if not date or _is_a_mention(date.label) else date for date in window)
    return tuple(date and (identity_of(date.first), identity_of(date.last)) for date in dates)


def _is_a_mention(label: str) -> bool:
    return label.startswith(("by ", "before ")) and has_address(label)


def _repeats(statement: Statement, claim: Claim) -> bool:
    dates = tuple(date.label if date else "" for date in statement.window)
    known = (PIN.sub("", text) for text in (claim.valid_from, claim.valid_until))
    if (claim.predicate, *known) != (statement.relation, *dates) or not statement.object:
        return False
    old = (set(name_words(name)) for name in (claim.subject, claim.object))
    new = (set(name_words(party.reference)) for party in statement.parties)
    return all(one <= other or other <= one for one, other in zip(old, new, strict=False))


def _includes(stated: Date | None, known: Date | None) -> bool:
    return stated is None or (
        known is not None and precedes(stated.first, known.first) and known.ends_by(stated)
    )
