"""A person's near kin in everyday words, and the page that says how two people are related."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.model.kin import FEMALE, MALE, term
from lore_engine.queries.kinship import relatives, ways_between
from lore_engine.story.kin_paths import Way
from lore_engine.time.window import Verdict, Window
from lore_engine.view.entity import Entity
from lore_engine.view.family import Family
from lore_engine.web.pages.relations import Statement, statements
from lore_engine.web.request import PageContent, PageRequest

_MOST_NAMESAKES = 30
_POSSESSIVES = {MALE: "his", FEMALE: "her"}


class Relative(NamedTuple):
    entity: Entity
    is_sure: bool


class Link(NamedTuple):
    """One step from a person to a relative: `first` is the `word` of `second`."""

    first: Entity
    word: str
    second: Entity
    line: Statement


class Relatedness(NamedTuple):
    """One thing that a person is to another, and the steps that show it."""

    word: str
    is_sure: bool
    links: Sequence[Link]


def kinfolk(request: PageRequest, person: Entity) -> dict[str, list[Relative]] | None:
    """The near kin that no tie of a person's names: the closest first, and elders before the young.

    It is None for someone with no kin at all.
    """
    view, at = request.view, request.at
    if "kinship" not in request.tools or not view.kin_links([person.key]):
        return None
    found = view.cached(("relatives", person.key, at), lambda: list(relatives(view, person.key, at)))
    known = view.entities.load(key for key, *_ in found)

    def closeness(one: tuple[int, str, Way, Verdict]) -> tuple[object, ...]:
        key, word, (kinship, *_), _ = one
        born = Window(known[key].born).order[0]
        return (
            kinship.distance,
            kinship.bond,
            kinship.up,
            word,
            born,
            known[key].name(),
            known[key].known_as.ids,
        )

    grouped = defaultdict(list)
    for key, word, way, verdict in sorted(found, key=closeness):
        if len(way.steps) > 1 and known[key].is_born_by(at):
            grouped[word].append(Relative(known[key], verdict is Verdict.YES))
    return dict(grouped)


def kin(request: PageRequest) -> PageContent:
    view, person, asked = request.view, request.entity(request.here.name), request.query.get("to", "").strip()
    found = view.entities.matching(asked) if asked else []
    other = found[0] if len(found) == 1 else None
    offered = () if other or not asked else found or view.entities.similar(asked)
    family, name = Family(view), person.name(request.at)
    ways = list(_related(request, family, person, other)) if other else []
    parts = {
        "entity": person,
        "asked": asked,
        "other": other,
        "offered": [one for one in offered if one.id][:_MOST_NAMESAKES],
        "is_shared": len(found) > 1,
        "ways": ways,
        "in_return": [word for word, *_ in ways_between(family, other.key, person.key, request.at)]
        if other
        else [],
        "their": _POSSESSIVES.get(family.gender(person.key, request.at), "their"),
        "at_other_times": bool(other and not ways and ways_between(family, person.key, other.key, None)),
    }
    return PageContent(
        "story/kin.html", f"{name} and {other.name(request.at)}" if other else f"{name}: Kin", parts
    )


def _related(request: PageRequest, family: Family, person: Entity, other: Entity) -> Iterator[Relatedness]:
    for word, way, verdict in ways_between(family, person.key, other.key, request.at):
        yield Relatedness(word, verdict is Verdict.YES, list(_links(request, family, person.key, way)))


def _links(request: PageRequest, family: Family, start: int, way: Way) -> Iterator[Link]:
    """Walks a way's ties from one person, saying each from the side of whoever has been reached."""
    entities, reached = request.view.entities, start
    lines = statements(request, [family.facts((tie,))[0] for tie in way.steps])
    for tie, line in zip(way.steps, lines, strict=True):
        is_turned = tie.b == reached
        first, reached = (tie.b, tie.a) if is_turned else (tie.a, tie.b)
        word = term(tie.kinship.turned if is_turned else tie.kinship, family.gender(first, request.at))
        yield Link(entities[first], word, entities[reached], line)
