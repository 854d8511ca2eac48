"""Turns a caller's entities and facts into data that a journal can hold, and that means the same on any day."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from lore_engine.formats.scenes.keys import key_meant
from lore_engine.formats.scenes.listing import NAMING, address_from
from lore_engine.formats.yaml.fields import SYNONYMS, FieldReader
from lore_engine.formats.yaml.nodes import read_documents
from lore_engine.formats.yaml.terms import read_secret
from lore_engine.model.claim import DEATHS, EXISTENCE, ID, NAME, SOURCE_KEYS, TOLD, TYPE
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import BadItemsError, BadValueError, Problems, UnknownNameError
from lore_engine.model.secrecy import TierError
from lore_engine.story.address import AddressError, AmbiguousAddressError
from lore_engine.story.moments import has_address
from lore_engine.story.outline import Outline
from lore_engine.story.telling.records import WHEN
from lore_engine.view.entity import Entity
from lore_engine.view.story.chronology import EVENT_DATES
from lore_engine.view.story.pinning import fixed_time, pinned_source, pinned_time, with_pins
from lore_engine.view.view import View

Item = dict[str, Any]
_PARTIES = ("subject", "object")
_IDENTIFYING_KEYS = (ID, NAME, TYPE, "secret")
_DEEPEST = 20
"""Limit: Levels of the items of a write."""

_ENDS = ("valid_until", *DEATHS)
_DATES = ("valid_from", "valid_until", "at", "since", *EXISTENCE)
_SCENES = ("learned_in", TOLD)
_LARGEST_NUMBER = 10**100


def pinned(view: View, value: Any, key: str = "") -> Any:
    """Returns a value as it is to be recorded: its dates fixed, and its addresses pinned. `key` is what it is under."""

    def rewritten(text: str, key: str) -> str:
        if key in _DATES:
            return pinned_time(view, text, key in _ENDS)
        if key in SOURCE_KEYS:
            return pinned_source(view, text)
        return with_pins(view, text) if key in _SCENES or (key in EVENT_DATES and has_address(text)) else text

    return _cleaned(value, key, rewritten)


def fixed(view: View, value: Any) -> Any:
    """Like `pinned`, for what is only tried, and so needs no pins."""
    return _cleaned(
        value, "", lambda text, key: fixed_time(view, text, key in _ENDS) if key in _DATES else text
    )


def _cleaned(value: Any, key: str, rewrite: Callable[[str, str], str], depth: int = 0) -> Any:
    """Returns a value without nulls, and with each text rewritten according to its key."""
    if depth > _DEEPEST:
        raise BadValueError(f"this nests more than {_DEEPEST} deep; flatten it")
    if isinstance(value, dict):
        return {
            _text(str(name)): _cleaned(inner, _meaning(str(name), key), rewrite, depth + 1)
            for name, inner in value.items()
            if inner is not None
        }
    if isinstance(value, list | tuple):
        return [_cleaned(inner, key, rewrite, depth + 1) for inner in value if inner is not None]
    if isinstance(value, str):
        return rewrite(_text(value), key)
    if not isinstance(value, int | float):
        raise BadValueError(f"a {type(value).__name__} is not JSON; give text, a number, a list or an object")
    if abs(value) > _LARGEST_NUMBER or math.isnan(value):
        raise BadValueError("a number is too large, or is no number; give it as text")
    return value


def _meaning(name: str, outer: str) -> str:
    key = snake(name)
    return outer if key == "value" else SYNONYMS.get(key, key)


def _text(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BadValueError("this holds half of a character (a lone surrogate); delete it") from None
    return str(text)


class FactRecorder:
    """Checks the entities and facts that a caller records, and builds a revision's fields from them."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._secret = default_secret(view)
        self._mistakes: list[str] = []

    def fields(self, entities: Sequence[Any], facts: Sequence[Any]) -> dict[str, Any]:
        fields = {
            "entities": list(self._each("entities", entities, self._entity)),
            "facts": list(self._each("facts", facts, self._fact)),
            "secret": self._secret,
        }
        if self._mistakes:
            raise BadItemsError(self._mistakes)
        return fields

    def scenes(self, scenes: Sequence[Any], outline: Outline) -> list[Item]:
        """Returns the items of `scenes`, each pinned to its scene. `fields` raises any mistakes in them."""
        return list(self._each("scenes", scenes, lambda given: self._scene(given, outline)))

    def _scene(self, given: Any, outline: Outline) -> Item:
        item = self._object({"scene": given} if isinstance(given, str) else given)
        naming = {snake(key): _text_of(item.pop(key)) for key in list(item) if snake(key) in NAMING}
        address = address_from(naming)
        for key, text in item.items():
            if key_meant(key) == WHEN and isinstance(text, str):
                item[key] = pinned_time(self._view, text)
        try:
            return {"scene": outline.pinned(address)} | item
        except AmbiguousAddressError as error:
            raise BadValueError(str(error)) from None
        except AddressError:  # It may be planned, which is known once it is among the others.
            return {"scene": address} | item

    def _each(self, name: str, items: Sequence[Any], read: Callable[[Any], Item]) -> Iterator[Item]:
        for index, item in enumerate(items):
            try:
                yield read(item)
            except (BadValueError, UnknownNameError) as error:
                self._mistakes.append(f"{name}[{index}]: {error}"[:500])

    def _object(self, item: Any) -> Item:
        if not isinstance(item, dict):
            raise BadValueError("this must be an object, with the keys that it would have in a file")
        return dict(pinned(self._view, item))

    def _fact(self, given: Any) -> Item:
        item = self._object(given)
        return {key: self._party(value) if snake(key) in _PARTIES else value for key, value in item.items()}

    def _party(self, given: Any) -> Any:
        """Returns a secret note's id in place of its name, which would pass to any later public namesake."""
        found = self._view.entities.matching(given) if isinstance(given, str) else []
        is_secret_note = (
            len(found) == 1 and found[0].known_as.paths and self._view.entities.is_secret(found[0])
        )
        return found[0].id if is_secret_note else given

    def _entity(self, given: Any) -> Item:
        """Returns an entity's item. One whose name or id is taken adds to that entity, and makes no duplicate."""
        item = _in_usual_spelling(self._object({NAME: given} if isinstance(given, str) else given))
        known = bearer_of(self._view, _text_of(item[ID])) if ID in item else self._with_name(item)
        if known is None:
            return item
        if ID not in item and isinstance(item[NAME], str):
            del item[NAME]
        if item.get(ID) not in known.known_as.ids:
            item = {ID: known.id} | {key: value for key, value in item.items() if key != ID}
        # The default secrecy is for what is new. It must not hide an entity that everyone knows.
        return item if self._secret is None else {"secret": False} | item

    def _with_name(self, item: Item) -> Entity | None:
        name = _text_of(item.get(NAME, ""))
        known = self._view.entities.find(name) if name else None
        if known is None or not known.defined:
            return None
        if not self._may_be(known, _text_of(item.get(TYPE, ""))):
            if slug(name) in map(slug, known.known_as.ids):
                raise BadValueError(f'"{name}" is a {known.type()}; give the new entity an `id`')
            return None
        if not self._view.entities.bears_in_public(known, name):
            raise BadValueError(f'"{name}" is a secret name; give the `id`, and `secret` where it is due')
        return known

    def _may_be(self, known: Entity, wanted: str) -> bool:
        """Whether a known entity may be of this type. A person is never a place; undeclared types fit anything."""
        ontology, types = self._view.ontology, known.known_as.types
        if not (types and wanted and all(map(ontology.declares, (wanted, *types)))):
            return True
        return ontology.ancestry(ontology.type(wanted))[-1] in types


