"""Works out the relations that a note's entries state, given what their keys mean."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lore_engine.formats.notes.meanings import first_fitting
from lore_engine.formats.notes.outline import Scope
from lore_engine.formats.notes.structure.entries import Entry, Title
from lore_engine.formats.notes.structure.items import Item, items_in, span_in
from lore_engine.formats.notes.structure.labels import has_statblock, scope_of
from lore_engine.formats.notes.structure.words import (
    WORDS,
    has_any,
    has_only,
    is_doubtful,
    is_possessive,
    words_of,
)
from lore_engine.model.binding import Link
from lore_engine.model.config_sections import KeySpec
from lore_engine.model.names import slug
from lore_engine.model.ontology import Ontology

UNKNOWN_DATE = "unknown"
_MEMBERS = "members"
# In a list of these, a label such as `Quartermaster` is a title, and leaves the list's meaning as it is.
_ROSTERS = ("HAS_MEMBER", "EMPLOYS", "HOME_OF", "KNOWS")
# These go with being on a roster, and are the only roles that a name in a group's or a place's note can have.
_OFFICES = ("LED_BY", "RULED_BY", "FOUNDED_BY", "OWNED_BY", "HAS_CAPITAL")
_STANCES = ("ALLIED_WITH", "ENEMY_OF", "RIVAL_OF", "FRIEND_OF")
_BY_BIRTH, _KIN = ("PARENT_OF", "SIBLING_OF"), "RELATED_TO"
_RANKS = frozenset(("captain", "commander", "general", "chief", "head", "lord", "lady", "master", "boss"))
_RELATIONSHIPS = frozenset(("relation", "relationship", "diplomacy", "connection", "tie", "bond", "politic"))
_COMPANY = frozenset(("family", "friend", "ally", "enemy", "rival", "people", "npc"))
_LARGEST_FIRST = (("Plane",), ("Continent",), ("Nation", "Kingdom", "Region"), ("Settlement",), ("Building",))
_NOT_TITLES = frozenset(("enemy", "rival", "prisoner", "captive", "guest", "client", "victim", "ally"))


class Sense(NamedTuple):
    """A key, with the meaning that it has between two types."""

    key: str
    meaning: KeySpec
    subject_type: str
    is_turned: bool = False
    """Whether the key is a word for the note's own subject, as in `[[Tidewatch]] (leader)`."""


class Statement(NamedTuple):
    """A relation that a note states. `subject` is a link's target, or empty for the note's own subject."""

    sense: Sense
    subject: str
    target: str
    line: int
    scope: Scope = ()
    valid_from: str = ""
    valid_until: str = ""
    under: Sequence[Sense] = ()
    """For a role in brackets: the keys that it stands under, without which it would not be read."""


