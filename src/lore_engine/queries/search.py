"""The `search_lore` query: splitting a query into words, and rendering its hits."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from lore_engine.model.claim import ID
from lore_engine.model.names import slug
from lore_engine.model.words import UNSPACED, search_terms, word_list
from lore_engine.queries import render
from lore_engine.queries.paging import ROOM_FOR_LISTS, Json, Page
from lore_engine.queries.render import rendered
from lore_engine.queries.story.sessions import session_asked_for
from lore_engine.time.date import Date
from lore_engine.view.passages import is_of_chapter, passages_by_id
from lore_engine.view.view import View

if TYPE_CHECKING:
    from lore_engine.queries.ranking.hit import Hit
    from lore_engine.view.search.corpus import LoggedText

_MOST_WORDS = 24
"""Cap: Words of a query that a search by words uses. Common words do not count."""
_SNIPPET = 400


def search_lore(view: View, query: str, at: Date | None, page: Page) -> Json:
    from lore_engine.queries.ranking.combined import search  # NumPy would slow every start.

    hits, total, coverage, wording = search(view, query, words_of(query), at, in_logs=True)
    if told := session_asked_for(view, query, at):
        listed = page.take(told, lambda chosen: [{"kind": "passage"} | one for one in rendered(view, chosen)])
        return page.finish({"hits": listed, "total": len(told), "meaning": coverage.as_json()})
    listed = page.take(hits, lambda chosen: _rendered(view, chosen, wording, at))
    return page.finish({"hits": listed, "total": total, "meaning": coverage.as_json()})


def words_of(text: str) -> list[str]:
    """Returns the words of a query to search for, without common and question words unless there are no others."""
    written = slug(re.sub(r"['’]s\b|\x00", " ", text)).split("_")
    words = list(dict.fromkeys(term for word in written for term in search_terms(word) or [word]))
    uncommon = [word for word in words if word not in word_list("common")]
    return ([word for word in uncommon if word not in word_list("asking")] or uncommon or words)[:_MOST_WORDS]


def _rendered(view: View, hits: Sequence["Hit"], query: str, at: Date | None) -> list[Json]:
    """Renders only as many hits as might fit on a page."""
    sizes = accumulate(hit.whole for hit in hits)
    hits = [hit for hit, size in zip(hits, sizes, strict=True) if size - hit.whole < ROOM_FOR_LISTS]
    entities = iter(_of_entities(view, [hit for hit in hits if hit.entity], query, at))
    texts = iter(_of_passages(view, [hit for hit in hits if hit.passage], query, at))
    entries = iter(_of_entries(view, [hit.entry for hit in hits if hit.entry], query))
    return [next(texts if hit.passage else entries if hit.entry else entities) for hit in hits]


def _of_entries(view: View, entries: Sequence["LoggedText"], query: str) -> list[Json]:
    cited = view.citations([entry.claim for entry in entries]) if entries else {}
    return [
        {
            "kind": "entry",
            "template": entry.template,
            "at": entry.date.label,
            "field": entry.field,
            "text": snippet(entry.text, query),
            "sources": render.cited([cited[entry.claim]] if entry.claim in cited else []),
        }
        for entry in entries
    ]


def _of_passages(view: View, hits: Sequence["Hit"], query: str, at: Date | None) -> list[Json]:
    facts = passages_by_id(view, [hit.passage for hit in hits])
    owners = view.entities.load(fact.subject for fact in facts if not is_of_chapter(view, fact))
    rows = []
    for hit, fact, said in zip(hits, facts, rendered(view, facts), strict=True):
        owner = owners.get(fact.subject)
        if not hit.whole:
            said["text"] = snippet(fact.value, query)
        rows.append({"kind": "passage"} | (render.brief(owner, at) if owner else {}) | said)
    return rows


def _of_entities(view: View, hits: Sequence["Hit"], query: str, at: Date | None) -> list[Json]:
    known = view.entities.load(hit.entity for hit in hits)
    values = view.values([hit.entity for hit in hits])
    stated = {(fact.subject, fact.predicate, fact.value): fact for fact in values}
    definitions = {fact.subject: fact for fact in values if fact.predicate == ID}
    rows = []
    for _, key, text, *_ in hits:
        entity = known[key]
        fact = stated[key, text.predicate, text.value] if text else definitions.get(key)
        names = ", ".join(dict.fromkeys([entity.name(at), *entity.known_as.names]))
        found = {
            "field": text.predicate if text else "name",
            "text": snippet(text.value if text else names, query),
        }
        sources = render.cited(view.sources([fact])[0]) if fact else []
        rows.append({"kind": "entity"} | render.brief(entity, at) | found | {"sources": sources})
    return rows


def snippet(text: str, query: str, longest: int = _SNIPPET) -> str:
    """Returns the stretch of a text that holds the most of a query's words."""
    if len(text) <= longest:
        return text
    stems = "|".join(
        re.escape(word) if UNSPACED.match(word) else rf"\b{re.escape(word[:5])}"
        for word in words_of(query)
        if word
    )
    places = [(found.start(), found[0].lower()) for found in re.finditer(stems, text, re.IGNORECASE)]
    lead = longest // 4

    def merit(first: int) -> tuple[int, int]:
        """Of two stretches with as many words, the tighter leaves room for what follows, such as a reply."""
        start = places[first][0]
        within = places[first : bisect_left(places, (start + longest - lead, ""))]
        earliest = {word: place for place, word in reversed(within)}
        return len(earliest), start - max(earliest.values())

    start = max(0, places[max(range(len(places)), key=merit)][0] - lead) if places else 0
    if start:
        start = max(start, text.find(" ", start, start + lead) + 1)
    return ("…" if start else "") + render.clipped(text[start:], longest)
