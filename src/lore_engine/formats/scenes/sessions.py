"""What is particular to the notes of a game session: its date, and whether it has been played."""

import re
from collections.abc import Sequence

from lore_engine.formats.notes.note import Field, Note
from lore_engine.formats.scenes.labels import Label, Sort, label_of_name, stem_of
from lore_engine.formats.scenes.pieces import Piece
from lore_engine.formats.secrecy.marks import says_no, says_yes
from lore_engine.model.names import slug, snake
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import DateError

_PLAN = r"(?:plans?|planned|planning|prep|preps|preparation|upcoming|unplayed)"
_ONLY_A_PLAN = re.compile(rf"(?:(?:session|next|[gd]m|game)_)*{_PLAN}(?:_notes?)?")
_PLAN_FIRST = re.compile(rf"{_PLAN}_(?:for_)?(?:session|s?\d)")
_BETWEEN = re.compile(r"[()\[\],:]| [-–—] ")
_STATES = ("status", "state", "type", "session_status")
_IN_WORLD = ("fc_date", "game_date", "in_game_date", "ingame_date", "world_date", "in_world_date")
_OF_OUR_TIME = re.compile(r"(?<!\d)(?:199|20[0-4])\d(?!\d)")


def is_planned(note: Note, path: str) -> bool:
    """Whether a note is a session's plan. `Session 4 - The Plan` has only a title."""
    name = stem_of(path)
    labels = [*path.split("/")[:-1], *_BETWEEN.split(label_of_name(name).title), *note.tags]
    for field in note.fields:
        key, texts = snake(field.key), [value.text for value in field.values]
        if (key in ("planned", "prep") and any(map(says_yes, texts))) or (
            key == "played" and any(map(says_no, texts))
        ):
            return True
        labels += texts if key in _STATES else []
    return bool(_PLAN_FIRST.match(slug(name))) or any(_ONLY_A_PLAN.fullmatch(slug(one)) for one in labels)


def date_of_session(fields: Sequence[Field], calendar: Calendar) -> Field | None:
    """Returns the field that dates a session in its world. A plain `date` is often the evening it was played."""
    dated = {snake(field.key): field for field in fields if len(field.values) == 1}
    if key := next(filter(dated.__contains__, _IN_WORLD), None):
        return dated[key]
    if "date" not in dated:
        return None
    text = dated["date"].values[0].text
    if _OF_OUR_TIME.search(text) and not (calendar.now and _OF_OUR_TIME.search(calendar.now.label)):
        return None
    try:
        calendar.parse(text)
    except DateError:
        return None
    return dated["date"]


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
