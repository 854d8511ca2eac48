"""Keeps each derived claim as secret as its origin: what it amends, what it cites, or a name that was proposed.

The result becomes the claim's `own_audience`, on which templates and marks then act as on any other claim's.
"""

import json
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from lore_engine.checks.changes import Changes
from lore_engine.formats.journal import Reading
from lore_engine.formats.yaml.fields import FieldReader
from lore_engine.formats.yaml.terms import read_secret
from lore_engine.ingest.derived import Derived
from lore_engine.ingest.history import read_row
from lore_engine.ingest.rows import RowBuilder
from lore_engine.ingest.secrecy.citations import CITING_A_FILE, Citations, on_own_sources
from lore_engine.ingest.secrecy.cited_files import keys_of_file, source_key
from lore_engine.ingest.secrecy.hidden import claims_hidden_by
from lore_engine.ingest.secrecy.lookup import ANY_FILE, Lookup, Secrecy, keys_touched
from lore_engine.ingest.secrecy.proposals import (
    PROPOSING_SECRETS,
    ProposedName,
    on_proposed_names,
    on_undefined_names,
    proposals_key,
    proposed_names,
)
from lore_engine.ingest.secrecy.reveals import passages_with, veils_of
from lore_engine.ingest.secrecy.sentences import end_keys, sentences_in
from lore_engine.ingest.secrecy.statements import Statements
from lore_engine.model.claim import Batch, Claim, Status, Terms, claim_keys, is_told_key
from lore_engine.model.config import Config
from lore_engine.model.names import key_of, slug
from lore_engine.model.problem import Problems
from lore_engine.model.revision import AMEND, JOURNAL_FILE, REVISION_PREFIX, Revision
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience, Grant
from lore_engine.store.rows import Kind
from lore_engine.store.scan.origins import Dependencies, Origins, StoredClaim
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.revisions import Mark, MarkKind, Revisions
from lore_engine.story.moments import has_address


def origins_of(session: Session, config: Config, reading: Reading) -> dict[str, Any]:
    """Returns the fields by which a new entry's cited files and passages are found again, with their secrecy."""
    lookup = _lookup(session, config, Derived(session, config, Changes()), reading.revision)
    if not lookup:
        return {}
    records = Citations(lookup, reading, _claims(reading, config)).records()
    return records if records["cites"] else {}


def with_origins(session: Session, config: Config, claim_ids: Collection[int]) -> set[int]:
    """Returns the derived claims, among these, whose origins can be found. Reads only their own revisions."""
    follower, claims = OriginFollower(session, config, Changes()), Origins(session).by_id(claim_ids)
    outcomes = {number: follower.outcome(number) for number in {claim.added for claim in claims} - {0}}
    return {
        claim.id
        for claim in claims
        if claim.added and not outcomes[claim.added].secrecies.get(claim.key, Secrecy(EVERYBODY)).is_orphan
    }


def _says_who_knows(claim: Claim) -> bool:
    """Whether an extracted claim has a secrecy of its own: a belief, what is learned in a scene, or a `told`."""
    if is_told_key(claim.predicate) or claim.terms.status & Status.BELIEF:
        return True
    grants = (grant for secret in claim.terms.audience for grant in secret if not grant.tier)
    return any(has_address(grant.since) for grant in grants)


class Outcome(NamedTuple):
    """What follows from one revision's origins as they stand."""

    secrecies: dict[int, Secrecy]
    """The secrecy of each of its claims, by key."""
    dependencies: set[int]
    successors: list[StoredClaim]
    """The claims that its retraction, reveal or hiding has passed to."""
    veils: Mapping[int, Audience] = {}
    """If it reveals only a name, the audience that each other claim about its bearer keeps, by key."""


