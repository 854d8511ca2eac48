"""Weighs the signs of a note's type: what it states, its tags, folders, name and keys, and who names it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum, auto
from importlib.resources import files
from typing import NamedTuple

import yaml

from lore_engine.formats.notes.note import name_of
from lore_engine.formats.scenes.sessions import SESSION_TYPE, is_number_key
from lore_engine.model.claim import TYPE
from lore_engine.model.spec import Spec
from lore_engine.onboarding.scan import NoteInfo, folders_of
from lore_engine.onboarding.vocabulary import (
    ONTOLOGY,
    WORDS,
    Names,
    family,
    norm,
    singular,
    type_called,
    words_of,
)
from lore_engine.story.numerals import IN_WORDS

_REMARK = re.compile(r"(?<=\w) *[(\[].*")
_NUMBERED_SESSION = re.compile(
    rf"(?<![^\W_])(?:session|episode)[\s._#-]*(?:\d|(?:{IN_WORDS})\b|(?-i:[IVX]+)\b)", re.IGNORECASE
)
_SHORTLY_NUMBERED = re.compile(r"(?:s|ep|sess|game|c\d+[ -]?[es])[ .#]*\d", re.IGNORECASE)
_JOURNAL = re.compile(r"\b(?:session|journal|log|diary|recap|chronicle)s?\b", re.IGNORECASE)
_AGREEMENT = 0.6
_LEAST_WEIGHT = 1
_HOLDING_ANYTHING = ("Nation", "Region", "Continent", "Plane", "Religion")
"""Folders of these types often hold all that lies in such a place, or belongs to such a faith."""


class SignWords(Spec):
    """The contents of signs.yaml."""

    trades: Names
    plain_places: Names
    names: dict[str, Names]
    doubtful: dict[str, Names]
    first_words: dict[str, Names]
    parts: dict[str, Names]
    named_as: dict[str, Names]
    indexes: Names
    overviews: Names
    filing: Names


SIGNS = SignWords.model_validate(
    yaml.load(files(__package__).joinpath("signs.yaml").read_text(encoding="utf-8"), yaml.CBaseLoader)
)


class Source(IntEnum):
    """Where a sign is found. Between types of one family, an earlier source decides."""

    STATED = auto()
    TAG = auto()
    KIND = auto()
    NAME = auto()
    FOLDER = auto()
    NAMED_AS = auto()
    PARTS = auto()
    HINT = auto()


class Sign(NamedTuple):
    """One reason to give a note a type. `pattern` says the same under `notes.types`, if any can."""

    source: Source
    type: str
    weight: float
    pattern: str = ""
    is_final: bool = False
    """Whether it rules out any narrower type."""


def verdict(signs: Iterable[Sign]) -> str:
    """Returns the narrowest type that the signs agree on, in the family that has the most weight."""
    signs = sorted(signs, key=lambda sign: (sign.source, -sign.weight))
    strongest = {(family(sign.type), sign.source): sign.weight for sign in reversed(signs)}
    weights: dict[str, float] = defaultdict(float)
    for (name, _), weight in strongest.items():
        weights[name] += weight
    found = max((family(sign.type) for sign in signs), key=weights.__getitem__, default="")
    if weights[found] < _LEAST_WEIGHT:
        return ""
    for sign in signs:
        if ONTOLOGY.is_a(sign.type, found):
            found = sign.type
            if sign.is_final:
                break
    return found


def type_in(text: str) -> str | None:
    """Returns the type that a value names, as `Small Town` and `Tavern / Inn` do."""
    first = re.split(r"[,/;&]| - ", _REMARK.sub("", text))[0]
    return type_called(text) or type_called(first) or type_called(_head(words_of(first)))


def _head(words: Sequence[str]) -> str:
    return words[words.index("of", 1) - 1] if "of" in words[1:] else "".join(words[-1:])


def _having(word: str, table: Mapping[str, Sequence[str]]) -> list[str]:
    return [type_name for type_name, words in table.items() if word in words]


def is_index(note: NoteInfo) -> bool:
    """Whether a note lists others, as `NPC Index`, `List of Towns` and `Towns` do."""
    name = name_of(note.path)
    words = words_of(name)
    stated = (one.text for field in note.fields if norm(field.key) == TYPE for one in field.values)
    if any(norm(label) in ("index", "moc") for label in (*note.tags, *stated)):
        return True
    if any(map(str.isdigit, name[2:])) or _is_a_log(note):
        return False
    if {norm(word) for word in (*words[:1], *words[-1:])} & {*SIGNS.indexes, *SIGNS.overviews}:
        rest = [word for word in words if norm(word) not in (*SIGNS.indexes, *SIGNS.overviews, "of", "all")]
        return not rest or (bool(type_called(" ".join(rest[-1:]))) and type_called(" ".join(rest)) != "Party")
    return bool(type_called(name)) and _is_plural(words[-1]) and type_called(name) != "Party"


def _is_plural(word: str) -> bool:
    return singular(word) != word or word in ("people", "bestiary", "atlas", "gazetteer", "timeline")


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
            for found in _having(key, SIGNS.named_as) or filter(None, [type_called(key)]):
                for name in (name for value in field.values for name in value.links or [value.text]):
                    self._named_as[norm(name_of(name))][found] += 1
        self._topics = _topics({note.path: list(self._tags(note)) for note in notes})

    def of(self, note: NoteInfo) -> list[Sign]:
        name = _REMARK.sub("", name_of(note.path))
        named_as = self._named_as.get(norm(name_of(note.path))) or self._named_as.get(subject_of(note.path))
        signs = [
            *_stated(note),
            *_of_a_session(note),
            *(sign for sign in self._tags(note) if sign.pattern.casefold() not in self._topics),
            *self._folders(note.path),
            *_in_name(name),
            *(Sign(Source.NAMED_AS, found, 2) for found, _ in (named_as or Counter()).most_common(1)),
            *_in_parts(note),
        ]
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
            return
        folder, found = typed[-1]
        below = folders[folders.index(folder) + 1 :]
        is_roomy = any(ONTOLOGY.is_a(found, one) for one in _HOLDING_ANYTHING)
        if family(found) != "Person" and not self._folders_with_notes.isdisjoint(below):
            # `Cities/Brinemouth/Old Market` is in a city, and is none.
            if family(found) in ("Location", "Plane") or found == "Nation":
                yield Sign(Source.HINT, "Location", _LEAST_WEIGHT)
            return
        name = norm(folder.rpartition("/")[2])
        weight = 4.25 if family(found) == "Person" else 2 if below or is_roomy else 3.5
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


def _stated(note: NoteInfo) -> Iterator[Sign]:
    for field in note.fields:
        key, text = norm(field.key), field.values[0].text if field.values else ""
        pattern, is_final = f"{field.key}={text}", norm(text) in SIGNS.plain_places
        if key == TYPE or key in WORDS.type_keys:
            source, weight = (Source.STATED, 6) if key == TYPE else (Source.KIND, 4.5)
            if norm(text) in SIGNS.trades and key != "class":
                yield from (Sign(source, found, 4, pattern) for found in ("Building", "Person"))
            elif found := type_called(text) if key == "class" else type_in(text):
                is_exact = type_called(text) and key not in ("class", "fccategory")
                yield Sign(source, found, weight if is_exact else 3, pattern, is_final)
        elif text and key.endswith((TYPE, "kind", "category")):
            # `poitype: Tavern` says that it is a place, and which kind.
            owner = type_called(re.sub("(?:type|kind|category)$", "", key)) or type_called(key[:3])
            if owner and (found := type_in(text)):
                yield Sign(Source.KIND, found, 3, pattern, is_final)
            if owner:
                yield Sign(Source.PARTS, owner, 1.5)


def _of_a_session(note: NoteInfo) -> Iterator[Sign]:
    name = name_of(note.path)
    if _NUMBERED_SESSION.search(name) or _is_a_log(note):
        yield Sign(Source.STATED, SESSION_TYPE, 5.5)
    if _SHORTLY_NUMBERED.match(name) and _JOURNAL.search(" ".join([note.path, *note.tags])):
        yield Sign(Source.NAME, SESSION_TYPE, 3)


def _is_a_log(note: NoteInfo) -> bool:
    """Whether one note holds many sessions, each under its heading."""
    if not _JOURNAL.search(name_of(note.path)):
        return False
    titles = {section.title for line in note.whole.lines for section in line.scope}
    return sum(bool(_NUMBERED_SESSION.match(title.text)) and not title.links for title in titles) > 1


def _in_name(name: str) -> Iterator[Sign]:
    words = words_of(name)
    if [word for word in words if word not in ("the", "our", "adventuring", *SIGNS.overviews)] == ["party"]:
        yield Sign(Source.STATED, "Party", 10)
    elif len(words) > 1:
        head = _head(words)
        sure = _having(norm(head), SIGNS.names)
        yield from (Sign(Source.NAME, found, 2.5) for found in sure)
        yield from (Sign(Source.HINT, found, 1) for found in _having(norm(head), SIGNS.doubtful))
        if not (sure or words[1] == "of" or re.match(r"\w+['’]s", name)):
            titled = _having(words[0], SIGNS.first_words)
            yield from (Sign(Source.HINT, one, 1.5) for one in titled if one == "Person" or not words[2:])


def _in_parts(note: NoteInfo) -> Iterator[Sign]:
    parts = {norm(field.key) for field in note.fields if field.values} | set(map(norm, note.headings))
    for found, telling in SIGNS.parts.items():
        if count := len(parts.intersection(telling)):
            yield Sign(Source.PARTS, found, min(0.75 * count, 3))


def _folder_types(folders: Sequence[str]) -> dict[str, str]:
    """Returns the types that some folders are named after, outermost first."""
    types: dict[str, str] = {}
    for folder in folders:
        name = _REMARK.sub("", folder.rpartition("/")[2])
        found = type_called(name) or _type_of_list(name)
        if found and (type_called(name) or _may_narrow(name, found, list(types.values()))):
            types[folder] = found
    return types


def _may_narrow(name: str, found: str, around: Sequence[str]) -> bool:
    """Whether a folder refines the outer type, as `Minor Gods` does. `Middle Islands` is a proper name."""
    is_list = bool(re.search(r"[,&]| (?:and|or) ", name))
    return not around or (family(around[-1]) == family(found) and (is_list or family(found) != "Location"))


def _type_of_list(name: str) -> str | None:
    """Returns the type in `Minor Gods` or `Places of Power`, or the one that `Cities & Towns` share."""
    parts = [words for part in re.split(r"[,&]| (?:and|or) ", name) if (words := words_of(part))]
    heads = [head for head in map(_head, parts) if _is_plural(head) or parts[1:]]
    found = list(filter(None, map(type_called, heads)))
    for kind in ONTOLOGY.ancestry(found[0]) if found else ():
        if all(ONTOLOGY.is_a(one, kind) for one in found):
            return kind
    return None
