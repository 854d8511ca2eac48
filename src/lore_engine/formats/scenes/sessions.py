"""What is particular to the notes of a game session: its number, and whether it has been played."""

import re
from collections.abc import Sequence

from lore_engine.formats.notes.note import Note, name_of
from lore_engine.formats.scenes.labels import Label, Sort, label_of_name, stem_of
from lore_engine.formats.scenes.pieces import Piece
from lore_engine.formats.secrecy.marks import says_no, says_yes
from lore_engine.model.names import slug, snake
from lore_engine.story.numerals import NUMBER, number_in

SESSION_TYPE = "Session"

_PLAN = (
    r"(?:plans?|planned|planning|prep|preps|preparation|upcoming|unplayed|"
    r"scheduled|not_(?:yet_)?(?:played|started|run)|to_?do|future|ideas|outline|draft|next_session)"
)
_ONLY_A_PLAN = re.compile(rf"(?:(?:session|next|[gd]m|game)_)*{_PLAN}(?:_notes?)?")
_PLAN_FIRST = re.compile(rf"{_PLAN}_(?:for_)?(?:session|s?\d)")
_BETWEEN = re.compile(r"[()\[\],:]| [-–—] ")
_STATES = ("status", "state", "type", "session_status", "sessionstatus")
_PLAYED = ("played", "is_played", "completed", "complete", "done", "finished")
_NUMBER = re.compile(NUMBER, re.IGNORECASE)
_NUMBER_KEY = re.compile(r"(?:session|episode)(?:_?(?:number|num|no|nr|#))?|game_?num(?:ber)?")
_LAST_NUMBER = re.compile(r"(?<!\d)[ _#-](\d{1,3}[a-z]?)$")
_NO_TITLE = re.compile(r"notes?|log|recap|summary|journal")
_ARROWS = re.compile(r"[\s|<>«»←→⬅➡◀▶\ufe0f/·•-]+")
_NAVIGATION = re.compile(
    r"(?:\W|sessions?|none)*+(?:prev(?:ious)?|next|last|back)(?:\W|prev(?:ious)?|next|sessions?|none|index|home|up)*+",
    re.IGNORECASE,
)


def is_planned(note: Note, path: str) -> bool:
    """Whether a note is a session's plan. `Session 4 - The Plan` has only a title."""
    name = stem_of(path)
    labels = [
        *path.split("/")[:-1],
        *_BETWEEN.split(label_of_name(name).title),
        *(tag.rpartition("/")[2] for tag in note.tags),
    ]
    for field in note.fields:
        key, texts = snake(field.key), [value.text for value in field.values]
        if (key in ("planned", "prep") and any(map(says_yes, texts))) or (
            key in _PLAYED and any(map(says_no, texts))
        ):
            return True
        labels += texts if key in _STATES else []
    return bool(_PLAN_FIRST.match(slug(name))) or any(_ONLY_A_PLAN.fullmatch(slug(one)) for one in labels)


def is_number_key(key: str) -> bool:
    return bool(_NUMBER_KEY.fullmatch(snake(key)))


def label_of_session(note: Note, path: str) -> Label:
    """Returns a session's number and title, from its keys or else its name, which may end so: `Salt - 2`."""
    name = stem_of(path)
    label = label_of_name(name)
    label = label._replace(title="") if _NO_TITLE.fullmatch(slug(label.title)) else label
    stated = (
        value.text for one in note.fields if is_number_key(one.key) and not one.scope for value in one.values
    )
    if number := next(filter(_NUMBER.fullmatch, stated), ""):
        return label._replace(sort=Sort.CHAPTER, word="", number=number_in(number))
    if label.sort is Sort.TITLE and (last := _LAST_NUMBER.search(label.title)):
        return Label(Sort.CHAPTER, number=number_in(last[1]))
    return label


def without_navigation(note: Note) -> Note:
    """Leaves out the lines that only lead to the sessions before and after, which are no part of this one."""
    left_out, head = set(), 0
    for line in note.lines:
        rest = line.inline.text
        for link in line.inline.links:
            rest = rest.replace(name_of(link), "")
        is_row = "|" in line.inline.text
        leads_on = bool(line.inline.links) and all("session" in link.lower() for link in line.inline.links)
        if (_NAVIGATION.fullmatch(rest) and (line.inline.links or is_row)) or (
            leads_on and _ARROWS.fullmatch(rest)
        ):
            head = 0 if line.inline.links else line.number
        elif not (is_row and head and line.number <= head + 2):
            continue
        left_out.add(line.number)
    return note._replace(lines=[line for line in note.lines if line.number not in left_out])


def in_one_scene(pieces: Sequence[Piece]) -> list[Piece]:
    """Joins the sections of a session's note. `Recap` and `Loot` are no scenes, though `Scene 2` is."""
    scenes: list[Piece] = []
    for piece in pieces:
        if scenes and piece.heading and piece.label.sort is not Sort.SCENE:
            scenes[-1].lines += piece.lines
        else:
            scenes.append(piece)
            piece.label = piece.label if piece.label.sort is Sort.SCENE else Label(Sort.TITLE)
    return scenes
