"""The `kinship` query: what one person is to another."""

from collections.abc import Iterator, Sequence
from itertools import islice

from lore_engine.model.kin import BUILT_IN, PARENT, SPOUSE, Bond, term
from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page
from lore_engine.story.kin_paths import Kinfolk, Way, near
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict
from lore_engine.view.family import Family
from lore_engine.view.view import View

_MOST_TERMS = 10
"""Cap: Ways in which two people are said to be kin, the nearest first."""
_NEAR = 2
_NO_KIN = "No kinship is recorded between them, by birth, adoption or marriage."
_NOT_THEN = "They were not kin then, but were at another time; leave out `at_time` to see how."


def kinship(view: View, first: str, second: str, at: Date | None) -> Json:
    a, b = view.entities.asked(first), view.entities.asked(second)
    family = Family(view)
    ways = _ways(family, a.key, b.key)
    kin = Page(_MOST_TERMS).take(
        _holding(family, a.key, b.key, ways, at), lambda chosen: [_entry(family, *one, at) for one in chosen]
    )
    result: Json = {"a": render.brief(a, at), "b": render.brief(b, at), "kin": kin}
    if not kin:
        result["note"] = "They are the same person." if a.key == b.key else _NOT_THEN if ways else _NO_KIN
    return result


def terms(view: View, a: int, b: int) -> list[str]:
    """Returns the nearest few things that `a` is to `b`, at any time."""
    return [word for word, _, _ in ways_between(Family(view), a, b, None)[:3]]


def relatives(view: View, person: int, at: Date | None) -> Iterator[tuple[int, str, Way, Verdict]]:
    """Yields each near relative with the nearest thing that they are to a person: as far as cousins and in-laws."""
    family = view.remembered("family", lambda: Family(view))
    people, kinfolk = near(family.tree, person, _NEAR, _NEAR, by_marriage=True), Kinfolk(family.tree, _NEAR)
    family.tree.load(people)
    family.load_genders(people)
    for other in people:
        ways = [one for one in kinfolk.ways(other, person) if family.holds_ever(other, person, one)]
        for word, way, verdict in islice(_holding(family, other, person, ways, at), 1):
            if way.kinship.bond < Bond.STEP or max(way.kinship[:2]) == 1 or way.kinship == SPOUSE:
                yield other, word, way, verdict


def ways_between(family: Family, a: int, b: int, at: Date | None) -> list[tuple[str, Way, Verdict]]:
    """Returns the nearest things that `a` is to `b`, each with the ties that show it."""
    return list(islice(_holding(family, a, b, _ways(family, a, b), at), _MOST_TERMS))


def _ways(family: Family, a: int, b: int) -> list[Way]:
    return [way for way in Kinfolk(family.tree).ways(a, b) if family.holds_ever(a, b, way)]


def _holding(
    family: Family, a: int, b: int, ways: Sequence[Way], at: Date | None
) -> Iterator[tuple[str, Way, Verdict]]:
    """Yields each term once, unless it certainly does not hold at the time."""
    said = set()
    for way in ways:
        word = _word(family, a, b, way, at)
        verdict = family.view.verdict(family.derive(a, "", b, way.steps, word), at) if at else Verdict.YES
        if word not in said and verdict is not Verdict.NO:
            said.add(word)
            yield word, way, verdict


def _word(family: Family, a: int, b: int, way: Way, at: Date | None) -> str:
    kin, gender = way.kinship, family.gender(a, at)
    if not way.sure:  # The other parent is unknown, so this may be a mother as well as a stepmother.
        wedding = next(tie for tie in way.steps if tie.kinship == SPOUSE)
        parent = family.gender(wedding.a if wedding.b in (a, b) else wedding.b, at)
        via, then = (SPOUSE, PARENT.turned) if kin.up else (PARENT, SPOUSE)
        return f"{term(via, parent)}'s {term(then, gender)}"
    # Nobody says "half-second cousin".
    return term(kin._replace(bond=Bond.BLOOD) if kin.is_cousin and kin.bond is Bond.HALF else kin, gender)


def _entry(family: Family, word: str, way: Way, verdict: Verdict, at: Date | None) -> Json:
    view = family.view
    facts = family.facts(way.steps)
    view.entities.load(end for fact in facts for end in (fact.subject, fact.object))
    cited = view.sources(facts)
    path = [
        {key: text for key, text in render.triple(view, fact, at).items() if not key.endswith("_id")}
        | {"sources": render.cited(citations)[:3]}
        for fact, citations in zip(facts, cited, strict=True)
    ]
    entry: Json = {"term": word, "path": path, "sources": render.cited(one for some in cited for one in some)}
    if len(way.steps) > 1 or (way.kinship.bond is Bond.HALF and way.steps[0].kinship in BUILT_IN):
        entry["derived"] = True
    return entry | ({"verdict": verdict.value} if at else {})
