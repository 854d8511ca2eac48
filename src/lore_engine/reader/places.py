"""Finds a reader's place, and the telling that leads up to it."""

from typing import NamedTuple

from lore_engine.model.problem import BadValueError
from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Secret, Viewer
from lore_engine.model.template import real_setting
from lore_engine.reader.course import NEVER, START, Course
from lore_engine.reader.secrecy import TierSecrecy, ViewSecrecy
from lore_engine.reader.stock import Stock
from lore_engine.reader.telling import Telling
from lore_engine.time.date import DateError
from lore_engine.view.secrecy import access
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View


class Place(NamedTuple):
    """The last scene that a reader has read."""

    setting: str
    campaign: str | None
    scene: int


class Readership(NamedTuple):
    """Whom a story is told to."""

    viewer: Viewer
    """Who they are in the world, as a tier or a character."""
    is_invited: bool
    """Whether the author has made them a reader. One who only asked to be gets nothing new by it."""

    @classmethod
    def of(cls, reader: Viewer) -> "Readership":
        tier = reader.tier or (None if reader.character else PUBLIC_TIER)
        return cls(Viewer(reader.character, reader.at, tier), reader.upto is not None)


def place_of(snapshot: Snapshot, address: str) -> Place:
    """Returns the last scene of an address, among those that a snapshot has. The default setting comes first."""
    mistakes = []
    for setting in snapshot.config.settings.values():
        outline = snapshot.view(setting.id).story.outline
        try:
            if scenes := outline.find(address):
                return Place(setting.id, scenes[-1].campaign, scenes[-1].index)
            mistake = outline.directory.unknown(address)
        except DateError as error:
            mistake = str(error)
        mistakes.append((not outline.scenes, mistake))
    raise BadValueError(min(mistakes, key=lambda pair: pair[0])[1])


def telling_for(authors: Snapshot, readership: Readership, setting: str, campaign: str | None) -> Telling:
    """Returns when each claim is told in one course. It is worked out once until the next write."""

    def compute() -> Telling:
        config, viewer = authors.config, readership.viewer
        stock = Stock.of(authors)
        theirs = authors.for_viewer(viewer)
        # One who only asked to be a reader must not learn where a hidden scene stands, or what it names.
        outline = (authors if readership.is_invited else theirs).view(setting).story.outline
        course = Course(config, setting, outline, campaign)
        invited = TierSecrecy(stock, course, config.tiers.reach([viewer.tier or PUBLIC_TIER]))
        if readership.is_invited and not viewer.character:
            return Telling(stock, config, course, invited, invited)
        own = ViewSecrecy(_visible(theirs, stock), _learned(theirs, course) if viewer.character else {})
        return Telling(stock, config, course, own, invited if readership.is_invited else own)

    return authors.view().cached(("telling", readership, setting, campaign), compute)


def where_told(authors: Snapshot, view: View, claim_ids: list[int]) -> str | None:
    """Returns the first scene that tells a public reader any of some claims. Books come before campaigns."""
    if not view.story.exists:
        return None
    outline, public = view.story.outline, Readership(Viewer(tier=PUBLIC_TIER), is_invited=True)
    for campaign in sorted(
        dict.fromkeys(one.campaign for one in outline.scenes), key=lambda name: name is not None
    ):
        telling = telling_for(authors, public, view.setting.id, campaign)
        place = min(map(telling.place_of, claim_ids), default=NEVER)
        if place == START:
            return "start"
        if scene := outline.at(place):
            return outline.address([scene])
    return None


def _learned(snapshot: Snapshot, course: Course) -> dict[int, int]:
    """Returns the place at which a character comes into each audience that they join in a scene."""
    home, character = snapshot.character()
    theirs = access.of_character(
        home, character, home.date(snapshot.viewer.at) if snapshot.viewer.at else None
    )

    def joins(secret: Secret) -> int:
        ways = (grant for grant in secret if theirs.reasons_for(Audience([frozenset([grant])])))
        places = (course.begins(home.setting.id, grant.since) for grant in ways)
        # What they learned at a date, or in another course, they bring to this one.
        return min((START if place is None or place == NEVER else place for place in places), default=START)

    return {key: max(map(joins, audience), default=START) for key, audience in snapshot.audiences().items()}


def _visible(snapshot: Snapshot, stock: Stock) -> dict[int, bool]:
    """Returns the claims that a viewer may read, each with whether they may read its end."""
    visible: dict[int, bool] = {}
    for setting in snapshot.config.settings.values():
        ids = {claim.id for claim in stock.claims.values() if real_setting(claim.setting) == setting.id}
        facts = snapshot.view(setting.id).with_tiers().facts_of(ids - stock.barred)
        visible |= {row.id: bool(row.until_label) for fact in facts for row in fact.claims}
    return visible
