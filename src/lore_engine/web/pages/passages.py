"""Shows passages: an entity's own, and those elsewhere that mention it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from lore_engine.model.layout import FOOTNOTE, FOOTNOTE_MARK
from lore_engine.queries.search import snippet, words_of
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import is_of_chapter, passages_mentioning
from lore_engine.view.story.scenes import scenes_of_passages
from lore_engine.web.contents import ListedScene
from lore_engine.web.listing import by_name
from lore_engine.web.markup import highlighted
from lore_engine.web.notes.names import names_in
from lore_engine.web.notes.prose import prose_of
from lore_engine.web.pages.relations import Statement, holds, statements
from lore_engine.web.request import PageContent, PageRequest, paginate

_PER_PAGE = 30
_EXCERPT = 240
_MOST_BACKLINKS = 30
_BULLETS_AND_BARS = re.compile(r"\s*(?:^[-*+] (?:\[.\] )?|\|[\s|]*)", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w*\\])([*_])(?=[^\s*_])([^*_]*[^\s*_])\1(?![\w*])")


class ShownPassage(NamedTuple):
    """A passage as HTML, with its headings."""

    line: Statement
    headings: Sequence[str]
    html: Markup
    also: Sequence[Entity]  # Entities that the passage links to without naming them.
    is_last: bool = True  # A callout may cut a passage in two, and then only its last part is annotated.


class Backlinks(NamedTuple):
    """The entities whose notes mention one, each with how many passages do."""

    pages: Sequence[tuple[Entity, int]]
    left_out: int


class Excerpt(NamedTuple):
    """A passage cut to the words around a match."""

    owner: Entity | None  # None for a passage of a chapter.
    start: Markup
    whole: ShownPassage
    scene: ListedScene | None


def shown_passages(request: PageRequest, passages: Sequence[Fact]) -> list[ShownPassage]:
    if not passages:
        return []
    return [
        ShownPassage(line, prose.passage.headings, prose.html(), prose.also())
        for line, prose in zip(statements(request, passages), prose_of(request, passages), strict=True)
    ]


def excerpts(
    request: PageRequest, passages: Sequence[Fact], about: str, names: Sequence[str] = ()
) -> list[Excerpt]:
    """Cuts each passage around the first of some `names` that it uses, or else around the words in `about`."""
    view = request.view
    owners = view.entities.load(fact.subject for fact in passages if not is_of_chapter(view, fact))
    scenes = scenes_of_passages(view) if request.has_scenes else {}
    return [
        Excerpt(
            owners.get(fact.subject),
            _around(fact.value, about, frozenset(names)),
            whole,
            request.contents.scenes.get(scenes.get(fact.claims[0].id, -1)),
        )
        for fact, whole in zip(passages, _shown_once(request, passages), strict=True)
    ]


def _shown_once(request: PageRequest, passages: Sequence[Fact]) -> list[ShownPassage]:
    """A passage is the same on the page of everyone whom it names, so a saved site renders it once."""
    shown = request.addresses.rendered()
    new = [fact for fact in passages if fact.claims[0].id not in shown]
    shown.update(zip((fact.claims[0].id for fact in new), shown_passages(request, new), strict=True))
    return [shown[fact.claims[0].id] for fact in passages]


@lru_cache(maxsize=2**14)
def _around(text: str, about: str, names: frozenset[str]) -> Markup:
    name = next((text[start:end] for start, end, _ in names_in(text, names)), None)
    gist = snippet(run_together(text), name or about, _EXCERPT)
    return _with_names_marked(gist, names) if name else highlighted(gist, words_of(about))


def _with_names_marked(text: str, names: frozenset[str]) -> Markup:
    html, done = Markup(), 0
    for start, end, _ in names_in(text, names):
        if start >= done:
            html += text[done:start] + Markup("<mark>{}</mark>").format(text[start:end])
            done = end
    return html + text[done:]


@lru_cache(maxsize=4096)
def run_together(text: str) -> str:
    """A list or a table as one line, without the marks of emphasis or footnotes."""
    text = FOOTNOTE.sub("", FOOTNOTE_MARK.sub("", text))
    return _EMPHASIS.sub(r"\2", _BULLETS_AND_BARS.sub(" · ", text)).strip(" ·")


def mentioning(request: PageRequest, entity: Entity) -> list[Fact]:
    view = request.view
    found = view.cached(("mentions", entity.key), lambda: passages_mentioning(view, entity.key))
    return [fact for fact in found if holds(request, fact)]


def backlinks(
    request: PageRequest, mentions: Sequence[Fact], most: int | None = _MOST_BACKLINKS
) -> Backlinks:
    """Those that mention it most often, in order of name."""
    counts = Counter(fact.subject for fact in mentions if not is_of_chapter(request.view, fact))
    known = request.view.entities.load(counts)
    owners = sorted((known[key] for key in counts), key=by_name)
    kept = {one.key for one in sorted(owners, key=lambda one: -counts[one.key])[:most]}
    return Backlinks([(one, counts[one.key]) for one in owners if one.key in kept], len(owners) - len(kept))


def mentions(request: PageRequest) -> PageContent:
    entity = request.entity(request.here.name)
    name, paged = entity.name(request.at), paginate(request, mentioning(request, entity), _PER_PAGE)
    parts = {
        "entity": entity,
        "paged": paged,
        "excerpts": excerpts(request, paged.items, name, entity.known_as.names),
    }
    linking = backlinks(request, mentioning(request, entity) if paged.number == 1 else [], most=None)
    return PageContent("mentions.html", f"Mentions of {name}", parts | {"backlinks": linking})
