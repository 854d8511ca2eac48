"""Reads `scenes:` in a source file or a journal entry."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from pydantic import TypeAdapter

from lore_engine.formats.scenes.keys import SYNONYMS, key_meant, names_in
from lore_engine.formats.secrecy.marks import says_no, says_yes
from lore_engine.formats.yaml.entities import ClaimBuilder
from lore_engine.formats.yaml.fields import Fields, items
from lore_engine.formats.yaml.nodes import Node
from lore_engine.formats.yaml.terms import WINDOW_KEYS, read_frame, read_secret
from lore_engine.model.claim import NOBODY, Claim
from lore_engine.model.names import snake, unknown
from lore_engine.story.address import CHAPTER, SESSION, is_address
from lore_engine.story.telling.records import (
    FLAGS,
    KEYS,
    LISTED,
    NO,
    OWN,
    PRESENT,
    STARTS,
    YES,
    Stated,
    Stretch,
    kept_apart,
)

PLACE = "lore_place"
"""How an export fixes a scene's numbers."""

NAMING = (CHAPTER, SESSION, "scene")
WINDOW = "lore_window"
"""How an export keeps the dates that lore.yaml gave a chapter, before which nobody knows of it."""
UNSET = "unset"
"""Lists the keys whose earlier values no longer hold."""
_KNOWN = (*NAMING, STARTS, UNSET, *KEYS, *SYNONYMS, "secret", WINDOW, "passages", PLACE)
_FOR_THE_AUTHOR = ("summary", "synopsis", "notes", "note")


def lists_scenes(document: Node) -> bool:
    """Whether a document has our `scenes:`. Other programs' files have that key too."""
    fields = document.value if isinstance(document.value, dict) else {}
    entries = (one.value for key, node in fields.items() if snake(key) == "scenes" for one in _entries(node))
    return any(
        is_address(one) if isinstance(one, str) else isinstance(one, dict) and {*map(snake, one)} & {*NAMING}
        for one in entries
    )


def _entries(listing: Node | None) -> list[Node]:
    """Returns the items of a list, or of a mapping from addresses to their keys."""
    if listing and isinstance(listing.value, dict) and all(map(is_address, listing.value)):
        return [
            Node({"scene": Node(address, line)} | (keys if isinstance(keys, dict) else {}), line)
            for address, (keys, line) in listing.value.items()
        ]
    return items(listing)


def read_scenes(builder: ClaimBuilder, listing: Node | None) -> Iterator[Claim]:
    line = item = 0
    for node in _entries(listing):
        for claim in _scene(builder, node):
            # The order of claims on one line decides which passages are a scene's.
            line, item = max(line, claim.line), item + 1 if claim.line <= line else 0
            yield claim._replace(line=line, item=item)


def _scene(builder: ClaimBuilder, node: Node) -> Iterator[Claim]:
    fields: Fields = {"scene": node}
    if not isinstance(node.value, str):
        fields = builder.closed_mapping(node, "a scene", (*_KNOWN, *_FOR_THE_AUTHOR))
    terms = builder.terms
    if "secret" in fields:
        terms = replace(terms, audience=read_secret(builder, fields["secret"]))
    ends = builder.mapping(fields[WINDOW], f"`{WINDOW}`", WINDOW_KEYS) if WINDOW in fields else {}
    window = read_frame(builder, ends, terms)[:2]
    if PLACE in fields:
        yield from (one.claim(terms, node.line, *window) for one in _copied(builder, fields[PLACE]))
        yield from map(kept_apart, builder.passages(NOBODY, fields.get("passages")))
        return
    if "passages" in fields:
        builder.problems.error(fields["passages"].line, "a scene's text belongs in a chapter; move it there")
    address, starts = _address(builder, fields, node.line), builder.text(fields.get(STARTS), "`starts`")
    said = [(key, "", node.line) for key in _unset(builder, fields.get(UNSET))]
    said += [
        (key, text, value.line)
        for written, value in fields.items()
        if (key := key_meant(written))
        for text in _texts(builder, key, value)
    ]
    # A planned scene must outlast its keys, any of which may be hidden for what it names.
    for key, text, line in [(STARTS if starts else LISTED, "", node.line), *said]:
        yield Stated(address, starts, key, text).claim(terms, line, *window)


def _unset(builder: ClaimBuilder, listing: Node | None) -> Iterator[str]:
    for node in items(listing):
        if key := key_meant(written := builder.text(node, f"each of `{UNSET}`")):
            yield key
        else:
            builder.problems.error(node.line, unknown("key", written, KEYS))


def _address(builder: ClaimBuilder, fields: Fields, line: int) -> str:
    if not (address := address_from({key: builder.text(fields.get(key), f"`{key}`") for key in NAMING})):
        builder.problems.error(line, "a scene has no `scene`; give its address, such as `chapter 3`")
    return address


def address_from(texts: Mapping[str, str]) -> str:
    """Returns an item's address. `{chapter: 4, scene: 2}` is `chapter 4 scene 2`, and `scene: 4` a chapter."""
    given = [(key, texts[key]) for key in NAMING if texts.get(key)]
    if [key for key, _ in given] == ["scene"]:
        text = given[0][1]
        return f"{CHAPTER} {text}" if text.isdecimal() else text.lstrip(OWN)
    return " ".join(
        f"{key} {text}" if is_address(f"{CHAPTER} {text}") else text for key, text in given
    ).lstrip(OWN)


def _texts(builder: ClaimBuilder, key: str, node: Node) -> list[str]:
    if key == PRESENT and not isinstance(node.value, str):
        return [name for one in items(node) if (name := builder.text(one, f"each of `{key}`"))]
    text = builder.text(node, f"`{key}`")
    if key == PRESENT:
        return names_in(text)
    if key in FLAGS and not (says_yes(text) or says_no(text)):
        builder.problems.error(node.line, f'`{key}` is "{text}"; write true or false')
    return [YES if says_yes(text) else NO] if key in FLAGS else [text] if text else []


def _copied(builder: ClaimBuilder, place: Node) -> Iterator[Stretch]:
    with suppress(ValueError):
        yield _stretches().validate_json(str(place.value))
        return
    builder.problems.error(place.line, f"`{PLACE}` is not as an export wrote it; export again")


@cache
def _stretches() -> TypeAdapter[Stretch]:
    return TypeAdapter(Stretch)
