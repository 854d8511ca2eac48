"""Follows what the author has hidden by a revision, as the file that states it is edited.

A claim's key changes with its words. To correct a typo must not open a secret, so what takes its place is hidden too.
So is a passage of any note to which hidden text is moved or copied.
"""

from collections.abc import Collection

from rapidfuzz import fuzz

from lore_engine.ingest.secrecy.lookup import Lookup
from lore_engine.ingest.secrecy.sentences import end_keys, ends_of, repeats, sentences_in
from lore_engine.model.claim import ID, PASSAGE, PATH, Passage
from lore_engine.model.names import key_of
from lore_engine.model.paragraphs import paragraphs_of
from lore_engine.model.revision import Hide, as_hex
from lore_engine.store.rows import read_detail
from lore_engine.store.scan.origins import StoredClaim

_LEAST_SIMILARITY = 75


def _alike(lookup: Lookup, hide: Hide) -> list[StoredClaim]:
    """Returns the claims that have the parties and the predicate of a hidden one, from either end."""
    subject = lookup.with_id(hide.subject)
    ends = {subject, lookup.with_id(hide.object)} if hide.object else {subject}
    return [
        claim
        for claim in lookup.about(subject)
        if claim.predicate == hide.predicate and {claim.subject, claim.object or claim.subject} == ends
    ]


def spared_by(lookup: Lookup, hide: Hide) -> list[str]:
    """Returns `Hide.spared`. A sentence that other notes have already, as from a template, is no secret's mark."""
    sentences = _sentences(hide)
    others = [one for one in _repeating(lookup, sentences) if as_hex(one.key) not in hide.claims]
    common = {_hex_of(one) for one in sentences if any(repeats(other.value, one) for other in others)}
    return sorted({as_hex(claim.key) for claim in _alike(lookup, hide)}.difference(hide.claims) | common)


def claims_hidden_by(lookup: Lookup, hide: Hide) -> list[StoredClaim]:
    """Returns the claims in files that say what was hidden, or that stand in its place now that it has gone."""
    own = {one for one in _sentences(hide) if _hex_of(one) not in hide.spared}
    return [*_in_its_place(lookup, hide), *_repeating(lookup, own)]


def _sentences(hide: Hide) -> set[str]:
    return {one for paragraph in hide.paragraphs for one in sentences_in(paragraph)}


def _hex_of(sentence: str) -> str:
    return as_hex(key_of(sentence) % 2**63)


def _repeating(lookup: Lookup, sentences: Collection[str]) -> list[StoredClaim]:
    """Returns the passages of notes that have one of these sentences. What a chapter or session says is told."""
    lookup.dependencies |= end_keys(sentences)
    ends, texts = ends_of(sentences), lookup.store.texts_in(lookup.setting.id) if sentences else ()
    likely = [claim for claim, text in texts if any(end in text for end in ends)]
    return [
        claim
        for claim in lookup.store.by_id(likely)
        if not claim.added
        and any(repeats(claim.value, one) for one in sentences)
        and lookup.values(claim.subject, PATH)
    ]


def _in_its_place(lookup: Lookup, hide: Hide) -> list[StoredClaim]:
    named, spared = ({int(key, 16) for key in keys} for keys in (hide.claims, hide.spared))
    claims = _alike(lookup, hide)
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