class OriginFollower:
    """Recomputes the secrecy of the revisions whose origins one transaction has touched."""

    def __init__(self, session: Session, config: Config, changes: Changes) -> None:
        self._session, self._config, self._changes = session, config, changes
        self._store, self._revisions = Origins(session), Revisions(session)
        self._dependencies, self._bindings = Dependencies(session), BindingWriter(session)
        self._readings = dict(changes.revisions)
        self._due = set(self._readings)
        if any(not one or one.revision.merge or one.revision.carry for one in self._readings.values()):
            # What was hidden, or revealed in part, may now belong to another entity.
            kinds = (MarkKind.REVEAL_NAME, MarkKind.PARAGRAPHS, MarkKind.HIDE)
            self._due.update(mark.revision for kind in kinds for mark in self._revisions.marks(kind))
        withdrawn = (number for number, reading in changes.revisions.items() if not reading)
        self._withdrawn_proposals = set(map(proposals_key, withdrawn))
        self._reopened: set[int] = set()
        self._before: dict[int, StoredClaim] = {}
        self._keys = {key for name in changes.files for key in (*keys_of_file(name), ANY_FILE)}
        self._is_sweep_due = True

    def note_mentions(self, claim_ids: Collection[int]) -> None:
        """Takes note of claims whose mentions have been found anew."""
        if claim_ids and not self._changes.sweeping and self._dependencies.any():
            self._keys |= self._store.sources_of(claim_ids)

    def reopen_names(self) -> bool:
        """Takes the derived secrecy off the entities and names that are due, and says if any had some.

        A secret name hides the passages that use it, so it would otherwise keep its own origin hidden for good.
        """
        self._gather()
        opened = {}
        for number in sorted(self._due - self._reopened) if self._dependencies.any() else ():
            self._reopened.add(number)
            identity = self._identity(number) if self._dependencies.of(number) else []
            names = [claim for claim in identity if claim.own_audience]
            reading = self._reading(number) if names else None
            if reading and reading.revision.action != AMEND:
                written = self._written(_claims(reading, self._config))
                for claim in (claim for claim in names if claim.key in written):
                    if (key := self._bindings.intern(written[claim.key])) != claim.own_audience:
                        self._before.setdefault(claim.id, claim)
                        opened[claim.id] = key
        self._set(opened, ())
        return bool(opened)

    def follow(self) -> frozenset[tuple[int, int]]:
        """Brings the revisions that are due up to date, oldest first, and returns what changed."""
        self._gather()
        self._forget_bindings()
        changed: set[tuple[int, int]] = set()
        while self._due:
            due, self._due = sorted(self._due), set()
            for number in due:
                changed |= self._follow(number)
        self._is_sweep_due = bool(changed)
        return frozenset(changed)

    def outcome(self, number: int, before: Collection[int] | None = None) -> Outcome:
        """Works out a revision's claims. `before` are its dependencies until now, where the store knows them."""
        reading = self._reading(number)
        lookup = reading and _lookup(self._session, self._config, self._derived, reading.revision)
        if not (reading and lookup):
            return Outcome({}, set(), [])
        revision = reading.revision
        claims = _claims(reading, self._config)
        written = self._written(claims)
        secrecies = {key: Secrecy(audience) for key, audience in written.items()}
        statements = Statements(lookup, reading)
        secrecies.update(statements.amended(written))
        added = list(on_proposed_names(lookup, revision, claims, self._proposed))
        if self._has_lost_a_proposal(revision, before):
            matched = {key for key, _ in added}
            added += on_undefined_names(lookup, {key: claims[key] for key in claims.keys() - matched})
        had_file = revision.action != AMEND if before is None else CITING_A_FILE in before
        added += on_own_sources(lookup, reading, claims, had_file)
        if revision.source:
            citations = Citations(lookup, reading, claims, had_file)
            cited = list(citations.secrecies(written))
            if citations.is_quoted:  # What such an entry wrote is its passage's secrecy at the time.
                secrecies |= {
                    key: Secrecy(self._default(reading))
                    for key, _ in cited
                    if not _says_who_knows(claims[key])
                }
            added += cited
        for key, (audience, is_orphan) in added:
            own = secrecies[key]
            secrecies[key] = Secrecy(Audience.strictest([own.audience, audience]), own.is_orphan or is_orphan)
        reveal, successors = revision.reveal, statements.successors()
        successors += passages_with(lookup, reveal.text) if reveal and reveal.text else []
        successors += claims_hidden_by(lookup, revision.hide) if revision.hide else []
        veils = veils_of(lookup, reveal) if reveal and reveal.name_of else {}
        return Outcome(secrecies, lookup.dependencies, successors, veils)

    def _has_lost_a_proposal(self, revision: Revision, before: Collection[int] | None) -> bool:
        if before is None:  # Its claims are held, and it has no other origin that they could have lost.
            return not (revision.cites or revision.action == AMEND)
        return not self._withdrawn_proposals.isdisjoint(before)

    def _gather(self) -> None:
        """Adds the revisions that depend on whatever has changed since the last call to those that are due."""
        changes = self._changes
        touches, changes.unfollowed = changes.unfollowed, []
        keys, self._keys, changes.rebound = self._keys | changes.rebound, set(), set()
        if changes.sweeping:
            self._due |= self._dependencies.dependents(None) if self._is_sweep_due else set()
        elif (touches or keys) and self._dependencies.any():
            keys |= end_keys(
                one for it in touches if it.kind == Kind.PASSAGE for one in sentences_in(it.value)
            )
            self._due |= self._dependencies.dependents(keys.union(*map(keys_touched, touches)))

    def _follow(self, number: int) -> set[tuple[int, int]]:
        reading, before = self._reading(number), self._dependencies.of(number)
        dependencies = self._follow_proposals(number, before)
        changed = set()
        if before or self._proposed or (reading and _may_derive(reading)):
            outcome = self.outcome(number, before)
            changed = self._apply(number, outcome)
            dependencies |= outcome.dependencies | (before & self._withdrawn_proposals)
        if dependencies != before:
            self._dependencies.replace(number, dependencies)
        return changed

    def _follow_proposals(self, number: int, before: set[int]) -> set[int]:
        """Follows up the secret names that a revision proposes, and returns the dependencies that come of them."""
        reading = self._reading(number)
        identity = self._identity(number) if reading and reading.revision.propose else []
        names = proposed_names(identity)
        keys = {one.key for one in names}
        if names:
            # The key of them all tells a later transaction whether any has changed.
            keys |= {PROPOSING_SECRETS, key_of(*map(str, sorted(keys)))}
        if keys - before or (PROPOSING_SECRETS in before and not names):
            self._proposed = [one for one in self._proposed if one.revision != number] + names
            self._due |= self._dependencies.dependents([proposals_key(number)]) - {number}
        if new := [one for one in names if one.key not in before]:
            self._due |= self._revisions.after(number) | self._proposing(number, new)
        return keys | {claim.subject for claim in identity if claim.own_audience}

    def _proposing(self, number: int, names: Collection[ProposedName]) -> set[int]:
        """Returns the earlier proposals whose text has one of these names."""
        wanted = {slug(one.name) for one in names}
        earlier = (pair for pair in self._proposal_texts.items() if pair[0] < number)
        return {other for other, text in earlier if any(name in text for name in wanted)}

    @cached_property
    def _proposal_texts(self) -> dict[int, str]:
        return {row.number: slug(row.text) for row in self._revisions.proposing()}

    def _apply(self, number: int, outcome: Outcome) -> set[tuple[int, int]]:
        audiences, orphaned = {}, self._changes.orphaned
        stored = list(self._store.of_source(_source(number))) if outcome.secrecies else []
        released = []
        for claim in (claim for claim in stored if claim.key in outcome.secrecies):
            audience, is_orphan = outcome.secrecies[claim.key]
            before = self._before.setdefault(claim.id, claim)
            if is_orphan and before.audience and not self._bindings.audience(before.own_audience) <= audience:
                orphaned[claim.id] = self._bindings.audience(before.audience)
            elif orphaned.pop(claim.id, None) is not None:
                released.append(claim.id)
            # One that `reopen_names` has opened gets its secrecy back.
            if audience.key != claim.own_audience or (claim.id in orphaned and not claim.audience):
                audiences[claim.id] = self._bindings.intern(audience)
        reading = self._reading(number)
        remarked = self._pass_marks(reading.revision, outcome) if reading else []
        veiled = dict.fromkeys(self._pass_veils(number, outcome), hash(frozenset(outcome.veils.items())))
        self._set(audiences, [*released, *remarked, *veiled])
        return {*audiences.items(), *veiled.items(), *((claim_id, -number) for claim_id in remarked)}

    def _pass_veils(self, number: int, outcome: Outcome) -> list[int]:
        """Keeps a revision's veil on just the claims that need it, and returns those that gain or lose it."""
        stored = self._revisions.marks_of(number)
        before = {mark for mark in stored if mark.kind == MarkKind.VEIL}
        now = {Mark(number, MarkKind.VEIL.value, key, veil.as_json()) for key, veil in outcome.veils.items()}
        if now == before:
            return []
        self._revisions.replace_marks(number, [*(mark for mark in stored if mark not in before), *now])
        return self._revisions.claims_with({mark.key for mark in before ^ now})

    def _pass_marks(self, revision: Revision, outcome: Outcome) -> list[int]:
        """Puts a revision's own kind of mark on the successors, and returns the claims that gain or lose it."""
        kind, detail, number = MarkKind.HIDE if revision.hide else MarkKind.RETRACT, "", revision.revision
        if reveal := revision.reveal:
            kind, detail = MarkKind.REVEAL, json.dumps(Grant(reveal.who, reveal.tier, reveal.since))
        stored, named = self._revisions.marks_of(number), revision.marked_keys
        before = {mark.key for mark in stored if mark.kind == kind} - named
        now = {claim.key for claim in outcome.successors} - named
        if now == before:
            return []
        own = [mark for mark in stored if mark.kind != kind or mark.key in named]
        self._revisions.replace_marks(number, own + [Mark(number, kind.value, key, detail) for key in now])
        return [claim.id for claim in outcome.successors] + self._revisions.claims_with(before - now)

    def _set(self, audiences: Mapping[int, int], remarked: Collection[int]) -> None:
        if not (audiences or remarked):
            return
        self._store.set_own_audiences(audiences)
        derived, orphaned = Derived(self._session, self._config, self._changes), self._changes.orphaned
        derived.remark({*audiences, *remarked})
        derived.impose({claim_id: orphaned[claim_id] for claim_id in audiences if claim_id in orphaned})
        derived.settle()
        self._forget_bindings()

    def _forget_bindings(self) -> None:
        """Drops the binders, which remember what references meant."""
        vars(self).pop("_derived", None)

    @cached_property
    def _derived(self) -> Derived:
        return Derived(self._session, self._config, self._changes)

    @cached_property
    def _proposed(self) -> list[ProposedName]:
        numbers = self._dependencies.dependents([PROPOSING_SECRETS])
        return [name for number in sorted(numbers) for name in proposed_names(self._identity(number))]

    def _identity(self, number: int) -> list[StoredClaim]:
        return self._store.of_kind(_source(number), Kind.IDENTITY)

    def _reading(self, number: int) -> Reading | None:
        """Returns a revision's entry; None if it is not in force."""
        if number not in self._readings:
            row = self._revisions.get(number)
            self._readings[number] = read_row(row) if row and row.in_force else None
        return self._readings[number]

    def _written(self, claims: Mapping[int, Claim]) -> dict[int, Audience]:
        builder = self._row_builder()
        return {
            key: AUTHOR_ONLY if is_told_key(claim.predicate) else builder.audience_of(claim.terms)
            for key, claim in claims.items()
        }

    def _default(self, reading: Reading) -> Audience:
        """Returns the secrecy that `writes.secret` gave an entry."""
        if "secret" not in reading.fields:
            return EVERYBODY
        audience = read_secret(FieldReader(Problems(JOURNAL_FILE)), reading.fields["secret"])
        return self._row_builder().audience_of(Terms(setting=reading.revision.setting_id, audience=audience))

    def _row_builder(self) -> RowBuilder:
        return RowBuilder(self._config, Batch((), Problems(JOURNAL_FILE)), self._bindings.intern)


def _may_derive(reading: Reading) -> bool:
    revision = reading.revision
    may_cite = "source" in reading.entry.text.lower()  # The entry's own, or that of one of its facts.
    return bool(may_cite or revision.stated or revision.reveal or revision.hide or revision.action == AMEND)


def _source(number: int) -> int:
    return source_key(f"{REVISION_PREFIX}{number}")


def _claims(reading: Reading, config: Config) -> dict[int, Claim]:
    has_claims = reading.revision.has_claims
    claims = list(reading.batch(Problems(JOURNAL_FILE), config).claims) if has_claims else []
    return dict(zip(claim_keys(claims), claims, strict=True))


def _lookup(session: Session, config: Config, derived: Derived, revision: Revision) -> Lookup | None:
    """Returns None if the revision's setting is gone from lore.yaml."""
    name = revision.setting_id
    setting = config.settings.get(slug(name)) if name else config.setting()
    return Lookup(session, config, setting, derived) if setting else None
