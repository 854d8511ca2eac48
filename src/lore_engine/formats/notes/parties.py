"""Applies `notes.parties` in lore.yaml: who belongs to a group of the players' characters."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from lore_engine.formats.notes.inline import link_to
from lore_engine.formats.notes.meanings import is_under
from lore_engine.formats.notes.note import Note, name_of
from lore_engine.formats.notes.outline import Line, Scope
from lore_engine.model.claim import ID, NAME, TYPE, Claim, Terms
from lore_engine.model.config import Config
from lore_engine.model.names import slug

_MEMBER_OF = "MEMBER_OF"
_BULLET = re.compile(r"(?:[-*+]|\d+[.)]) +")
_NO_LONGER = re.compile(r"\b(?:former\w*|ex|left|retired|guest|was|once|until|no longer)\b", re.IGNORECASE)


def listed_first(note: Note) -> Iterator[tuple[str, Line]]:
    """Yields the links that a note lists before any heading or label of its own, each with its line."""
    has_begun = False
    for line in note.lines:
        text, links = line.inline.text, line.inline.links
        if not text or any(one.kind != "heading" or slug(one.name) != slug(note.name) for one in line.scope):
            continue
        item = _BULLET.sub("", text, count=1)
        name = name_of(links[0]) if links else ""
        if name and (item == name or (item != text and (item.startswith(name) or " " not in item))):
            has_begun = True
            yield from () if _NO_LONGER.search(item) else [(links[0], line)]
        elif has_begun or text.endswith(":"):
            return


def party_claims(
    note: Note, path: str, own_id: str, note_type: str, config: Config, terms_in: Callable[[Scope], Terms]
) -> Iterator[Claim]:
    folder = path.rpartition("/")[0]
    for party in config.spec.notes.parties:
        if not party.members and slug(party.note) == slug(note.name):
            for link, line in listed_first(note):
                terms = replace(terms_in(line.scope), relation=True)
                yield Claim(link_to(link, folder).reference, _MEMBER_OF, own_id, "", "", terms, line.number)
        elif config.ontology.is_a(note_type, "PlayerCharacter") and any(
            is_under(one, path) for one in party.members
        ):
            group = link_to(party.note, folder).reference if party.note else slug(party.name)
            yield Claim(own_id, _MEMBER_OF, group, "", "", replace(terms_in(()), relation=True), 1)
            said = ((ID, group), (NAME, party.name), (TYPE, "Party")) if party.name else ()
            yield from (Claim(group, key, text, "", "", terms_in(()), 1) for key, text in said)
