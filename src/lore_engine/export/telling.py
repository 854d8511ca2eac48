"""Facts as the items of a source file.

The author's are told claim by claim, each with its secrecy, its quote and its references as written.
Anyone else's are told as that viewer gets them, with none of those.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from lore_engine.export.extract import Extract
from lore_engine.export.frames import Item, audience_keys, qualifier_keys, window_keys
from lore_engine.export.yaml_text import Line
from lore_engine.formats.terms import SPELLING
from lore_engine.model.claim import Citation, Status
from lore_engine.model.link import link_in, name_in
from lore_engine.store.rows import ClaimRow, Detail, read_detail
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

T = TypeVar("T")


class Telling(NamedTuple):
    fact: Fact
    claim: ClaimRow
    detail: Detail
    frame: Item
    """All its keys but those for what it says."""


def tellings(extract: Extract, view: View, facts: Sequence[Fact]) -> Iterator[Telling]:
    if not extract.is_authors:
        for fact in facts:
            qualifiers = tuple((name, text) for name, texts in fact.qualifiers.items() for text in texts)
            detail = Detail(fact.confidence, qualifiers, fact.listed, fact.structured)
            yield Telling(fact, fact.claims[0], detail, _frame(fact, fact.claims[0], detail))
        return
    cited = view.citations([claim.id for fact in facts for claim in fact.claims])
    # In the order of their sources, which is the order in which any viewer gets those that they may know.
    claims = sorted(
        ((fact, claim) for fact in facts for claim in fact.claims), key=lambda pair: cited[pair[1].id]
    )
    for fact, claim in claims:
        detail = read_detail(claim.detail)
        frame = _frame(fact, claim, detail) | _for_the_author(extract, claim, cited[claim.id])
        yield Telling(fact, claim, detail, frame)


def _frame(fact: Fact, claim: ClaimRow, detail: Detail) -> Item:
    frame = {} if fact.is_existence else window_keys(claim)
    if detail.qualifiers and not fact.is_passage:
        frame |= qualifier_keys(detail.qualifiers)
    if detail.confidence < 1:
        frame["confidence"] = detail.confidence
    return frame


def _for_the_author(extract: Extract, claim: ClaimRow, citation: Citation) -> Item:
    keys: Item = {}
    if claim.audience or claim.status:
        keys = audience_keys(extract, claim.audience, claim.status == Status.BELIEF)
        extract.counts["secrets"] += 1
    if citation.quote:
        keys["quote"] = citation.quote
    if spelling := read_detail(claim.detail).verbatim:
        keys[SPELLING] = spelling
    return keys


def fact_items(extract: Extract, view: View) -> Iterator[Item]:
    for facts in extract.links(view):
        told = list(tellings(extract, view, facts))
        written = extract.snapshot.as_written([one.claim.id for one in told]) if extract.is_authors else {}
        yield from distinct(Line(_triple(view, one, written.get(one.claim.id)) | one.frame) for one in told)


def distinct(things: Iterable[T]) -> list[T]:
    """Several sources often say the very same."""
    return list({repr(thing): thing for thing in things}.values())


def _triple(view: View, told: Telling, written: tuple[str, str] | None) -> Item:
    parties = view.cast[told.claim.subject], view.cast[told.claim.object]
    if written:
        subject, target = (_reference(view, told, *end) for end in zip(parties, written, strict=True))
    else:
        subject, target = (party.card.ids[0] if party.defined else party.name() for party in parties)
    relation = told.claim.predicate
    if told.detail.inverted and (inverse := view.ontology.relation(relation)[0].spec.inverse):
        return {"subject": target, "relation": inverse, "object": subject}
    return {"subject": subject, "relation": relation, "object": target}


def _reference(view: View, told: Telling, party: Entity, written: str) -> str:
    """As it was written, since it may be a secret name. A wikilink, or a merged id, is put more plainly."""
    if party.id is None or not (link_in(written) or written in party.card.ids[1:]):
        return written
    if not party.defined:
        return name_in(written)
    return written if written in view.secret_names(told.fact).get(told.claim.id, ()) else party.id
