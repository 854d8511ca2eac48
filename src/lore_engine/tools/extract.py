"""The tool that reads the world's prose, so that a model can record what it says."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from lore_engine.ingest.history import waiting_claims
from lore_engine.model.names import unknown
from lore_engine.model.problem import UnknownNameError
from lore_engine.prose.excerpts import citations, excerpts, passages_within
from lore_engine.prose.portions import scene_so_far
from lore_engine.prose.roster import Roster
from lore_engine.prose.stale import unsupported
from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page, as_text
from lore_engine.tools.relevance import (
    has_prose,
)
from lore_engine.tools.tool import Text, tool
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_SHARE_OF_TEXT = 0.85
_ROOM_FOR_EACH_LIST = 3500


@tool("write", listed_if=has_prose)
def read_passages(
    snapshot: Snapshot,
    view: View,
    page: Page,
    file: Annotated[Text, Field(description="A file or a folder.")] | None = None,
) -> Json:
    """The passages of a chapter or note, in order; with no file, the files that have any. To record what
    a passage says, pass its `source` to record_facts, with a quote on each fact.
    """
    counts = Counter(citation.source for citation in citations(view).values())
    if file is None:
        files = page.take(counts.items(), lambda chosen: [{"file": one, "passages": n} for one, n in chosen])
        stale = _first_few([one._asdict() for one in unsupported(snapshot, view)[:50]])
        return page.finish({"files": files, "total": len(counts)} | ({"unsupported": stale} if stale else {}))
    claim_ids = passages_within(view, [file.replace("\\", "/")])
    if not claim_ids:
        raise UnknownNameError(render.clipped(unknown("file of prose", file, counts or ["(none)"]), 1000))
    passages = page.take(claim_ids, lambda chosen: _rendered(view, chosen), _SHARE_OF_TEXT)
    roster = Roster.of_proposals(view, waiting_claims(snapshot.revisions, view.config, view.setting.id))
    addresses = dict.fromkeys(one["scene"] for one in passages if "scene" in one)
    scenes = [scene_so_far(roster, view.story.outline.find(address)[0]) for address in addresses]
    cast = [one.as_json() for one in roster.bearing_on("\n".join(one["text"] for one in passages))]
    known = {key: _first_few(listed) for key, listed in (("scenes", scenes), ("cast", cast)) if listed}
    return page.finish(known | {"passages": passages, "total": len(claim_ids)})


def _rendered(view: View, claim_ids: Sequence[int]) -> list[Json]:
    outline, passages = view.story.outline, []
    for one in excerpts(view, claim_ids):
        scene = None if one.scene is None else outline.at(one.scene)
        said = {"source": one.place} | ({"scene": outline.address([scene])} if scene else {})
        passages.append(said | {"heading": one.context, "text": render.clipped(one.passage.text)})
    return passages


def _first_few(items: list[Json]) -> list[Json]:
    while len(as_text(items)) > _ROOM_FOR_EACH_LIST:
        items.pop()
    return items
