"""The half of the bridge that runs in Cognee's own Python, where nothing else of Lore Engine can be imported.

It reads one JSON request a line and answers each with one line. The first holds Cognee's settings.
"""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from uuid import UUID, uuid4

Json = dict[str, Any]

_VECTORS = "Entity_name"
_MODEL_SETTINGS = ("LLM_", "EMBEDDING_", "FALLBACK_", "BAML_", "LANGFUSE_", "OPENAI_")


async def start(settings: dict[str, str], settings_file: str) -> None:
    """Sets up Cognee. Settings go in first: it reads them on import, and would let any .env override them."""
    import dotenv

    if settings_file:
        dotenv.load_dotenv(settings_file, override=True)
    for name in list(os.environ):
        if name.upper().startswith(_MODEL_SETTINGS):
            del os.environ[name]
    os.environ.update(settings)

    import litellm.litellm_core_utils.default_encoding  # noqa: F401  # It saves a download of the tokenizer.
    from cognee.low_level import setup

    await setup()


async def extract(text: str, prompt: str, schema: Json, seconds: float) -> list[Json] | None:
    """Returns the claims in a text, or None on a timeout, since Cognee retries a bad reply for minutes."""
    import cognee
    from cognee.tasks.ingestion.data_item import DataItem

    dataset = uuid4().hex
    # Bare text that looks like a path or a URL would be fetched.
    added = await cognee.add(DataItem(text, literal_text=True), dataset)
    try:
        reading = cognee.cognify(
            [dataset],
            graph_model=_claims_model(schema),
            custom_prompt=prompt,
            extractor="llm",
            summary_method="from_extraction",
            early_chunk_indexing=False,
        )
        await asyncio.wait_for(reading, seconds)
        async with _stores(added.dataset_id) as (graph, _):
            nodes, _ = await graph.get_graph_data()
    except asyncio.TimeoutError:  # noqa: UP041  # Cognee also runs on Python 3.10.
        return None
    finally:
        await cognee.forget(dataset=dataset)
    claims = (node for _, node in nodes if node.get("type") == "LoreClaim")
    return sorted(({key: claim.get(key) for key in schema} for claim in claims), key=repr)


def _claims_model(schema: Json) -> Any:
    """Returns the model that Cognee fills. A claim is a node: as an edge, a repeat would overwrite it.

    The types are loose, so that one bad claim is dropped by our own checks rather than failing the rest.
    """
    from cognee.low_level import DataPoint
    from pydantic import create_model

    loose = {"number": float | str | None, "array": list[str] | str | None, "boolean": bool | str | None}
    fields: Json = {key: (loose.get(shape["type"], str | int | None), None) for key, shape in schema.items()}
    claim = create_model("LoreClaim", __base__=DataPoint, **fields)
    return create_model("LoreClaims", __base__=DataPoint, claims=(list[claim], ...))  # type: ignore[valid-type]


async def held(dataset: str, mark: str) -> Json:
    """Returns the hash and origin of each point pushed under a mark, by id."""
    async with _stores(dataset) as (graph, _):
        nodes, _ = await graph.get_graph_data()
    return {
        str(key): [node.get("source_content_hash"), node.get("source_task")]
        for key, node in nodes
        if node.get("source_pipeline") == mark
    }


async def remove(dataset: str, ids: list[str]) -> None:
    async with _stores(dataset) as (graph, vectors):
        if await vectors.has_collection(_VECTORS):
            await vectors.delete_data_points(_VECTORS, list(map(UUID, ids)))
        await graph.delete_nodes(ids)


async def add(dataset: str, mark: str, origin: str, points: list[Json]) -> None:
    """Adds points as Cognee's own type `Entity`, since its search ignores other programs' collections."""
    from cognee.modules.engine.models import Entity
    from cognee.tasks.storage import add_data_points

    marks = {"source_pipeline": mark, "source_task": origin}
    nodes = [
        Entity(id=one["id"], name=one["name"], description=one["description"], **marks) for one in points
    ]
    edges = [
        (UUID(one["id"]), UUID(end), role, {"relationship_name": role} | one["details"])
        for one in points
        for role, end in one["ends"].items()
    ]
    async with _stores(dataset):
        await add_data_points(nodes, custom_edges=edges, index_edges=False)
        # Only now are they whole. Without its hash, a point is written again by the next push.
        for node, one in zip(nodes, points, strict=True):
            node.source_content_hash = one["hash"]
        await add_data_points(nodes, graph_only=True)


@asynccontextmanager
async def _stores(dataset: str | UUID) -> AsyncIterator[tuple[Any, Any]]:
    """Opens a dataset's graph and vector stores, creating the dataset if needed."""
    from cognee.context_global_variables import set_database_global_context_variables
    from cognee.infrastructure.databases.unified import get_unified_engine
    from cognee.modules.pipelines.layers.resolve_authorized_user_datasets import (
        resolve_authorized_user_datasets,
    )

    _, (found,) = await resolve_authorized_user_datasets(dataset)
    async with set_database_global_context_variables(found.id, found.owner_id):
        engine = await get_unified_engine()
        yield engine.graph, engine.vector


async def _serve() -> None:
    jobs: Json = {job.__name__: job for job in (start, extract, held, remove, add)}
    # Whatever Cognee prints must not pass for an answer.
    with os.fdopen(os.dup(1), "w", encoding="ascii") as answers:
        os.dup2(2, 1)
        while line := await asyncio.to_thread(sys.stdin.readline):
            job, arguments = json.loads(line)
            try:
                answer = {"result": await jobs[job](**arguments)}
            except Exception as error:
                answer = {"error": f"{type(error).__name__}: {error}"}
            print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    asyncio.run(_serve())
