"""A draft as a file: its prose, and what its front matter says of the scene."""

import re
from typing import NamedTuple

from lore_engine.formats.chapters.opening import without_opening_break
from lore_engine.formats.notes.comments import next_aside
from lore_engine.formats.notes.front_matter import read_front_matter
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems

_TIME_KEYS = ("at_time", "at", "time")


class DraftFile(NamedTuple):
    text: str
    """With its front matter and comments blanked, so that all else keeps its place."""
    at: str | None
    pov: str | None


def read_draft(text: str, problems: Problems) -> DraftFile:
    found = Problems(problems.source)
    front = read_front_matter(without_opening_break(text), found)
    for problem in found.all():
        problems.error(problem.line, f"the front matter cannot be read: {problem.message.partition(': ')[2]}")
    said = {snake(key): node.value for key, node in front.fields.items() if isinstance(node.value, str)}
    pieces, done = [_blank(text[: front.length])], front.length
    while (aside := next_aside(text, done, len(text))) and aside.closed:
        pieces += [text[done : aside.start], _blank(text[aside.start : aside.end])]
        done = aside.end
    at = next((said[key] for key in _TIME_KEYS if key in said), None)
    return DraftFile("".join([*pieces, text[done:]]), at, said.get("pov"))


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
