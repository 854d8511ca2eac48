"""Bringing a dataset up to date. Only what differs is written, since embedding is slow and may be paid for."""

from array import array
from collections import Counter
from collections.abc import Iterable

from lore_engine.bridges.cognee.points import Point
from lore_engine.bridges.cognee.process import interpreter, running
from lore_engine.bridges.copy import Copy, digest
from lore_engine.inference.embedder import PREFIX
from lore_engine.inference.endpoint import Endpoint
from lore_engine.inference.endpoint_embedder import EndpointEmbedder
from lore_engine.model.names import slug
from lore_engine.model.problem import BadCallError
from lore_engine.store.session import batches

_AT_ONCE = 500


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
        raise BadCallError(
            "Cognee takes no dataset's name that is empty, or has spaces or dots; give another"
        )
    return given


def _embedding_settings() -> dict[str, str]:
    endpoint = Endpoint.from_environment(PREFIX)
    # Cognee must be told the size of a vector. Asking also finds out at once if the endpoint is down.
    (vector,) = EndpointEmbedder(endpoint).vectors(["lore"])
    return {
        "EMBEDDING_MODEL": endpoint.model,
        "EMBEDDING_ENDPOINT": endpoint.url,
        "EMBEDDING_API_KEY": endpoint.key or "none",
        "EMBEDDING_DIMENSIONS": str(len(array("h", vector))),
    }
