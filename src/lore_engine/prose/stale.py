"""Finds what was extracted, and that the text no longer bears out. The author decides what becomes of it."""

from collections.abc import Iterator
from typing import NamedTuple

from lore_engine.ingest.history import Extracted, extracted, in_words
from lore_engine.model.claim import ALIAS, NAME, Claim, Status, claim_keys
from lore_engine.prose.excerpts import all_prose
from lore_engine.prose.guards.names import is_description
from lore_engine.story.address import PIN
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View


class Stale(NamedTuple):
    """A waiting proposal or a recorded fact that the text does not support, with the id by which to mend it."""

    id: str
    what: str
    source: str
    why: str
    fix: str

    def __str__(self) -> str:
        return f"{self.what} ({self.source}): {self.why}. Mend it with: {self.fix}"


def unsupported(snapshot: Snapshot, view: View) -> list[Stale]:
    """Returns what has lost its quote or its name, and what has no end in canon though a later scene ends it."""
    items = extracted(snapshot.revisions, view.config, view.setting.id)
    pairs = [(item, claim) for item in items for claim in _evidenced(item) if not item.is_rejected]
    supported = {claim[:3] for _, claim in pairs if _stands(view, claim)}
    found: list[Stale] = []
    for item, claim in pairs:
        if claim[:3] not in supported:
            found += _lost(snapshot, view, item, claim)
        elif claim.terms.relation and claim.valid_until and not claim.valid_from:
            found += _left_open(snapshot, view, item, claim)
    return list({one.id: one for one in found}.values())


def _evidenced(item: Extracted) -> list[Claim]:
    """Returns the claims of an item that rest on words of the text: those with a quote, or else its names."""
    names = (one for one in item.claims if one.predicate in (NAME, ALIAS) and not is_description(one.object))
    return [one for one in item.claims if one.quote] or list(names)


def _stands(view: View, claim: Claim) -> bool:
    return all_prose(view).has(claim.quote or claim.object)


def _lost(snapshot: Snapshot, view: View, item: Extracted, claim: Claim) -> Iterator[Stale]:
    what, why = _in_words(claim), f'the text no longer has "{claim.quote or claim.object}"'
    if item.is_waiting:
        yield Stale(item.id, what, item.source, why, f"lore review reject {item.id}")
    wide = snapshot.with_beliefs(view.setting)
    for fact_id in (id_of(wide, fact) for fact in _recorded(snapshot, wide, claim)):
        yield Stale(fact_id, what, item.source, why, f"lore call retract_facts ids={fact_id}")


def _left_open(snapshot: Snapshot, view: View, item: Extracted, claim: Claim) -> Iterator[Stale]:
    for ending in _recorded(snapshot, view, claim):
        end, relation = ending.window[1], view.ontology.relation(ending.predicate)[0]
        for other in view.links(ending.subject, relation, ending.object):
            start, stop = other.window
            if end and not stop and not (start and end.certainly_before(start)):
                fact_id = id_of(view, other)
                fix = f'lore call amend_fact id={fact_id} valid_until="{end.label}"'
                yield Stale(fact_id, _in_words(claim), item.source, "it is also recorded with no end", fix)


def _recorded(snapshot: Snapshot, view: View, claim: Claim) -> list[Fact]:
    """Returns the fact that a claim has become, unless it still waits or has been retracted."""
    stored = snapshot.revisions.statuses(snapshot.revisions.claims_with(claim_keys([claim])))
    return view.facts_of(
        [one.id for one in stored if one.added and not (one.retracted or one.status > Status.BELIEF)]
    )


def _in_words(claim: Claim) -> str:
    return PIN.sub(
        "", in_words([claim]) if claim.terms.relation else f"{claim.subject} — {in_words([claim])}"
    )
