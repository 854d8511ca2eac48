"""Sends a cast to review, leaving out whatever has been proposed before."""

from collections.abc import Iterator, Sequence
from typing import Any

from lore_engine.model.names import slug
from lore_engine.writes.edits import Edit, EditBuilder
from lore_engine.writes.writer import Writer

_ACTION = "cast"


def propose_cast(writer: Writer, setting: str | None, additions: Sequence[dict[str, Any]]) -> list[str]:
    """Returns the ids of the new proposals. A name that waits, or was rejected or split off, is not asked again."""

    def make_edit(edits: EditBuilder) -> Edit | None:
        items = list(_unasked(additions, edits.names_proposed()))
        return edits.record(items, [], "", propose=True) if items else None

    return writer.revise(
        _ACTION, setting, lambda session, view: make_edit(EditBuilder(session, view))
    ).proposals


def _unasked(additions: Sequence[dict[str, Any]], asked: set[str]) -> Iterator[dict[str, Any]]:
    for item in additions:
        aliases = item.get("aliases", [])
        fresh = [one for one in aliases if slug(one["value"] if isinstance(one, dict) else one) not in asked]
        if "id" in item and fresh:
            yield item | {"aliases": fresh}
        elif "name" in item and slug(item["name"]) not in asked and fresh == aliases:
            yield item
