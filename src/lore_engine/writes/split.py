"""Builds the edit that parts two entities again: it takes back a merge, or moves names to a new entity."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from lore_engine.formats.yaml.terms import secrecy_keys
from lore_engine.ingest.history import history
from lore_engine.ingest.holds.claims import holds_on
from lore_engine.model.binding import entity_key
from lore_engine.model.claim import ALIAS, ID, NAME, TOLD, TYPE
from lore_engine.model.hold import Hold
from lore_engine.model.names import slug, unknown
from lore_engine.model.problem import BadValueError, UnknownNameError
from lore_engine.model.revision import RENAME, Merge, Revision
from lore_engine.model.secrecy import Audience
from lore_engine.store.scan.origins import Origins
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.revisions import Revisions
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit, EditBuilder
from lore_engine.writes.facts import bearer_of

_Merged = tuple[Revision, Merge]


def split(session: Session, view: View, name: str, names: Sequence[str]) -> Edit:
    """Returns the edit that parts some names from an entity; with none, that takes back its latest merge."""
    splitter = _Splitter(session, view, view.entities.resolve(name))
    return splitter.edit([one.strip() for one in names])


class _Splitter:
    def __init__(self, session: Session, view: View, entity: Entity) -> None:
        self._session, self._view, self._entity = session, view, entity
        self._store, self._edits = BindingWriter(session), EditBuilder(session, view)
        self._values = view.values([entity.key])
        self._merges = list(self._merges_in_force())

    def edit(self, names: Sequence[str]) -> Edit:
        if not names:
            if not self._merges:
                raise BadValueError(f"{self._entity.name()} was not merged; give the `names` to split off")
            return self._unmerged(self._merges[0][0])
        named = [self._facts_naming(name) for name in names]
        merges = {merged[0].revision: merged[0] for facts in named if (merged := self._merge_of(facts))}
        if len(merges) > 1 or (merges and not all(map(self._merge_of, named))):
            raise BadValueError("these names did not all come by one merge; split them off one at a time")
        if merges:
            return self._unmerged(*merges.values())
        facts = [fact for own in named for fact in own]
        if main := next((fact for fact in facts if fact.predicate == NAME), None):
            raise BadValueError(
                f'"{main.value}" is its main name; give the names of the other entity instead'
            )
        if not (aliases := [fact for fact in facts if fact.predicate == ALIAS]):
            raise BadValueError(f'"{names[0]}" is its id; give the names of the other entity instead')
        return self._moved(aliases)

    def _merges_in_force(self) -> Iterator[_Merged]:
        """Yields the merges that made this entity, latest first. A note that was renamed is still one."""
        view, ids = self._view, self._entity.known_as.ids
        for revision, _, is_undone in history(Revisions(self._session)) if ids[1:] else ():
            is_here = (revision.setting_id or view.config.setting().id) == view.setting.id
            merge = revision.merge
            if merge and merge.drop in ids and is_here and not (is_undone or revision.action == RENAME):
                yield revision, merge

    def _facts_naming(self, name: str) -> list[Fact]:
        naming = [fact for fact in self._values if fact.predicate in (ID, NAME, ALIAS)]
        if found := [fact for fact in naming if slug(fact.value) == slug(name)]:
            return found
        raise UnknownNameError(unknown(f"name of {self._entity.name()}:", name, self._entity.known_as.names))

    def _merge_of(self, facts: Sequence[Fact]) -> _Merged | None:
        """Returns the merge that brought in a name. For the kept entity's main name, it is the latest."""
        owners = self._store.given_to([claim.id for fact in facts for claim in fact.claims])
        setting = self._view.setting.id
        brought = (one for one in self._merges if entity_key(setting, one[1].drop) in owners)
        is_main = any(fact.predicate != ALIAS for fact in facts)
        return next(brought, self._merges[0] if is_main and self._merges else None)

    def _unmerged(self, merge: Revision) -> Edit:
        fields = {"undo": merge.revision, "undo_id": merge.id, "hold": list(self._holds(merge.revision))}
        return Edit(f"revision {merge.revision}: no longer {merge.summary}", fields)

    def _holds(self, merged_in: int) -> Iterator[Hold]:
        """Yields a hold on what was recorded of a secret whole, as some of it may pass to a public part."""
        if not (audience := self._secrecy()):
            return
        key, origins = self._entity.key, Origins(self._session)
        facts = [*self._values, *self._view.links_of(key)]
        ids = {claim.id for fact in facts if fact.predicate != ID for claim in fact.claims}
        ids |= origins.mentioning(key)
        if keys := [claim.key for claim in origins.by_id(ids) if claim.added > merged_in]:
            why = f"this was recorded of {self._entity.name()} while merged with a secret"
            yield from holds_on({audience: keys}, why)

    def _secrecy(self) -> Audience:
        claims = (claim for fact in self._values if fact.predicate == ID for claim in fact.claims)
        return Audience.strictest(self._store.audience(claim.audience) for claim in claims)

    def _moved(self, aliases: Sequence[Fact]) -> Edit:
        """Retracts aliases, and gives them to a new entity that is as secret as the old one, and as its name."""
        retraction = self._edits.retraction(aliases)
        homeless = [fact for fact in aliases if len(self._view.entities.matching(fact.value)) < 2]
        said = f"{', '.join(fact.value for fact in aliases)} from {self._entity.name()}"
        if not homeless:
            return retraction._replace(summary=said)
        main, *others = sorted(homeless, key=lambda fact: not fact.is_public)
        hiding = [self._store.audience(claim.audience) for claim in main.claims if not main.is_public]
        numbered = (slug(main.value) + f"_{number}" * (number > 1) for number in count(1))
        entity: dict[str, Any] = {
            ID: next(one for one in numbered if not bearer_of(self._view, one)),
            NAME: self._edits.restated(main)[0],
            "aliases": [item for fact in others for item in self._edits.restated(fact)],
        }
        for key in (TYPE, TOLD):
            if fact := next((fact for fact in self._values if fact.predicate == key), None):
                entity[key] = self._edits.restated(fact)[0]
        entity = {key: value for key, value in entity.items() if value}
        entity |= secrecy_keys(Audience.strictest([self._secrecy(), *hiding]))
        return retraction._replace(summary=said, fields=retraction.fields | {"entities": [entity]})
