"""An entity's relations under headings: a folded list on its page, and a page for each long one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from lore_engine.queries.tenses import Tense, is_deed, tense_of
from lore_engine.time.date import Date
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import FEW_LINKS, View
from lore_engine.web import labels, listing
from lore_engine.web.pages.relations import Statement, statements
from lore_engine.web.request import MissingError, PageContent, PageRequest, paginate

_MOST_READ = FEW_LINKS
"""Of one list, for an entity's page. The list's own page reads it all."""
_FOLDED, _SLACK = 12, 3
_PER_PAGE = 100
_SHOWN = (Tense.PRESENT, Tense.PAST, Tense.UNDATED)
_FIRST = ("CHILD_OF", "SIBLING_OF", "SPOUSE_OF", "PARENT_OF", "HAS_HEIR", "RULED", "RULED_BY", "HAS_CAPITAL")


class Side(NamedTuple):
    """A relation, as one of its two ends has it."""

    relation: str
    inward: bool

    def name(self, view: View) -> str:
        inverse = view.ontology.relation(self.relation)[0].spec.inverse
        return inverse.upper() if self.inward and inverse else self.relation

    def heading(self, view: View, entity: Entity, at: Date | None) -> str:
        name = self.name(view)
        return labels.heading(name, labels.name(entity, at) if self.inward and name == self.relation else "")


class _Run(NamedTuple):
    """The lines of a group that lead to one type, or all of them if `kind` is empty."""

    kind: str
    lines: Sequence[Statement]
    size: int


class _Group(NamedTuple):
    side: Side
    heading: str
    tense: Tense
    runs: Sequence[_Run]
    is_counted: bool  # False for a list too long to have been read to its end.

    @property
    def lines(self) -> list[Statement]:
        return [line for run in self.runs for line in run.lines]


class Relations(NamedTuple):
    """An entity's relations as they stand at the chosen time. With no time, all are in the present."""

    groups: Sequence[_Group]
    ever: frozenset[str]  # The relations that the entity has at any time.
    has_others: bool  # Whether the chosen time may leave some out.


def grouped_relations(request: PageRequest, entity: Entity) -> Relations:
    view, at = request.view, request.at
    sides, arranged, has_others = _by_side(view, entity), [], False
    for side in sorted(sides, key=lambda side: _place(view, entity, side)):
        facts, is_whole = sides[side], len(sides[side]) <= _MOST_READ
        if at and not is_whole:
            facts = _distinct(chain(facts, islice(_on_side(view, entity, side, at), _MOST_READ)))
        tenses = _by_tense(view, facts, at)
        has_others |= Tense.FUTURE in tenses or bool(at and not is_whole)
        for tense in filter(tenses.__contains__, _SHOWN):
            arranged.append((side, tense, _arranged(view, entity, side, tenses[tense], at), is_whole))
    # All the lines are made at once, since each batch costs several queries.
    shown = [fact for _, _, kinds, _ in arranged for run in kinds.values() for fact in _folded(run)]
    lines, groups = iter(statements(request, shown)), []
    for side, tense, kinds, is_whole in arranged:
        runs = [_Run(kind, list(islice(lines, len(_folded(run)))), len(run)) for kind, run in kinds.items()]
        is_ruling = at and tense is Tense.PRESENT and side == ("RULED", False)
        heading = "Rules" if is_ruling else side.heading(view, entity, at)
        groups.append(_Group(side, heading, tense, runs, is_whole))
    return Relations(groups, frozenset(side.relation for side in sides), has_others)


def some_facts(view: View, entity: Entity) -> Iterator[Fact]:
    """An entity's relations, but for the ends of its longest lists."""
    return chain.from_iterable(_by_side(view, entity).values())


def relation_names(view: View, entity: Entity) -> frozenset[str]:
    """The relations that an entity has at any time, without building their lines."""
    return frozenset(side.relation for side in _by_side(view, entity))


