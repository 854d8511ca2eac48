"""Keeps the mentions of passages and images in step with the world's names. Each is as secret as what it mentions."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from lore_engine.checks.changes import Changes
from lore_engine.ingest.binder import Binder
from lore_engine.model.claim import ALIAS, IMAGE, NAME
from lore_engine.model.config import Config
from lore_engine.model.image import Image
from lore_engine.model.naming import Names, telling_words
from lore_engine.model.passage import Passage
from lore_engine.store.mentions import MentionWriter
from lore_engine.store.rows import read_detail
from lore_engine.store.session import Session, batches

_AT_ONCE = 2000


def find_mentions(session: Session, config: Config, changes: Changes) -> set[int]:
    """Returns the claims that it has read."""
    store = MentionWriter(session)

    @cache
    def names(setting: str) -> Names:
        """Only a setting that has a stale passage is asked for them."""
        return Names(store.names(setting))

    stale = _stale(store, changes)
    for batch in batches(stale, _AT_ONCE):
        mentioned: dict[str, dict[int, set[str]]] = defaultdict(dict)
        for claim, setting, *said in store.texts(batch):
            mentioned[setting][claim] = _mentioned(names(setting), *said)
        for setting, by_claim in mentioned.items():
            _replace(store, Binder(session, setting, config.ontology, changes), by_claim)
    return stale


def _stale(store: MentionWriter, changes: Changes) -> set[int]:
    """New passages, and those that hold a name that has come or gone."""
    if not store.any_passage():
        return set()
    if changes.sweeping:
        return store.every_passage()
    touches = (touch for touches in changes.by_setting.values() for touch in touches)
    names = {touch.value for touch in touches if touch.predicate in (NAME, ALIAS)}
    return store.unread().union(*map(store.passages_with, filter(None, map(telling_words, names))))


def _replace(store: MentionWriter, binder: Binder, mentioned: Mapping[int, set[str]]) -> None:
    binder.bind(set().union(*mentioned.values()))
    store.forget(mentioned)
    store.add([(claim, key) for claim, texts in mentioned.items() for key in binder.ends(texts)[1]])


def _mentioned(names: Names, predicate: str, text: str, detail: str) -> set[str]:
    qualifiers = read_detail(detail).qualifiers
    if predicate == IMAGE:
        return {*Image.stored(qualifiers).links, *names.used_in(text)}
    passage = Passage.stored(text, qualifiers)
    # Its headings are shown with it, so a name in one counts.
    return set(passage.links).union(*map(names.used_in, (passage.text, *passage.headings)))
