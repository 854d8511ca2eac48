"""Reads lorebooks and character cards (JSON, or JSON inside a PNG) as entities with passages."""

import io
import json
import os
import re
import struct
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import replace
from json import JSONDecodeError
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from lore_engine.formats.context import Context
from lore_engine.formats.notes.hidden_text import MACRO_COMMENT, macro_comment
from lore_engine.formats.secrecy.marks import marks_in_title
from lore_engine.formats.text import open_text
from lore_engine.formats.yaml.entities import passage_claims
from lore_engine.formats.yaml.fields import LONGEST_NAME
from lore_engine.model.claim import ALIAS, ID, NAME, TYPE, Batch, Claim, Terms
from lore_engine.model.names import slug
from lore_engine.model.problem import BadSourceError, Problem, Problems
from lore_engine.model.secrecy import AUTHOR_ONLY

_BRACE_OR_STRING = re.compile(r'[{}\n]|"[^"\\]*(?:\\.[^"\\]*)*"')

HINT = "it has no `entries`, as a lorebook does"
TRIGGERS = "triggers"
PRESENT = "lore_present"
"""Marks the entry of an exported book that gives the date, and is no entity."""

_OPEN, _HIDDEN = Terms(), Terms(audience=AUTHOR_ONLY)
_IDENTIFYING_KEY = re.compile(r'"(entries|first_mes|character_book|spec)"\s*:|"risu"')
_ENTRY_KEYS = re.compile(r'"key(?:word)?s?"\s*:\s*\[')
_CHARACTER_FIELDS = ("description", "personality", "scenario")
_NO_TITLE = ("", "new entry", "untitled")
_OWN_NAME = re.compile(r"\{\{char\}\}|<BOT>", re.IGNORECASE)
# A comma inside a /regular expression/ does not end it.
_TYPED_KEY = re.compile(r"\s*(/.+?/[a-z]*(?=,|$)|[^,]+)")

CARD_HINT = "it holds no character card"

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_KEYWORDS = ("ccv3", "chara")
"""The newer first. A V3 card carries a V2 copy of itself."""
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_CHUNK_START = struct.Struct(">I4s6s")  # Its length, its type, and enough to hold a keyword.
_CHUNK_FRAME = 12


class Object(dict[str, Any]):
    """A JSON object that knows the line on which it begins."""

    line = 1

    def text(self, *keys: str) -> str:
        """The text under the first of these keys that has any."""
        texts = (as_text(self.get(key)) for key in keys)
        return next(filter(None, texts), "")

    def child(self, key: str) -> "Object":
        found = self.get(key)
        return found if isinstance(found, Object) else Object()


def as_text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    # JSON can hold half of a character, and the store cannot.
    return str(value).encode(errors="replace").decode().replace("\r\n", "\n").strip()


def parse(text: str) -> Object:
    """Returns the text's JSON object, or an empty one for other JSON. Raises `JSONDecodeError` for bad JSON."""
    lines = _opening_lines(text)

    def located(pairs: list[tuple[str, Any]]) -> Object:
        found = Object(pairs)
        found.line = next(lines)
        return found

    try:
        document = json.loads(text, object_pairs_hook=located, strict=False)
    except json.JSONDecodeError:
        raise
    except (ValueError, RecursionError):  # A number or a nesting past what Python reads.
        return Object()
    return document if isinstance(document, Object) else Object()


def _opening_lines(text: str) -> Iterator[int]:
    """Yields each object's first line, in the order in which they close and so the parser makes them."""
    line, opened = 1, []
    for token in _BRACE_OR_STRING.finditer(text):
        line += token[0].count("\n")
        if token[0] == "{":
            opened.append(line)
        elif token[0] == "}":
            yield opened.pop()


class _Entry(NamedTuple):
    name: str
    triggers: list[str]
    content: str
    enabled: bool
    line: int


def read_lorebook(data: bytes, problems: Problems, context: Context) -> Batch | None:
    """Returns the claims in a lorebook or card, or None if it is some other JSON."""
    text = open_text(data, problems).read()
    document = _document(text, problems)
    is_wrapped = document.text("spec").startswith(("chara_card", "lorebook"))
    body = document.child("data") if is_wrapped else document
    is_card = document.text("spec").startswith("chara_card") or ("first_mes" in body and "name" in body)
    book = body.child("character_book") or body
    if not (is_card or is_wrapped or book is not body or _is_book(book)):
        return None
    claims = _claims(body if is_card else Object(), book, problems)
    return Batch(claims, problems, strict=False, lines=text.count("\n"))


def _document(text: str, problems: Problems) -> Object:
    try:
        return parse(text) if _IDENTIFYING_KEY.search(text) else Object()
    except JSONDecodeError as error:
        if '"entities"' in text or not _ENTRY_KEYS.search(text):
            return Object()
        message = f"this lorebook is not valid JSON ({error.msg}); check the commas, brackets and quotes"
        raise BadSourceError([Problem(problems.source, error.lineno, message)]) from None


def _is_book(book: Object) -> bool:
    """Whether an object is a lorebook: its `entries` have keys, or it is new and has none yet."""
    if book.get("entries") == {} or "lorebookVersion" in book or book.text("kind") == "memory":
        return "entities" not in book
    return any(
        isinstance(entry, Object)
        and entry.keys() & {"key", "keys"}
        and entry.keys() & {"content", "comment", "uid", "displayName"}
        for entry in _listed(book)
    )


def _listed(book: Object) -> list[object]:
    entries = book.get("data" if book.text("type") == "risu" else "entries")
    listed = list(entries.values()) if isinstance(entries, dict) else entries
    return listed if isinstance(listed, list) else []


