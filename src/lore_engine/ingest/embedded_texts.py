"""The texts that are to have embeddings, and which of them have come or gone since an earlier write."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from lore_engine.model.config import Config
from lore_engine.model.secrecy import PUBLIC
from lore_engine.model.semantic import EMBEDDED, digest_of, embedded_fields, logged_fields
from lore_engine.model.template import LOG_PREFIX, log_setting
from lore_engine.store.read.passages import ProseReader, Text
from lore_engine.store.session import Session
from lore_engine.store.visibility import WITH_BELIEFS
from lore_engine.store.write.touched import touched_since
from lore_engine.view.lasting import Among, replaced
from lore_engine.view.snapshot import stored_config

_RESTRICTED = PUBLIC + 1
"""Any audience but the public will do to put a text last."""


class Inventory(NamedTuple):
    """The digest of every such text, at one generation of the store."""

    generation: int
    config: Config
    by_owner: Mapping[int, list[int]]
    uses: Counter[int]


class Survey(NamedTuple):
    """An inventory, and how it differs from an earlier one."""

    inventory: Inventory
    texts: list[Text]
    """Those that may be new."""
    gone: Collection[int] | None
    """None if there was nothing to compare with, so that any other text may have been there."""


def survey(session: Session, earlier: Inventory | None) -> Survey:
    """Takes an inventory. Given an earlier one, it reads only the texts of the entities touched since."""
    config, generation = stored_config(session), session.generation()
    touched = touched_since(session, earlier.generation) if earlier and earlier.config is config else None
    texts = list(_texts(session, config, touched))
    by_owner: dict[int, list[int]] = {}
    for text in texts:
        by_owner.setdefault(text.owner, []).append(digest_of(text.value))
    uses = Counter(chain(*by_owner.values()))
    if earlier is None or touched is None:
        return Survey(Inventory(generation, config, by_owner, uses), texts, None)
    before = [digest for owner in touched for digest in earlier.by_owner.get(owner, ())]
    now = earlier.uses.copy()
    now.update(uses)
    now.subtract(before)
    for digest in (gone := {digest for digest in before if not now[digest]}):
        del now[digest]
    return Survey(
        Inventory(generation, config, replaced(earlier.by_owner, touched, by_owner), now), texts, gone
    )


def texts_of(session: Session, predicates: Collection[str]) -> Iterator[Text]:
    for setting in stored_config(session).settings.values():
        yield from ProseReader(session, setting.id, WITH_BELIEFS).texts(predicates)


def _texts(session: Session, config: Config, owners: Among) -> Iterator[Text]:
    for setting in config.settings.values():
        yield from ProseReader(session, setting.id, WITH_BELIEFS).texts(
            EMBEDDED, embedded_fields(config), owners
        )
        yield from _logged(session, config, setting.id, owners)


def _logged(session: Session, config: Config, setting: str, owners: Among) -> Iterator[Text]:
    for log, field in logged_fields(config):
        reader = ProseReader(session, log_setting(setting, log.id), WITH_BELIEFS)
        is_restricted = bool(log.fields[field].min_tier)
        for entry in reader.texts([LOG_PREFIX + log.id], owners=owners):
            audience = _RESTRICTED if is_restricted else entry.audience
            for value in json.loads(entry.value).get(field, ()):
                yield entry._replace(value=value, audience=audience)
