"""A stored fact, written out again in the shape of a source file, with some of it changed."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from lore_engine.model.claim import ALIAS, ID, OBSERVATION, Status
from lore_engine.model.problem import BadValueError
from lore_engine.model.secrecy import Audience, Grant, Secret
from lore_engine.store.bindings import BindingWriter
from lore_engine.store.rows import ClaimRow, read_detail
from lore_engine.store.session import Session
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

OPEN = ("none", "null", "open")
"""What a caller says to take a date away."""

_KEYS = {ALIAS: "aliases", OBSERVATION: "observations"}
_OF_RELATIONS = {"subject", "relation", "object"}

Item = dict[str, Any]


def restated(session: Session, view: View, fact: Fact, changes: Mapping[str, Any]) -> dict[str, list[Item]]:
    """Each of its claims keeps its own secrecy and references, so that an amendment reveals nothing."""
    if wrong := changes.keys() & ({"value"} if fact.is_relation else _OF_RELATIONS):
        what = (
            "a relation, which has an `object`"
            if fact.is_relation
            else "a property, which has only a `value`"
        )
        raise BadValueError(f"`{min(wrong)}` cannot be changed: this fact is {what}")
    store = BindingWriter(session)
    citations = view.citations([claim.id for claim in fact.claims])
    items: list[Item] = []
    for claim in fact.claims:
        said = _said(store, fact, claim) | ({"quote": quote} if (quote := citations[claim.id].quote) else {})
        for secrecy in _secrecy(store.audience(claim.audience), claim.status == Status.BELIEF):
            if (item := _changed(said | secrecy, changes)) not in items:
                items.append(item)
    if fact.is_relation:
        return {"facts": items}
    values: Any = items if fact.listed or len(items) > 1 else items[0]
    definition = {ID: view.cast[fact.subject].id, _KEYS.get(fact.predicate, fact.predicate): values}
    return {"entities": [definition]}


def _said(store: BindingWriter, fact: Fact, claim: ClaimRow) -> Item:
    detail = read_detail(claim.detail)
    if fact.is_relation:
        subject, target = store.as_written(claim.id)
        # A symmetric fact may be written from either end, and the caller's changes go by the one shown.
        subject, target = (subject, target) if claim.subject == fact.subject else (target, subject)
        said: Item = {"subject": subject, "relation": claim.predicate, "object": target}
    elif fact.is_existence:
        said = {"value": claim.from_label or claim.value}
    else:
        said = {"value": json.loads(claim.value) if detail.structured else claim.value}
    if not fact.is_existence:
        said |= {
            key: label
            for key, label in (("valid_from", claim.from_label), ("valid_until", claim.until_label))
            if label
        }
    return (
        said | dict(detail.qualifiers) | ({"confidence": detail.confidence} if detail.confidence < 1 else {})
    )


def _changed(item: Item, changes: Mapping[str, Any]) -> Item:
    item = (
        item
        | dict(changes.get("qualifiers", {}))
        | {key: value for key, value in changes.items() if key != "qualifiers"}
    )
    if "at" in changes:
        item = {key: value for key, value in item.items() if key in changes or not key.startswith("valid_")}
    return {
        key: value
        for key, value in item.items()
        if not (key.startswith("valid_") and str(value).lower() in OPEN)
    }


def _secrecy(audience: Audience, is_belief: bool) -> Iterator[Item]:
    """`secret` can name one group or tier, so a claim that has been revealed to several takes several items."""
    secrets, belief = (
        sorted(
            audience, key=lambda secret: (any(grant.tier for grant in secret), not secret, sorted(secret))
        ),
        {},
    )
    if is_belief:
        belief = {"believed_by": _knowers(secrets.pop(0))}
    if not secrets:
        yield belief
        return
    (secret,) = secrets
    knowers = {"known_by": known_by} if (known_by := _knowers(secret)) else {}
    for grant in sorted(grant for grant in secret if grant.tier) or [Grant()]:
        ranked = {key: text for key, text in (("of", grant.who), ("tier", grant.tier)) if text}
        yield belief | {"secret": ranked | knowers or True}


def _knowers(secret: Secret) -> list[Any]:
    grants = sorted(grant for grant in secret if not grant.tier)
    return [{"who": grant.who, "since": grant.since} if grant.since else grant.who for grant in grants]
