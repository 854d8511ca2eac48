"""A note's fields, as properties and relations."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lore_engine.formats.chunks import cut
from lore_engine.formats.notes.inline import is_picture, link_to
from lore_engine.formats.notes.note import Field, Value, date_in, name_of
from lore_engine.formats.notes.secrecy import key_audience, secrecy_under, strictest, undeclared_tier
from lore_engine.formats.notes.structure.claims import varied
from lore_engine.formats.notes.structure.relations import UNKNOWN_DATE
from lore_engine.formats.notes.structure.words import is_blank
from lore_engine.formats.secrecy.keys import within_json
from lore_engine.formats.yaml.entities import ClaimBuilder
from lore_engine.formats.yaml.fields import LONGEST_NAME, SYNONYMS
from lore_engine.formats.yaml.nodes import Node
from lore_engine.model.binding import name_in
from lore_engine.model.claim import (
    ALIAS,
    EXISTENCE,
    ID,
    NAME,
    OBSERVATION,
    RESERVED_PREFIX,
    Claim,
    Passage,
    Terms,
)
from lore_engine.model.config import Config
from lore_engine.model.config_sections import KeySpec
from lore_engine.model.image import Image, PictureFile
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import AUTHOR_ONLY

_PREDICATES = {"aliases": ALIAS, NAME: ALIAS, "observations": OBSERVATION} | {key: key for key in EXISTENCE}
_REMARK = re.compile(r"\([^()]*\)")
_LINK_OR_COMMENT = re.compile(r"\[\[|%%|<!--")


class Properties:
    """Turns the fields of one note into claims."""

    def __init__(self, entity_id: str, folder: str, config: Config, problems: Problems) -> None:
        self._id, self._folder, self._config, self._problems = entity_id, folder, config, problems

    def claims(self, field: Field, meaning: KeySpec, terms: Terms) -> Iterator[Claim]:
        key = meaning.property or field.key
        if snake(key).startswith(RESERVED_PREFIX):
            self._problems.warn(
                field.line, f'keys that begin "{RESERVED_PREFIX}" are reserved; rename "{key}"'
            )
        elif _holds_mappings(field.node) and not (predicate_of(key) in EXISTENCE and date_in(field.node)):
            yield from self._nested(key, field, terms)
        else:
            is_list = isinstance(field.node.value, list) or not (field.is_front_matter or field.label_form)
            if key == ALIAS and not field.is_front_matter and field.values[1:]:
                key = "aliases"  # Its quotes have already said which commas part them.
            for place, value in enumerate(field.values):
                for claim in self._said(key, value, meaning, terms, is_list):
                    yield claim._replace(item=place) if place and not field.is_front_matter else claim

    def _said(self, key: str, value: Value, meaning: KeySpec, terms: Terms, is_list: bool) -> Iterator[Claim]:
        predicate, text = predicate_of(key), value.text
        if predicate == ALIAS:
            # Obsidian once took commas in a lone value to part aliases, and vaults from then still have them.
            # Logseq's `alias::` does so still.
            is_whole = key != ALIAS and (is_list or snake(key) == NAME)
            names = [text] if is_whole else text.split(",")
            for name in filter(None, map(str.strip, names)):
                yield Claim(self._id, ALIAS, name[:LONGEST_NAME], "", "", terms, value.line)
        elif is_picture(text) and "\n" not in text:
            picture = PictureFile(text, self._folder, embedded=True)
            yield Image(picture, depicts=[self._id]).claim(value.line, terms)
        elif meaning.relation or (value.is_only_links and predicate not in (*EXISTENCE, OBSERVATION)):
            yield from self._relations(meaning.relation or key, value, meaning, terms)
            if value.links and not value.is_only_links:
                yield from self._passages(key, value, terms)
        elif value.links and predicate not in EXISTENCE:
            yield from self._passages(key, value, terms)
        else:
            if is_list and predicate not in (*EXISTENCE, OBSERVATION):
                terms = varied(terms, listed=True)
            yield Claim(self._id, predicate, text, "", "", terms, value.line)

    def _relations(self, relation: str, value: Value, meaning: KeySpec, terms: Terms) -> Iterator[Claim]:
        others = [link_to(target, self._folder).reference for target in _outside_remarks(value)]
        for place, other in enumerate(others or [value.text[:LONGEST_NAME]]):
            subject, target = (other, self._id) if meaning.inverse else (self._id, other)
            until = UNKNOWN_DATE if meaning.former else ""
            if not is_blank(name_in(other)):
                yield Claim(
                    subject, relation, target, "", until, varied(terms, relation=True), value.line, place
                )

    def _passages(self, key: str, value: Value, terms: Terms) -> Iterator[Claim]:
        """Yields text with links in it as passages, which are hidden along with what they link to."""
        links = [link_to(target, self._folder).reference for target in value.links]
        for start, end in cut(value.text):
            yield Passage(value.text[start:end].strip(), [key], links).claim(self._id, value.line, terms)

    def _nested(self, key: str, field: Field, terms: Terms) -> Iterator[Claim]:
        """`relations:`, a value that is dated or hidden, or any other mapping: all as in a YAML source."""
        found = Problems(self._problems.source)
        usual = SYNONYMS.get(snake(key), snake(key))
        known = usual if usual in ("relations", *_PREDICATES) else key
        builder = ClaimBuilder(found, Terms(), key_audience(self._config))
        claims = builder.definition(self._id, {known: field.node}, field.line)
        said = [claim for claim in claims if claim.predicate != ID]
        mistakes = [problem.message for problem in found.all()]
        mistakes += filter(None, (undeclared_tier(claim.terms.audience, self._config) for claim in said))
        if mistakes:
            self._problems.warn(field.line, f"`{key}` is kept as text for the author alone: {mistakes[0]}")
            text = json.dumps(field.node.plain(), ensure_ascii=False)
            yield Passage(text, [key]).claim(self._id, field.line, replace(terms, audience=AUTHOR_ONLY))
            return
        for claim in said:
            audience = strictest(terms.audience, claim.terms.audience)
            if not claim.terms.relation and self._may_hold_secret(claim):
                audience = AUTHOR_ONLY
            yield claim._replace(terms=replace(claim.terms, audience=audience, setting=terms.setting))

    def _may_hold_secret(self, claim: Claim) -> bool:
        """Whether any part of a mapping may be secret. It is stored whole, so all of it is then hidden."""
        of_key = secrecy_under(self._config).of_key
        has_secret_key = claim.terms.structured and within_json(claim.object, of_key)
        return bool(has_secret_key or _LINK_OR_COMMENT.search(claim.object))


def _outside_remarks(value: Value) -> Sequence[str]:
    """Returns a value's links, less any that stand only in a remark on another: `[[Odo]] (son of [[Gil]])`."""
    if value.is_only_links and "(" not in value.text:
        return value.links
    bare = _REMARK.sub("", value.text)
    aside = {link for link in value.links if name_of(link) in value.text and name_of(link) not in bare}
    return [link for link in value.links if link not in aside or "(" in link] or value.links


def predicate_of(key: str) -> str:
    return _PREDICATES.get(SYNONYMS.get(snake(key), snake(key)), key)


def _holds_mappings(node: Node) -> bool:
    parts = node.value if isinstance(node.value, list) else [node]
    return any(isinstance(part.value, dict) for part in parts)
