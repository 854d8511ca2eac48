"""The signs that depend on the rest of a vault: a note's tags and folders, and the keys that name it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lore_engine.formats.notes.note import name_of
from lore_engine.formats.scenes.sessions import SESSION_TYPE, is_number_key
from lore_engine.onboarding.scan import NoteInfo, folders_of
from lore_engine.onboarding.types.in_note import signs_in
from lore_engine.onboarding.types.signs import (
    LEAST_WEIGHT,
    REMARK,
    SIGNS,
    Sign,
    Source,
    having,
    head_of,
    is_plural,
)
from lore_engine.onboarding.vocabulary import (
    ONTOLOGY,
    family,
    norm,
    type_called,
    words_of,
)

_AGREEMENT = 0.6
_BETWEEN_KINDS = re.compile(r"[,&]| (?:and|or) ")
_HOLDING_ANYTHING = ("Nation", "Region", "Continent", "Plane", "Religion")
"""Folders of these types often hold all that lies in such a place, or belongs to such a faith."""


def subject_of(path: str) -> str:
    """Returns what a note is about, to compare with a folder's name: `Carrow Overview` is about Carrow."""
    return "".join(norm(word) for word in words_of(name_of(path)) if norm(word) not in SIGNS.overviews)


class Signs:
    """Finds the signs of each note in one vault."""

    def __init__(self, notes: Sequence[NoteInfo]) -> None:
        self._names = {norm(name_of(note.path)) for note in notes}
        self._folders_with_notes = {
            folder
            for note in notes
            for folder in (note.path.rpartition("/")[0], note.path.rpartition(".")[0])
            if norm(folder.rpartition("/")[2]) == subject_of(note.path)
        }
        self._named_as: dict[str, Counter[str]] = defaultdict(Counter)
        for field in (field for note in notes if not note.is_secret for field in note.fields):
            key = norm(field.key).removeprefix("parent")
            for found in having(key, SIGNS.named_as) or filter(None, [type_called(key)]):
                for name in (name for value in field.values for name in value.links or [value.text]):
                    self._named_as[norm(name_of(name))][found] += 1
        self._topics = _topics({note.path: list(self._tags(note)) for note in notes})

    def of(self, note: NoteInfo) -> list[Sign]:
        named_as = self._named_as.get(norm(name_of(note.path))) or self._named_as.get(subject_of(note.path))
        signs = [
            *signs_in(note),
            *(sign for sign in self._tags(note) if sign.pattern.casefold() not in self._topics),
            *self._folders(note.path),
            *(Sign(Source.NAMED_AS, found, 2) for found, _ in (named_as or Counter()).most_common(1)),
        ]
        if any(ONTOLOGY.is_a(sign.type, "Nation") and sign.source < Source.FOLDER for sign in signs):
            # An atlas holds nations too.
            signs = [one for one in signs if one.source is not Source.FOLDER or one.type != "Location"]
        # An encounter or a quest may have the number of the session that it is for.
        is_numbered = any(
            is_number_key(one.key) and one.values and norm(one.key) != "session" for one in note.fields
        )
        if is_numbered and all(sign.source > Source.FOLDER or sign.source is Source.NAME for sign in signs):
            signs.append(Sign(Source.STATED, SESSION_TYPE, 4))
        return signs

    def _tags(self, note: NoteInfo) -> Iterator[Sign]:
        for tag in note.tags:
            last = tag.rpartition("/")[2]
            # `#faction/red-oars` says whom a note has to do with, unless it is the Red Oars' own.
            if "/" in tag and not type_called(last) and norm(last) in self._names - {subject_of(note.path)}:
                continue
            levels = [one for one in (*folders_of(tag), tag) if type_called(one.rpartition("/")[2])]
            # In `#spell/class/monk`, only what is a kind of spell says more.
            for depth, level in enumerate(levels):
                word = level.rpartition("/")[2]
                found, outer = type_called(word) or "", type_called(levels[0].rpartition("/")[2]) or ""
                if found == SESSION_TYPE:
                    # `#session/7` only says where something came up.
                    yield from () if re.search(r"\d", tag) else [Sign(Source.STATED, found, 4)]
                elif family(found) == family(outer) or level == tag == f"{levels[0]}/{word}":
                    is_final = norm(word) in SIGNS.plain_places
                    yield Sign(Source.TAG, found, 3 + depth / 10, f"#{level}", is_final)

    def _folders(self, path: str) -> Iterator[Sign]:
        """Yields the innermost folder that is named after a type, and then any others of its family."""
        folders = folders_of(path)
        if folders and norm(folders[-1].rpartition("/")[2]) == subject_of(path):
            folders.pop()
        typed = list(_folder_types(folders).items())
        if not typed:
            yield from _hinted_by(folders[-1]) if folders else ()
            return
        folder, found = typed[-1]
        below = folders[folders.index(folder) + 1 :]
        is_roomy = any(ONTOLOGY.is_a(found, one) for one in _HOLDING_ANYTHING)
        if family(found) != "Person" and not self._folders_with_notes.isdisjoint(below):
            # `Cities/Brinemouth/Old Market` is in a city, and is none.
            if family(found) in ("Location", "Plane") or found == "Nation":
                yield Sign(Source.HINT, "Location", LEAST_WEIGHT)
            return
        name = norm(folder.rpartition("/")[2])
        weight = 4.25 if family(found) == "Person" else 2 if below or is_roomy else 3.5
        if found == "Party" and not is_plural(words_of(folder)[-1]):  # It holds the party's members.
            found = "PlayerCharacter"
        if words_of(folder)[-1] == "crew":  # As with a party, it holds the members.
            found = "Person"
        if words_of(folder)[-1] == "peoples":
            found = "Culture"
        if found == SESSION_TYPE:  # Whatever a session is called or tagged, that tells what happened in it.
            yield Sign(Source.STATED, found, 5)
        yield Sign(Source.FOLDER, found, weight, folder, name in SIGNS.plain_places)
        if name == "people":  # It may as well mean peoples.
            yield from (Sign(Source.FOLDER, other, weight - 1) for other in ("Culture", "Species", "Lineage"))
        yield from (Sign(Source.FOLDER, outer, 0.5, one) for one, outer in reversed(typed[:-1]))


