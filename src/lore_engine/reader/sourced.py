"""The scenes that claims cite, or are marked as `told` in, as far as one viewer may know them."""

from collections.abc import Iterable, Iterator, Mapping

from lore_engine.model.claim import ITEMS_PER_LINE
from lore_engine.model.template import real_setting
from lore_engine.reader.citing import Citing
from lore_engine.reader.course import NEVER, Course
from lore_engine.reader.stock import Stock
from lore_engine.reader.telling import Sourced
from lore_engine.reader.views import ReaderSnapshot
from lore_engine.store.rows import Kind
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.story.scenes import witnessed
from lore_engine.view.view import View


def sourced(snapshot: Snapshot, view: View) -> Mapping[int, Sourced]:
    """Returns the places of the claims that have any, by id. Look up only claims that were read through the view."""
    if not witnessed(view).scenes:
        return {}
    stock = Stock.of(snapshot)
    if isinstance(snapshot, ReaderSnapshot):  # A copy has no sources, so its claims bring their places along.
        lines = ((claim.id, claim.position // ITEMS_PER_LINE) for claim in stock.claims.values())
        return {claim: snapshot.sourced[line] for claim, line in lines if line in snapshot.sourced}
    return view.cached_index("sourced", lambda: dict(_in_the_world(stock, view)))


def _in_the_world(stock: Stock, view: View) -> Iterator[tuple[int, Sourced]]:
    outline, setting = witnessed(view), view.setting.id
    campaigns = dict.fromkeys(scene.campaign for scene in outline.scenes)
    courses = [Course(view.config, setting, outline, campaign) for campaign in campaigns]
    citings = [Citing(stock, course) for course in courses]
    for claim in stock.claims.values():
        may_have_one = claim.added or claim.quote or claim.detail
        if (
            may_have_one
            and Kind.RELATION <= claim.kind < Kind.PASSAGE
            and real_setting(claim.setting) == setting
        ):
            # That a fact is a twist is the author's to know.
            marks = () if view.visibility.mode.restricted else (course.marked(claim) for course in courses)
            found = Sourced(_first(marks), _first(citing.place_of(claim) for citing in citings))
            if found != Sourced():
                yield claim.id, found


def _first(places: Iterable[int | None]) -> int | None:
    return min((place for place in places if place is not None and place != NEVER), default=None)
