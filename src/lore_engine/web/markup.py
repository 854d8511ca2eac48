"""Lore's own text as HTML. Markdown is honoured; HTML and pictures in it stay text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from lore_engine.formats.notes.inline import read_links
from lore_engine.model.name_finder import NameFinder
from lore_engine.model.words import UNSPACED
from lore_engine.view.entity import Entity
from lore_engine.web.request import PageRequest

_SHORTEST_NAME = 3
_ARTICLE = "the "
_WIKILINK = re.compile(r"\[\[[^\[\]\n]+\]\]")
_TABLE = re.compile(r"^(\|.*\|)\n(?!\|[ :|-]+\|$)((?:\|.*\|(?:\n|$))+)", re.MULTILINE)


class Linker:
    """Links the first mention of each of some entities."""

    def __init__(self, request: PageRequest, entities: Iterable[Entity]) -> None:
        self._visit = request
        self._unlinked = {entity.key: entity for entity in entities if entity.id}

    def prose(self, text: str) -> Markup:
        text = _TABLE.sub(_with_rule, self._without_wikilinks(text))
        return Markup(_MARKDOWN.render(text, {"linker": self}))

    def line(self, text: str) -> Markup:
        """Links a value that is not Markdown, so its asterisks and underscores stay."""
        return self.linked(self._without_wikilinks(text))

    def linked(self, text: str) -> Markup:
        html, done = Markup(), 0
        for start, end, entity in sorted(self._mentions(text), key=lambda found: (found[0], -found[1])):
            if start >= done and entity.key in self._unlinked:
                del self._unlinked[entity.key]
                link = Markup('<a href="{}">{}</a>').format(self._visit.href(entity), text[start:end])
                html, done = html + text[done:start] + link, end
        return html + text[done:]

    def unnamed_in(self, text: str) -> list[Entity]:
        named = {entity.key for _, _, entity in self._mentions(text)}
        return [entity for key, entity in self._unlinked.items() if key not in named]

    def _mentions(self, text: str) -> Iterator[tuple[int, int, Entity]]:
        by_name: dict[str, list[Entity]] = defaultdict(list)
        for entity in self._unlinked.values():
            for name in entity.known_as.names:
                if len(name) >= _SHORTEST_NAME or not name.isascii():
                    by_name[name].append(entity)
        for found in _finder(frozenset(by_name)).find(text) if by_name else ():
            for name in sorted(found.names, key=lambda name: (-len(name), name)):
                article = name[: len(_ARTICLE)].lower()
                has_article = article == _ARTICLE and text[: found.start].lower().endswith(_ARTICLE)
                start = found.start - len(_ARTICLE) * has_article
                yield from ((start, found.end, entity) for entity in by_name[name])

    def _without_wikilinks(self, text: str) -> str:
        def shown(written: re.Match[str]) -> str:
            link = read_links(written[0])
            found = self._visit.view.entities.matching(link.links[0]) if link.links else []
            if len(found) == 1 and found[0].id:
                known_as = found[0].known_as._replace(names=[link.text])
                self._unlinked[found[0].key] = found[0]._replace(known_as=known_as)
            return link.text

        return _WIKILINK.sub(shown, text)


@lru_cache(maxsize=64)
def _finder(names: frozenset[str]) -> NameFinder:
    return NameFinder(names)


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


def _text(_renderer: Any, tokens: Sequence[Token], place: int, _options: Any, given: Any) -> str:
    # Links do not nest.
    depth = sum(token.nesting for token in tokens[:place] if token.tag == "a")
    return str(escape(tokens[place].content) if depth else given["linker"].linked(tokens[place].content))


def _bare(_renderer: Any, tokens: Sequence[Token], place: int, _options: Any, _given: Any) -> str:
    """A table cell's tag with no alignment, which would be an inline style that the pages forbid."""
    return f"<{tokens[place].tag}>"


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return url.lower().startswith(("https://", "http://", "mailto:"))


_MARKDOWN = _Markdown("js-default", {"breaks": True}).disable(["image", "code", "heading", "lheading"])
_MARKDOWN.add_render_rule("text", _text)
_MARKDOWN.add_render_rule("th_open", _bare)
_MARKDOWN.add_render_rule("td_open", _bare)
