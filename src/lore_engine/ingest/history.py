"""Reading the revisions back: what was done, and what is waiting for review."""

from collections.abc import Iterator
from typing import NamedTuple

from lore_engine.formats.journal import Entry, Reading, read_entry
from lore_engine.model.claim import ID, Claim, claim_keys
from lore_engine.model.problem import Problems
from lore_engine.model.revision import JOURNAL_FILE, Revision, as_hex
from lore_engine.store.revisions import MarkKind, RevisionRow, Revisions


class Past(NamedTuple):
    revision: Revision
    line: int
    in_force: bool


class Proposal(NamedTuple):
    """One entity or fact of a revision that was recorded for review."""

    id: str
    what: str
    line: int
    source: str
    quote: str
    claims: list[str]


def history(revisions: Revisions) -> Iterator[Past]:
    """Latest first."""
    for row in reversed(revisions.all().values()):
        yield Past(_read(row).revision, row.line, bool(row.in_force))


def proposals(revisions: Revisions) -> list[Proposal]:
    """Those that nobody has decided on."""
    decided = {mark.detail for kind in (MarkKind.ACCEPT, MarkKind.REJECT) for mark in revisions.marks(kind)}
    rows = (row for row in revisions.all().values() if row.proposes and row.in_force)
    return [proposal for row in rows for proposal in proposals_in(_read(row)) if proposal.id not in decided]


def proposals_in(reading: Reading) -> Iterator[Proposal]:
    revision = reading.revision
    for number, (name, node) in enumerate(reading.items().items(), 1):
        claims = list(reading.batch(Problems(JOURNAL_FILE), only=name).claims)
        keys, quote = list(map(as_hex, claim_keys(claims))), next((c.quote for c in claims if c.quote), "")
        yield Proposal(
            f"{revision.revision}.{number}", in_words(claims), node.line, revision.source, quote, keys
        )


def in_words(claims: list[Claim]) -> str:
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


def _read(row: RevisionRow) -> Reading:
    return read_entry(Entry(row.line, row.text))