def relation_page(request: PageRequest) -> PageContent:
    view, at, entity = request.view, request.at, request.entity(request.here.name)
    side = Side(request.query.get("relation", ""), "inward" in request.query)
    if side.relation not in view.relations_in_use():
        raise MissingError

    def gather() -> dict[Tense, dict[str, list[Fact]]]:
        tenses = _by_tense(view, list(_on_side(view, entity, side, None)), at)
        return {one: _arranged(view, entity, side, tenses[one], at) for one in _SHOWN if one in tenses}

    tenses = view.cached(("ties", entity.key, side, at), gather)
    tense = next((one for one in tenses if one == request.query.get("tense")), next(iter(tenses), None))
    kinds = tenses[tense] if tense else {}
    wanted = request.query.get("type") if request.query.get("type") in kinds else None
    rows = [(kind, fact) for kind, facts in kinds.items() if wanted in (None, kind) for fact in facts]
    rows = listing.filtered(request, rows, lambda row: [view.entities[row[1].other(entity.key)]])
    paged = paginate(request, rows, _PER_PAGE)
    lines = statements(request, [fact for _, fact in paged.items])
    runs = defaultdict(list)
    for (kind, _), line in zip(paged.items, lines, strict=True):
        runs[kind].append(line)
    parts = {
        "entity": entity,
        "heading": side.heading(view, entity, at),
        "tenses": list(tenses) if at else [],
        "tense": tense,
        "kinds": {kind: len(facts) for kind, facts in kinds.items() if kind},
        "wanted": wanted,
        "total": len(rows),
        "paged": paged,
        "runs": runs,
    }
    return PageContent("ties.html", f"{entity.name(at)}: {side.heading(view, entity, at)}", parts)


def _folded(facts: list[Fact]) -> list[Fact]:
    return facts if len(facts) <= _FOLDED + _SLACK else facts[:_FOLDED]


def _distinct(facts: Iterable[Fact]) -> list[Fact]:
    return list({fact.claims[0].id: fact for fact in facts}.values())


def _place(view: View, entity: Entity, side: Side) -> tuple[int, str, Side]:
    name = side.name(view)
    return _FIRST.index(name) if name in _FIRST else len(_FIRST), side.heading(view, entity, None), side


def _by_tense(view: View, facts: list[Fact], at: Date | None) -> dict[Tense, list[Fact]]:
    view.entities.load(key for fact in facts for key in (fact.subject, fact.object))
    tenses = defaultdict(list)
    for fact in facts:
        tenses[tense_of(view, fact, at) if at else Tense.PRESENT].append(fact)
    return tenses


def _arranged(
    view: View, entity: Entity, side: Side, facts: list[Fact], at: Date | None
) -> dict[str, list[Fact]]:
    """A short list or a succession in order of time; any other by type, and then by name."""
    spec = view.ontology.relation(side.relation)[0].spec
    is_succession = side.relation in ("PARENT_OF", "SPOUSE_OF") or spec.exclusive != "neither"
    is_succession |= is_deed(view, side.relation) and all(fact.window.start for fact in facts)

    def other(fact: Fact) -> Entity:
        return view.entities[fact.other(entity.key)]

    def began(fact: Fact) -> tuple[tuple[int, ...], tuple[int, ...]]:
        born = other(fact).born if side.relation == "PARENT_OF" else None
        return fact.window.order[0], Window(born).order[0]

    facts = sorted(facts, key=lambda fact: listing.by_name(other(fact)))
    if len(facts) <= _FOLDED or (is_succession and len(set(map(began, facts))) > 1):
        return {"": sorted(facts, key=began)}
    kinds = listing.by_type(facts, lambda fact: other(fact).type(at))
    return kinds if len(kinds) > 1 else {"": facts}


def _by_side(view: View, entity: Entity) -> Mapping[Side, list[Fact]]:
    """An entity's facts on each side that it has. A longer list than `_MOST_READ` is cut just past that."""

    def gather() -> Mapping[Side, list[Fact]]:
        found, symmetric = defaultdict(list), view.ontology.symmetric
        if (every := view.links_if_few(entity.key)) is not None:
            for fact in every:
                inward = fact.subject != entity.key and fact.predicate not in symmetric
                found[Side(fact.predicate, inward)].append(fact)
            return found
        sides = (
            Side(name, inward)
            for name in view.relations_in_use()
            for inward in ((False,) if name in symmetric else (False, True))
        )
        read = {side: list(islice(_on_side(view, entity, side, None), _MOST_READ + 1)) for side in sides}
        return {side: facts for side, facts in read.items() if facts}

    return view.cached(("sides", entity.key), gather)


def _on_side(view: View, entity: Entity, side: Side, at: Date | None) -> Iterator[Fact]:
    relation, _ = view.ontology.relation(side.relation)
    if side.inward:
        return view.links(None, relation, entity.key, at)
    return view.links(entity.key, relation, None, at)
