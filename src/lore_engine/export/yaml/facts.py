"""Writes facts as YAML items, with the keys that date, qualify and hide them.

The author gets each claim, with its secrecy, quote and references as written. Others get only folded facts.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from lore_engine.export.contents import ExportContents
from lore_engine.formats.yaml.entities import FACT_KEYS
from lore_engine.formats.yaml.fields import is_free
from lore_engine.formats.yaml.terms import QUALIFIERS, SPELLING, secrecy_keys, window_key
from lore_engine.formats.yaml.writer import Line
from lore_engine.model.binding import link_in, name_in
from lore_engine.model.claim import TOLD, Citation, Status
from lore_engine.model.names import snake
from lore_engine.model.secrecy import EVERYBODY, Audience
from lore_engine.store.rows import ClaimRow, Detail, read_detail
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

Item = dict[str, Any]

_TAKEN = (*FACT_KEYS, "value", "key", "listed", "json", "<<")
T = TypeVar("T")


def window_keys(claim: ClaimRow) -> Item:
    if claim.from_label and claim.from_label == claim.until_label:
        return {"at": claim.from_label}
    ends = {"valid_from": claim.from_label, "valid_until": claim.until_label}
    return {key: label for key, label in ends.items() if label}


def _qualifier_keys(qualifiers: Sequence[tuple[str, str]]) -> Item:
    keys: Item = {}
    counts = Counter(name for name, _ in qualifiers)
    for name, text in qualifiers:
        if counts[name] == 1 and _can_be_a_key(name):
            keys[name] = text
        else:
            keys.setdefault(QUALIFIERS, []).append(Line(key=name, value=text))
    return keys


def _can_be_a_key(name: str) -> bool:
    respelled = snake(name) == "tier" and name != "tier"
    return is_free(name, _TAKEN, _TAKEN) and not respelled and not window_key(name, ["valid_from"])


def told_key(detail: Detail) -> Item:
    return {name: text for name, text in detail.qualifiers if name == TOLD}


def audience_keys(contents: ExportContents, audience: int, is_belief: bool = False) -> Item:
    snapshot = contents.snapshot
    secrets = (
        frozenset(grant._replace(since=snapshot.unpinned(grant.since)) for grant in secret)
        for secret in snapshot.audiences().get(audience, EVERYBODY)
    )
    keys = secrecy_keys(Audience(secrets), is_belief)
    return {key: Line(value) if isinstance(value, dict) else value for key, value in keys.items()}


class ExportedFact(NamedTuple):
    """One claim of a fact, ready to be written."""

    fact: Fact
    claim: ClaimRow
    detail: Detail
    terms: Item  # The keys for its dates, qualifiers and secrecy.


def exported_facts(contents: ExportContents, view: View, facts: Sequence[Fact]) -> Iterator[ExportedFact]:
    if not contents.is_authors:
        for fact in facts:
            qualifiers = tuple((name, text) for name, texts in fact.qualifiers.items() for text in texts)
            detail = Detail(fact.confidence, qualifiers, fact.listed, fact.structured)
            # Each word for kin says something of its own: that one is a father, and the other a son.
            worded = [
                (claim, genders) for claim in fact.claims if any(genders := read_detail(claim.detail).genders)
            ]
            if all(claim.subject != fact.subject for claim, _ in worded):  # The copy must face the same way.
                worded.append((fact.claims[0], ()))
            for claim, genders in sorted(worded, key=lambda one: (one[1], one[0].subject)):
                yield ExportedFact(fact, claim, detail._replace(genders=genders), _terms(fact, claim, detail))
        return
    cited = view.citations([claim.id for fact in facts for claim in fact.claims])
    # In the order of their sources, which is the order in which any viewer gets those that they may know.
    claims = sorted(
        ((fact, claim) for fact in facts for claim in fact.claims), key=lambda pair: cited[pair[1].id]
    )
    for fact, claim in claims:
        detail = read_detail(claim.detail)
        terms = _terms(fact, claim, detail) | _for_the_author(contents, claim, cited[claim.id])
        yield ExportedFact(fact, claim, detail, terms)


def _terms(fact: Fact, claim: ClaimRow, detail: Detail) -> Item:
    terms = {} if fact.is_existence else window_keys(claim)
    if fact.is_passage:
        terms |= told_key(detail)
    elif detail.qualifiers:
        terms |= _qualifier_keys(detail.qualifiers)
    if detail.confidence < 1:
        terms["confidence"] = detail.confidence
    return terms


def _for_the_author(contents: ExportContents, claim: ClaimRow, citation: Citation) -> Item:
    keys: Item = {}
    if (claim.audience or claim.status) and claim.predicate != TOLD:  # A `told` hides itself.
        keys = audience_keys(contents, claim.audience, claim.status == Status.BELIEF)
        contents.counts["secrets"] += 1
    if citation.quote:
        keys["quote"] = citation.quote
    if spelling := read_detail(claim.detail).verbatim:
        keys[SPELLING] = spelling
    return keys


def fact_items(contents: ExportContents, view: View) -> Iterator[Item]:
    for facts in contents.links(view):
        exported = list(exported_facts(contents, view, facts))
        written = (
            contents.snapshot.as_written([one.claim.id for one in exported]) if contents.is_authors else {}
        )
        yield from distinct(
            Line(_triple(view, one, written.get(one.claim.id)) | one.terms) for one in exported
        )


def distinct(things: Iterable[T]) -> list[T]:
    """The items without repeats, since several sources often say the same."""
    return list({repr(thing): thing for thing in things}.values())


def _triple(view: View, exported: ExportedFact, written: tuple[str, str] | None) -> Item:
    parties = view.entities[exported.claim.subject], view.entities[exported.claim.object]
    if written:
        subject, target = (_reference(view, exported, *end) for end in zip(parties, written, strict=True))
    else:
        subject, target = (party.known_as.ids[0] if party.defined else party.name() for party in parties)
    relation, detail = exported.claim.predicate, exported.detail
    word = view.ontology.kin_word(relation, detail.inverted, detail.genders)
    if detail.inverted and (inverse := word or view.ontology.relation(relation)[0].spec.inverse):
        return {"subject": target, "relation": inverse, "object": subject}
    return {"subject": subject, "relation": word or relation, "object": target}


def _reference(view: View, exported: ExportedFact, party: Entity, written: str) -> str:
    """A reference as written, since it may be a secret name. A wikilink or a merged id is simplified."""
    if party.id is None or not (link_in(written) or written in party.known_as.ids[1:]):
        return written
    if not party.defined:
        return name_in(written)
    return written if written in view.secret_names(exported.fact).get(exported.claim.id, ()) else party.id
