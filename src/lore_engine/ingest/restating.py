"""A stored fact, written out again in the shape of a source file, with some of it changed."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from lore_engine.formats.secrecy_keys import secrecy_keys
from lore_engine.formats.shapes import FACT_KEYS, TRIPLE
from lore_engine.ingest.restricting.statements import statements_of
from lore_engine.model.claim import ALIAS, ID, NAME, OBSERVATION, Status
from lore_engine.model.names import snake
from lore_engine.model.problem import BadValueError
from lore_engine.store.bindings import BindingWriter
from lore_engine.store.rows import ClaimRow, read_detail
from lore_engine.store.session import Session
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

OPEN = ("none", "null", "open")
"""What a caller says to take a date away."""

_KEYS = {ALIAS: "aliases", OBSERVATION: "observations"}
_WINDOW = ("valid_from", "valid_until")

Item = dict[str, Any]


def restated(session: Session, view: View, fact: Fact, changes: Mapping[str, Any]) -> dict[str, list[Item]]:
    """Each of its claims keeps its own secrecy and references, so that an amendment reveals nothing."""
    _check(view, fact, changes)
    items, copies = _items(BindingWriter(session), view, fact, changes)
    stated = {"stated": statements_of(session, view, copies, copies, changes.get("qualifiers", ()))}
    if fact.is_relation:
        return stated | {"facts": items}
    # A definition for each item, since several values under one key would make it a list.
    entity_id, key = view.cast[fact.subject].id, _key(fact)
    return stated | {"entities": [{ID: entity_id, key: [item] if fact.listed else item} for item in items]}


def _check(view: View, fact: Fact, changes: Mapping[str, Any]) -> None:
    if fact.is_image:
        raise BadValueError("this is an image; change it in its file, or call register_image with its `id`")
    if fact.is_passage:
        raise BadValueError("this is a passage of prose; change it in its file, or retract it")
    if fact.is_relation and "value" in changes:
        raise BadValueError("this fact is a relation, which has no `value`; change its `object`")
    if not fact.is_relation and (wrong := changes.keys() & TRIPLE):
        raise BadValueError(f"this fact is a property, which has no `{min(wrong)}`; change its `value`")
    if fact.is_existence and changes.keys() & {*_WINDOW, "at"}:
        raise BadValueError(f"`{fact.predicate}` is a date itself; give the right one as `value`")
    symmetric = fact.is_relation and view.ontology.relation(fact.predicate)[0].spec.symmetric
    if symmetric and ("subject" in changes) != ("object" in changes):
        raise BadValueError(f"{fact.predicate} reads from either end; give both `subject` and `object`")
    for key in changes.get("qualifiers", {}):
        if snake(key) in (*FACT_KEYS, "value"):
            raise BadValueError(f"`{key}` is not a qualifier; take it out of `qualifiers`")


def _key(fact: Fact) -> str:
    """The name of an entity that was merged away serves as an alias."""
    merged_name = fact.predicate == NAME and all(claim.merged for claim in fact.claims)
    return _KEYS[ALIAS] if merged_name else _KEYS.get(fact.predicate, fact.predicate)


def _items(
    store: BindingWriter, view: View, fact: Fact, changes: Mapping[str, Any]
) -> tuple[list[Item], dict[int, int]]:
    """Returns the items, and the place of each claim's. Claims that now say the same share one, with all quotes."""
    citations = view.citations([claim.id for claim in fact.claims])
    quotes: dict[str, set[str]] = defaultdict(set)
    copies = {}
    for claim in fact.claims:
        said = _changed(_said(store, fact, claim), changes)
        secrecy = secrecy_keys(store.audience(claim.audience), claim.status == Status.BELIEF)
        text = json.dumps(said | secrecy)
        quotes[text] |= {citations[claim.id].quote} - {""}
        copies[claim.id] = list(quotes).index(text)
    items = [
        json.loads(item) | ({"quote": "\n".join(sorted(quoted))} if quoted else {})
        for item, quoted in quotes.items()
    ]
    return items, copies


def _said(store: BindingWriter, fact: Fact, claim: ClaimRow) -> Item:
    detail = read_detail(claim.detail)
    said: Item
    if fact.is_relation:
        ends = store.as_written([claim.id])[claim.id]
        # The claims of a symmetric fact may face either way, and must agree if the relation changes.
        subject, target = ends if claim.subject == fact.subject else ends[::-1]
        said = {"subject": subject, "relation": claim.predicate, "object": target}
    elif fact.is_existence:
        said = {"value": claim.from_label or claim.value}
    else:
        said = {"value": [json.loads(claim.value)] if detail.structured else claim.value}
    if not fact.is_existence:
        labels = zip(_WINDOW, (claim.from_label, claim.until_label), strict=True)
        said |= {key: label for key, label in labels if label}
    if detail.confidence < 1:
        said["confidence"] = detail.confidence
    return said | {key: text for key, text in detail.qualifiers if key not in said}


def _changed(item: Item, changes: Mapping[str, Any]) -> Item:
    if "at" in changes:
        item = {key: value for key, value in item.items() if key not in _WINDOW}
    item = {**item, **changes, **changes.get("qualifiers", {})}
    opened = [key for key in _WINDOW if str(item.get(key)).lower() in OPEN]
    return {key: value for key, value in item.items() if key not in ("qualifiers", *opened)}
