"""The front page."""

from itertools import chain

from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.view import View
from lore_engine.web.pages import affairs, tables, types
from lore_engine.web.pages.prominence import foremost
from lore_engine.web.request import PageContent, PageRequest

_MOST_EXAMPLES = 6
_FEW_KINDS, _MOST_CARDS = 3, 12


def home(request: PageRequest) -> PageContent:
    view = request.view
    at, found = request.at or view.calendar.now, types.kinds_in(view)
    # A family tree or a novel has few types, which leaves room to introduce their members.
    has_cards = len(found) <= _FEW_KINDS
    count = _MOST_CARDS if has_cards else _MOST_EXAMPLES
    examples = {kind.name: _examples(view, kind.name, request.at, count) for kind in found}
    parts = {
        "when": at,
        "affairs": affairs.in_brief(request, at),
        "stories": request.contents.stories.values() if "list_scenes" in request.tools else (),
        "kinds": found,
        "examples": examples,
        "has_cards": has_cards,
        "summaries": types.summaries(request, [*chain(*examples.values())]) if has_cards else {},
        "total": len(view.entities.directory().ids),
        "tables": tables.in_use(request),
    }
    return PageContent("home.html", "", parts)


def _examples(view: View, kind: str, at: Date | None, count: int) -> list[Entity]:
    def choose() -> list[Entity]:
        return foremost(view, types.members(view, kind, at), count)

    return view.cached(("examples", kind, at), choose)