def bearer_of(view: View, entity_id: str) -> Entity | None:
    """Returns the defined entity that has an id, in whatever spelling."""
    found = view.entities.matching(entity_id) if entity_id else ()
    return next(
        (one for one in found if one.defined and slug(entity_id) in map(slug, one.known_as.ids)), None
    )


def _in_usual_spelling(item: Item) -> Item:
    usual = {key: snake(key) for key in item if snake(key) in _IDENTIFYING_KEYS and snake(key) not in item}
    spelled = {usual.get(key, key): value for key, value in item.items()}
    return {key: value for key, value in spelled.items() if not (key == ID and value == "")}


def _text_of(value: Any) -> str:
    """The first text of a value, be it plain, in the long form, or a list."""
    if isinstance(value, dict):
        return _text_of(value.get("value", ""))
    if isinstance(value, list):
        return _text_of(value[0]) if value else ""
    return str(value).strip()


def default_secret(view: View) -> Any:
    """Returns `writes.secret`. A bad one stops the write: refusing lore.yaml instead would make writes public."""
    secret = view.config.spec.writes.secret
    if str(secret).lower() in ("none", "false", "no"):
        return None
    if mistake := _mistake_in(view, secret):
        place = f"{CONFIG_FILE}:{view.config.line_of(('writes', 'secret'))}"
        raise BadItemsError([f"{place}: in `writes.secret`, {mistake}"])
    return pinned(view, secret)


def _mistake_in(view: View, secret: Any) -> str:
    problems = Problems(CONFIG_FILE)
    (node,) = read_documents(json.dumps(secret), problems, is_json=True)
    try:
        for grant in frozenset().union(*read_secret(FieldReader(problems), node)):
            if grant.tier:
                view.config.tiers.named(grant.tier)
            if grant.since and not view.calendar.try_parse(grant.since):
                view.date(grant.since)
    except (TierError, BadValueError) as error:
        return str(error)
    return next((problem.message for problem in problems.all()), "")
