"""Lore's own text as HTML, with its names linked or the words of a search marked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from markupsafe import Markup

from lore_engine.formats.notes.inline import read_links
from lore_engine.model.binding import Link, name_in
from lore_engine.model.name_finder import name_words
from lore_engine.model.words import UNSPACED
from lore_engine.view import passages
from lore_engine.view.entity import Entity
from lore_engine.web.notes.markdown import Element, Renderer, element, link, without_marks
from lore_engine.web.notes.names import Named, names_in
from lore_engine.web.request import PageRequest

_WIKILINK = re.compile(r"\[\[[^\[\]\n]+\]\]")
_HIGHLIGHT = re.compile(r"==(\S(?:[^=\n]*\S)?)==")
_TABLE = re.compile(r"^(?<!\|\n)(\|.*\|)\n(?!\|[ :|-]+\|$)((?:\|.*\|(?:\n|$))+)", re.MULTILINE)


class Linker:
    """Links every `[[link]]`, and the first mention of each of some entities but the one that a text is `about`."""

    def __init__(self, request: PageRequest, entities: Iterable[Entity], about: Entity | None = None) -> None:
        self._request, self._about = request, about
        self._entities: dict[int, Entity] = {}
        self._bearers: dict[str, dict[int, Entity]] = defaultdict(dict)
        self._linked = {about.key} if about else set()
        self._offered: set[str] = set()
        self.renderer = Renderer(self.linked)
        self._add([*entities, *filter(None, [about])])

    def prose(self, text: str) -> Markup:
        """Renders Markdown as its author wrote it."""
        text = _TABLE.sub(_with_rule, self._with_links_marked(text))
        text = _HIGHLIGHT.sub(lambda found: found[1].join(self.renderer.marks(element("mark"))), text)
        return self.renderer.blocks(text)

    def line(self, text: str) -> Markup:
        """Links a value that is not Markdown, so its asterisks and underscores stay. It may name any entity."""
        bearers = self._request.view.entities.bearing(passages.names_in(text)).values()
        known = set(self._bearers)
        # One whom the page is already tied to is likelier meant than a namesake.
        self._add(one for each in bearers for one in each if known.isdisjoint(one.known_as.names))
        return self.renderer.line(self._with_links_marked(text))

    def linked(self, text: str) -> Markup:
        html, done = Markup(), 0
        for start, end, name in _names_in(text, self._names):
            if start >= done and (href := self._first_link(name)):
                html += text[done:start] + Markup('<a href="{}">{}</a>').format(href, text[start:end])
                done = end
        return html + text[done:]

    def link_to(self, reference: str, meant: Sequence[Entity], anchor: str = "") -> Element:
        """The element for a written link: to the one entity that is `meant`, or else to a choice among them."""
        meant = meant or self._called(name_in(reference))
        if len(meant) > 1:
            return link(self._request.to("entity", name_in(reference)))
        self._linked.update(one.key for one in meant)
        href = self._request.href(meant[0]) if meant else None
        return link(href and href + anchor)

    def unnamed_in(self, text: str) -> list[Entity]:
        """The entities that have been given no link, and that a text does not name either."""
        bearers = (self._bearers[found] for found in self._bearers if found in text)
        named = {key for each in bearers for key in each}
        return [entity for key, entity in self._entities.items() if key not in named | self._linked]

    def _called(self, name: str) -> list[Entity]:
        """The one entity that a link to no note plainly means, as `[[Old Mill]]` does The Old Mill."""
        alike = (each for known, each in self._bearers.items() if name_words(known) == name_words(name))
        found = {key: entity for each in alike for key, entity in each.items()}
        return list(found.values()) if len(found) == 1 else []

    def _add(self, entities: Iterable[Entity]) -> None:
        for entity in entities:
            if entity.id:
                self._entities[entity.key] = entity
                for name in entity.known_as.names:
                    self._bearers[name][entity.key] = entity
        self._names = frozenset(self._bearers)

    def _first_link(self, name: str) -> str | None:
        """Where a name leads, unless it has had its link. A shared one is taken for a bearer who has."""
        bearers = self._bearers[name]
        if name in self._offered or not self._linked.isdisjoint(bearers):
            return None
        if len(bearers) > 1:
            self._offered.add(name)
            return self._request.to("entity", name)
        self._linked.update(bearers)
        return self._request.href(*bearers.values())

    def _with_links_marked(self, text: str) -> str:
        def marked(written: re.Match[str]) -> str:
            found = read_links(written[0])
            if not found.links:
                return found.text
            reference = Link(found.links[0]).reference
            meant = self._request.view.entities.matching(reference)
            return found.text.join(self.renderer.marks(self.link_to(reference, meant)))

        return _WIKILINK.sub(marked, without_marks(text))


@lru_cache(maxsize=2**15)
def _names_in(text: str, names: frozenset[str]) -> Sequence[Named]:
    """A site shows one passage on many pages, and at many chapters."""
    return tuple(names_in(text, names))


def _with_rule(table: re.Match[str]) -> str:
    """Puts back the rule under a table's headings, which a passage drops because it has no words."""
    heading, rows = table.groups()
    return f"\n{heading}\n{'|-' * (heading.count('|') - 1)}|\n{rows}\n"


def highlighted(text: str, wanted: Sequence[str]) -> Markup:
    """The text as HTML, with a mark on each word that begins with a wanted one."""
    stems = "|".join(
        re.escape(word) if UNSPACED.match(word) else rf"\b{re.escape(word)}\w*" for word in wanted if word
    )
    parts = re.split(f"({stems})", text, flags=re.IGNORECASE) if stems else [text]
    return Markup().join(
        Markup("<mark>{}</mark>").format(part) if place % 2 else part for place, part in enumerate(parts)
    )
