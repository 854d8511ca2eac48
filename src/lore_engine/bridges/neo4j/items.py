"""Converts a Neo4j node's or relationship's properties to the keys of an entity or a fact."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from lore_engine.bridges.neo4j.server import SECRET_KEYS
from lore_engine.export.yaml.facts import Item
from lore_engine.formats.secrecy.marks import means_to_hide
from lore_engine.formats.yaml.entities import ENTITY_KEYS, FACT_KEYS, GUARDED_KEYS
from lore_engine.formats.yaml.fields import SYNONYMS, is_free
from lore_engine.formats.yaml.terms import WINDOW_KEYS, window_key
from lore_engine.formats.yaml.writer import Line
from lore_engine.model.claim import BIRTHS, EXISTENCE, RESERVED_PREFIX
from lore_engine.model.config import Config, Setting
from lore_engine.model.names import snake
from lore_engine.story.moments import has_address
from lore_engine.time.date import DateError

_NOT_HIDDEN = ("false", "no", "n", "0", "public")
_STARTS = (*BIRTHS, "valid_from", "at")


class PropertyConverter:
    """Converts properties. One that would not ingest is kept as `neo4j_NAME`, and counted in `renamed`."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.renamed = Counter[str]()

    def entity(self, head: Item, properties: Mapping[str, Any], setting: Setting) -> Item:
        def key_for(written: str, value: Any) -> str | None:
            key = SYNONYMS.get(snake(written), snake(written))
            if key in EXISTENCE:
                dates = value if isinstance(value, list) else [value]
                return key if all(self._is_a_time(setting, key, date) for date in dates) else None
            if key == "tier":
                return key if self._is_a_tier(value) else None
            if key in ("type", "name", "aliases", "observations"):
                return key
            is_own = key not in WINDOW_KEYS[:2] and is_free(written, ENTITY_KEYS, GUARDED_KEYS)
            return written if is_own else None

        item = self._add_properties(head, properties, key_for)
        for key in item.keys() & properties.get(SECRET_KEYS, ()):
            item[key] = Line(value=item[key], secret=True)
        return item

    def fact(self, head: Item, properties: Mapping[str, Any], setting: Setting) -> Item:
        ends = {window_key(key, properties) or snake(key) for key in properties} & set(WINDOW_KEYS[:2])

        def key_for(written: str, value: Any) -> str | None:
            key = window_key(written, properties) or snake(written)
            if key in WINDOW_KEYS:
                return key if self._is_a_time(setting, key, value) and not (key == "at" and ends) else None
            if key == "confidence":
                return key if isinstance(value, int | float) and 0 <= value <= 1 else None
            if key == "quote":
                return key if isinstance(value, str) else None
            if key == "tier":
                return key if self._is_a_tier(value) else None
            return written if is_free(written, FACT_KEYS, FACT_KEYS) else None

        return self._add_properties(head, properties, key_for)

    def _add_properties(
        self, item: Item, properties: Mapping[str, Any], key_for: Callable[[str, Any], str | None]
    ) -> Item:
        """Adds properties to the item and returns it. `key_for` returns None for one that does not fit."""
        for written, value in properties.items():
            if written.startswith(RESERVED_PREFIX) or value in ("", []):
                continue
            if written == "believed_by" and "relation" in item:
                item[written] = value
                continue
            if means_to_hide(written):
                if str(value).lower() in _NOT_HIDDEN:
                    continue
                # Of two marks, neither is known to be the stricter.
                item["secret"] = value if self._is_a_tier(value) and "secret" not in item else True
                if isinstance(value, bool) or self._is_a_tier(value):
                    continue
            key = None if means_to_hide(written) else key_for(written, value)
            if key is None or key in item:
                self.renamed[written] += 1
                key = f"neo4j_{written}"
            item[key] = value
        return item

    def _is_a_time(self, setting: Setting, key: str, value: Any) -> bool:
        has_story = self._config.spec.chapters or self._config.spec.sessions
        return _is_a_date(setting, key, value) or bool(
            has_story and isinstance(value, str) and has_address(value)
        )

    def _is_a_tier(self, value: Any) -> bool:
        return isinstance(value, str) and value in self._config.tiers


def _is_a_date(setting: Setting, key: str, value: Any) -> bool:
    if isinstance(value, bool | list):
        return False
    try:
        setting.parse(str(value), as_end=key not in _STARTS)
    except DateError:
        return False
    return True
