"""Keeps the mentions of passages and images in step with the world's names. Each is as secret as what it mentions."""

from collections.abc import Collection

from lore_engine.checks.changes import Changes
from lore_engine.ingest.binder import Binder
from lore_engine.model.claim import ALIAS, ID, IMAGE, NAME
from lore_engine.model.config import Config
from lore_engine.model.image import Image
from lore_engine.model.naming import Names, telling_words
from lore_engine.model.passage import Passage
from lore_engine.store.mentions import MentionWriter
from lore_engine.store.reader import Reader
from lore_engine.store.rows import read_detail
from lore_engine.store.session import Session, batches
from lore_engine.store.sight import EVERYTHING

_AT_ONCE = 2000


def find_mentions(session: Session, config: Config, changes: Changes) -> None:
    store = MentionWriter(session)
    if stale := _stale(store, changes):
        for setting in config.settings.values():
            binder = Binder(session, setting.id, config.ontology, changes)
            _read(session, setting.id, binder, stale)


def _stale(store: MentionWriter, changes: Changes) -> set[int]:
    """New passages, and those that hold a name that has come or gone."""
    if not store.any_passage():
        return set()
    if changes.sweeping:
        return store.every_passage()
    touches = (touch for touches in changes.by_setting.values() for touch in touches)
    names = {touch.value for touch in touches if touch.predicate in (NAME, ALIAS)}
    return store.unread().union(*map(store.passages_with, filter(None, map(telling_words, names))))


def _read(session: Session, setting: str, binder: Binder, claim_ids: Collection[int]) -> None:
    store, said = MentionWriter(session), Reader(session, setting, EVERYTHING).names()
    names = Names(text for _, predicate, text, _ in said if predicate != ID)
    for batch in batches(claim_ids, _AT_ONCE):
        mentioned = {
            claim: _mentioned(predicate, text, detail, names)
            for claim, predicate, text, detail in store.texts(setting, batch)
        }
        store.forget(mentioned)
        if texts := set().union(*mentioned.values()):
            binder.bind(texts)
            keys = dict(zip(texts, binder.ends(texts)[1], strict=True))
            store.add([(claim, keys[text]) for claim, own in mentioned.items() for text in own])


def _mentioned(predicate: str, text: str, detail: str, names: Names) -> set[str]:
    qualifiers = read_detail(detail).qualifiers
    if predicate == IMAGE:
        return {*Image.stored(qualifiers).links, *names.used_in(text)}
    passage = Passage.stored(text, qualifiers)
    # Its headings are shown with it, so a name in one counts.
    return set(passage.links).union(*map(names.used_in, (passage.text, *passage.headings)))
