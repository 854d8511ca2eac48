"""Finds the scene of each claim that is given for a book: by its `scene`, or else by its quote."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lore_engine.formats.scenes.keys import key_meant, names_in
from lore_engine.formats.scenes.listing import NAMING, address_from
from lore_engine.formats.secrecy.marks import says_yes
from lore_engine.model.names import snake
from lore_engine.model.words import folded_words
from lore_engine.prose.drafts.book.scenes import BookScene
from lore_engine.prose.drafts.book.staging import Homes, Keys
from lore_engine.prose.drafts.book.told import Quote
from lore_engine.prose.drafts.claims import mistake
from lore_engine.prose.drafts.text import Span
from lore_engine.story.scene import Scene
from lore_engine.story.telling.records import FLAGS, NO, PRESENT, YES
from lore_engine.time.date import DateError
from lore_engine.view.view import View


class Placed(NamedTuple):
    """An item of `claims`, with its place in the book. `scenes` are canon's."""

    shape: dict[str, Any]
    home: BookScene
    scenes: Sequence[Scene]
    span: Span | None

    @property
    def keys(self) -> Keys | None:
        """What it says of its scene, if it is an item of `scenes:` and no claim."""
        said = {key: value for written, value in self.shape.items() if (key := key_meant(written))}
        if "subject" in map(snake, self.shape) or not said:
            return None
        return {key: _texts(key, value) for key, value in said.items() if value not in (None, "")}


def _texts(key: str, value: Any) -> list[str]:
    if key in FLAGS:
        return [YES if says_yes(str(value)) else NO]
    if isinstance(value, list):
        return list(map(str, value))
    return names_in(str(value)) if key == PRESENT else [str(value)]


def names_a_scene(claim: Any) -> bool:
    return isinstance(claim, dict) and any(snake(str(key)) in NAMING for key in claim)


def locate(quote: str, scenes: Sequence[BookScene]) -> Quote | None:
    words = folded_words(quote)
    return next((Quote(scene, span, quote) for scene in scenes if (span := scene.find(words))), None)


def place(view: View, homes: Homes, story: str, claim: Any, index: int) -> Placed | None:
    """Returns None for a claim that names no scene, and whose quote is not in the book."""
    if not isinstance(claim, dict):
        raise mistake(index, "this must be an object, such as {scene, subject, relation, object, quote}")
    said = {snake(str(key)): str(value) for key, value in claim.items() if value is not None}
    shape = {str(key): value for key, value in claim.items() if snake(str(key)) not in NAMING}
    address = address_from(said)
    named = _named(view, address, story, index) if address else []
    indexes = {scene.index for scene in named}
    within = [one for one in homes if not named or any(scene.index in indexes for scene in homes[one])]
    if not within:
        raise mistake(index, f'"{address}" is not among the chapters that are being checked')
    if found := locate(said.get("quote", ""), within):
        scenes = [scene for scene in homes[found.scene] if not named or scene.index in indexes]
        return Placed(shape, found.scene, scenes, found.span)
    return Placed(shape, within[0], named, None) if named else None


def _named(view: View, address: str, story: str, index: int) -> Sequence[Scene]:
    outline, cause = view.story.outline, ""
    for text in [f"{story}, {address}"] * bool(story) + [address]:
        try:
            if scenes := outline.find(text):
                return scenes
            cause = outline.directory.unknown(text)
        except DateError as error:
            cause = str(error)
    raise mistake(index, cause)
