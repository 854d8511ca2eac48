"""Reads stored revisions back, as a history and as the proposals that wait for review."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lore_engine.formats.journal import Entry, Item, Reading, read_entry
from lore_engine.model.claim import ID, SCENE_KEY, SCENE_START, Claim, claim_keys
from lore_engine.model.config import Config
from lore_engine.model.problem import Problems
from lore_engine.model.revision import EXTRACT, HOLD, JOURNAL_FILE, Revision, as_hex, undone
from lore_engine.store.write.revisions import MarkKind, RevisionRow, Revisions
from lore_engine.story.address import PIN
from lore_engine.story.telling.records import Stated

_EXTRACTING = re.compile(rf"^[- ] action: *{EXTRACT} *$", re.MULTILINE)
"""Spares parsing the other entries, of which a world may have very many."""


class PastRevision(NamedTuple):
    revision: Revision
    line: int
    undone: bool


class Proposal(NamedTuple):
    """One entity or fact of a revision that was recorded for review."""

    id: str
    what: str
    line: int
    source: str
    quote: str
    confidence: float
    secret: bool
    claims: list[str]
    said: list[Claim]
    cites: str
    """Its `source` as it was stored, with any pin."""

    def as_json(self) -> dict[str, object]:
        return {key: value for key, value in self._asdict().items() if key not in ("claims", "said", "cites")}


class Extracted(NamedTuple):
    """One item that has passed the guards of an extraction. It has no `id` if it went straight into canon."""

    id: str
    source: str
    claims: list[Claim]
    is_waiting: bool
    is_rejected: bool


def history(revisions: Revisions) -> Iterator[PastRevision]:
    """Yields every revision, latest first."""
    taken_back = undone(revisions.undoes())
    for row in revisions.latest_first():
        revision = read_row(row).revision
        shown = revision.model_copy(update={"source": PIN.sub("", revision.source)})
        yield PastRevision(shown, row.line, row.number in taken_back)


def latest_asked_for(revisions: Revisions) -> PastRevision | None:
    """Returns the last revision that someone made. A hold is the engine's own, and may follow any write."""
    return next((one for one in history(revisions) if one.revision.action != HOLD), None)


def proposals(revisions: Revisions, config: Config) -> list[Proposal]:
    """Returns the proposals that have been neither accepted nor rejected."""
    decided = decided_ids(revisions)
    return [
        _proposal(proposal_id, reading, item, config)
        for reading in map(read_row, revisions.proposing())
        for proposal_id, item in zip(proposal_ids(reading), reading.items(), strict=True)
        if proposal_id not in decided
    ]


def ever_proposed(revisions: Revisions, config: Config) -> Iterator[tuple[str, list[Claim]]]:
    """Yields the id and claims of each proposal, decided or not, unless its revision was undone."""
    for reading in map(read_row, revisions.proposing()):
        for proposal_id, item in zip(proposal_ids(reading), reading.items(), strict=True):
            yield proposal_id, _claims(reading, item, config)


def waiting_claims(revisions: Revisions, config: Config, setting_id: str) -> Iterator[list[Claim]]:
    """Yields the claims of each proposal of a setting that has been neither accepted nor rejected."""
    decided = decided_ids(revisions)
    for proposal_id, claims in ever_proposed(revisions, config):
        is_own = any(config.setting(one.terms.setting or None).id == setting_id for one in claims)
        if is_own and proposal_id not in decided:
            yield claims


def extracted(revisions: Revisions, config: Config, setting_id: str) -> Iterator[Extracted]:
    """Yields the items of a setting's extractions, unless they were undone."""
    decided, rejected = decided_ids(revisions), rejected_ids(revisions)
    rows = (row for row in revisions.all().values() if row.in_force and _EXTRACTING.search(row.text))
    for reading in map(read_row, rows):
        if config.setting(reading.revision.setting_id or None).id == setting_id:
            items = reading.items()
            for item, own in zip(items, proposal_ids(reading) or [""] * len(items), strict=True):
                claims, is_waiting = _claims(reading, item, config), bool(own) and own not in decided
                yield Extracted(own, reading.revision.source, claims, is_waiting, own in rejected)


def rejected_ids(revisions: Revisions) -> set[str]:
    return {mark.detail for mark in revisions.marks(MarkKind.REJECT)}


def decided_ids(revisions: Revisions) -> set[str]:
    return {mark.detail for kind in (MarkKind.ACCEPT, MarkKind.REJECT) for mark in revisions.marks(kind)}


def proposal_ids(reading: Reading) -> list[str]:
    items = reading.items() if reading.revision.propose else []
    return [f"{reading.revision.revision}.{number}" for number, _ in enumerate(items, 1)]


def _proposal(proposal_id: str, reading: Reading, item: Item, config: Config) -> Proposal:
    claims = _claims(reading, item, config)
    keys = list(map(as_hex, claim_keys(claims)))
    quote = next((claim.quote for claim in claims if claim.quote), "")
    confidence = min((claim.terms.confidence for claim in claims), default=1)
    cited_secrets = {key for basis in reading.revision.bases if basis.secrets for key in basis.claims}
    secret = any(claim.terms.audience for claim in claims) or not cited_secrets.isdisjoint(keys)
    what, source = (PIN.sub("", text) for text in (in_words(claims), reading.revision.source))
    return Proposal(
        proposal_id,
        what,
        item.node.line,
        source,
        quote,
        confidence,
        secret,
        keys,
        claims,
        reading.revision.source,
    )


def _claims(reading: Reading, item: Item, config: Config) -> list[Claim]:
    return list(reading.batch(Problems(JOURNAL_FILE), config, only=item).claims)


def in_words(claims: list[Claim]) -> str:
    if said := [
        Stated.stored(claim.object) for claim in claims if claim.predicate in (SCENE_KEY, SCENE_START)
    ]:
        keys = (f"{one.key}: {one.text or one.starts}" for one in said if one.key)
        return f"{said[0].target} — {'; '.join(keys) or 'planned'}"

    def one(claim: Claim) -> str:
        what = (
            f"{claim.subject} {claim.predicate} {claim.object}"
            if claim.terms.relation
            else f"{claim.predicate}: {claim.object}"
        )
        if claim.valid_from and claim.valid_from == claim.valid_until:
            return f"{what} in {claim.valid_from}"
        return what + "".join(
            f" {word} {date}" for word, date in zip(("from", "until"), claim[3:5], strict=True) if date
        )

    defined = "".join(f"{claim.subject} — " for claim in claims if claim.predicate == ID)
    return defined + "; ".join(one(claim) for claim in claims if claim.predicate != ID)


def read_row(row: RevisionRow) -> Reading:
    return read_entry(Entry(row.line, row.text)).numbered(row.number, row.targets)
