"""Builds the edits of the memory tools. A call that would change nothing gives None."""

import json
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count
from typing import Any

from lore_engine.formats.memory import ids_for
from lore_engine.ingest.secrecy.statements import statements_of
from lore_engine.model.binding import entity_key
from lore_engine.model.claim import OBSERVATION
from lore_engine.model.memory_graph import Addition, Deletion, GraphEntity, GraphRelation, triple
from lore_engine.model.names import slug
from lore_engine.model.problem import UnknownNameError
from lore_engine.store.session import Session
from lore_engine.store.visibility import WITH_BELIEFS
from lore_engine.view import memory_graph
from lore_engine.view.memory_graph import Node
from lore_engine.view.snapshot import view_within
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit, written_keys
from lore_engine.writes.facts import default_secret

_MOST_NAMED = 5


class MemoryEdits:
    """Builds the memory tools' edits for one setting, inside the transaction that will apply them."""

    def __init__(self, session: Session, view: View) -> None:
        self._session = session
        self._view = view
        self.added: list[Any] = []
        """What the edit adds, for the caller to be told."""

    def create_entities(self, entities: Sequence[GraphEntity]) -> Edit | None:
        taken = {node.name for node in self._named(entity["name"] for entity in entities)}
        ids = ids_for({entity["name"] for entity in entities})
        records: dict[str, dict[str, Any]] = {}
        for entity in entities:
            if entity["name"] not in taken:
                taken.add(entity["name"])
                new = entity | {"observations": list(dict.fromkeys(entity["observations"]))}
                self.added.append(new)
                entity_id = self._free_id(entity["name"], ids[entity["name"]], records)
                records[entity_id] = {"type": "entity", "id": entity_id, **new}
        return self._recording(records.values(), [entity["name"] for entity in self.added])

    def create_relations(self, relations: Sequence[GraphRelation]) -> Edit | None:
        names = _ends(relations)
        known = self._named(names)
        taken = {triple(edge.relation) for edge in memory_graph.edges_between(self._view, names, known)}
        ids = self._ids_of_namesakes(known)
        records = []
        for relation in relations:
            if triple(relation) not in taken:
                taken.add(triple(relation))
                self.added.append(relation)
                ends = {"fromId": relation["from"], "toId": relation["to"]}
                pinned = {key: ids[name] for key, name in ends.items() if name in ids}
                records.append({"type": "relation", **relation, **pinned})
        return self._recording(records, [" ".join(triple(relation)) for relation in self.added])

    def add_observations(self, additions: Sequence[Addition]) -> Edit | None:
        known = {node.name: node for node in reversed(self._named(one["entityName"] for one in additions))}
        held = {name: set(node.entity["observations"]) for name, node in known.items()}
        records: list[dict[str, Any]] = []
        for addition in additions:
            name = addition["entityName"]
            if name not in known:
                raise UnknownNameError(f"Entity with name {name} not found")
            new = [text for text in dict.fromkeys(addition["contents"]) if text not in held[name]]
            held[name].update(new)
            self.added.append({"entityName": name, "addedObservations": new})
            if new:
                records.append(
                    {"type": "entity", "addsTo": known[name].id, "name": name, "observations": new}
                )
        return self._recording(records, [record["name"] for record in records])

    def delete_entities(self, names: Sequence[str]) -> Edit | None:
        """Retracts entities with all that is said or believed of them, so that no claim is left without one."""
        wide = view_within(self._session, self._view.config, self._view.setting.id, WITH_BELIEFS)
        known = self._named(names)
        values = wide.graph.value_ids([node.key for node in known])
        links = [edge.claim_id for edge in memory_graph.edges_touching(wide, names, known)]
        return self._retraction([*values, *links], names)

    def delete_observations(self, deletions: Sequence[Deletion]) -> Edit | None:
        unwanted = {(one["entityName"], text) for one in deletions for text in one["observations"]}
        names = [one["entityName"] for one in deletions]
        claim_ids = [
            row.id
            for node in self._named(names)
            for row in node.rows
            if row.predicate == OBSERVATION and (node.name, row.value) in unwanted
        ]
        return self._retraction(claim_ids, names)

    def delete_relations(self, relations: Sequence[GraphRelation]) -> Edit | None:
        names, unwanted = _ends(relations), set(map(triple, relations))
        edges = memory_graph.edges_between(self._view, names, self._named(names))
        claim_ids = [edge.claim_id for edge in edges if triple(edge.relation) in unwanted]
        return self._retraction(claim_ids, [" ".join(triple(relation)) for relation in relations])

    def _named(self, names: Iterable[str]) -> list[Node]:
        return memory_graph.nodes_named(self._view, set(names))

    def _free_id(self, name: str, own: str, chosen: Collection[str]) -> str:
        """Returns `own`, the id that a file would give, or another if that is taken or would be after an undo."""

        def is_free(entity_id: str) -> bool:
            key, entities = entity_key(self._view.setting.id, entity_id), self._view.entities
            bearers = entities.candidates([slug(entity_id)])
            known = entities.load(bearers)
            in_use = any(entity_id in known[one].known_as.ids for one in bearers if one in known)
            return not in_use and self._view.graph.names_ever(key) <= {name}

        choices = chain([own, name or own], (f"{slug(own)}_{number}" for number in count(2)))
        return next(one for one in choices if one not in chosen and is_free(one))

    def _ids_of_namesakes(self, known: Sequence[Node]) -> dict[str, str]:
        """Returns ids for the public names that other tools would confuse, such as `bob` and `Bob`."""
        entities = self._view.entities

        def finds(reference: str, node: Node) -> bool:
            return [one.key for one in entities.matching(reference)] == [node.key]

        return {
            node.name: node.id
            for node in reversed(known)
            if not finds(node.name, node)
            and finds(node.id, node)
            and entities.bears_in_public(entities[node.key], node.name)
        }

    def _recording(self, records: Iterable[dict[str, Any]], about: Sequence[str]) -> Edit | None:
        lines = [json.dumps(record, ensure_ascii=False) for record in records]
        if not lines:
            return None
        writes = {"secret": default_secret(self._view), "propose": self._view.config.spec.writes.propose}
        return Edit(_summary(about), {"memory": lines} | writes)

    def _retraction(self, claim_ids: Sequence[int], about: Sequence[str]) -> Edit | None:
        if not claim_ids:
            return None
        keys = written_keys(self._session, claim_ids)
        stated = statements_of(self._session, self._view, claim_ids)
        return Edit(_summary(about), {"retract": [{"claims": keys}], "stated": stated}, claim_ids)


def _ends(relations: Iterable[GraphRelation]) -> set[str]:
    return {name for relation in relations for name in (relation["from"], relation["to"])}


def _summary(about: Sequence[str]) -> str:
    names = list(dict.fromkeys(about))
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
