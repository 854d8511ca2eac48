"""Proposes `notes.types`: the fewest patterns that give each note the type that its signs point to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lore_engine.formats.notes.meanings import folded
from lore_engine.formats.notes.note_types import NO_TYPE, TypePatterns
from lore_engine.model.claim import TYPE
from lore_engine.model.names import snake
from lore_engine.onboarding.entry import Entry, counted
from lore_engine.onboarding.scan import NoteInfo, everything_in, fields_by_key, folders_of
from lore_engine.onboarding.types.in_note import is_index
from lore_engine.onboarding.types.in_vault import Signs
from lore_engine.onboarding.types.signs import Sign, Source, verdict
from lore_engine.onboarding.vocabulary import ONTOLOGY, WORDS, family, norm, type_called

_AGREEMENT = 0.6
_MOST_SIBLINGS, _FEWEST_SIBLINGS = 0.8, 5
_SPELLINGS = ("NPC", "PlayerCharacter", "Session")
"""Other words for these types are no kinds of them."""


class TypeProposal(NamedTuple):
    """The proposed types. `keys` stand for `type`, and `of_note` is each note's built-in type or supertype."""

    patterns: list[Entry]
    keys: list[Entry]
    subtypes: list[Entry]
    of_note: dict[str, str]


def propose_types(notes: Sequence[NoteInfo]) -> TypeProposal:
    finder = Signs(notes)
    signs = {note.path: [] if is_index(note) else finder.of(note) for note in notes}
    wanted = _like_their_siblings({path: verdict(own) for path, own in signs.items()}, signs)
    keys, subtypes, stated = _stated_types([one for one in notes if wanted[one.path] != "Session"], wanted)
    rest = [note for note in notes if note.path not in stated]
    patterns = _Patterns(rest, wanted)
    for pattern, type_name, paths in _candidates(rest, signs, wanted):
        patterns.consider(pattern, type_name, paths)
    of_note = {path: found for path, found in (wanted | stated).items() if found}
    return TypeProposal(list(patterns.entries(signs)), keys, subtypes, of_note)


def _like_their_siblings(types: Mapping[str, str], signs: Mapping[str, Sequence[Sign]]) -> dict[str, str]:
    """Makes a mere Location a Building, where nearly all else in its folder that says more is one."""
    narrower: dict[str, Counter[str]] = defaultdict(Counter)
    for path, found in types.items():
        if found and ONTOLOGY.ancestry(found)[1:2] == ["Location"]:
            for folder in folders_of(path):
                narrower[folder][found] += 1

    def narrowed(path: str) -> str:
        if types[path] != "Location" or any(sign.is_final for sign in signs[path]):
            return types[path]
        around = (narrower[folder] for folder in reversed(folders_of(path)))
        siblings = next((one for one in around if one.total() >= _FEWEST_SIBLINGS), Counter(Location=1))
        ((found, count),) = siblings.most_common(1)
        return found if count >= _MOST_SIBLINGS * siblings.total() else "Location"

    return {path: narrowed(path) for path in types}


def _stated_types(
    notes: Sequence[NoteInfo], wanted: Mapping[str, str]
) -> tuple[list[Entry], list[Entry], dict[str, str]]:
    """Returns the keys that stand for `type`, the values to declare as kinds of a type, and the notes so typed."""
    keys, subtypes, stated = [], {}, dict[str, str]()
    for key, uses in fields_by_key(notes).items():
        is_type = snake(key) == TYPE
        if not (is_type or norm(key) in WORDS.type_keys):
            continue
        paths = defaultdict(list)
        for note, field in uses:
            paths[field.values[0].text].append(note.path)
        meant = {value: _stated_type(value, [wanted[path] for path in paths[value]]) for value in paths}
        understood = {value: found for value, found in meant.items() if found}
        if not is_type:
            agreeing = [path for value in understood for path in paths[value] if wanted[path] == meant[value]]
            if len(agreeing) < max(len(uses), 2):
                continue
            keys.append(Entry(key, TYPE, counted(len(uses))))
        for value, found in understood.items():
            stated = dict.fromkeys(paths[value], found) | stated
            if not ONTOLOGY.declares(value):
                comment = f"`{key}` of {counted(len(paths[value]))}"
                subtypes[snake(value)] = Entry(value[0].upper() + value[1:], {"is_a": found}, comment)
    return keys, list(subtypes.values()), stated


