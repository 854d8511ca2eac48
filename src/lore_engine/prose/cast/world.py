"""The cast of a world's chapters, and what of it the world does not have yet."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from lore_engine.model.claim import ALIAS, NAME
from lore_engine.model.name_finder import name_words
from lore_engine.model.names import slug
from lore_engine.model.problem import LoreError
from lore_engine.model.words import WORD, word_list
from lore_engine.prose.cast.finder import UNTYPED, Known, Member, find_cast
from lore_engine.prose.cast.kinds import GROUP, PERSON, PLACE
from lore_engine.prose.cast.mentions import Paragraph
from lore_engine.queries.paging import Json
from lore_engine.queries.story.recap import last_words
from lore_engine.view.entity import Entity
from lore_engine.view.passages import passages_by_id
from lore_engine.view.story.scenes import address_of, text_of, witnessed
from lore_engine.view.view import View

_KINDS = {"Person": PERSON, "Creature": PERSON, "Location": PLACE, "Faction": GROUP, "Lineage": GROUP}
_SAMPLE = 2000
_NOT_ENGLISH = (
    "This book does not seem to be in English. Names are found by their capitals, and in Chinese by the verbs "
    "of speech, so check the list: some will be missing, and few are joined."
)


class WorldCast:
    """The cast of one setting's chapters and sessions, read through the author's view."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._entities: dict[str, Entity] = {}
        self._paragraphs = list(_paragraphs(view))
        if not self._paragraphs:
            raise LoreError("this world has no chapters; list the book under `chapters:` in lore.yaml")
        names = sorted({fact.value for predicate in (NAME, ALIAS) for fact in view.values_of(predicate)})
        self.members, self.questions = find_cast(self._paragraphs, self._look_up, names)

    def as_json(self) -> Json:
        questions = [
            {"name": self.name_of(member), "may_be": list(map(self.name_of, others))}
            for member, others in self.questions
        ]
        return {"cast": list(map(self._described, self.members)), "questions": questions, "notes": self.notes}

    def name_of(self, member: Member) -> str:
        return self._entities[member.known].name() if member.known else member.name

    @cached_property
    def notes(self) -> list[str]:
        sample = WORD.findall(" ".join(one.text for one in self._paragraphs[:_SAMPLE]).lower())[:_SAMPLE]
        is_english = sum(word in word_list("common") for word in sample) * 8 > len(sample)
        return [] if is_english else [_NOT_ENGLISH]

    def additions(self) -> list[dict[str, Any]]:
        """Returns the new members, and the new names of known ones, as a source file's `entities`."""
        items = (self._new_names(one) if one.known else self._new_entity(one) for one in self.members)
        return [item for item in items if item]

    def _look_up(self, name: str) -> Known | None:
        found = self._view.entities.matching(name) or self._view.entities.matching(f"the {name}")
        if not (found and found[0].defined and found[0].id):
            return None
        entity = self._entities.setdefault(found[0].id, found[0])
        types = entity.known_as.types
        kind = next((_KINDS[one] for one in types if one in _KINDS), "" if types else UNTYPED)
        # A name that several entities share is not for `cast` to give to one of them.
        return Known(found[0].id, kind if len(found) == 1 else "")

    def _described(self, member: Member) -> Json:
        name, entity = self.name_of(member), self._entities.get(member.known or "")
        scene = self._view.story.outline.at(self._paragraphs[member.paragraphs[0]].scene)
        return {
            "name": name,
            "aliases": [other for other in member.names if other != name],
            "type": (entity and entity.type()) or member.kind,
            "gender": (entity and self._stated_gender(entity)) or member.gender,
            "mentions": len(member.paragraphs),
            "first": scene and address_of(self._view, scene),
        } | ({"id": member.known} if member.known else {})

    def _stated_gender(self, entity: Entity) -> str | None:
        return next((one.value for one in self._view.values([entity.key]) if one.predicate == "gender"), None)

    def _new_entity(self, member: Member) -> dict[str, Any]:
        """A name that only secret text uses is secret. The main name makes the id, so it is an open one."""
        names = _distinct(list(member.names))
        hidden = [name for name in names if not self._is_open(member, name)]
        is_secret = hidden == names
        main = names[0] if is_secret else next(name for name in names if name not in hidden)
        aliases = [_marked(name, name in hidden and not is_secret) for name in names if name != main]
        item = {"name": main, "type": member.kind, "gender": member.gender, "aliases": aliases}
        return {key: value for key, value in (item | {"secret": is_secret}).items() if value}

    def _new_names(self, member: Member) -> dict[str, Any]:
        """A name that was joined by way of a secret one would give that away, and so is secret too."""
        entities, entity = self._view.entities, self._entities[member.known or ""]
        own = entity.known_as.names
        new = [name for name in _distinct([*own, *member.names]) if name not in own]
        new = [name for name in new if not any(one.defined for one in entities.matching(name))]
        hidden = {
            word for name in own if not entities.bears_in_public(entity, name) for word in name_words(name)
        }
        shown = {word for name in own if entities.bears_in_public(entity, name) for word in name_words(name)}

        def is_secret(name: str) -> bool:
            said = set(name_words(name))
            return bool(hidden and (said & (hidden - shown) or not said & shown)) or not self._is_open(
                member, name
            )

        aliases = [_marked(name, is_secret(name)) for name in new]
        item = {"id": member.known, "aliases": aliases}
        return item | ({"secret": True} if entities.is_secret(entity) else {}) if aliases else {}

    def _is_open(self, member: Member, name: str) -> bool:
        """Whether any public passage uses a name, alone or within a longer one."""
        uses = (own for longer, own in member.names.items() if name in longer)
        return any(self._paragraphs[paragraph].is_public for own in uses for paragraph in own)


def _paragraphs(view: View) -> Iterator[Paragraph]:
    outline = witnessed(view)
    for scene in outline.scenes:
        claims = text_of(scene)
        for claim, fact in zip(claims, passages_by_id(view, claims), strict=True):
            text = last_words(fact.value, outline.words_in(scene, claim))
            yield from (Paragraph(one, scene.index, fact.is_public) for one in text.split("\n\n"))


def _distinct(names: Sequence[str]) -> list[str]:
    """Returns the names without those that differ only in case or punctuation, which the world takes for one."""
    first: dict[str, str] = {}
    return [name for name in dict.fromkeys(names) if first.setdefault(slug(name), name) == name]


def _marked(name: str, is_secret: bool) -> Any:
    return {"value": name, "secret": True} if is_secret else name
