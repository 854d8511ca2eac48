"""Turns what a caller asks for into the fields of a revision, which must mean the same whenever it is replayed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lore_engine.ingest.pinning import pinned
from lore_engine.ingest.recording import Recording
from lore_engine.ingest.restating import restated
from lore_engine.ingest.restricting.statements import statements_of
from lore_engine.model.claim import ALIAS, ID, NAME
from lore_engine.model.problem import BadValueError, UnknownNameError
from lore_engine.model.revision import as_hex
from lore_engine.store.revisions import Revisions
from lore_engine.store.session import Session
from lore_engine.store.sight import WITH_BELIEFS
from lore_engine.view import images
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import fact_with_id
from lore_engine.view.finding import told
from lore_engine.view.view import View
from lore_engine.view.views import view_within


class Draft(NamedTuple):
    summary: str
    fields: dict[str, Any]
    claim_ids: Sequence[int] | None = None
    """The stored claims that it marks, if they are known."""


def written_keys(session: Session, claim_ids: Collection[int]) -> list[str]:
    """How a revision names these claims."""
    return sorted({as_hex(claim.key) for claim in Revisions(session).standing(claim_ids)})


class Drafter:
    """Works in one setting, inside the transaction that will enact the draft."""

    def __init__(self, session: Session, view: View) -> None:
        self._session = session
        self._view = view
        self._wide = view_within(session, view.config, view.setting.id, WITH_BELIEFS)

    def record(
        self, entities: Sequence[Any], facts: Sequence[Any], source: str, propose: bool | None
    ) -> Draft:
        if not (entities or facts):
            raise BadValueError("there is nothing to record; give `entities`, `facts` or both")
        propose = self._view.config.spec.writes.propose if propose is None else propose
        fields = Recording(self._view).fields(entities, facts) | {"source": source, "propose": propose}
        counts = ((len(entities), "entity", "entities"), (len(facts), "fact", "facts"))
        summary = " and ".join(
            f"{count} {one if count == 1 else many}" for count, one, many in counts if count
        )
        return Draft(summary, fields)

    def amend(self, fact_id: str, changes: Mapping[str, Any], source: str) -> Draft:
        fact = self.fact(fact_id)
        if not changes:
            raise BadValueError("there is nothing to change; give `valid_until` to end it, or what was wrong")
        changes = pinned(self._view.calendar, dict(changes), key=fact.predicate)
        fields = restated(self._session, self._wide, fact, changes)
        said = ", ".join(f"{key}: {value}" for key, value in changes.items())
        retraction = self._retraction([fact])
        return retraction._replace(
            summary=f"{retraction.summary}, to {said}", fields=retraction.fields | fields | {"source": source}
        )

    def retract(self, fact_ids: Sequence[str]) -> Draft:
        return self._retraction([self.fact(fact_id) for fact_id in dict.fromkeys(fact_ids)])

    def merge(self, keep_name: str, drop_name: str) -> Draft:
        keep, drop = self._view.cast.resolve(keep_name), self._view.cast.resolve(drop_name)
        if keep.key == drop.key:
            raise BadValueError(f'"{keep_name}" and "{drop_name}" are one entity already')
        fields = {
            "entities": [*self._kept_names(keep, [NAME]), *self._kept_names(drop, [NAME, ALIAS])],
            "merge": {"keep": keep.id, "drop": drop.id},
        }
        return Draft(f"{drop.name()} ({drop.id}) into {keep.name()} ({keep.id})", fields)

    def set_now(self, time: str) -> Draft:
        setting, date = self._view.setting, self._view.date(time)
        if self._view.calendar.years_between(date, date) is None:
            raise BadValueError(f'"{time}" spans several years; give a year, a month or a day')
        fields = {"setting_id": setting.id, "now": {"time": date.label, "over": setting.written_now}}
        return Draft(f"now is {date.label}", fields)

    def fact(self, fact_id: str) -> Fact:
        """A fact of canon; or else a belief, whose id `who_knows` gives. An image's id serves too."""
        if "~" not in fact_id and (image := images.with_id(self._view, fact_id)):
            return image.fact
        try:
            return fact_with_id(self._view, fact_id)
        except UnknownNameError:
            return fact_with_id(self._wide, fact_id)

    def told(self, fact: Fact) -> str:
        return told(self._wide, fact)

    def _retraction(self, facts: Sequence[Fact]) -> Draft:
        marked = [self._claims(fact) for fact in facts]
        summary = marked[0]["what"] if len(facts) == 1 else f"{len(facts)} facts"
        claim_ids = [claim.id for fact in facts for claim in fact.claims]
        stated = statements_of(self._session, self._wide, claim_ids)
        return Draft(summary, {"retract": marked, "stated": stated}, claim_ids)

    def _claims(self, fact: Fact) -> dict[str, Any]:
        keys = written_keys(self._session, [claim.id for claim in fact.claims])
        return {"what": self.told(fact), "claims": keys}

    def _kept_names(self, entity: Entity, predicates: Sequence[str]) -> Iterator[dict[str, Any]]:
        """A merged entity's public names, so that they resolve even when its file is gone."""
        values = self._view.values([entity.key])
        if not entity.defined:
            yield {ID: entity.id, NAME: entity.name()}
        elif all(fact.is_public for fact in values if fact.predicate == ID):
            names = [
                fact.value
                for fact in values
                if fact.predicate in predicates and fact.is_public and not any(fact.window)
            ]
            yield {ID: entity.id} | ({"aliases": list(dict.fromkeys(names))} if names else {})
