"""Puts candidates through the guards, and makes proposals of the new ones, for `lore extract` and `record_facts`."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from lore_engine.model.claim import ID, NAME, TOLD, TYPE
from lore_engine.model.names import slug
from lore_engine.prose.drafts.claims import under_key
from lore_engine.prose.evidence import EvidenceChecker
from lore_engine.prose.excerpts import Excerpt, audience_of, secret_of
from lore_engine.prose.extractor import Candidate, DroppedError, Introduction, Reason, Staging
from lore_engine.prose.guards.introductions import member_meant, new_aliases, refuse_if_taken
from lore_engine.prose.guards.names import is_description, is_relative, newcomer
from lore_engine.prose.guards.parties import Party
from lore_engine.prose.guards.scenes import is_settled, keys_borne_out, scene_meant
from lore_engine.prose.guards.values import SINGLE
from lore_engine.prose.repeats import Repeats
from lore_engine.prose.roster import GENDER, Member
from lore_engine.prose.statements import Statement
from lore_engine.queries.paging import Json
from lore_engine.story.telling.records import PRESENT, STARTS, Stated
from lore_engine.view.family import gender_named
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

Sort = type[Introduction | Staging | Candidate]
LISTS: dict[Sort, str] = {Introduction: "entities", Staging: "scenes", Candidate: "facts"}
"""The list that each sort of item is given in, in the order in which they are taken."""


@dataclass
class Batch:
    """What one revision will record, under the keys of a source file. It cites one line."""

    file: str
    line: int
    lists: dict[str, list[Json]] = field(default_factory=lambda: defaultdict(list))


class Proposer:
    """Takes candidates in the order of telling, and gathers in `batches` those that are supported and new."""

    def __init__(self, snapshot: Snapshot, view: View, by_line: bool) -> None:
        """A revision has one citation. With `by_line` each quoted line gets its own, and else each scene."""
        self._snapshot, self._view, self._by_line = snapshot, view, by_line
        self.repeats = Repeats(snapshot, view)
        self._roster = self.repeats.roster
        self.batches: dict[Hashable, Batch] = {}
        self.already: Counter[str] = Counter()
        """How many items were in `canon`, and how many `proposed` before."""
        self.supported: list[tuple[float, list[Hashable]]] = []
        """Each item's confidence, and the fingerprints of the proposals that it takes to accept it."""
        self._checkers: dict[int, EvidenceChecker] = {}
        self._unplaced: set[Member] = set()
        self._refusals: list[DroppedError] = []

    def take(self, sort: Sort, given: Any, passages: Sequence[Excerpt]) -> list[DroppedError]:
        """Takes an item that is said to come from one of these passages. Returns why it, or any part, was refused."""
        self._refusals = []
        try:
            if sort is Introduction:
                self._introduce(Introduction.read(given), passages)
            elif sort is Staging:
                self._stage(Staging.read(given), passages)
            else:
                self._state(*self._in_any(given, passages))
        except DroppedError as dropped:
            self._refusals.append(dropped)
        return self._refusals

    def _in_any(self, given: Any, passages: Sequence[Excerpt]) -> tuple[Statement, Excerpt]:
        quote, failure = Candidate.read(given).quote, DroppedError(Reason.QUOTE_NOT_FOUND)
        for excerpt in (one for one in passages if any(self._checker(one).passage.places_of(quote))):
            try:
                return self._checker(excerpt).valid(given), excerpt
            except DroppedError as dropped:
                failure = dropped
        raise failure

    def _state(self, statement: Statement, excerpt: Excerpt) -> None:
        if self.repeats.is_canon(statement):
            self.already["canon"] += 1
            return
        fingerprint = self.repeats.of_statement(statement)
        introductions = [self.repeats.of_entity(one.reference) for one in statement.parties if not one.entity]
        self.supported.append((statement.confidence, [*introductions, fingerprint]))
        if fingerprint in self.repeats.ids or self.repeats.was_misnamed(statement):
            self.already["proposed"] += 1
            return
        secret = secret_of(self._snapshot, self._view, excerpt, statement.window.start)
        secret = True if any(party.is_masked for party in statement.parties) else secret
        # A public definition would give a newcomer away, and a secret one would hide all the public prose
        # that names them. A placeholder shows only through the claims that a viewer can see.
        subject = statement.subject.member
        if secret is not None and not statement.object and (not subject or subject in self._unplaced):
            raise DroppedError(Reason.SECRET_NEWCOMER)
        batch = self._batch(excerpt, statement.offset)
        for party in statement.parties if secret is None else ():
            self._define_party(party, excerpt, batch)
        self.repeats.is_new(fingerprint)
        terms = _with_secret(statement.knowers.as_keys(statement.scene), secret)
        if statement.object:
            batch.lists["facts"].append(statement.as_fact() | terms)
        else:
            batch.lists["entities"].append(_who(statement.subject) | self._value_of(statement, terms))

    def _value_of(self, statement: Statement, terms: Json) -> Json:
        terms = {"confidence": statement.confidence, "quote": statement.quote} | terms
        if statement.is_life_event:
            return {statement.relation.lower(): {"value": statement.dates["at"], **terms}}
        entity, value = statement.subject.entity, {"value": statement.value, **statement.dates, **terms}
        known = under_key(self._view, entity.key, statement.relation) if entity else []
        key = known[0].predicate if known else statement.relation
        return {key: value if statement.relation in SINGLE else [value]}

    def _introduce(self, given: Introduction, passages: Sequence[Excerpt]) -> None:
        known = member_meant(self._roster, given)
        cited = [] if known else [self._naming(given.name, given.type, passages)]
        types = [self._view.ontology.type(given.type)] if given.type else []
        new = Member(slug(given.name), [], types, gender_named(given.gender))
        member = known or self._roster.add(new, [given.name])
        found = dict(self._aliases(member, given, passages))
        if cited and is_relative(given.name) and not self._checker(cited[0]).passage.has(given.name):
            # Any scene may have the word `father`, so he is introduced where something is first said of him.
            self._unplaced.add(member)
            cited = []
        cited += found.values()
        aliases = [alias for alias in found if self.repeats.is_new(self.repeats.of_alias(member.id, alias))]
        prints = [self.repeats.of_alias(member.id, alias) for alias in given.aliases]
        self.supported.append((given.confidence, [self.repeats.of_entity(member.id), *prints]))
        item = self._definition(member, cited[0]) if cited and not member.entity else {}
        if item or aliases:
            item = (item or _who(Party(member.name, (), member))) | ({"aliases": aliases} if aliases else {})
            self._batch(cited[0]).lists["entities"].append(item)
        elif known:
            self.already["canon" if member.entity else "proposed"] += 1

    def _aliases(
        self, member: Member, given: Introduction, passages: Sequence[Excerpt]
    ) -> Iterator[tuple[str, Excerpt]]:
        for alias in new_aliases(self._roster, member, given):
            try:
                if member not in self._roster.called(alias):
                    refuse_if_taken(self.repeats, member, alias)
                    excerpt = self._naming(alias, next(iter(member.types), ""), passages)
                    self._roster.add(member, [alias])
                    yield alias, excerpt
            except DroppedError as dropped:
                self._refusals.append(dropped)

    def _naming(self, name: str, kind: str, passages: Sequence[Excerpt]) -> Excerpt:
        """Returns the first passage that has a name, and that anyone may read."""
        failure = DroppedError(Reason.NAME_NOT_FOUND, f'"{name}"')
        for excerpt in passages:
            if newcomer(self._roster, name, kind, self._checker(excerpt).passage):
                if not audience_of(self._snapshot, self._view, excerpt):
                    return excerpt
                failure = DroppedError(Reason.SECRET_NEWCOMER, f'"{name}"')
        raise failure

    def _define_party(self, party: Party, excerpt: Excerpt, batch: Batch) -> None:
        if party.member in self._unplaced or (party.types and not party.member):
            new = Member(slug(party.reference), [], party.types)
            member = party.member or self._roster.add(new, [party.reference])
            batch.lists["entities"] += filter(None, [self._definition(member, excerpt)])

    def _definition(self, member: Member, excerpt: Excerpt) -> Json:
        """Returns the item that defines a newcomer, or nothing if one has been proposed before."""
        self._unplaced.discard(member)
        if not self.repeats.is_new(self.repeats.of_entity(member.id)):
            return {}
        item = {ID: member.id, NAME: member.name, TYPE: next(iter(member.types), ""), GENDER: member.gender}
        # The reader meets a name where a scene uses it, but a description may never be used as one.
        outline = self._view.story.outline
        if is_description(member.name) and excerpt.scene is not None and (scene := outline.at(excerpt.scene)):
            item[TOLD] = outline.address([scene])
        return {key: said for key, said in item.items() if said}

    def _stage(self, given: Staging, passages: Sequence[Excerpt]) -> None:
        scene, starts = scene_meant(self._view, given, {one.scene for one in passages})
        own = [one for one in passages if one.scene == scene.index]
        excerpt = next((one for one in own if any(self._checker(one).passage.places_of(starts))), own[0])
        address, item, prints = self._view.story.outline.address([scene]), dict[str, Any](), []
        is_public = not any(audience_of(self._snapshot, self._view, one) for one in own)
        for one in keys_borne_out(self._roster, scene, given, bool(starts), self._refusals.append):
            if not starts and is_settled(self._roster, scene, one):
                continue
            if one.party and is_public:
                self._define_party(one.party, excerpt, self._batch(excerpt))
            prints += [self.repeats.of_entity(one.text)] if one.party else []
            prints.append(self.repeats.of_scene_key(Stated(address, starts, one.key, one.text)))
            if self.repeats.is_new(prints[-1]):
                item[one.key] = [*item.get(PRESENT, ()), one.text] if one.key == PRESENT else one.text
                self._roster.list_in(scene, one.key, one.text)
        self.supported.append((given.confidence, prints))
        if item:
            naming = {"scene": address} | ({STARTS: starts} if starts else {})
            self._batch(excerpt).lists["scenes"].append(naming | item)
        elif not self._refusals:
            self.already["proposed" if prints else "canon"] += 1

    def _batch(self, excerpt: Excerpt, offset: int = 0) -> Batch:
        line = excerpt.line_at(offset)
        key = excerpt.file, line if self._by_line else excerpt.scene
        batch = self.batches.setdefault(key, Batch(excerpt.file, line))
        batch.line = min(batch.line, line)
        return batch

    def _checker(self, excerpt: Excerpt) -> EvidenceChecker:
        claim, text = excerpt.fact.claims[0].id, excerpt.passage.text
        if claim not in self._checkers:
            self._checkers[claim] = EvidenceChecker(
                self._view, text, excerpt.context, excerpt.scene, self._roster
            )
        return self._checkers[claim]


def _who(party: Party) -> Json:
    """Returns the keys by which an item adds to an entity. One who is not yet in canon needs their name."""
    if party.entity:
        return {ID: party.entity.id}
    return {ID: party.member.id if party.member else slug(party.reference), NAME: party.reference}


def _with_secret(keys: Json, secret: Any) -> Json:
    """Adds a passage's secrecy to a fact's own. Then it has no `told`, which would open it to a reader."""
    if secret is None:
        return keys
    both = {"all": [keys["secret"], secret]} if "secret" in keys else secret
    return {key: said for key, said in keys.items() if key != TOLD} | {"secret": both}
