"""Resolves the names in a candidate, and checks that the text has them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.model.name_finder import name_words
from lore_engine.model.words import word_list
from lore_engine.prose.drafts.text import personal_words
from lore_engine.prose.excerpts import text_of_scene
from lore_engine.prose.extractor import DroppedError, Reason
from lore_engine.prose.guards.names import bearers, in_full, is_called, newcomer, untitled
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.prose.roster import Member, Roster
from lore_engine.story.scene import Scene
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_FIRST_PERSON = ("i", "me", "myself", "我", "私")
_UNSPACED_PRONOUN = re.compile("[我你您他她它私僕俺彼]")
_MISS = re.compile(r"miss (\S+)", re.IGNORECASE)


class Party(NamedTuple):
    """A claim's subject or object. `reference` is what the claim calls it; `member` is None if it is new."""

    reference: str
    types: Sequence[str]
    member: Member | None
    is_masked: bool = False
    """Whether the quote uses part of a secret name. Unlike the whole name, that does not hide the passage."""

    @property
    def entity(self) -> Entity | None:
        return self.member.entity if self.member else None


class PartyFinder:
    """Resolves names for one passage, in its scene if it has one. A failure raises `DroppedError`."""

    def __init__(self, roster: Roster, passage: QuoteMatcher, scene: Scene | None) -> None:
        self._roster, self._view, self._passage, self._scene = roster, roster.view, passage, scene

    def quoted(self, name: str, kind: str, quote: QuoteMatcher) -> Party:
        """Returns a party that the quote names, or has a pronoun for. `kind` is a guess at its type."""
        party = self.meant(name, kind)
        names = [party.reference, name, *(party.member.names if party.member else ())]
        names = [one for one in names if one.lower() not in word_list("pronouns")]
        is_named = any(self._is_named(party, one, quote) for one in names)
        if not (is_named or (_has_a_pronoun(quote) and self._is_at_hand(party))):
            raise DroppedError(
                Reason.PARTY_NOT_NAMED, f'it has neither "{name}" nor a pronoun for someone in the scene'
            )
        entity = party.entity
        return party._replace(is_masked=bool(entity and _is_masked(self._view, entity, quote, self._passage)))

    def meant(self, name: str, kind: str) -> Party:
        """Returns the member of the cast whom a name means, or else a newcomer whom the text names."""
        if name.lower() in word_list("pronouns") or name in _FIRST_PERSON:
            name = self._antecedent(name)
        is_person = self._view.ontology.is_a(kind, "Person")
        whole = in_full(name, self._passage) if is_person else untitled(name)
        found = self._roster.called(name) or bearers(self._roster, whole) or bearers(self._roster, name)
        if found:
            member = self._one_of(found, name, kind)
            return Party(_reference(self._view, member), member.types, member)
        self._refuse_a_likely_double(whole)
        spellings = (newcomer(self._roster, whole, kind, text) for text in self._texts)
        if written := next(filter(None, spellings), ""):
            return Party(written, [self._view.ontology.type(kind)] if kind else [], None)
        raise DroppedError(Reason.PARTY_NOT_NAMED, f'"{name}" is neither in the cast nor a name in the text')

    @property
    def _texts(self) -> list[QuoteMatcher]:
        return [self._passage, *([text_of_scene(self._view, self._scene)] if self._scene else [])]

    def _listed(self) -> list[Member]:
        keys = self._roster.keys_of(self._scene) if self._scene else ()
        return [member for _, name in keys for member in self._roster.called(name)]

    def _antecedent(self, pronoun: str) -> str:
        """Returns the name for a pronoun: the narrator's for `I`, and else that of the only person at hand."""
        if pronoun.lower() in _FIRST_PERSON:
            names = {self._roster.voice_of(self._scene) if self._scene else ""} - {""}
        else:
            named = (
                one for one in self._roster.bearing_on(self._passage.text) if self._is_in(one, self._passage)
            )
            names = {one.name for one in (*named, *self._listed()) if self._roster.is_person(one)}
        if len(names) != 1:
            raise DroppedError(Reason.PARTY_NOT_NAMED, f'write the name of whoever "{pronoun}" is')
        return names.pop()

    def _one_of(self, found: list[Member], name: str, kind: str) -> Member:
        ontology = self._view.ontology
        if len(found) > 1 and kind:
            found = [one for one in found if any(ontology.is_a(own, kind) for own in one.types)] or found
        if len(found) > 1:
            found = [one for one in found if any(map(self._passage.spelling_of, one.names))] or found
        if len(found) > 1:
            raise _ambiguity(name, found)
        return found[0]

    def _refuse_a_likely_double(self, name: str) -> None:
        """In a story, `Miss Vale` is most likely a Vale who is already known by her first name."""
        if self._scene and (title := _MISS.fullmatch(name)):
            family = self._roster.with_words(name_words(title[1]))
            if likely := [one for one in family if one.gender != "male" and is_called(one, "miss")]:
                raise _ambiguity(name, [one for one in likely if self._roster.is_person(one)] or likely)

    def _is_at_hand(self, party: Party) -> bool:
        member = party.member
        return (
            not member or member in self._listed() or any(self._is_in(member, text) for text in self._texts)
        )

    def _is_in(self, member: Member, text: QuoteMatcher) -> bool:
        party = Party(member.name, member.types, member)
        return any(self._is_named(party, name, text) for name in member.names)

    def _is_named(self, party: Party, name: str, quote: QuoteMatcher) -> bool:
        """Whether the quote has the whole name, or a part of it that can mean nobody else."""
        if newcomer(self._roster, name, next(iter(party.types), ""), quote) or quote.spelling_of(name):
            return True
        own, passage = set(personal_words(name)), self._passage
        own.update(title for title in ("miss", "ms") if passage.spelling_of(f"{title} {name}"))
        for part in (words for words in quote.names if set(words) <= own):
            if any(set(part) <= set(other) and not set(other) <= own for other in passage.names):
                continue
            if passage.spelling_of(name) or self._roster.with_words(part) == [party.member]:
                return True
        return False


def _ambiguity(name: str, members: Sequence[Member]) -> DroppedError:
    choices = " or ".join(f'"{one.name}"' for one in members[:6])
    return DroppedError(Reason.AMBIGUOUS_NAME, f'for "{name}" write {choices}, or introduce someone new')


def _has_a_pronoun(quote: QuoteMatcher) -> bool:
    return any(word in word_list("pronouns") for word in quote.words) or bool(
        _UNSPACED_PRONOUN.search(quote.text)
    )


def _is_masked(view: View, entity: Entity, quote: QuoteMatcher, passage: QuoteMatcher) -> bool:
    names = entity.known_as.names
    plain = [
        name for name in names if passage.spelling_of(name) or view.entities.bears_in_public(entity, name)
    ]
    open_words = {word for name in plain for word in name_words(name)}
    secret_words = {word for name in names for word in personal_words(name)} - open_words
    return not secret_words.isdisjoint(quote.words)


def _reference(view: View, member: Member) -> str:
    """Returns the name, which is easier to review, if that is public and unique; else the id."""
    entity, name = member.entity, member.name
    if not entity:
        return name
    is_plain = view.entities.matching(name) == [entity] and view.entities.bears_in_public(entity, name)
    return name if is_plain else entity.known_as.ids[0]
