"""Turns what a caller asks for into the fields of a revision, which must mean the same whenever it is replayed."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lore_engine.formats.yaml.entities import FACT_KEYS, TRIPLE
from lore_engine.formats.yaml.terms import secrecy_keys
from lore_engine.ingest.history import ever_proposed
from lore_engine.ingest.secrecy.statements import statements_of
from lore_engine.model.claim import ALIAS, ID, NAME, OBSERVATION, Status
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import BadValueError, UnknownNameError
from lore_engine.model.revision import as_hex
from lore_engine.store.rows import ClaimRow, read_detail
from lore_engine.store.session import Session
from lore_engine.store.visibility import WITH_BELIEFS
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.revisions import Revisions
from lore_engine.story.address import PIN
from lore_engine.story.moments import is_like_a_name
from lore_engine.story.outline import Outline
from lore_engine.view import images
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import fact_with_id
from lore_engine.view.finding import describe_fact
from lore_engine.view.snapshot import view_within
from lore_engine.view.story.outline import read_outline
from lore_engine.view.story.pinning import fixed_time, pinned_source, with_pins
from lore_engine.view.view import View
from lore_engine.writes.facts import FactRecorder, Item, pinned

OPEN = ("none", "null", "open")
"""What a caller says to take a date away."""

_KEYS = {ALIAS: "aliases", OBSERVATION: "observations"}
_WINDOW = ("valid_from", "valid_until")


def _restated(session: Session, view: View, fact: Fact, changes: Mapping[str, Any]) -> dict[str, list[Item]]:
    """Returns a changed fact in a source file's shape. Each claim keeps its secrecy, so nothing is revealed."""
    _check(view, fact, changes)
    items, copies = _items(BindingWriter(session), view, fact, changes)
    stated = {"stated": statements_of(session, view, copies, copies, changes.get("qualifiers", ()))}
    if fact.is_relation:
        return stated | {"facts": items}
    # A definition for each item, since several values under one key would make it a list.
    entity_id, key = view.entities[fact.subject].id, _key(fact)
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
    """Returns the YAML key for a value. The name of an entity that was merged away becomes an alias."""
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
        said = _changed(_said(store, view, fact, claim), changes)
        secrecy = secrecy_keys(store.audience(claim.audience), claim.status == Status.BELIEF)
        text = json.dumps(said | secrecy)
        quotes[text] |= {citations[claim.id].quote} - {""}
        copies[claim.id] = list(quotes).index(text)
    items = [
        json.loads(item) | ({"quote": "\n".join(sorted(quoted))} if quoted else {})
        for item, quoted in quotes.items()
    ]
    return items, copies


def _said(store: BindingWriter, view: View, fact: Fact, claim: ClaimRow) -> Item:
    if view.story.exists:  # As it is shown, a moment has lost its pins.
        (claim,) = view.reader_for(view.visibility).by_ids([claim.id])
    detail = read_detail(claim.detail)
    said: Item
    if fact.is_relation:
        ends = store.as_written([claim.id])[claim.id]
        # The claims of a symmetric fact may face either way, and must agree if the relation changes.
        way = 1 if claim.subject == fact.subject else -1
        subject, target = ends[::way]
        relation = view.ontology.kin_word(claim.predicate, False, detail.genders[::way]) or claim.predicate
        said = {"subject": subject, "relation": relation, "object": target}
    elif fact.is_existence:
        said = {"value": with_pins(view, claim.from_label) or claim.value}
    else:
        said = {"value": [json.loads(claim.value)] if detail.structured else claim.value}
    if not fact.is_existence:
        labels = zip(_WINDOW, (claim.from_label, claim.until_label), strict=True)
        said |= {key: with_pins(view, label) for key, label in labels if label}
    if detail.confidence < 1:
        said["confidence"] = detail.confidence
    return said | {key: text for key, text in detail.qualifiers if key not in said}


def _changed(item: Item, changes: Mapping[str, Any]) -> Item:
    if "at" in changes:
        item = {key: value for key, value in item.items() if key not in _WINDOW}
    item = {**item, **changes, **changes.get("qualifiers", {})}
    opened = [key for key in _WINDOW if str(item.get(key)).lower() in OPEN]
    return {key: value for key, value in item.items() if key not in ("qualifiers", *opened)}


class Edit(NamedTuple):
    """A revision before it is committed."""

    summary: str
    fields: dict[str, Any]
    claim_ids: Sequence[int] | None = None
    """The stored claims that it marks, if they are known."""


def written_keys(session: Session, claim_ids: Collection[int]) -> list[str]:
    """Returns the keys by which a revision names these claims."""
    return sorted({as_hex(claim.key) for claim in Revisions(session).statuses(claim_ids)})


