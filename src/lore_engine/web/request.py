"""A request for a page: who is looking, at what time, and at which part of a long list."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

from lore_engine.model.problem import LoreError, ViewerError
from lore_engine.model.secrecy import AUTHOR, PUBLIC_TIER, TierError, Viewer
from lore_engine.reader.places import place_of
from lore_engine.time.date import Date
from lore_engine.tools.registry import Toolbox
from lore_engine.view.entity import Entity
from lore_engine.view.snapshot import Snapshot, Views
from lore_engine.view.view import View
from lore_engine.web import labels
from lore_engine.web.addresses import Address, Addresses, page_name
from lore_engine.web.clock import Clock, clock_of
from lore_engine.web.contents import Contents, contents_of
from lore_engine.web.steps import (
    Bookmark,
    Stepper,
    Stop,
    address_for,
    reading_stepper,
    stops_of,
    time_stepper,
)
from lore_engine.web.visit import NO_VISIT, Visit

TIER = "tier:"
"""The prefix in `as` that tells a tier from a character of the same name."""
_KEPT = ("as", "at", "upto", "setting")
T = TypeVar("T")


class MissingError(LoreError):
    """The page does not exist, or is hidden from this viewer. The two must look the same."""

    def __init__(self) -> None:
        super().__init__("there is no such page")


class PageContent(NamedTuple):
    """A template, and what fills it."""

    template: str
    title: str
    parts: Mapping[str, Any]


@dataclass(frozen=True)
class PageRequest:
    """The viewer, time and address that a page is built for. Makes links that keep the first two."""

    snapshot: Snapshot
    view: View
    tools: Toolbox  # A page shows no more than these tools would.
    addresses: Addresses
    here: Address
    at: Date | None = None
    clock: Clock | None = None
    chooses_viewer: bool = False
    notices: Sequence[str] = ()
    visit: Visit = NO_VISIT
    stops: Sequence[Stop] = ()  # The caller's chapters, which may go on beyond the viewer's.
    bookmark: Bookmark | None = None

    @cached_property
    def query(self) -> Mapping[str, str]:
        return dict(self.here.query)

    @cached_property
    def kept(self) -> tuple[tuple[str, str], ...]:
        """The part of the query that every link carries on."""
        return tuple(pair for pair in self.here.query if pair[0] in _KEPT)

    @property
    def is_authors(self) -> bool:
        return self.snapshot.viewer.is_author

    @property
    def may_write(self) -> bool:
        return self.addresses.is_live and "undo" in self.tools and "find_contradictions" in self.tools

    @property
    def has_planes(self) -> bool:
        found = self.view.cached_index("has planes", lambda: any(self.view.columns.of_type("Plane")))
        return found and "find_accessible_routes" in self.tools

    @property
    def tiers(self) -> list[str]:
        """The world's tiers, lowest first."""
        tiers = self.view.config.tiers
        return sorted(tiers.names, key=lambda tier: (tier != PUBLIC_TIER, len(tiers.reach([tier])), tier))

    @property
    def viewer_name(self) -> str:
        viewer, upto = self.tools.viewer, self.snapshot.viewer.upto
        name = labels.label(viewer.character or viewer.tier or ("reader" if upto else "author"))
        if viewer.character and len(found := self.view.entities.matching(viewer.character)) == 1:
            name = found[0].name(self.at)
        return name

    @property
    def viewer_and_place(self) -> str:
        upto = self.snapshot.viewer.upto
        return f"{self.viewer_name} up to {upto}" if upto else self.viewer_name

    @property
    def has_scenes(self) -> bool:
        return "list_scenes" in self.tools and bool(self.contents.scenes)

    @property
    def contents(self) -> Contents:
        return contents_of(self.view)

    @property
    def time_stepper(self) -> Stepper:
        return time_stepper(self.stops, self.view, self.at, self.snapshot.viewer.is_reader)

    @cached_property
    def reading_stepper(self) -> Stepper:
        # Someone who has yet to say how far they are has read no title.
        has_titles = self.chooses_viewer or self.snapshot.viewer.is_reader
        return reading_stepper(self.stops, self.view, self.bookmark, has_titles)

    def to(self, page: str, name: str = "", /, **query: object) -> str:
        address = Address(page, name, self.kept)
        return self.addresses.url(address.changed(**query) if query else address)

    def with_query(self, **changes: object) -> str:
        """The URL of this page with another query, back at the start of its list."""
        return self.addresses.variant(self.here.changed(**{"page": None, "done": None} | changes))

    def href(self, entity: Entity) -> str | None:
        return self.addresses.url(Address("entity", entity.id, self.kept)) if entity.id else None

    def search_index(self, name: str = "") -> str:
        """The script that holds what a saved site searches: its entities, or what `name` says."""
        return f"{page_name(Address('search', name, self.kept))}.js"

    def image(self, blob: str) -> str:
        return self.addresses.image(self.view, blob)

    def matching(self, name: str) -> Sequence[Entity]:
        """The entities that a name in an address may mean."""
        view = self.view
        return view.remembered(
            ("matching", name), lambda: view.entities.matching(name) if name.strip() else []
        )

    def entity(self, name: str) -> Entity:
        if len(found := self.matching(name)) != 1:
            raise MissingError
        return found[0]

    def through(self, view: View) -> "PageRequest":
        """This request with a narrower view. A moment is placed again, as each view has its own order of events."""
        at = self.at
        if at and at.moment:
            with suppress(LoreError):
                at = view.date(at.label)
        return replace(self, view=view, at=at)

    def with_notice(self, notice: object) -> "PageRequest":
        return replace(self, notices=[*self.notices, str(notice)])


