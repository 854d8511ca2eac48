"""The indexes that a saved site's search reads."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from lore_engine.export.contents import ExportContents
from lore_engine.model.claim import OBSERVATION
from lore_engine.queries.paging import Json
from lore_engine.view.passages import passages_by_id
from lore_engine.view.story.scenes import text_of
from lore_engine.web.pages.relations import is_summary
from lore_engine.web.pages.search import suggestion
from lore_engine.web.request import PageRequest

_EMPHASIS = re.compile(r"\*+|\b_+|_+\b")


def indexes_for(contents: ExportContents, request: PageRequest) -> Iterator[tuple[str, str]]:
    """Each index, with its name. The scenes have their own, which only the page of results loads."""
    yield request.search_index(), _as_json(_entities(contents, request))
    if request.has_scenes:
        yield request.search_index("scenes"), _as_json(_scenes(request))


def _as_json(entries: Iterable[Json]) -> str:
    """A list with an entry on each line, so that the indexes at two chapters share most of their lines."""
    return "[\n" + "\n,".join(json.dumps(entry, ensure_ascii=False) for entry in entries) + "\n]"


def _entities(contents: ExportContents, request: PageRequest) -> Iterator[Json]:
    for entity, values, passages in contents.profiles(request.view):
        details = [fact for fact in values if fact.is_property or fact.predicate == OBSERVATION]
        # A result shows the beginning, unless its words stand further on.
        texts = [fact.value for fact in sorted([*passages, *details], key=is_summary, reverse=True)]
        yield suggestion(request, entity) | {"names": entity.known_as.names, "text": " · ".join(texts)}


def _scenes(request: PageRequest) -> Iterator[Json]:
    for story in request.contents.stories.values():
        for chapter in story.chapters:
            for listed in chapter.scenes:
                text = " ".join(one.value for one in passages_by_id(request.view, text_of(listed.scene)))
                yield {
                    "name": listed.heading,
                    "about": ", ".join(filter(None, (story.title, chapter.part))),
                    "href": request.to("scene", listed.name),
                    "names": [listed.scene.title] if listed.scene.title else [],
                    "text": _plain(text),
                }


@lru_cache(maxsize=256)
def _plain(text: str) -> str:
    """A site by chapter indexes a scene again at every later chapter."""
    return " ".join(_EMPHASIS.sub("", text).split())
