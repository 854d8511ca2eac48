"""Reads the author's outline of a desk's world."""

from lore_engine.store.scan.scenes import StoredScenes
from lore_engine.view.snapshot import stored_config
from lore_engine.view.story.outline import read_outline


def outline_of(desk):
    with desk.world._engine._store.reading() as session:
        config = stored_config(session)
        return read_outline(session, config, config.setting().id)


def addresses(desk):
    outline = outline_of(desk)
    return [outline.address([scene]) for scene in outline.scenes]


def texts(desk, passages):
    with desk.world._engine._store.reading() as session:
        found = StoredScenes(session).texts(passages)
    return [found[claim] for claim in passages]


def keys(scene):
    """What is stated of a scene, as plain values."""
    said = {key: getattr(scene, key) for key in ("when", "pov", "where", "narrator")}
    flags = {key: True for key in ("flashback", "dream", "planned") if getattr(scene, key)}
    present = {"present": [one.text for one in scene.present]} if scene.present else {}
    return {key: one.text for key, one in said.items() if one} | present | flags


def summary(desk):
    """All that an outline says, without the ids of its claims."""
    outline = outline_of(desk)
    return [
        (
            outline.address([one]),
            one.title,
            one.party,
            keys(one),
            texts(desk, one.shared + one.passages),
            one.words,
        )
        for one in outline.scenes
    ]
