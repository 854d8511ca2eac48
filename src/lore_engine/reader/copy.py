"""A reader's copy: a private store that holds only what has been told."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lore_engine.checks.changes import Changes
from lore_engine.ingest.derived import Derived
from lore_engine.ingest.mentions import find_mentions
from lore_engine.ingest.source import Load, Source
from lore_engine.model.binding import entity_key
from lore_engine.model.claim import IMAGE, Batch, Claim
from lore_engine.model.config import Config
from lore_engine.model.image import Image
from lore_engine.model.problem import Problems
from lore_engine.reader.cast import Cast
from lore_engine.reader.config import config_for, templates_of
from lore_engine.reader.rewrite import Rewriter
from lore_engine.reader.telling import Sourced, Telling
from lore_engine.store.session import Session
from lore_engine.store.sqlite.memory import MemoryStore
from lore_engine.store.write.images import PictureRow, PictureWriter
from lore_engine.view.lasting import LastingIndexes
from lore_engine.view.secrecy.clearance import Clearance
from lore_engine.view.snapshot import Generation, Snapshot

_SOURCE = "(told)"


class Contents(NamedTuple):
    """All that goes into a copy. Two that are equal can share one."""

    config: Config
    """The world's own."""
    claims: Sequence[Claim]
    templates: frozenset[str]
    pictures: Sequence[PictureRow]
    url_key: str | None
    clearances: Mapping[str, Clearance]
    """The reader's, by setting."""
    place: str
    """The address of the last scene."""
    now: Mapping[str, str]
    """That of the last which is no flashback, by its setting."""
    sourced: Mapping[int, Sourced]
    """By the line of each claim that has any."""
    attended: frozenset[int] | None
    """For a character, the scenes that they were in."""


def contents_at(
    theirs: Snapshot, session: Session, telling: Telling, place: int
) -> tuple[Contents, list[int]]:
    """Returns what has been told by a scene, and the index in the world of each scene in that.

    `theirs` is the snapshot that the reader would have without a place.
    """
    rewriter, pictures, config = Rewriter(telling, place), PictureWriter(session), telling.config
    lines = list(enumerate(rewriter.claims(), 1))
    claims = [claim._replace(line=line) for line, (claim, _) in lines]
    attended, numbers = theirs.view(telling.course.setting).story.attended, rewriter.numbers
    files = {Image.stored(claim.terms.qualifiers).file.key for claim in claims if claim.predicate == IMAGE}
    settings, scenes = [setting.id for setting in config.settings.values()], rewriter.outline.scenes
    present = [scene for scene in scenes if not scene.flashback][-1:]
    contents = Contents(
        config,
        claims,
        templates_of(config, theirs.templates_in_use, claims),
        [row for row in map(pictures.get, sorted(files)) if row],
        pictures.url_key() if files else None,
        {name: _among_the_told(_clearance(theirs, name), name, rewriter.cast) for name in settings},
        rewriter.outline.address(scenes[-1:]) if scenes else "the start",
        {telling.course.setting: rewriter.outline.address(present)} if present else {},
        {line: sourced for line, (_, sourced) in lines if sourced != Sourced()},
        None if attended is None else frozenset(numbers[index] for index in attended & numbers.keys()),
    )
    return contents, [scene.index for scene in scenes]


def _clearance(snapshot: Snapshot, setting: str) -> Clearance:
    """Returns a viewer's clearance. A tier's needs no view, which would solve the whole story again."""
    if tier := snapshot.viewer.tier:
        tiers = snapshot.config.tiers
        return Clearance(tiers.reach([tier]), {}, tiers.named(tier))
    return snapshot.view(setting).clearance


def _among_the_told(clearance: Clearance, setting: str, cast: Cast) -> Clearance:
    """Returns a clearance whose groups are those of the copy."""
    groups = clearance.within.keys() & cast.members.keys()
    within = {entity_key(setting, cast.members[key].id): clearance.within[key] for key in groups}
    since_then = clearance.since_then and _among_the_told(clearance.since_then, setting, cast)
    return clearance._replace(within=within, since_then=since_then)


class Copy:
    """A filled store, and the caches of the views on it. It never changes."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.store = MemoryStore()
        config, changes = (
            config_for(contents.config, contents.claims, contents.templates, contents.now),
            Changes(),
        )
        batch = Batch(contents.claims, Problems(_SOURCE), strict=False, lines=len(contents.claims))
        with self.store.session() as session:
            # Secrecy has been spread already, and a reader runs no checks, so the rest of a `Loader` is not needed.
            Load(session, config, Derived(session, config, changes), Source(_SOURCE, ""), batch).run()
            find_mentions(session, config, changes)
            PictureWriter(session).copy_in(contents.pictures, contents.url_key)
        self.shared = Generation(0, config, contents.templates, LastingIndexes(), [])
