"""The writes that the review queue and the history offer. Each is what a tool or `lore review` does."""

from collections.abc import Mapping

from lore_engine.engine import Engine
from lore_engine.ingest import review
from lore_engine.model.problem import BadCallError
from lore_engine.queries.paging import Json
from lore_engine.tools.registry import Toolbox


def decide(engine: Engine, tools: Toolbox, setting: str, form: Mapping[str, str]) -> int | None:
    """Gives the revision that it made."""

    def call(tool: str, arguments: Json) -> int | None:
        revision: int | None = engine.call(tools, tool, arguments | {"setting": setting})["revision"]
        return revision

    def settle(accept: list[str], reject: list[str]) -> int | None:
        reason = form.get("reason", "")
        return engine.writer.revise(
            "review", None, lambda session, _: review.decide(session, accept, reject, reason)
        ).revision

    match form:
        case {"accept": wanted} if wanted.strip():
            return settle(wanted.split(), [])
        case {"reject": wanted} if wanted.strip():
            return settle([], wanted.split())
        case {"release": wanted} if wanted.strip():
            ids = wanted.split()
            return engine.writer.revise(
                "release", None, lambda session, _: review.release(session, ids)
            ).revision
        case {"retract": fact}:
            return call("retract_facts", {"ids": [fact]})
        case {"keep": keep, "drop": drop}:
            return call("merge_entities", {"keep": keep, "drop": drop})
        case {"undo": revision}:
            return call("undo", {"revision": revision})
    raise BadCallError("the form is incomplete; fill in every box")
