"""Turns what a caller asks for into the fields of a revision, which must mean the same whenever it is replayed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lore_engine.formats.fields import SYNONYMS
from lore_engine.ingest.restating import restated
from lore_engine.model.claim import EXISTENCE, ID, NAME, TYPE
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import BadValueError, UnknownNameError
from lore_engine.model.revision import as_hex
from lore_engine.store.revisions import Revisions
from lore_engine.store.session import Session
from lore_engine.time.date import DateError
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.finding import told
from lore_engine.view.view import View

_DATE_KEYS = ("valid_from", "valid_until", "at", "since", *EXISTENCE)


class Draft(NamedTuple):
    summary: str
    fields: dict[str, Any]
    claim_ids: Sequence[int] | None = None
    """The stored claims that it marks, if they are known."""


class Drafter:
    """Works in one setting, inside the transaction that will enact the draft."""

    def __init__(self, session: Session, view: View) -> None:
        self._session = session
        self._view = view

    def record(
        self, entities: Sequence[Any], facts: Sequence[Any], source: str, propose: bool | None
    ) -> Draft:
        if not (entities or facts):
            raise BadValueError("there is nothing to record; give `entities`, `facts` or both")
        defaults = self._view.config.spec.writes
        secret = None if str(defaults.secret).lower() in ("none", "false", "no") else defaults.secret
        fields = {
            "entities": [
                self._entity(f"entities[{index}]", item, secret) for index, item in enumerate(entities)
            ],
            "facts": [self._pinned(item) for item in facts],
            "source": source,
            "propose": defaults.propose if propose is None else propose,
            "secret": secret,
        }
        counts = ((len(entities), "entity", "entities"), (len(facts), "fact", "facts"))
        summary = " and ".join(
            f"{count} {one if count == 1 else many}" for count, one, many in counts if count
        )
        return Draft(summary, fields)

    def amend(self, fact_id: str, changes: Mapping[str, Any], source: str) -> Draft:
        fact = self._view.fact(fact_id)
        if not changes:
            raise BadValueError("there is nothing to change; give `valid_until` to end it, or what was wrong")
        fields = restated(self._session, self._view, fact, self._pinned(dict(changes)))
        said = ", ".join(f"{key}: {value}" for key, value in changes.items())
        retraction = self._retraction([fact])
        return retraction._replace(
            summary=f"{retraction.summary}, to {said}", fields=retraction.fields | fields | {"source": source}
        )

    def retract(self, fact_ids: Sequence[str]) -> Draft:
        return self._retraction([self._view.fact(fact_id) for fact_id in dict.fromkeys(fact_ids)])

    def merge(self, keep_name: str, drop_name: str) -> Draft:
        keep, drop = self._view.cast.resolve(keep_name), self._view.cast.resolve(drop_name)
        if keep.key == drop.key:
            raise BadValueError(f'"{keep_name}" and "{drop_name}" are one entity already')
        fields = {
            "entities": [*self._kept_names(keep), *self._kept_names(drop)],
            "merge": {"keep": keep.id, "drop": drop.id},
        }
        return Draft(f"{drop.name()} ({drop.id}) into {keep.name()} ({keep.id})", fields)

    def set_now(self, time: str) -> Draft:
        setting, date = self._view.setting, self._view.date(time)
        if self._view.calendar.years_between(date, date) is None:
            raise BadValueError(f'"{time}" spans several years; give a year, a month or a day')
        fields = {"setting_id": setting.id, "now": {"time": date.label, "over": setting.written_now}}
        return Draft(f"now is {date.label}", fields)

    def _retraction(self, facts: Sequence[Fact]) -> Draft:
        marked = [self._claims(fact) for fact in facts]
        summary = marked[0]["what"] if len(facts) == 1 else f"{len(facts)} facts"
        return Draft(summary, {"retract": marked}, [claim.id for fact in facts for claim in fact.claims])

    def _claims(self, fact: Fact) -> dict[str, Any]:
        claims = Revisions(self._session).standing([claim.id for claim in fact.claims])
        return {"what": told(self._view, fact), "claims": sorted({as_hex(claim.key) for claim in claims})}

    def _kept_names(self, entity: Entity) -> Iterator[dict[str, Any]]:
        """A merged entity's public names, so that they resolve even when its file is gone."""
        values = self._view.values([entity.key])
        if not entity.defined:
            yield {ID: entity.id, NAME: entity.name()}
        elif all(fact.is_public for fact in values if fact.predicate == ID):
            names = [
                fact.value
                for fact in values
                if fact.predicate == NAME and fact.is_public and not any(fact.window)
            ]
            yield {ID: entity.id} | ({"aliases": names} if names else {})

    def _entity(self, where: str, item: Any, secret: Any) -> Any:
        """Under a name that is taken, an item adds to that entity and does not make a twin."""
        item = self._pinned({NAME: item} if isinstance(item, str) else item)
        if not isinstance(item, dict):
            return item
        given = item.get(ID, item.get(NAME))
        try:
            known = self._view.cast.find(given) if isinstance(given, str) else None
        except UnknownNameError as error:
            raise UnknownNameError(f"{where}: {error}", **error.details) from None
        if known is None or not known.defined or (ID in item and given not in known.card.ids):
            return item
        if ID not in item:
            if not self._is_same(known, item):
                if slug(str(given)) in known.card.ids:
                    raise BadValueError(
                        f'{where}: "{given}" is a {known.type()}; give the new entity an `id`'
                    )
                return item
            item = {ID: known.id} | {key: value for key, value in item.items() if key != NAME}
            if not self._view.cast.bears_in_public(known, str(given)):
                raise BadValueError(
                    f'{where}: "{given}" is a secret name; give the `id`, and `secret` where it is due'
                )
        # The default secrecy is for what is new. It must not hide an entity that everyone knows.
        return item if secret is None else {"secret": False} | item

    def _is_same(self, known: Entity, item: dict[str, Any]) -> bool:
        ontology, wanted = self._view.ontology, item.get(TYPE)
        if not (isinstance(wanted, str) and known.types and ontology.declares(wanted)):
            return True
        return ontology.ancestry(wanted)[-1] in known.card.types or not all(
            map(ontology.declares, known.card.types)
        )

    def _pinned(self, value: Any, dated: bool = False) -> Any:
        """Without nulls, and with `current` and its like turned into the dates that they mean today."""
        if isinstance(value, dict):
            return {
                str(key): self._pinned(
                    inner, SYNONYMS.get(snake(key), snake(key)) in _DATE_KEYS or (dated and key == "value")
                )
                for key, inner in value.items()
                if inner is not None
            }
        if isinstance(value, list):
            return [self._pinned(inner, dated) for inner in value]
        calendar = self._view.calendar
        try:
            return (
                calendar.parse(value).label
                if dated and isinstance(value, str) and calendar.is_relative(value)
                else value
            )
        except DateError:  # It is reported with the rest, when the revision is read.
            return value
