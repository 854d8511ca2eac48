"""Turns checked statements into proposals, skipping duplicates. `lore extract` and the `record` tool both use it."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from lore_engine.ingest.history import ever_proposed
from lore_engine.model.claim import EXISTENCE, NAME, Claim
from lore_engine.model.config_sections import PROSE_ENDINGS
from lore_engine.model.name_finder import name_words
from lore_engine.model.names import snake
from lore_engine.model.problem import BadItemsError, BadValueError
from lore_engine.prose.evidence import EvidenceChecker, Statement
from lore_engine.prose.excerpts import Excerpt, citations, excerpts, secret_of
from lore_engine.prose.extractor import Candidate, DroppedError, Reason
from lore_engine.prose.parties import identity
from lore_engine.queries.paging import Json
from lore_engine.time.date import Date, DateError
from lore_engine.time.instant import identity as identity_of
from lore_engine.time.instant import precedes
from lore_engine.view.snapshot import Snapshot, Views
from lore_engine.view.view import View

_PLACE = re.compile(r"(?:\./)?(?P<file>.+?)(?::(?P<line>\d{1,9})(?:[-–]\d+)?)?", re.DOTALL)
_PROSE_FILE = re.compile(f".*(?:{'|'.join(map(re.escape, PROSE_ENDINGS))})", re.IGNORECASE)


@dataclass
class Items:
    """What one revision will record."""

    entities: list[Json] = field(default_factory=list)
    facts: list[Json] = field(default_factory=list)


class Proposer:
    """Tells which statements are already canon or already proposed, and builds proposals for the rest."""

    def __init__(self, snapshot: Snapshot, view: View) -> None:
        self._snapshot, self._view = snapshot, view
        self._proposed: dict[Hashable, str] = {}
        """The id of the proposal with each fingerprint, whether waiting, accepted or rejected."""
        self._quoted: dict[str, list[Claim]] = defaultdict(list)
        for proposal_id, claims in ever_proposed(snapshot.revisions, view.config):
            for claim in claims:
                if view.config.setting(claim.terms.setting or None).id == view.setting.id:
                    self._proposed |= dict.fromkeys(self._fingerprints_of_claim(claim), proposal_id)
                    self._quoted[claim.quote].append(claim)

    def is_canon(self, statement: Statement) -> bool:
        """Whether canon already has the statement, with dates at least as precise."""
        keys = [party.entity.key for party in statement.parties if party.entity]
        if len(keys) < len(statement.parties):
            return False
        if statement.object:
            facts = list(
                self._view.links(keys[0], self._view.ontology.relation(statement.relation)[0], keys[1])
            )
        else:
            facts = [one for one in self._view.values(keys) if one.predicate == statement.relation.lower()]
        stated = statement.window if statement.object else statement.window[:1]
        return any(all(map(_includes, stated, fact.window)) for fact in facts)

    def is_proposed(self, statement: Statement) -> bool:
        earlier = self._quoted.get(statement.quote, ())
        return self._fingerprint_of(statement) in self._proposed or any(
            _repeats(statement, one) for one in earlier
        )

    def proposal_of(self, statement: Statement) -> str:
        return self._proposed.get(self._fingerprint_of(statement), "")

    def introductions_of(self, statement: Statement) -> list[str]:
        """Returns the ids of the proposals that define the statement's new entities."""
        fingerprints = (
            identity(self._view, party.reference) for party in statement.parties if not party.entity
        )
        return [self._proposed[fingerprint] for fingerprint in fingerprints if fingerprint in self._proposed]

    def add(self, items: Items, statement: Statement, excerpt: Excerpt) -> None:
        secret = secret_of(self._snapshot, self._view, excerpt, statement.window.start)
        if any(party.is_masked for party in statement.parties):
            secret = True
        hidden = {} if secret is None else {"secret": secret}
        # A public definition would give a newcomer away, and a secret one would hide all the public prose
        # that names them. A placeholder shows only through the claims that a viewer can see.
        if not hidden:
            items.entities += self._introductions(statement)
        elif not (statement.object or statement.subject.entity):
            raise DroppedError(Reason.SECRET_NEWCOMER)
        self._proposed[self._fingerprint_of(statement)] = ""
        fact, subject = statement.as_fact() | hidden, statement.subject
        if statement.object:
            items.facts.append(fact)
            return
        who = {"id": subject.entity.id} if subject.entity else {NAME: subject.reference}
        terms = {key: fact[key] for key in ("confidence", "quote", *hidden)}
        items.entities.append(who | {statement.relation.lower(): {"value": fact["at"], **terms}})

    def _introductions(self, statement: Statement) -> Iterator[Json]:
        for party in statement.parties:
            fingerprint = identity(self._view, party.reference)
            if party.types and not party.entity and fingerprint not in self._proposed:
                self._proposed[fingerprint] = ""
                yield {NAME: party.reference, "type": party.types[0]}

    def _fingerprint_of(self, statement: Statement) -> Hashable:
        return self._fingerprint(
            statement.relation, (one.reference for one in statement.parties), statement.window
        )

    def _fingerprints_of_claim(self, claim: Claim) -> Iterator[Hashable]:
        with suppress(DateError):  # The calendar has changed since.
            if claim.terms.relation:
                ends = (claim.valid_from, claim.valid_until)
                window = [self._date(text) if text else None for text in ends]
                yield self._fingerprint(claim.predicate, (claim.subject, claim.object), window)
            elif claim.predicate in EXISTENCE:
                date = self._date(claim.object)
                yield self._fingerprint(claim.predicate.upper(), [claim.subject], [date, date])
            elif claim.predicate == "type":
                yield identity(self._view, claim.subject)

    def _date(self, text: str) -> Date | None:
        view = self._view
        return (view.story.exists and view.story.stated(text)) or view.calendar.parse_end(text)

    def _fingerprint(self, name: str, references: Iterable[str], window: Iterable[Date | None]) -> Hashable:
        """Returns what a claim says, apart from its wording, source and confidence, to detect duplicates."""
        relation, inverted = self._view.ontology.relation(name)
        ends = [identity(self._view, reference) for reference in references]
        ordered = tuple(reversed(ends) if inverted else ends)
        days = tuple(date and (identity_of(date.first), identity_of(date.last)) for date in window)
        return relation.name, frozenset(ends) if relation.spec.symmetric else ordered, days


