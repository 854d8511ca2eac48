"""A log entry with an id is an entity too, and is as secret as whatever it refers to."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from lore_engine.formats.entries import entry_id
from lore_engine.model.binding import entity_key, reference_key
from lore_engine.model.claim import ID
from lore_engine.model.config import Config
from lore_engine.model.secrecy import Audience
from lore_engine.model.template import Template
from lore_engine.store.restrictable import WITH_ID, Held, Restrictable
from lore_engine.store.rows import Kind, Touch


def on_entries(
    store: Restrictable,
    config: Config,
    audience_of: Callable[[int], Audience],
    touches: Sequence[Touch] | None,
) -> Iterator[tuple[Held, Audience]]:
    if not ((touches is None or any(map(_matters, touches))) and (named := store.named_entries())):
        return
    hiding: dict[int, list[int]] = defaultdict(list)
    for setting in config.settings.values():
        for log in (template for template in config.templates.values() if template.is_log):
            for key, audiences in _referred_to(store, setting.id, log):
                hiding[key] += audiences
    for claim in store.values(named):
        if claim.predicate == ID:
            yield claim, Audience.strictest(map(audience_of, hiding[claim.subject]))


def _matters(touch: Touch) -> bool:
    return touch.kind == Kind.IDENTITY or (touch.kind == Kind.LOG_ENTRY and WITH_ID in touch.value)


def _referred_to(store: Restrictable, setting: str, log: Template) -> Iterator[tuple[int, list[int]]]:
    """A restricted field does not count. Those who cannot read it would learn that it holds a secret."""
    fields = [field.name for field in log.references if not field.min_tier]
    pairs = [
        (entity_key(setting, entry_id(log.id, name)), text)
        for entry in map(json.loads, store.entries_with_ids(setting, log.id))
        for name in entry.get(ID, ())
        for field in fields
        for text in entry.get(field, ())
    ]
    hiding = store.hiding({reference_key(setting, text) for _, text in pairs})
    return ((key, hiding.get(text, [])) for key, text in pairs)
