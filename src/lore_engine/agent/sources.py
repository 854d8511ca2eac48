"""The sources of an answer. They are taken from the tools' results, so a model cannot make one up."""

import re
from collections.abc import Sequence

from lore_engine.agent.trace import records
from lore_engine.model.name_finder import telling_words
from lore_engine.queries.paging import Json

_PARTIES = ("subject", "object", "name")
_SMALL_WORDS = frozenset(("a", "an", "and", "of", "the"))
_PLACE = re.compile(r"(.*):(\d+)")


def sources_behind(text: str, results: Sequence[Json]) -> list[str]:
    """Those of each record whose parties the text speaks of; or of all, if it speaks of none."""
    words = set(telling_words(text)) - _SMALL_WORDS
    cited = [record for record in records(list(results)) if _sources(record)]
    used = [record for record in cited if _is_spoken_of(record, words)]
    return sorted({source for record in used or cited for source in _sources(record)}, key=_in_file_order)


def _sources(record: Json) -> list[str]:
    listed = record.get("sources")
    return [source for source in listed if isinstance(source, str)] if isinstance(listed, list) else []


def _is_spoken_of(record: Json, words: set[str]) -> bool:
    names = (record[key] for key in _PARTIES if isinstance(record.get(key), str))
    return all(words.intersection(telling_words(name)) for name in names)


def _in_file_order(source: str) -> tuple[str, int]:
    place = _PLACE.fullmatch(source)
    return (place[1], int(place[2])) if place else (source, 0)
