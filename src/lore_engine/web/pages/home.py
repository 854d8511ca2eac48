"""The pages about the whole world: the front page, and the last ingest's problems."""

from collections.abc import Collection
from itertools import islice

from lore_engine.model.problem import Problem, Severity
from lore_engine.queries import profile
from lore_engine.time.date import Date
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.view import View
from lore_engine.web.pages import tables, types
from lore_engine.web.pages.relations import Statement, statements
from lore_engine.web.request import PageContent, PageRequest, paginate

_MOST_LINES = 7
_MOST_EXAMPLES = 4
_LONG_LIFE = 120
_AFFAIRS = {
    "In power": ("RULED", "HOLDS_TITLE", "LEADS"),
    "Allies and enemies": ("AT_WAR_WITH", "ALLIED_WITH"),
}


def home(request: PageRequest) -> PageContent:
    view = request.view
    at, found = request.at or view.calendar.now, types.kinds_in(view)
    parts = {
        "when": at,
        "affairs": {heading: _affairs(request, names, at) for heading, names in _AFFAIRS.items()}
        if at
        else {},
        "living": _living(view, at) if at and any(kind.name == "Person" for kind in found) else [],
        "kinds": found,
        "examples": {kind.name: _examples(view, kind.name) for kind in found},
        "total": len(view.entities.directory().ids),
        "tables": tables.in_use(request),
    }
    return PageContent("home.html", "", parts)


def _affairs(request: PageRequest, relations: tuple[str, ...], at: Date) -> list[Statement]:
    view = request.view
    in_use = [view.ontology.relations[name] for name in relations if name in view.relations_in_use()]
    facts = (fact for relation in in_use for fact in view.links(None, relation, None, at))
    return statements(request, list(islice(facts, _MOST_LINES)))


def _living(view: View, at: Date) -> list[tuple[Entity, int | None]]:
    """The eldest, with their ages. Someone ancient whose death nobody wrote down comes last."""

    def seniority(person: Entity) -> tuple[bool, tuple[int, ...]]:
        age = profile.age(view, person, at)
        is_doubtful = age is None or (person.died is None and age > _LONG_LIFE)
        return is_doubtful, Window(None, person.born).order[1]

    people = (person for person in types.members(view, "Person", None) if person.born and person.exists(at))
    eldest = view.cached(("living", at), lambda: sorted(people, key=seniority)[:_MOST_LINES])
    return [(person, profile.age(view, person, at)) for person in eldest]


def _examples(view: View, kind: str) -> list[Entity]:
    """A few entities of a type, from across the alphabet."""
    every = types.members(view, kind, None)
    return every[:: max(len(every) // _MOST_EXAMPLES, 1)][:_MOST_EXAMPLES]


def problems(request: PageRequest, found: Collection[Problem]) -> PageContent:
    refused = {problem.source for problem in found if problem.severity is Severity.ERROR}
    refused_first = sorted(found, key=lambda problem: (problem.source not in refused, problem))
    paged = paginate(request, refused_first, 200)
    files: dict[str, list[Problem]] = {}
    for problem in paged.items:
        files.setdefault(problem.source, []).append(problem)
    return PageContent("problems.html", "Problems", {"paged": paged, "files": files, "refused": refused})
