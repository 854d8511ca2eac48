"""The signs within one note: what it states, its name, its opening words, and its keys and headings."""

import re
from collections.abc import Iterator

from lore_engine.formats.notes.note import name_of
from lore_engine.formats.scenes.sessions import SESSION_TYPE
from lore_engine.model.claim import TYPE
from lore_engine.onboarding.scan import NoteInfo
from lore_engine.onboarding.types.signs import (
    LEAST_WEIGHT,
    REMARK,
    SIGNS,
    Sign,
    Source,
    having,
    head_of,
    is_plural,
    type_in,
)
from lore_engine.onboarding.vocabulary import (
    WORDS,
    norm,
    type_called,
    words_of,
)
from lore_engine.story.numerals import IN_WORDS

_NUMBERED_SESSION = re.compile(
    rf"(?<![^\W_])(?:session|episode)[\s._#-]*(?:\d|(?:{IN_WORDS})\b|(?-i:[IVX]+)\b)", re.IGNORECASE
)
_SHORTLY_NUMBERED = re.compile(r"(?:s|ep|sess|game|c\d+[ -]?[es])[ .#]*\d", re.IGNORECASE)
_JOURNAL = re.compile(r"\b(?:session|journal|log|diary|recap|chronicle)s?\b", re.IGNORECASE)
_DEFINITION = re.compile(
    r"\b(?:is|was|are) (?:an?|the) ((?:[\w'-]+ ){0,5}?[\w'-]+?)"
    r"(?= (?:of|in|on|at|to|by|from|with|near|who|that|which|whose|and|for|as|known|built|run|led"
    r"|located|situated|nestled|founded|ruled|owned|named|called|living|working)\b|[.,;]|$)"
)


def signs_in(note: NoteInfo) -> list[Sign]:
    name = REMARK.sub("", name_of(note.path))
    return [*_stated(note), *_of_a_session(note), *_in_name(name), *_in_opening(note, name), *_in_parts(note)]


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
    return bool(type_called(name)) and is_plural(words[-1]) and type_called(name) != "Party"


def _stated(note: NoteInfo) -> Iterator[Sign]:
    for field in note.fields:
        key, text = norm(field.key), field.values[0].text if field.values else ""
        pattern, is_final = f"{field.key}={text}", norm(text) in SIGNS.plain_places
        if key == TYPE or key in (*WORDS.type_keys, *SIGNS.kind_keys):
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
        head = head_of(words)
        sure = having(norm(head), SIGNS.names)
        yield from (Sign(Source.NAME, found, 2.5) for found in sure)
        yield from (Sign(Source.HINT, found, 1) for found in having(norm(head), SIGNS.doubtful))
        if not (sure or words[1] == "of" or re.match(r"\w+['’]s", name)):
            titled = having(words[0], SIGNS.first_words)
            yield from (Sign(Source.HINT, one, 1.5) for one in titled if one == "Person" or not words[2:])


def _in_parts(note: NoteInfo) -> Iterator[Sign]:
    parts = {norm(field.key) for field in note.fields if field.values} | set(map(norm, note.headings))
    if any(field.label_form == "code" for field in note.fields):  # It has a statblock.
        yield Sign(Source.HINT, "Creature", LEAST_WEIGHT)
    if parts & set(SIGNS.parts["PlayerCharacter"]) and parts & {"class", *SIGNS.parts["Person"]}:
        yield Sign(Source.KIND, "PlayerCharacter", 4)
    if "member" in parts and "party" in map(norm, words_of(note.path)):
        yield Sign(Source.PARTS, "Party", 3)
    for found, telling in SIGNS.parts.items():
        if count := len(parts.intersection(telling)):
            yield Sign(Source.PARTS, found, min(0.75 * count, 3))


def _in_opening(note: NoteInfo, name: str) -> Iterator[Sign]:
    """Yields the type in a first sentence such as `Eelby is a small fishing village on the coast`."""
    for line in note.whole.lines[:3]:
        text = line.inline.text.strip("*_").removeprefix("The ")
        said = _DEFINITION.match(text.removeprefix(name.removeprefix("The ")).lstrip("*_ "))
        if said and text.startswith(name.removeprefix("The ")):
            noun = said[1].split()[-1]
            found = "Person" if norm(noun) in (*SIGNS.roles, *SIGNS.trades) else type_called(noun)
            yield from [Sign(Source.OPENING, found, 2.5)] if found and found != SESSION_TYPE else ()