class EditBuilder:
    """Builds the edits of the write tools for one setting, inside the transaction that will apply them."""

    def __init__(self, session: Session, view: View) -> None:
        self._session = session
        self._view = view
        self._wide = view_within(session, view.config, view.setting.id, WITH_BELIEFS)

    def record(
        self,
        entities: Sequence[Any],
        facts: Sequence[Any],
        source: str,
        propose: bool | None,
        scenes: Sequence[Any] = (),
    ) -> Edit:
        if not (entities or facts or scenes):
            raise BadValueError("there is nothing to record; give `entities`, `facts` or both")
        propose = self._view.config.spec.writes.propose if propose is None else propose
        recorder = FactRecorder(self._view)
        outline = (
            read_outline(self._session, self._view.config, self._view.setting.id) if scenes else Outline()
        )
        fields = {"scenes": recorder.scenes(scenes, outline)} | recorder.fields(entities, facts)
        fields |= {"source": pinned_source(self._view, source), "propose": propose}
        counts = (
            (len(entities), "entity", "entities"),
            (len(facts), "fact", "facts"),
            (len(scenes), "scene", "scenes"),
        )
        summary = " and ".join(
            f"{count} {one if count == 1 else many}" for count, one, many in counts if count
        )
        return Edit(summary, fields)

    def amend(self, fact_id: str, changes: Mapping[str, Any], source: str) -> Edit:
        fact = self.fact(fact_id)
        if not changes:
            raise BadValueError("there is nothing to change; give `valid_until` to end it, or what was wrong")
        changes = pinned(self._view, dict(changes), key=fact.predicate)
        fields = _restated(self._session, self._wide, fact, changes)
        said = PIN.sub("", ", ".join(f"{key}: {value}" for key, value in changes.items()))
        retraction, source = self.retraction([fact]), pinned_source(self._view, source)
        return retraction._replace(
            summary=f"{retraction.summary}, to {said}", fields=retraction.fields | fields | {"source": source}
        )

    def retract(self, fact_ids: Sequence[str]) -> Edit:
        return self.retraction([self.fact(fact_id) for fact_id in dict.fromkeys(fact_ids)])

    def merge(self, keep_name: str, drop_name: str) -> Edit:
        keep, drop = self._view.entities.resolve(keep_name), self._view.entities.resolve(drop_name)
        if keep.key == drop.key:
            raise BadValueError(f'"{keep_name}" and "{drop_name}" are one entity already')
        fields = {
            "entities": [*self._kept_names(keep, [NAME]), *self._kept_names(drop, [NAME, ALIAS])],
            "merge": {"keep": keep.id, "drop": drop.id},
        }
        return Edit(f"{drop.name()} ({drop.id}) into {keep.name()} ({keep.id})", fields)

    def set_now(self, time: str) -> Edit:
        view, setting = self._view, self._view.setting
        date = view.date(fixed_time(view, time))
        if date.moment:
            if date.last.is_open or not is_like_a_name(date.label):
                raise BadValueError(f'"{time}" cannot be the present; give a scene, or an event by its name')
        elif view.calendar.years_between(date, date) is None:
            raise BadValueError(f'"{time}" spans several years; give a year, a month or a day')
        now = {"time": with_pins(view, date.label), "over": setting.written_now}
        return Edit(f"now is {date.label}", {"setting_id": setting.id, "now": now})

    def fact(self, fact_id: str) -> Fact:
        """Returns the fact, belief or image that has this id."""
        if "~" not in fact_id and (image := images.with_id(self._view, fact_id)):
            return image.fact
        try:
            return fact_with_id(self._view, fact_id)
        except UnknownNameError:
            return fact_with_id(self._wide, fact_id)

    def names_proposed(self) -> set[str]:
        """Returns the slug of each name that has been proposed in this setting, whatever was decided."""
        config, setting = self._view.config, self._view.setting
        claims = (claim for _, own in ever_proposed(Revisions(self._session), config) for claim in own)
        names = (claim for claim in claims if claim.predicate in (NAME, ALIAS))
        return {slug(one.object) for one in names if (one.terms.setting or config.setting().id) == setting.id}

    def told(self, fact: Fact) -> str:
        return describe_fact(self._wide, fact)

    def restated(self, fact: Fact) -> list[Item]:
        """Returns a fact as a source file would give it, with its dates and secrecy."""
        return _items(BindingWriter(self._session), self._wide, fact, {})[0]

    def retraction(self, facts: Sequence[Fact]) -> Edit:
        marked = [self._claims(fact) for fact in facts]
        summary = marked[0]["what"] if len(facts) == 1 else f"{len(facts)} facts"
        claim_ids = [claim.id for fact in facts for claim in fact.claims]
        stated = statements_of(self._session, self._wide, claim_ids)
        return Edit(summary, {"retract": marked, "stated": stated}, claim_ids)

    def _claims(self, fact: Fact) -> dict[str, Any]:
        keys = written_keys(self._session, [claim.id for claim in fact.claims])
        return {"what": self.told(fact), "claims": keys}

    def _kept_names(self, entity: Entity, predicates: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Yields a merged entity's public names, so that they resolve even when its file is gone."""
        values = self._view.values([entity.key])
        if not entity.defined:
            yield {ID: entity.id, NAME: entity.name()}
        elif all(fact.is_public for fact in values if fact.predicate == ID):
            names = [
                fact.value
                for fact in values
                if fact.predicate in predicates and fact.is_public and not any(fact.window)
                # An earlier merge has kept the names that it brought, and a split must be able to take them.
                if not all(claim.merged for claim in fact.claims)
            ]
            yield {ID: entity.id} | ({"aliases": list(dict.fromkeys(names))} if names else {})
