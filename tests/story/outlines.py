"""Reads the author's outline of a desk's world."""

from lore_engine.view.outline import read_outline
from lore_engine.view.snapshot import stored_config


def outline_of(desk):
    with desk.world._engine._store.reading() as session:
        config = stored_config(session)
        return read_outline(session, config, config.setting().id)


def addresses(desk):
    outline = outline_of(desk)
    return [outline.address([scene]) for scene in outline.scenes]