def _repeats(statement: Statement, claim: Claim) -> bool:
    """Whether a statement repeats a claim. As canon grows, `Oona` may be read as `Oona Quill`, or the reverse."""
    fact = statement.as_fact()
    dates = tuple(fact.get("at") or fact.get(end, "") for end in ("valid_from", "valid_until"))
    if (claim.predicate, claim.valid_from, claim.valid_until) != (statement.relation, *dates):
        return False
    old = (set(name_words(name)) for name in (claim.subject, claim.object))
    new = (set(name_words(party.reference)) for party in statement.parties)
    return all(one <= other or other <= one for one, other in zip(old, new, strict=False))


def _includes(stated: Date | None, known: Date | None) -> bool:
    return stated is None or (
        known is not None and precedes(stated.first, known.first) and known.ends_by(stated)
    )


def guarded(
    views: Views, setting: str | None, source: str, entities: Sequence[Any], facts: Sequence[Any]
) -> tuple[Items, str] | None:
    """Checks facts against the passage they cite. Returns the new ones and a citation, or None if it cites none."""
    with views.snapshot() as snapshot:
        view = snapshot.view(setting)
        passages = _cited(view, source, facts)
        if not passages:
            return None
        if entities or not facts:
            fix = "give only `facts`, with a subject_type or an object_type for each newcomer"
            raise BadValueError(f"with a passage as `source`, {fix}")
        return _new_items(view, Proposer(snapshot, view), passages, facts)


def _cited(view: View, source: str, facts: Sequence[Any]) -> list[Excerpt]:
    """Returns the cited file's passages, the cited line's first. Empty unless a line or a quote is given."""
    place = _PLACE.fullmatch(source.replace("\\", "/"))
    quotes = any(snake(key) == "quote" for fact in facts if isinstance(fact, dict) for key in fact)
    if not (place and (place["line"] or quotes)):
        return []
    file, line = place["file"], int(place["line"] or 0)
    found = excerpts(view, (claim for claim, cited in citations(view).items() if cited.source == file))
    if not found and place["line"] and _PROSE_FILE.fullmatch(file):
        raise BadValueError(f'"{file}" has no passages; give a `source` from read_passages')
    if not _PROSE_FILE.fullmatch(file) and not any(_covers(one, line) for one in found):
        return []  # A file of facts may be cited for those too.
    return sorted(found, key=lambda one: not _covers(one, line))


def _new_items(
    view: View, proposer: Proposer, passages: Sequence[Excerpt], facts: Sequence[Any]
) -> tuple[Items, str]:
    checkers = [(EvidenceChecker(view, one.passage.text, one.context, one.scene), one) for one in passages]
    items, lines, mistakes = Items(), [], []
    for index, fact in enumerate(facts):
        if isinstance(fact, dict) and (extra := set(map(snake, fact)) - Candidate.model_fields.keys()):
            mistakes.append(f"facts[{index}]: a passage cannot vouch for `{min(extra)[:50]}`; leave it out")
            continue
        try:
            statement, excerpt = _in_any(checkers, fact)
            lines.append(excerpt.line_at(statement.offset))
            if not (proposer.is_canon(statement) or proposer.is_proposed(statement)):
                proposer.add(items, statement, excerpt)
        except DroppedError as dropped:
            mistakes.append(f"facts[{index}]: {dropped}; correct it, or leave it out")
    if mistakes:
        raise BadItemsError(mistakes)
    return items, f"{passages[0].file}:{min(lines)}"


def _in_any(checkers: Sequence[tuple[EvidenceChecker, Excerpt]], fact: Any) -> tuple[Statement, Excerpt]:
    failure = DroppedError(Reason.QUOTE_NOT_FOUND)
    for checker, excerpt in checkers:
        try:
            return checker.valid(fact), excerpt
        except DroppedError as dropped:
            if dropped.reason is not Reason.QUOTE_NOT_FOUND:
                failure = dropped
    raise failure


def _covers(excerpt: Excerpt, line: int) -> bool:
    return excerpt.line <= line < excerpt.line + excerpt.passage.lines