@contextmanager
def open_request(views: Views, tools: Toolbox, addresses: Addresses, here: Address) -> Iterator[PageRequest]:
    """Opens a request as the caller, or as the viewer in `as` and `upto`, showing no more than the caller may know."""
    with views.snapshot(tools.viewer) as snapshot:
        request = _as_caller(snapshot, tools, addresses, here)
        wanted, upto = (request.query.get(key, "").strip() for key in ("as", "upto"))
        if not upto and not (wanted and request.is_authors):
            yield _narrowed(request, wanted) if wanted else request
            return
        viewer, notices = _chosen_viewer(request, wanted) if request.is_authors else (tools.viewer, [])
        if upto:
            upto = address_for(request.stops, upto)
            # An unknown scene is refused, as any other view could spoil the story.
            place = place_of(snapshot, upto)
            bookmark = Bookmark(upto, place.scene) if place.setting == request.view.setting.id else None
            viewer = replace(viewer, upto=upto) if request.is_authors else viewer.reading(upto)
    with views.snapshot(viewer) as snapshot:
        tools = tools.narrowed(viewer, None, writes=False)
        if upto:  # A reader's scenes and dates are their own, so the request is read again.
            theirs = _as_caller(snapshot, tools, addresses, here.changed(upto=upto))
            theirs = replace(
                theirs,
                chooses_viewer=request.is_authors,
                notices=[*notices, *theirs.notices],
                stops=request.stops,
                bookmark=bookmark,
            )
            yield _narrowed(theirs, wanted) if wanted and not request.is_authors else theirs
            return
        view = snapshot.view(request.view.setting.id)
        if not viewer.character:
            # A character's own stops end at the chosen time, so the controls could never go on from there.
            request = replace(request, clock=clock_of(view), stops=_stops(view, tools))
        yield replace(
            request.through(view), snapshot=snapshot, tools=tools, notices=[*request.notices, *notices]
        )


def _as_caller(snapshot: Snapshot, tools: Toolbox, addresses: Addresses, here: Address) -> PageRequest:
    query, notices, at = dict(here.query), [], None
    try:
        view = snapshot.view(query.get("setting"))
    except ViewerError:
        raise
    except LoreError as error:
        view, here = snapshot.view(), here.changed(setting=None)
        notices.append(str(error))
    try:
        at = view.date(query["at"]) if query.get("at", "").strip() else None
    except LoreError as error:
        here = here.changed(at=None)
        notices.append(str(error))
    is_author = snapshot.viewer.is_author
    return PageRequest(
        snapshot,
        view,
        tools,
        addresses,
        here,
        at,
        clock_of(view),
        is_author,
        notices,
        stops=_stops(view, tools),
    )


def _stops(view: View, tools: Toolbox) -> Sequence[Stop]:
    return stops_of(view) if "list_scenes" in tools else ()


def _chosen_viewer(request: PageRequest, wanted: str) -> tuple[Viewer, list[str]]:
    """The viewer that the author asks to be, and a notice if there is none such."""
    try:
        return _viewer(request, wanted) if wanted else AUTHOR, []
    except (LoreError, TierError) as error:
        # Players may be watching, so a typo must not fall back to the author's view.
        return Viewer(tier=PUBLIC_TIER), [f"{error}. Until then, this is what anyone may know"]


def _viewer(request: PageRequest, wanted: str) -> Viewer:
    if wanted.startswith(TIER):
        return Viewer(tier=request.view.config.tiers.named(wanted.removeprefix(TIER)))
    character, at = _character(request, wanted), request.at
    request.snapshot.through(request.view, character, at)  # It refuses a time before the character's.
    return Viewer(character.id, at.label if at else None)


def _character(request: PageRequest, name: str) -> Entity:
    found = request.view.entities.matching(name)
    if len(found) != 1 or not found[0].id:
        how_many = "more than one character" if found else "no character"
        raise ViewerError(f'{how_many} is called "{name[:100]}"; choose another')
    return found[0]


def _narrowed(request: PageRequest, wanted: str) -> PageRequest:
    """Narrows a request to what both the caller and a character know. A shared link may name anyone."""
    try:
        character = _character(request, wanted)
        view = request.snapshot.through(request.view, character, request.at)
    except LoreError:
        return replace(request, here=request.here.changed(**{"as": None}))
    return replace(
        request.through(view), tools=request.tools.narrowed(Viewer(character.id), None, writes=False)
    )


class ListPage(NamedTuple, Generic[T]):
    """One page of a long list."""

    items: Sequence[T]
    number: int
    has_more: bool
    last: int | None  # The number of the last page, if the list has a length.


def paginate(request: PageRequest, items: Iterable[T], size: int) -> ListPage[T]:
    asked = request.query.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else 1
    last = max(-(-len(items) // size), 1) if isinstance(items, Sized) else None
    number = min(number, last or number)
    chosen = list(islice(items, (number - 1) * size, number * size + 1))
    return ListPage(chosen[:size], number, len(chosen) > size, last)
