"""Finds the cast in a book's paragraphs: each member's names, and the questions that the text leaves open."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from lore_engine.model.name_finder import NameFinder, is_everyday
from lore_engine.model.names import slug
from lore_engine.model.words import UNSPACED
from lore_engine.prose.cast import bare_surnames, given_names, other_names, surnames
from lore_engine.prose.cast.chinese import speakers_in
from lore_engine.prose.cast.company import Company
from lore_engine.prose.cast.english import MISS, MR, words
from lore_engine.prose.cast.kinds import GROUP, PERSON, PLACE, kinds_of, takes_article
from lore_engine.prose.cast.mentions import Paragraph, mentions_in
from lore_engine.prose.cast.names import Character, Name, parsed
from lore_engine.prose.cast.usage import Cue, Usage, usages_of

UNTYPED = "untyped"
_WELL_KNOWN = 10
_LONG_BOOK = 300
"""In a book of more paragraphs than this, a name that is used once, with no title, is passed over."""


class Known(NamedTuple):
    """An entity that the world has already. `kind` is empty if it is of a type that no cast has."""

    id: str
    kind: str


class Member(NamedTuple):
    """A person, a place or a group. `names` has the paragraphs that use each, the main name first."""

    kind: str
    names: Mapping[str, Sequence[int]]
    gender: str | None = None
    known: str | None = None

    @property
    def name(self) -> str:
        return next(iter(self.names))

    @property
    def paragraphs(self) -> list[int]:
        return sorted(paragraph for own in self.names.values() for paragraph in own)


class Question(NamedTuple):
    """A member who may be the same as one of some others."""

    member: Member
    others: Sequence[Member]


class Cast(NamedTuple):
    members: list[Member]
    questions: list[Question]


def find_cast(
    paragraphs: Sequence[Paragraph], look_up: Callable[[str], Known | None], own: Sequence[str]
) -> Cast:
    """Returns the cast, the most mentioned first. `own` are the names that the world has, and `look_up` finds one."""
    usages = usages_of(mentions_in(paragraphs))
    speakers = speakers_in([one.text for one in paragraphs if not one.text.isascii()])
    usages |= _without_capitals(paragraphs, [*speakers, *filter(UNSPACED.match, own)])
    known = {written: entity for written in usages if (entity := look_up(written))}
    for written in own:  # `Ann Reed` in a note is the Ann of a book that never gives her surname.
        if written not in usages and (entity := look_up(written)) and entity.kind == PERSON:
            usages[written], known[written] = Usage(written), entity
    names = list(map(parsed, usages.values()))
    kinds = kinds_of(names) | dict.fromkeys(speakers, PERSON)
    kinds |= {written: entity.kind for written, entity in known.items() if entity.kind != UNTYPED}
    ids = {written: entity.id for written, entity in known.items()}
    company = _joined([name for name in names if kinds.get(name.usage.name) == PERSON], ids, usages)
    least = 2 if len(paragraphs) > _LONG_BOOK else 1
    people = {one: _person(company, one, kinds) for one in company if _is_worth_listing(company, one, least)}
    members = list(people.values())
    for kind in (PLACE, GROUP):
        found = _things(kind, [name for name in names if kinds.get(name.usage.name) == kind], ids)
        members += (one for one in found if one.known or len(one.paragraphs) >= least)
    members.sort(key=lambda member: (-len(member.paragraphs), member.name))
    return Cast(members, _questions(company, people))


def _without_capitals(paragraphs: Sequence[Paragraph], names: Sequence[str]) -> dict[str, Usage]:
    usages, finder = dict[str, Usage](), NameFinder(names)
    for number, paragraph in enumerate(paragraphs if names else ()):
        for name in (min(found.names) for found in finder.find(paragraph.text)):
            usages.setdefault(name, Usage(name)).paragraphs.append(number)
    return usages


def _joined(names: Sequence[Name], ids: Mapping[str, str], usages: Mapping[str, Usage]) -> Company:
    """Joins names from the surest kind of evidence to the weakest, since each step builds on the last."""
    company = Company(names, ids)
    given_names.join_full_names(company)
    given_names.join_given_names(company)
    given_names.join_nicknames(company)
    surnames.join_titled_surnames(company, usages)
    bare_surnames.join_bare_surnames(company)
    other_names.join_roles(company)
    other_names.join_those_who_answer(company)
    other_names.join_married_names(company)
    return company


def _is_worth_listing(company: Company, character: Character, least: int) -> bool:
    name = character.names[0]
    if character.known or character.titles:
        return character.count > 0
    is_bare = len(character.names) == 1 and not (name.is_full or name.title.word)
    if is_bare and not given_names.is_given(company, name):
        return character.cues[Cue.SPEAKS] + character.cues[Cue.ACTS] > 1  # Else it is only the family's name.
    return character.count >= least


def _person(company: Company, character: Character, taken: Container[str]) -> Member:
    def fitness(name: Name) -> tuple[bool, bool, int, str]:
        is_formal = name.title.word not in ("", *words("family_titles"))
        is_usual = name.usage.count * 50 >= character.count or name.usage.count > 2
        is_proper = name.is_full or is_formal or (given_names.is_given(company, name) and not name.role)
        return (
            name.is_full and is_usual and len(name.parts[0]) > 1,
            is_proper,
            name.usage.count,
            name.usage.name,
        )

    used = sorted((name for name in character.names if name.usage.count), key=fitness, reverse=True)
    names = _spellings(used)
    for name in used:
        names |= {shorter: [] for shorter in _within(company, name) if shorter not in taken}
    if used[0].is_full and used[0].title.word in (MR, MISS):  # Ann Reed, rather than Miss Ann Reed.
        plain = next(iter(names)).partition(" ")[2]
        names = {plain: names[plain]} | names if plain in names else names
    return Member(PERSON, names, character.gender, character.known)


def _within(company: Company, name: Name) -> Iterator[str]:
    """Yields the names that a titled one holds, if they can mean nobody else: `Ann Reed` in `Miss Ann Reed`."""
    if not name.title.word or given_names.is_husbands(company, name):
        return
    written = name.usage.name.split()
    bare = " ".join(written[-len(" ".join(name.parts).split()) :])
    namesakes = (one for one in company.with_word(name.parts[-1]) if set(name.parts) <= set(one.parts))
    is_distinctive = name.is_full or (company[name].count >= _WELL_KNOWN and not is_everyday(bare))
    if is_distinctive and all(company[one] is company[name] for one in namesakes):
        yield bare


def _spellings(names: Sequence[Name]) -> dict[str, Sequence[int]]:
    spellings: dict[str, Sequence[int]] = {}
    for name in names:
        if takes_article(name):
            spellings |= {f"the {name.usage.name}": name.usage.paragraphs, name.usage.name: []}
        else:
            spellings[name.usage.name] = name.usage.paragraphs
    return spellings


def _things(kind: str, names: Sequence[Name], ids: Mapping[str, str]) -> Iterator[Member]:
    """Yields places or groups. An estate is one with its short name, but a town is not its road or its inn."""
    groups: dict[tuple[str | None, str], list[Name]] = defaultdict(list)
    written = {name.usage.name for name in names}
    for name in sorted(names, key=lambda name: (-name.usage.count, name.usage.name)):
        short, _, last = name.usage.name.rpartition(" ")
        key = short if last.lower() in words("estates") and short in written else name.usage.name
        known = ids.get(name.usage.name) or ids.get(key)
        groups[known, "" if known else slug(key)].append(name)
    for (known, _), own in groups.items():
        yield Member(kind, _spellings(own), known=known)


def _questions(company: Company, people: Mapping[Character, Member]) -> list[Question]:
    asked: dict[Character, dict[Character, None]] = defaultdict(dict)
    for name, others in company.doubts:
        own = company[name]
        for other in map(company.__getitem__, others):
            is_open = other is not own and not (own.known and other.known) and own not in asked.get(other, ())
            if is_open and own in people and other in people:
                asked[own][other] = None
    ordered = sorted(asked.items(), key=lambda pair: -pair[0].count)
    return [Question(people[own], [people[other] for other in others]) for own, others in ordered]