def _topics(tags: Mapping[str, Sequence[Sign]]) -> set[str]:
    """Returns the tags that mostly stand beside commoner ones of another family, as #war does on generals."""
    uses = Counter(sign.pattern.casefold() for own in tags.values() for sign in set(own))
    outvoted = Counter(
        sign.pattern.casefold()
        for own in tags.values()
        for sign in set(own)
        if any(
            family(other.type) != family(sign.type)
            and not sign.pattern.startswith(f"{other.pattern}/")
            and (uses[other.pattern.casefold()], family(other.type) == "Person")
            > (uses[sign.pattern.casefold()], family(sign.type) == "Person")
            for other in own
        )
    )
    return {tag for tag in outvoted if outvoted[tag] > (1 - _AGREEMENT) * uses[tag]}


def _hinted_by(folder: str) -> Iterator[Sign]:
    """Yields the types in a name such as `History` or `Gods & Religion`, the likeliest first."""
    for part in _BETWEEN_KINDS.split(folder.rpartition("/")[2]):
        for found in having(norm(part), SIGNS.folders) or filter(None, [type_called(part)]):
            yield Sign(Source.FOLDER, found, 1.5, folder)


def _folder_types(folders: Sequence[str]) -> dict[str, str]:
    """Returns the types that some folders are named after, outermost first."""
    types: dict[str, str] = {}
    for folder in folders:
        name = REMARK.sub("", folder.rpartition("/")[2])
        exact = "Party" if norm(name) == "theparty" else type_called(name)
        found = exact or _type_of_list(name)
        if found and (exact or _may_narrow(name, found, list(types.values()))):
            types[folder] = found
    return types


def _may_narrow(name: str, found: str, around: Sequence[str]) -> bool:
    """Whether a folder refines the outer type, as `Minor Gods` does. `Middle Islands` is a proper name."""
    is_list = bool(_BETWEEN_KINDS.search(name))
    return not around or (family(around[-1]) == family(found) and (is_list or family(found) != "Location"))


def _type_of_list(name: str) -> str | None:
    """Returns the type in `Minor Gods` or `Places of Power`, or the one that `Cities & Towns` share."""
    parts = [words for part in _BETWEEN_KINDS.split(name) if (words := words_of(part))]
    heads = [head for head in map(head_of, parts) if is_plural(head) or parts[1:]]
    found = list(filter(None, map(type_called, heads)))
    for kind in ONTOLOGY.ancestry(found[0]) if found else ():
        if all(ONTOLOGY.is_a(one, kind) for one in found):
            return kind
    return None