def _stated_type(value: str, wanted: Sequence[str]) -> str | None:
    """Returns the type that a value is a kind of, if its notes have no signs of a narrower or another."""
    if ONTOLOGY.declares(value):
        return ONTOLOGY.type(value)
    found = type_called(value)
    return found if found not in _SPELLINGS and set(wanted) == {found} else None


def _candidates(
    notes: Sequence[NoteInfo], signs: Mapping[str, Sequence[Sign]], wanted: Mapping[str, str]
) -> Iterator[tuple[str, str, list[NoteInfo]]]:
    """Yields the patterns to try, each with its type and notes: tags, then folders from the top, then values."""
    said: dict[str, Sign] = {}
    matching: dict[str, list[NoteInfo]] = defaultdict(list)
    within: dict[str, list[NoteInfo]] = defaultdict(list)
    for note in notes:
        for sign in signs[note.path]:
            if sign.pattern and sign.source is not Source.FOLDER:
                said.setdefault(folded(sign.pattern), sign)
        tags = {f"#{level}" for tag in note.tags for level in (*folders_of(tag), tag)}
        values = {f"{field.key}={field.values[0].text}" for field in note.fields if field.values}
        for pattern in tags | values:
            matching[folded(pattern)].append(note)
        for folder in folders_of(note.path):
            within[folder].append(note)

    def commonest(some: Sequence[NoteInfo]) -> str:
        return Counter(wanted[note.path] for note in some).most_common(1)[0][0]

    for key in sorted(said):
        if said[key].source is Source.TAG:
            yield said[key].pattern, said[key].type, matching[key]
    named = {sign.pattern for own in signs.values() for sign in own if sign.source is Source.FOLDER}
    for folder in sorted(within, key=lambda folder: (folder not in named, folder)):
        if (found := commonest(within[folder])) and (folder in named or within[folder][2:]):
            yield everything_in(folder), found, within[folder]
    for key in sorted(said):
        if said[key].source is not Source.TAG and (found := commonest(matching[key])):
            yield said[key].pattern, found, matching[key]


class _Patterns:
    """Collects the patterns that put more notes right than wrong. The notes that remain are listed singly."""

    def __init__(self, notes: Sequence[NoteInfo], wanted: Mapping[str, str]) -> None:
        self._wanted = wanted
        self._kept: dict[str, Entry] = {}
        self._given = {note.path: "" for note in notes}

    def consider(self, pattern: str, type_name: str, notes: Sequence[NoteInfo]) -> None:
        def is_wrong(note: NoteInfo) -> bool:
            return self._given[note.path] != self._wanted[note.path]

        kin = [note for note in notes if family(self._wanted[note.path] or NO_TYPE) == family(type_name)]
        if len(kin) < _AGREEMENT * len(notes) or not any(map(is_wrong, kin)):
            return
        types = {one: entry.value for one, entry in self._kept.items()} | {pattern: type_name}
        patterns = TypePatterns(types, ONTOLOGY)
        given = {note.path: patterns.type_of(note.path, note.tags, note.fields) for note in notes}
        gain = sum(self._merit(path, given[path]) - self._merit(path, self._given[path]) for path in given)
        if gain > 0:
            self._kept[pattern] = Entry(pattern, type_name, counted(len(notes)))
            self._given |= given

    def _merit(self, path: str, given: str) -> float:
        wanted = self._wanted[path]
        return 1 if given == wanted else 0.5 if given and ONTOLOGY.is_a(wanted, given) else 0

    def entries(self, signs: Mapping[str, Sequence[Sign]]) -> Iterator[Entry]:
        yield from self._kept.values()
        for path, given in self._given.items():
            if given != (wanted := self._wanted[path]):
                reasons = [sign.source for sign in signs[path] if sign.type == wanted]
                reason = _REASONS[min(reasons)] if reasons else "like its neighbours" if wanted else ""
                yield Entry(path, wanted or NO_TYPE, reason)


_REASONS = {
    Source.STATED: "as it says",
    Source.TAG: "by its tags",
    Source.KIND: "by its keys",
    Source.NAME: "by its name",
    Source.FOLDER: "by its folder",
    Source.OPENING: "by its first sentence",
    Source.NAMED_AS: "as other notes name it",
    Source.PARTS: "by its keys and headings",
    Source.HINT: "a guess",
}
