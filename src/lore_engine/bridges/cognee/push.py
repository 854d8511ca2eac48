"""Updates a world's Cognee dataset. Only what differs is written, since embedding is slow and may cost money."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from uuid import NAMESPACE_OID, uuid5

from lore_engine.bridges.cognee.process import interpreter, running
from lore_engine.bridges.copy import Copy, digest
from lore_engine.export.contents import ExportContents, Profile
from lore_engine.export.sentences import relation_sentence, value_sentence
from lore_engine.inference.embedder import PREFIX, EndpointEmbedder
from lore_engine.inference.endpoint import Endpoint
from lore_engine.model.claim import ID, NAME, RESERVED_PREFIX
from lore_engine.model.names import slug
from lore_engine.model.problem import BadCallError
from lore_engine.queries import render
from lore_engine.store.session import batches
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of
from lore_engine.view.view import View

_AT_ONCE = 500


class Point(NamedTuple):
    """An entity or a fact as a Cognee node. Facts cannot be edges: Cognee keeps one per pair and relation."""

    id: str
    name: str
    """What Cognee embeds."""
    description: str
    ends: dict[str, str]
    """For a fact, the ids of its `subject` and `object`."""
    details: dict[str, str]
    """The properties of the edges to those ends."""


def points(export: ExportContents, copy: Copy) -> Iterator[Point]:
    """Yields a viewer's entities and facts, each entity before its facts."""
    for view in export.views():
        for profile in export.profiles(view, prose=False):
            yield _entity(copy, view, profile)
        undefined: set[int] = set()
        for facts in export.links(view):
            for fact, citations in zip(facts, view.sources(facts), strict=True):
                for party in (view.entities[fact.subject], view.entities[fact.object]):
                    if not party.defined and party.key not in undefined:
                        undefined.add(party.key)
                        yield _entity(copy, view, Profile(party, [], []))
                yield _fact(copy, view, fact, render.cited(citations))


def _entity(copy: Copy, view: View, profile: Profile) -> Point:
    name = profile.entity.name(view.calendar.now)
    sentences = (
        value_sentence(view, fact)
        for fact in profile.values
        if fact.predicate != ID
        and not fact.predicate.startswith(RESERVED_PREFIX)
        and (fact.predicate, fact.value) != (NAME, name)
    )
    return Point(_entity_id(copy, view, profile.entity), name, " ".join([f"{name}.", *sentences]), {}, {})


def _fact(copy: Copy, view: View, fact: Fact, sources: list[str]) -> Point:
    sentence = relation_sentence(view, fact)
    parties = {"subject": fact.subject, "object": fact.object}
    ends = {role: _entity_id(copy, view, view.entities[key]) for role, key in parties.items()}
    window = zip(("valid_from", "valid_until"), fact.window, strict=True)
    details = {"relation": fact.predicate} | {f"lore_{end}": date.label for end, date in window if date}
    description = f"{sentence} Sources: {', '.join(sources)}" if sources else sentence
    return Point(_id(copy, view, id_of(view, fact), *ends.values()), sentence, description, ends, details)


def _entity_id(copy: Copy, view: View, entity: Entity) -> str:
    return _id(copy, view, entity.id or f"?{entity.name()}")


def _id(copy: Copy, view: View, *parts: str) -> str:
    return str(uuid5(NAMESPACE_OID, copy.key(view.setting.id, *parts)))


def push(copy: Copy, dataset: str, points: Iterable[Point]) -> Counter[str]:
    interpreter()
    model, mark = _embedding_settings(), f"lore {copy.key()}"
    counts = Counter[str]()
    with running(model, scratch=False) as cognee:
        held = cognee.ask("held", dataset=dataset, mark=mark)
        copy.check_origins([origin for _, origin in held.values()])
        for batch in batches(points, _AT_ONCE):
            wanted = []
            for point in batch:
                content = digest(point, copy.origin, model["EMBEDDING_MODEL"])
                before = held.pop(point.id, None)
                outcome = "added" if not before else "unchanged" if before[0] == content else "changed"
                counts[outcome] += 1
                if outcome != "unchanged":
                    wanted.append(point._asdict() | {"hash": content})
            if wanted:
                cognee.ask("add", dataset=dataset, mark=mark, origin=copy.origin, points=wanted)
        for ids in batches(held, _AT_ONCE):
            cognee.ask("remove", dataset=dataset, ids=ids)
        counts["removed"] = len(held)
    return counts


def dataset_for(copy: Copy, given: str | None) -> str:
    if given is None:
        return slug(f"lore {copy.world} {copy.viewer}")
    if not given or " " in given or "." in given:
        raise BadCallError("a Cognee dataset's name cannot be empty, or have spaces or dots; give another")
    return given


def _embedding_settings() -> dict[str, str]:
    endpoint = Endpoint.from_environment(PREFIX)
    # Cognee must be told the size of a vector. Asking also finds out at once if the endpoint is down.
    (vector,) = EndpointEmbedder().vectors(["lore"])
    return {
        "EMBEDDING_MODEL": endpoint.model,
        "EMBEDDING_ENDPOINT": endpoint.url,
        "EMBEDDING_API_KEY": endpoint.key or "none",
        "EMBEDDING_DIMENSIONS": str(len(array("h", vector))),
    }