@dataclass(frozen=True)
class RelationReader:
    """Reads the relations of one note. Whatever could mean something else is left as a link."""

    name: str
    note_type: str
    ontology: Ontology
    meanings: Callable[[str], Sequence[KeySpec]]
    type_of: Callable[[str], str | None]
    """The type of the note that a link leads to: empty if it has none, and None if there is no such note."""
    is_date: Callable[[str], bool]

    def statements(self, entries: Sequence[Entry]) -> Iterator[Statement]:
        for entry in entries:
            titles = [title.text for title in entry.over]
            is_anothers = entry.form == "code" and not has_statblock(self.note_type, self.ontology)
            if is_anothers or any(map(is_doubtful, (entry.label, *titles))):
                continue
            if entry.label and entry.over and entry.over[-1].link:
                yield from self._about_another(entry)
            elif (context := self._context(entry)) is not None:
                is_a_bearing = has_any(entry.label, WORDS.compass) and has_only(entry.label, WORDS.compass)
                yield from self._about_note(entry._replace(label="") if is_a_bearing else entry, *context)

    def sense(self, key: str, subject_type: str, target_type: str) -> Sense | None:
        """Returns the first of a key's meanings that is a relation which the two types can have."""
        possible = (one for one in self.meanings(key) if self._can_hold(one, subject_type, target_type))
        meaning = first_fitting(possible, subject_type, lambda: target_type, self.ontology)
        return Sense(key, meaning, subject_type) if meaning and meaning.relation else None

    def _can_hold(self, meaning: KeySpec, subject_type: str, target_type: str) -> bool:
        if not meaning.relation:
            return True
        relation, is_inverse = self.ontology.relation(meaning.relation)
        ends = [subject_type, target_type][:: -1 if is_inverse != meaning.inverse else 1]
        sizes = [self._size(end) for end in ends]
        if relation.spec.inside and min(sizes) >= 0 and sizes[0] < sizes[1]:
            return False
        wanted = relation.spec.subjects, relation.spec.objects
        return all(self.ontology.fits([end], types) for end, types in zip(ends, wanted, strict=True))

    @property
    def _is_a_being(self) -> bool:
        return any(self.ontology.is_a(self.note_type, kind) for kind in ("Person", "Creature"))

    def _size(self, type_name: str) -> int:
        kinds = self.ontology.ancestry(type_name)
        return next((size for size, alike in enumerate(_LARGEST_FIRST) if set(alike) & set(kinds)), -1)

    def _context(self, entry: Entry) -> tuple[str, bool] | None:
        """Returns the key that an entry stands under, and whether a title between says that it is over.

        None means that it stands under a subject of its own.
        """
        over, is_former = list(entry.over), False
        while over and over[-1].text and not over[-1].link and has_only(over[-1].text, WORDS.former):
            is_former |= has_any(over.pop().text, WORDS.former)
        if not over:
            return "", is_former
        *outer, last = over
        if last.link or not last.text or not all(title.is_section for title in outer):
            return None
        is_former |= any(has_any(title.text, WORDS.former) for title in outer)
        return (_MEMBERS if self._is_own_name(last) else last.text), is_former

    def _is_own_name(self, title: Title) -> bool:
        return title.is_lead and slug(title.text).removeprefix("the_") == slug(self.name).removeprefix("the_")

    def _about_another(self, entry: Entry) -> Iterator[Statement]:
        """Reads a labelled value in a row or a section that is headed by a link."""
        subject = entry.over[-1].link
        if not self.meanings(entry.label) or any(has_any(one.text, WORDS.former) for one in entry.over[:-1]):
            return
        subject_type = self.type_of(subject)
        if subject_type and not self.ontology.is_a(subject_type, "Event"):
            for item, target_type in self._items(entry, subject):
                if sense := self.sense(entry.label, subject_type, target_type):
                    yield from self._dated(sense, item, entry, subject=subject)

    def _about_note(self, entry: Entry, heading: str, is_former: bool) -> Iterator[Statement]:
        is_relationships = has_any(heading, _RELATIONSHIPS)
        has_roles = is_relationships or (self._is_a_being and has_any(heading, _COMPANY))
        if not (self.meanings(entry.label) or self.meanings(heading) or has_roles):
            return
        for item, target_type in self._items(entry, self.name):
            listed = self.sense(heading, self.note_type, target_type)
            own = self.sense(entry.label, self.note_type, target_type)
            if own and not (entry.is_about_note or _means(listed) in _ROSTERS or is_relationships):
                continue
            if entry.label and (not own or _means(own) in _OFFICES):
                listed = self._roster(heading, entry.label, target_type, is_office=bool(own))
            elif own:
                listed = None
            senses = list(filter(None, (own, listed)))
            roles = (
                list(self._roles(item, target_type, senses, has_roles)) if senses or not entry.label else []
            )
            is_over = (
                is_former or bool(listed and listed.meaning.former) or has_any(entry.label, WORDS.former)
            )
            for sense in senses:
                if all(self._go_together(sense, role) for role in roles):
                    yield from self._dated(sense, item, entry, is_over)
            for role in roles:
                stated = self._dated(role, item, entry, is_over and _means(role) in _OFFICES, is_role=True)
                yield from (one._replace(under=senses) for one in stated)

    def _items(self, entry: Entry, subject: str) -> Iterator[tuple[Item, str]]:
        """Yields what an entry names, with its type. A name that is not linked must be that of a typed note."""
        for item in items_in(entry.value, entry.remarks):
            target_type = self.type_of(item.target)
            if (item.is_linked or target_type) and slug(Link(item.target).name) != slug(Link(subject).name):
                yield item, target_type or ""

    def _roster(self, heading: str, label: str, target_type: str, is_office: bool) -> Sense | None:
        """Returns what a heading says of someone who is listed under it with a title."""
        words = words_of(label)
        is_title = is_office or not (
            self.meanings(label) or has_any(label, _NOT_TITLES) or (words and words[-1] in WORDS.prepositions)
        )
        if not (is_title and self.ontology.fits([target_type], ["Person", "Creature"])):
            return None
        rosters = (one for one in self.meanings(heading) if one.relation in _ROSTERS)
        possible = (one for one in rosters if self._can_hold(one, self.note_type, target_type))
        meaning = first_fitting(possible, self.note_type, lambda: target_type, self.ontology)
        return Sense(heading, meaning, self.note_type) if meaning else None

    def _roles(self, item: Item, target_type: str, senses: Sequence[Sense], is_free: bool) -> Iterator[Sense]:
        """Yields the meanings of an item's remarks, such as `son`."""
        if not (senses or is_free):
            return
        for remark in item.remarks:
            if any(_means(sense) == "MEMBER_OF" for sense in senses) and self._is_a_being:
                office = self.sense(remark, target_type or "Faction", self.note_type)
                if office and _means(office) in _OFFICES and not has_any(remark, _RANKS):
                    yield office._replace(is_turned=True)
                    continue
            role = self.sense(remark, self.note_type, target_type)
            is_office = _means(role) in _OFFICES
            if role and (
                not is_office if self._is_a_being else is_free or (is_office and not has_any(remark, _RANKS))
            ):
                yield role

    @staticmethod
    def _go_together(sense: Sense, role: Sense) -> bool:
        """Whether a list's meaning still holds of an item with a role: an enemy may be a brother too."""
        return _means(role) in _OFFICES or (_means(sense) in _STANCES and _means(role) not in _STANCES)

    def _dated(
        self,
        sense: Sense,
        item: Item,
        entry: Entry,
        is_over: bool = False,
        is_role: bool = False,
        subject: str = "",
    ) -> Iterator[Statement]:
        """Yields a statement with the dates that its remarks give, unless they put it in doubt."""
        relation = self.ontology.relation(sense.meaning.relation)[0]
        if relation.name in _BY_BIRTH and any(has_any(remark, WORDS.not_by_birth) for remark in item.remarks):
            return
        if relation.name == _KIN and any(map(is_possessive, item.remarks)):
            return  # Under `Family`, "her father's confessor" is none of it.
        start = end = ""
        # Beside a parent or a founder, two dates are those of a life.
        if relation.spec.needs_existence != "neither":
            start, end = span_in(item.remarks, self.is_date)
            pasts = [one for one in item.remarks if WORDS.former.intersection(words_of(one)[:1])]
            is_over |= sense.meaning.former or any(self._ends(one, sense, is_role) for one in pasts)
            if pasts and not (is_over or end or is_role) and _means(sense) in (*_ROSTERS[:2], *_OFFICES):
                return  # A "former captain" on a roster may have left it, or only changed rank.
        end = end or (UNKNOWN_DATE if is_over else "")
        yield Statement(sense, subject, item.target, entry.line, scope_of(item, entry), start, end)

    def _ends(self, remark: str, sense: Sense, is_role: bool) -> bool:
        """Whether a remark such as `former member` is about this relation."""
        if has_only(
            remark, WORDS.former | {"member"} | {word.removesuffix("s") for word in words_of(sense.key)}
        ):
            return True
        return not is_role and _means(sense) in ("MEMBER_OF", "EMPLOYED_BY", "LIVES_IN", "SERVES")


def _means(sense: Sense | None) -> str:
    return sense.meaning.relation if sense and not sense.meaning.inverse else ""
