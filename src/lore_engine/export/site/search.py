"""The index that a saved site's search reads."""

import json
from collections.abc import Iterator

from lore_engine.export.contents import ExportContents
from lore_engine.model.claim import OBSERVATION
from lore_engine.queries.paging import Json
from lore_engine.web.pages.relations import is_summary
from lore_engine.web.pages.search import suggestion
from lore_engine.web.request import PageRequest


def index_of(contents: ExportContents, request: PageRequest) -> str:
    """A JSON list with an entry on each line, so that indexes at two chapters share most of their lines."""
    entries = (json.dumps(entry, ensure_ascii=False) for entry in _entities(contents, request))
    return "[\n" + "\n,".join(entries) + "\n]"


def _entities(contents: ExportContents, request: PageRequest) -> Iterator[Json]:
    for entity, values, passages in contents.profiles(request.view):
        details = [fact for fact in values if fact.is_property or fact.predicate == OBSERVATION]
        # A result shows the beginning, unless its words stand further on.
        texts = [fact.value for fact in sorted([*passages, *details], key=is_summary, reverse=True)]
        yield suggestion(request, entity) | {"names": entity.known_as.names, "text": " · ".join(texts)}
