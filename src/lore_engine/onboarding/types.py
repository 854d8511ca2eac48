"""Proposes which keys, tags and folders give a note's type. Each clue is kept only if the others agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lore_engine.formats.config import read_config
from lore_engine.formats.notes.meanings import folded, mapped_type
from lore_engine.model.claim import TYPE
from lore_engine.model.config import ConfigSpec
from lore_engine.model.names import snake
from lore_engine.onboarding.entry import Entry, counted
from lore_engine.onboarding.scan import NoteInfo, everything_in, fields_by_key, folders_of
from lore_engine.onboarding.vocabulary import ONTOLOGY, WORDS, family, norm, singular, type_called, words_of

_AGREEMENT = 0.6
_REMARK = re.compile(r"(?<=\w) *[(\[].*")

_Clues = Mapping[str, Collection[str]]
"""The types that one kind of clue suggests, by note path."""


class TypeProposal(NamedTuple):
    """The proposed types. `keys` stand for `type`, and `of_note` is each note's built-in type or supertype."""

    patterns: list[Entry]
    keys: list[Entry]
    subtypes: list[Entry]
    of_note: dict[str, str]


def propose_types(notes: Sequence[NoteInfo]) -> TypeProposal:
    by_folder = {note.path: _folder_types(note.path) for note in notes}
    folder_clues = {path: folders.values() for path, folders in by_folder.items()}
    keys, subtypes, stated = _stated_types(notes, folder_clues)
    tags = _tags(notes, {**folder_clues, **{path: [found] for path, found in stated.items()}})
    tagged = _types_under(tags, notes)
    patterns = tags + _folders(by_folder, tagged | stated, stated)
    return TypeProposal(patterns, keys, subtypes, _types_under(patterns, notes) | stated)


def _is_confirmed(type_name: str, paths: Iterable[str], clues: _Clues) -> bool:
    """Whether the other clues mostly agree with a type. Notes with no other clue are not counted."""
    votes = [family(type_name) in map(family, clues[path]) for path in paths if clues.get(path)]
    return sum(votes) >= _AGREEMENT * len(votes)


def _types_under(patterns: Sequence[Entry], notes: Sequence[NoteInfo]) -> dict[str, str]:
    spec = ConfigSpec.model_validate({"notes": {"types": {entry.key: entry.value for entry in patterns}}})
    config = replace(read_config(""), spec=spec)
    return {note.path: found for note in notes if (found := mapped_type(note.path, note.tags, config))}


def _stated_types(
    notes: Sequence[NoteInfo], clues: _Clues
) -> tuple[list[Entry], list[Entry], dict[str, str]]:
    keys, subtypes, stated = [], {}, dict[str, str]()
    for key, uses in fields_by_key(notes).items():
        is_type = snake(key) == TYPE
        if not (is_type or norm(key) in WORDS.type_keys):
            continue
        paths = defaultdict(list)
        for note, field in uses:
            paths[field.values[0].text].append(note.path)
        understood = {value: found for value in paths if (found := _stated_type(value, paths[value], clues))}
        if not is_type:
            if sum(len(paths[value]) for value in understood) < max(_AGREEMENT * len(uses), 2):
                continue
            keys.append(Entry(key, TYPE, counted(len(uses))))
        for value, found in understood.items():
            stated = dict.fromkeys(paths[value], found) | stated
            if not ONTOLOGY.declares(value):
                name = value[0].upper() + value[1:]
                comment = f"`{key}` of {counted(len(paths[value]))}"
                subtypes[snake(value)] = Entry(name, {"is_a": found}, comment)
    return keys, list(subtypes.values()), stated


def _stated_type(value: str, paths: Sequence[str], clues: _Clues) -> str | None:
    if ONTOLOGY.declares(value):
        return ONTOLOGY.type(value)
    found = type_called(value) or type_called("".join(words_of(value)[-1:]))
    return found if found and _is_confirmed(found, paths, clues) else None


def _tags(notes: Sequence[NoteInfo], clues: _Clues) -> list[Entry]:
    """Proposes the tags that give a type. A topic, such as #war on a general, is outvoted by commoner tags."""
    as_written = Counter(tag for note in notes for tag in note.tags)
    paths: dict[str, set[str]] = defaultdict(set)
    for note in notes:
        for tag in note.tags:
            for whole_or_parent in (*folders_of(tag), tag):
                paths[folded(whole_or_parent)].add(note.path)
    spellings = {folded(name): name for tag in sorted(as_written) for name in (*folders_of(tag), tag)}

    kept: dict[str, str] = {}
    for tag in sorted(paths, key=lambda tag: (spellings[tag] not in as_written, -len(paths[tag]), tag)):
        found = type_called(spellings[tag].rpartition("/")[2])
        if not found or kept.get(tag.rpartition("/")[0]) == found:
            continue
        rivals = [
            other for other in kept if other not in folders_of(tag) and family(kept[other]) != family(found)
        ]
        undisputed = paths[tag].difference(*(paths[other] for other in rivals))
        if len(undisputed) >= _AGREEMENT * len(paths[tag]) and _is_confirmed(found, paths[tag], clues):
            kept[tag] = found
    return [Entry(f"#{spellings[tag]}", kept[tag], counted(len(paths[tag]))) for tag in sorted(kept)]


def _folder_types(path: str) -> dict[str, str]:
    """Returns the types that a note's folders are named after, outermost first."""
    types: dict[str, str] = {}
    for folder in folders_of(path):
        name = _REMARK.sub("", folder.rpartition("/")[2])
        found = type_called(name) or _type_of_plural(name)
        if found and (type_called(name) or _may_narrow(found, types.values())):
            types[folder] = found
    return types


def _may_narrow(found: str, around: Collection[str]) -> bool:
    """Whether a folder refines the outer type, as `Minor Gods` does. `Middle Islands` is a proper name."""
    return all(family(outer) == family(found) != "Location" for outer in around)


def _type_of_plural(name: str) -> str | None:
    """Returns the type in `Minor Gods` or `Places of Power`, or the one that `Cities & Towns` share."""
    words = words_of(name.replace("&", " and ").replace(",", " and "))
    words = words[: words.index("of")] if "of" in words else words
    heads = [word for word, after in zip(words, [*words[1:], "and"], strict=False) if after == "and"]
    plurals = [word for word in heads if singular(word) != word or word == "people"]
    found = list(filter(None, map(type_called, plurals)))
    for kind in ONTOLOGY.ancestry(found[0]) if found else ():
        if all(ONTOLOGY.is_a(one, kind) for one in found):
            return kind
    return None


def _folders(
    by_folder: Mapping[str, Mapping[str, str]], known: Mapping[str, str], stated: Collection[str]
) -> list[Entry]:
    """Proposes the folders that give a type which keys and tags do not."""
    within: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path, folders in by_folder.items():
        if folders:
            within[list(folders.items())[-1]].append(path)
    clues = {path: [found] for path, found in known.items()}

    def adds_to(path: str, found: str) -> bool:
        return path not in known or (path not in stated and known[path] in ONTOLOGY.ancestry(found)[1:])

    return [
        Entry(everything_in(folder), found, counted(len(paths)))
        for (folder, found), paths in sorted(within.items())
        if any(adds_to(path, found) for path in paths) and _is_confirmed(found, paths, clues)
    ]
