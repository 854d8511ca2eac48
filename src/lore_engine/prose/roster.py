"""The cast so far: canon's entities, and the names and scene keys that wait for review."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from lore_engine.model.claim import ALIAS, ID, NAME, SCENE_KEY, TYPE, Claim
from lore_engine.model.name_finder import name_words
from lore_engine.model.words import folded_words, word_list
from lore_engine.prose.drafts.text import is_person, name_index, personal_words
from lore_engine.queries.paging import Json
from lore_engine.story.scene import Scene
from lore_engine.story.telling.records import Stated
from lore_engine.time.date import DateError
from lore_engine.view.entity import Entity
from lore_engine.view.family import gender_named, stated_genders
from lore_engine.view.view import View

GENDER = "gender"
_NAMING_KEYS = ("narrator", "pov", "present", "where")
_MOST_SHOWN = 60


@dataclass(eq=False)
class Member:
    """One of the cast, with all their names, the main one first. `entity` is None until they are in canon."""

    id: str
    names: list[str]
    types: Sequence[str] = ()
    gender: str = ""
    entity: Entity | None = None

    @property
    def name(self) -> str:
        return self.names[0]

    def as_json(self) -> Json:
        said = {"name": self.name, "type": next(iter(self.types), ""), "aliases": self.names[1:]}
        return {key: value for key, value in said.items() if value}


@dataclass
class Roster:
    """Finds the cast by name, so that a newcomer of one chapter is the same person in the next."""

    view: View
    _members: dict[str, Member] = field(default_factory=dict)
    _waiting: dict[tuple[str, ...], list[Member]] = field(default_factory=lambda: defaultdict(list))
    """The bearers of each name that canon does not have yet."""
    _keys: dict[int, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))

    @classmethod
    def of_proposals(cls, view: View, waiting: Iterable[Sequence[Claim]]) -> "Roster":
        roster = cls(view)
        for claims in waiting:
            roster._take_in(claims)
        return roster

    def _take_in(self, claims: Sequence[Claim]) -> None:
        """Adds what one waiting proposal says of names and scenes."""
        if defined := next((one.object for one in claims if one.predicate == ID), ""):
            said: dict[str, list[str]] = defaultdict(list)
            for claim in claims:
                said[claim.predicate].append(claim.object)
            known = [self.of(one) for one in self.view.entities.matching(defined) if one.defined]
            if known or said[NAME]:
                gender = gender_named("".join(said[GENDER]))
                member = known[0] if known else Member(defined, [], said[TYPE], gender)
                member = self.add(member, [*said[NAME], *said[ALIAS]])
                member.types, member.gender = member.types or said[TYPE], member.gender or gender
        for stated in (Stated.stored(one.object) for one in claims if one.predicate == SCENE_KEY):
            with suppress(DateError):  # The scene has been deleted since.
                for scene in self.view.story.outline.find(stated.target):
                    self.list_in(scene, stated.key, stated.text)

    def add(self, member: Member, names: Iterable[str]) -> Member:
        member = self._members.setdefault(member.id, member)
        for name in names:
            member.names += [name] * (name not in member.names)
            bearers = self._waiting[tuple(name_words(name))]
            bearers += [member] * (member not in bearers)
        return member

    def list_in(self, scene: Scene, key: str, name: str) -> None:
        if key in _NAMING_KEYS:
            self._keys[scene.index].append((key, name))

    def of(self, entity: Entity) -> Member:
        if (own := entity.known_as.ids[0]) not in self._members:
            names = list(dict.fromkeys([entity.name(), *entity.known_as.names]))
            gender = next((one.gender for one in stated_genders(self.view.values([entity.key]))), "")
            types = [dated.text for dated in entity.types]
            self._members[own] = Member(own, names, types, gender, entity)
        return self._members[own]

    def called(self, name: str) -> list[Member]:
        """Returns those who have just this name. Canon's bearers outrank any that wait."""
        bare = " ".join(name_words(name))
        found = (
            one for written in (name, bare, f"the {bare}") for one in self.view.entities.matching(written)
        )
        members = list(dict.fromkeys(self.of(one) for one in found if one.defined))
        by_id = [self._members[name]] if name in self._members else []
        return members or list(self._waiting.get(tuple(name_words(name)), by_id))

    def with_words(self, words: Sequence[str]) -> list[Member]:
        """Returns those who have a name with all these words."""
        if not words:
            return []
        index = name_index(self.view)
        names = (one for one in index.with_word.get(words[0], []) if set(words) <= set(personal_words(one)))
        entities = (
            self.view.entities[key] for key in sorted({k for one in names for k in index.entity_keys[one]})
        )
        waiting = (
            one for name, bearers in self._waiting.items() if set(words) <= set(name) for one in bearers
        )
        return list(dict.fromkeys([*(self.of(one) for one in entities if one.defined), *waiting]))

    def is_person(self, member: Member) -> bool:
        if member.entity:
            return is_person(self.view, member.entity)
        return self.view.ontology.fits(member.types, ["Person"])

    def keys_of(self, scene: Scene) -> Iterator[tuple[str, str]]:
        """Yields the keys by which a scene names anyone, with each name: canon's first."""
        said = [("narrator", scene.narrator), ("pov", scene.pov), ("where", scene.where)]
        said += (("present", one) for one in scene.present)
        yield from ((key, one.text) for key, one in said if one)
        yield from self._keys.get(scene.index, ())

    def voice_of(self, scene: Scene) -> str:
        """Returns who says `I` in a scene's narration, if that is known."""
        first = dict(reversed(list(self.keys_of(scene))))
        return first.get("narrator") or first.get("pov", "")

    def bearing_on(self, text: str) -> list[Member]:
        """Returns those whom a text may name, to be shown to a model. Those with a whole name in it come first."""
        words = dict.fromkeys(folded_words(text))
        telling = (word for word in words if word not in word_list("common"))
        found = dict.fromkeys(one for word in telling for one in self.with_words([word]))
        ranked = sorted(found, key=lambda one: not any(words.keys() >= {*name_words(n)} for n in one.names))
        return ranked[:_MOST_SHOWN]
