"""Follows what the author has hidden by a revision, as the file that states it is edited.

A claim's key changes with its words. To correct a typo must not open a secret, so what takes its place is hidden too.
"""

from rapidfuzz import fuzz

from lore_engine.ingest.secrecy.lookup import Lookup
from lore_engine.model.claim import ID, PASSAGE, Passage
from lore_engine.model.paragraphs import paragraphs_of
from lore_engine.model.revision import Hide
from lore_engine.store.rows import read_detail
from lore_engine.store.scan.origins import StoredClaim

_LEAST_SIMILARITY = 75


def alike(lookup: Lookup, hide: Hide) -> list[StoredClaim]:
    """Returns the claims that have the parties and the predicate of a hidden one, from either end."""
    subject = lookup.with_id(hide.subject)
    ends = {subject, lookup.with_id(hide.object)} if hide.object else {subject}
    return [
        claim
        for claim in lookup.about(subject)
        if claim.predicate == hide.predicate and {claim.subject, claim.object or claim.subject} == ends
    ]


def claims_hidden_by(lookup: Lookup, hide: Hide) -> list[StoredClaim]:
    """Returns the claims in files that say what was hidden, or that stand in its place now that it has gone."""
    named, spared = ({int(key, 16) for key in keys} for keys in (hide.claims, hide.spared))
    claims = alike(lookup, hide)
    originals = [claim for claim in claims if claim.key in named]
    fresh = [claim for claim in claims if not claim.added and claim.key not in spared]
    if hide.predicate == ID:
        return fresh
    if {claim.key for claim in originals} == named:
        said = set(map(_saying, originals))
        return [claim for claim in fresh if _saying(claim) in said]
    return [claim for claim in fresh if hide.predicate != PASSAGE or _continues(claim, hide)]


def _saying(claim: StoredClaim) -> tuple[str, str, str]:
    return claim.value, claim.from_label, claim.until_label


def _continues(claim: StoredClaim, hide: Hide) -> bool:
    """Whether a passage stands under the hidden one's headings, or has one of its paragraphs."""
    headings = Passage.stored("", read_detail(claim.detail).qualifiers).headings
    return list(headings) == hide.headings or any(
        fuzz.ratio(old, new, score_cutoff=_LEAST_SIMILARITY)
        for old in hide.paragraphs
        for new in paragraphs_of(claim.value)
    )
