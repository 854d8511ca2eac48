"""Reads the author's outline from the store. A view narrows it with `Outline.known`."""

from functools import partial

from lore_engine.model.binding import entity_key
from lore_engine.model.claim import NOBODY
from lore_engine.model.config import Config
from lore_engine.model.config_sections import SessionSpec
from lore_engine.model.names import slug
from lore_engine.store.read.reader import Reader
from lore_engine.store.scan.scenes import StoredScenes
from lore_engine.store.session import Session
from lore_engine.store.visibility import EVERYTHING
from lore_engine.story.outline import Outline
from lore_engine.story.telling.assembly import Assembly
from lore_engine.story.telling.records import Story
from lore_engine.view.lasting import LastingIndexes, unless_touched


def has_scenes(session: Session, setting_id: str) -> bool:
    """Whether a setting has a scene, for anyone: a way to skip work, and no part of an answer."""
    return StoredScenes(session).any(setting_id)


def read_outline(session: Session, config: Config, setting_id: str) -> Outline:
    if not has_scenes(session, setting_id):
        return Outline()
    assembly = assemble(session, config, setting_id)
    return Outline(assembly.chapters, assembly.outside)


def lasting_outline(lasting: LastingIndexes, reader: Reader, config: Config, setting_id: str) -> Outline:
    """Like `read_outline`, but it is read again only after a write that touches a scene or its text."""
    read, owner = partial(read_outline, reader.session, config, setting_id), entity_key(setting_id, NOBODY)
    return lasting.current(reader.seeing(EVERYTHING), "outline", read, unless_touched(owner, read), config)


def assemble(session: Session, config: Config, setting_id: str) -> Assembly:
    store = StoredScenes(session)
    rows = store.rows(setting_id)
    names = store.source_names({row[0] for row in rows})
    return Assembly(rows, names, _stories(config, setting_id), store.texts)


def _stories(config: Config, setting_id: str) -> dict[Story, str]:
    """Returns the books and campaigns that lore.yaml lists for a setting, each with its party."""
    stories: dict[Story, str] = {}
    for rule in (*config.spec.chapters, *config.spec.sessions):
        if slug(rule.setting or config.setting().id) == slug(setting_id):
            story = Story(config.story_named(rule.story), isinstance(rule, SessionSpec))
            stories[story] = (rule.party if isinstance(rule, SessionSpec) else "") or stories.get(story, "")
    return stories