def _claims(card: Object, book: Object, problems: Problems) -> Iterator[Claim]:
    entries = list(_entries(book, problems))
    shown = {slug(entry.name) for entry in entries if entry.enabled}
    if name := _title(card.text("name")):
        shown.add(slug(name))
        yield from _character(name, card)
    elif card:
        problems.warn(card.line, "this card's character has no `name`, so it is left out; give it one")
    for entry in entries:
        entity_id, terms = slug(entry.name), _OPEN if entry.enabled else _HIDDEN
        # A disabled draft of an entry must not hide the entry itself.
        if entry.enabled or entity_id not in shown:
            yield Claim(entity_id, ID, entity_id, "", "", terms, entry.line)
            yield Claim(entity_id, NAME, entry.name, "", "", terms, entry.line)
        for place, trigger in enumerate(entry.triggers):
            yield Claim(entity_id, TRIGGERS, trigger, "", "", replace(terms, listed=True), entry.line, place)
        yield from _passages(entity_id, entry.content, entry.line, terms)


def _character(name: str, card: Object) -> Iterator[Claim]:
    entity_id = slug(name)
    said = {ID: entity_id, TYPE: "Person", NAME: name, ALIAS: _title(card.text("nickname"))}
    yield from (Claim(entity_id, key, text, "", "", _OPEN, card.line) for key, text in said.items() if text)
    told = "\n\n".join(filter(None, map(card.text, _CHARACTER_FIELDS)))
    yield from _passages(entity_id, _OWN_NAME.sub(lambda _: name, told), card.line, _OPEN)


def _passages(entity_id: str, content: str, line: int, terms: Terms) -> Iterator[Claim]:
    """A `{{// comment}}`, which chat programs never send, is a passage of its own for the author."""
    shown, done = "", 0
    while opener := MACRO_COMMENT.search(content, done):
        comment = macro_comment(opener, content)
        shown += content[done : opener.start()].rstrip(" ")
        yield from passage_claims(entity_id, comment.text.removesuffix("}}"), line, _HIDDEN)
        done = comment.end
    yield from passage_claims(entity_id, shown + content[done:], line, terms)


def _entries(book: Object, problems: Problems) -> Iterator[_Entry]:
    categories = book.get("categories")
    switched_off = {
        category.text("id")
        for category in (categories if isinstance(categories, list) else ())
        if isinstance(category, Object) and category.text("id") and not _is_enabled(category)
    }
    for number, entry in enumerate(_listed(book), 1):
        if not isinstance(entry, Object):
            problems.warn(
                book.line, f"entry {number} is not an object, so it is left out; export the book again"
            )
            continue
        if PRESENT in entry:
            continue
        triggers = _triggers(entry.get("keys") or entry.get("key") or entry.get("keywords"))
        untitled = f"{book.text('name') or PurePosixPath(problems.source).stem} entry {number}"
        titles = (entry.text("name", "displayName"), entry.text("comment"), *triggers, untitled)
        name = _title(next(title for title in titles if title.casefold() not in _NO_TITLE))
        if content := entry.text("content", "text", "entry"):
            is_hidden = "lorebookVersion" in book and entry.get("hidden") not in (None, False, "false")
            is_shown = _is_enabled(entry) and not is_hidden and entry.text("category") not in switched_off
            is_marked = any(map(marks_in_title, titles[:2]))
            yield _Entry(name, triggers, content, is_shown and not is_marked, entry.line)
        else:
            problems.warn(entry.line, f'the entry "{name}" has no `content`, so it is left out; write some')


def _triggers(keys: object) -> list[str]:
    listed = keys if isinstance(keys, list) else _TYPED_KEY.findall(as_text(keys))
    return list(filter(None, map(as_text, listed)))


def _is_enabled(entry: Object) -> bool:
    """A switch that cannot be read counts as off."""
    disabled = any(entry.get(key) not in (None, False, "false") for key in ("disable", "disabled"))
    return not disabled and entry.get("enabled") in (None, True, "true")


def _title(text: str) -> str:
    return text.partition("\n")[0][:LONGEST_NAME].strip()


def is_card(path: Path) -> bool:
    """Whether a PNG holds a character card. Skips the picture's data, as a vault may hold thousands."""
    try:
        with path.open("rb", buffering=0) as file:
            if file.read(len(_SIGNATURE)) != _SIGNATURE:
                return False
            while len(start := file.read(_CHUNK_START.size)) == _CHUNK_START.size:
                length, kind, content = _CHUNK_START.unpack(start)
                if kind in _TEXT_CHUNKS:
                    if content.partition(b"\0")[0].decode("latin-1").lower() in _KEYWORDS:
                        return True
                elif not kind.isalpha():
                    return False
                file.seek(length + _CHUNK_FRAME - _CHUNK_START.size, os.SEEK_CUR)
    except OSError:
        return False
    return False


def read_card(data: bytes, problems: Problems, context: Context) -> Batch | None:
    from PIL.PngImagePlugin import PngImageFile

    try:
        texts = {keyword.lower(): text for keyword, text in PngImageFile(io.BytesIO(data)).text.items()}
        encoded = next((texts[keyword] for keyword in _KEYWORDS if keyword in texts), None)
        if encoded is None:
            return None
        if batch := read_lorebook(b64decode(encoded + "=="), problems, context):
            return batch
    except (OSError, SyntaxError, ValueError):  # Pillow raises SyntaxError for a broken chunk.
        pass
    message = "the card in this picture is damaged; export it again"
    raise BadSourceError([Problem(problems.source, 0, message)])
