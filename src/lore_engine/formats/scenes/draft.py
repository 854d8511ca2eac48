"""Reads a draft: its prose, and what its front matter and comments say of its scene."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lore_engine.formats.manuscript import read_manuscript, without_opening_break
from lore_engine.formats.notes.hidden_text import next_hidden_span
from lore_engine.formats.notes.note import Note, read_front_matter
from lore_engine.formats.notes.outline import Line
from lore_engine.formats.scenes import keys
from lore_engine.formats.scenes.pieces import is_comment
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems

SCENE = "scene"
_SCENE_IN_COMMENT = re.compile(r"(?:^|[,;|])\s*scene\s*::?\s*(.+?)\s*(?:[;|]|,(?=\s*\w+:)|$)", re.IGNORECASE)


class DraftFile(NamedTuple):
    """A draft's prose, with the keys of its scene."""

    text: str
    """With its front matter and comments blanked, so that all else keeps its place."""
    said: dict[str, list[str]]

    def get(self, key: str) -> str | None:
        return next(iter(self.said.get(key, ())), None)


def read_draft(text: str, problems: Problems) -> DraftFile:
    found = Problems(problems.source)
    text = text.replace("\r\n", " \n")  # Of the same length, so that a span is one in the text as given.
    front = read_front_matter(without_opening_break(text), found)
    for problem in found.all():
        problems.error(problem.line, f"the front matter cannot be read: {problem.message.partition(': ')[2]}")
    pieces, done = [_blank(text[: front.length])], front.length
    while (span := next_hidden_span(text, done, len(text))) and span.closed:
        pieces += [text[done : span.start], _blank(text[span.start : span.end])]
        done = span.end
    said = _said(read_manuscript(text, found), found) if done else {}
    return DraftFile("".join([*pieces, text[done:]]), said)


def _said(note: Note, problems: Problems) -> dict[str, list[str]]:
    """Returns the keys that hold for all of a draft. One that a later comment changes does not."""
    opening = keys.opening_comments(note.lines)
    said = _by_key(_in_front_matter(note, problems))
    said |= _by_key(one for line in opening for one in _in_comment(line, problems))
    for line in (line for line in note.lines if is_comment(line) and line not in opening):
        later = _by_key(keys.in_comment(line, problems))
        said = {key: texts for key, texts in said.items() if later.get(key, texts) == texts}
    return said


def _in_front_matter(note: Note, problems: Problems) -> Iterator[keys.Said]:
    fields = [field for field in note.fields if field.is_front_matter and field.values]
    texts = {snake(field.key): field.values[0].text for field in fields}
    if scene := texts.get(SCENE):
        is_numbered = scene.isdecimal() and "chapter" in texts
        yield SCENE, f"chapter {texts['chapter']} scene {scene}" if is_numbered else scene, 1
    for field in fields:
        yield from keys.in_front_matter(field, problems)


def _in_comment(line: Line, problems: Problems) -> Iterator[keys.Said]:
    if scene := _SCENE_IN_COMMENT.search(line.inline.text):
        yield SCENE, scene[1], line.number
        rest = _SCENE_IN_COMMENT.sub(";", line.inline.text).strip("; ")
        line = line._replace(inline=line.inline._replace(text=rest))
    yield from keys.in_comment(line, problems)


def _by_key(said: Iterable[keys.Said]) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for key, text, _ in said:
        texts[key].append(text)
    return dict(texts)


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
