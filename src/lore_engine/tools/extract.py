"""The tool that reads the world's prose, so that a model can record what it says."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from lore_engine.model.names import unknown
from lore_engine.model.problem import UnknownNameError
from lore_engine.prose.excerpts import citations, excerpts, passages_within
from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page
from lore_engine.tools.tool import Text, tool
from lore_engine.view.view import View


@tool("write")
def read_passages(
    view: View, page: Page, file: Annotated[Text, Field(description="A file or a folder.")] | None = None
) -> Json:
    """The passages of a chapter or note, in order; with no file, the files that have any. To record what
    a passage says, pass its `source` to record_facts, with a quote on each fact.
    """
    counts = Counter(citation.source for citation in citations(view).values())
    if file is None:
        files = page.take(counts.items(), lambda chosen: [{"file": one, "passages": n} for one, n in chosen])
        return page.finish({"files": files, "total": len(counts)})
    claim_ids = passages_within(view, [file.replace("\\", "/")])
    if not claim_ids:
        raise UnknownNameError(render.clipped(unknown("file of prose", file, counts or ["(none)"]), 1000))
    passages = page.take(claim_ids, lambda chosen: _rendered(view, chosen))
    return page.finish({"passages": passages, "total": len(claim_ids)})


def _rendered(view: View, claim_ids: Sequence[int]) -> list[Json]:
    return [
        {"source": one.place, "heading": one.context, "text": render.clipped(one.passage.text)}
        for one in excerpts(view, claim_ids)
    ]
