"""A proposal's card: what it says, who may know it, who believes it, and its tier."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lore_engine.formats.journal import Reading
from lore_engine.ingest.history import Proposal, read_row
from lore_engine.model.claim import Claim, Status, claim_keys
from lore_engine.model.revision import as_hex
from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Secret
from lore_engine.view.snapshot import Snapshot
from lore_engine.web import labels
from lore_engine.web.claims import ClaimWords, defined


class Standing(NamedTuple):
    """Who may know a claim, who believes it, and the tiers that it asks for, in words."""

    knowers: str
    believers: str
    tiers: str


class Card(NamedTuple):
    proposal: Proposal
    lines: Sequence[tuple[str, Standing]]
    """The first line's standing is the card's. A later line may have its own, as a secret alias does."""


def cards(snapshot: Snapshot, proposals: Sequence[Proposal]) -> Iterator[Card]:
    words = ClaimWords(snapshot)

    @cache
    def reading_of(number: str) -> Reading:
        row = snapshot.revisions.get(int(number))
        assert row is not None
        return read_row(row)

    for proposal in proposals:
        number, _, place = proposal.id.partition(".")
        reading = reading_of(number)
        believers = set(_believers_in(reading.items()[int(place) - 1].node.plain()))
        lines = words.lines(proposal.said)
        yield Card(proposal, [(text, _standing(words, reading, claim, believers)) for text, claim in lines])


def _standing(words: ClaimWords, reading: Reading, claim: Claim, believers: set[str]) -> Standing:
    view, own = words.view_of(claim), claim.terms.audience
    key = as_hex(claim_keys([claim])[0])
    cited = (Audience.from_lists(basis.secrets) for basis in reading.revision.bases if key in basis.claims)
    audience = Audience.strictest([own, claim.terms.imposed, *cited])

    def is_of_believers(secret: Secret) -> bool:
        return bool(secret) and all((grant.who or grant.tier) in believers for grant in secret)

    # The believers are stored as one more secret, so only the entry's own words tell them from the knowers.
    holders = max(filter(is_of_believers, own), key=len, default=frozenset())
    believed = words.either(view, holders, ", ") if claim.terms.status & Status.BELIEF else ""
    knowers = words.knowers(view, audience)
    parties = (defined(view, name) for name in (claim.subject, claim.object)[: 1 + claim.terms.relation])
    if all(audience) and (hidden := [one.name() for one in parties if one and view.entities.is_secret(one)]):
        knowers += f", if they know of {' and '.join(hidden)}"
    tiers = sorted({grant.tier for secret in audience for grant in secret} - {""})
    return Standing(knowers, believed, ", ".join(map(labels.label, tiers or [PUBLIC_TIER] * (not audience))))


def _believers_in(item: object, is_within: bool = False) -> Iterator[str]:
    """Every word under a `believed_by` of a journal's item."""
    if isinstance(item, dict):
        for key, inner in item.items():
            yield from _believers_in(inner, is_within or key == "believed_by")
    elif isinstance(item, list):
        for inner in item:
            yield from _believers_in(inner, is_within)
    elif is_within:
        yield str(item)
