"""The `was_true_at` and `find_facts` queries: whether a fact held at a time, and which facts match a pattern."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import tee
from operator import sub
from typing import NamedTuple

from lore_engine.model.kin import EVERYDAY
from lore_engine.model.names import closest, misspelling_of
from lore_engine.model.ontology import Relation
from lore_engine.model.problem import UnknownNameError
from lore_engine.queries import render
from lore_engine.queries.bookmarks import take_resumed
from lore_engine.queries.kinship import terms
from lore_engine.queries.paging import Json, Page
from lore_engine.time.date import Date
from lore_engine.time.window import ALWAYS, Verdict, Window, best_verdict, covers
from lore_engine.view import kin_facts
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact, link_place
from lore_engine.view.view import View

_MOST_OTHERS = 20
_MIXED_DATES = "Some dates name an era and others do not; set `default_era` to compare them."
_UNSURE = {
    "verdict": Verdict.POSSIBLY.value,
    "note": "It depends on a gender or a parent that is not recorded.",
}
_WAS_TRUE = {Verdict.YES: True, Verdict.POSSIBLY: None, Verdict.NO: False, Verdict.UNRECORDED: False}
_ENDING = re.compile(r"(?<=[A-Z]{3})(?:ED|E?S)(?=_|$)")


def relation_asked(view: View, written: str) -> tuple[Relation, bool]:
    """Returns a relation, and whether it is inverted. A misspelling raises, as "unrecorded" would mislead."""
    relation, inverse = view.ontology.relation(written)
    if not relation.declared and relation.name not in view.relations_in_use():
        known = [*view.ontology.relation_names, *view.relations_in_use(), *EVERYDAY]
        if len(tenses := {name for name in known if _tenseless(name) == _tenseless(relation.name)}) == 1:
            return view.ontology.relation(*tenses)
        if meant := misspelling_of(relation.name, known):
            message = f'unknown relation "{written}"; did you mean "{meant}"?'
            raise UnknownNameError(message, suggestions=[meant])
    return relation, inverse


def _tenseless(relation: str) -> str:
    """RULES is RULED, as a question's time is in its date."""
    return _ENDING.sub("", relation, count=1)


def was_true_at(view: View, relation_name: str, subject_name: str, object_name: str, at_time: str) -> Json:
    relation, inverse = relation_asked(view, relation_name)
    subject, target = view.entities.asked(subject_name), view.entities.asked(object_name)
    at = view.date(at_time)
    ends = (target.key, subject.key) if inverse else (subject.key, target.key)
    found, is_sure = _between(view, ends[0], relation, ends[1], at)
    pieces = [piece for fact in found for piece in view.pieces(fact)]
    verdict = best_verdict(pieces, at) if pieces or not found else Verdict.NO
    if not is_sure and verdict is Verdict.YES:
        return (
            _answer(Verdict.POSSIBLY, None, at, subject, target)
            | _evidence(view, found, verdict, at)
            | _UNSURE
        )
    coverage = ("throughout" if covers(pieces, at) else "part") if verdict is Verdict.YES else None
    answer = _answer(verdict, coverage, at, subject, target)
    if not found:
        return answer | _unrecorded(view, relation, subject.key, target.key)
    return answer | _evidence(view, found, verdict, at)


def _between(view: View, subject: int, relation: Relation, target: int, at: Date) -> tuple[list[Fact], bool]:
    """Returns the facts that bear on a question, and False if they leave it open whatever their dates."""
    found = [] if relation.genders else list(view.links(subject, relation, target))
    if found or not relation.kinship:
        return found, True
    found = list(kin_facts.KinFinder(view, relation, at).facts(subject, target))
    sure = list(filter(kin_facts.is_sure, found))
    return sure or found, bool(sure)


def _answer(verdict: Verdict, coverage: str | None, at: Date, subject: Entity, target: Entity) -> Json:
    return {
        "was_true": _WAS_TRUE[verdict],
        "verdict": verdict.value,
        "coverage": coverage,
        "at_time": at.label,
        "subject_id": subject.id,
        "object_id": target.id,
    }


def _evidence(view: View, found: Sequence[Fact], verdict: Verdict, at: Date) -> Json:
    """Renders the fact that decides a verdict, the sources of all that agree, and the other windows."""
    agreeing = [fact for fact in found if view.verdict(fact, at) is verdict]
    nearest = min(agreeing, key=lambda fact: _distance(fact, at))
    deciding = [nearest] if verdict is Verdict.NO else agreeing
    citations = sorted({citation for cited in view.sources(deciding) for citation in cited})
    evidence = {"id": render.fact_id(view, nearest)} | render.validity(view, nearest, citations, at)
    evidence["confidence"] = max(fact.confidence for fact in deciding)
    if verdict is Verdict.NO:
        del evidence["years"]
    if not all(piece.compares_with(at) for piece in view.pieces(nearest)):
        evidence["note"] = _MIXED_DATES
    elif nearest.window == ALWAYS and not nearest.derived:
        evidence.setdefault("note", "No dates are recorded for it, so it counts as holding at any time.")
    if others := [fact for fact in found if fact is not nearest]:
        evidence["other_windows"] = _nearest_windows(view, others, at)
    return evidence


def _nearest_windows(view: View, facts: Sequence[Fact], at: Date) -> list[Json]:
    nearest = sorted(facts, key=lambda fact: _distance(fact, at))[:_MOST_OTHERS]
    nearest.sort(key=lambda fact: fact.window.order)
    validities = (
        render.validity(view, fact, cited[:3], at)
        for fact, cited in zip(nearest, view.sources(nearest), strict=True)
    )
    keys = ("valid_from", "valid_until", "verdict", "sources")
    return [{key: validity[key] for key in keys} for validity in validities]


def _unrecorded(view: View, relation: Relation, subject: int, target: int) -> Json:
    """Says what is recorded instead, and which way round: the question may have had it backwards."""
    triples = (render.triple(view, fact, subject=subject) for fact in view.links_of(subject, target))
    recorded = sorted({"{subject} {relation} {object}".format_map(triple) for triple in triples})
    nothing: Json = {"valid_from": None, "valid_until": None, "confidence": None, "sources": []}
    if relation.genders:
        nothing["kinship"] = terms(view, subject, target)
    return nothing | {"recorded_between_them": recorded[:_MOST_OTHERS]} | _unknown_relation(view, relation)


def _unknown_relation(view: View, relation: Relation) -> Json:
    if relation.declared or relation.name in view.relations_in_use():
        return {}
    note = f"This world has no relation {relation.name}; `list_worlds` gives those in use."
    return {"note": note, "suggestions": closest(relation.name, view.relations_in_use())}


def _distance(fact: Fact, at: Date) -> tuple[int, ...]:
    """Returns how far a fact's window is from a time: in days, and for moments then in steps of order."""
    if at.moment or fact.window.has_moment:
        (first, last), (since, until) = fact.window.order, Window(at, at).order
        return max(tuple(map(sub, first[:2], until)), tuple(map(sub, since[:2], last)), (0, 0))
    start, end = fact.window.outer
    return max(start - at.latest, at.earliest - end, 0), 0


class Pattern(NamedTuple):
    """A fact to search for, in which None matches anything."""

    subject: int | None
    relation: Relation | None
    inverse: bool
    target: int | None

    def swapped(self) -> "Pattern":
        return self._replace(subject=self.target, target=self.subject)


def find_facts(
    view: View,
    subject_name: str | None,
    relation_name: str | None,
    object_name: str | None,
    at: Date | None,
    page: Page,
) -> Json:
    subject = view.entities.asked(subject_name).key if subject_name else None
    target = view.entities.asked(object_name).key if object_name else None
    relation, inverse = relation_asked(view, relation_name) if relation_name else (None, False)
    pattern = Pattern(subject, relation, inverse, target)

    as_asked = partial(_as_asked, view, pattern, at=at)
    if not (subject_name or relation_name or object_name or at):
        shown = take_resumed(view, page, "facts", view.links_from, link_place, as_asked)
        return page.finish({"facts": shown, "total": view.count_links(None) if page.partial else len(shown)})

    # The store narrows by day numbers, which would drop the facts that are dated without an era, or with one.
    if at and view.mixes_dates():
        found, again = tee(view.holding(_matching(view, pattern, None), at))
    else:
        found, again = tee(_matching(view, pattern, at))

    def count() -> int:
        is_whole_relation = subject is None and target is None and at is None
        is_stored = not (relation and relation.genders)
        return view.count_links(relation) if is_whole_relation and is_stored else sum(1 for _ in again)

    shown = page.take(found, as_asked)
    total = view.cached(("facts", pattern, at), count) if page.partial else len(shown)
    result: Json = {"facts": shown, "total": total}
    if not total:
        result |= _why_none(view, pattern)
    elif at and view.mixes_dates():
        result["note"] = _MIXED_DATES
    return page.finish(result)


def _matching(view: View, pattern: Pattern, at: Date | None) -> Iterator[Fact]:
    subject, relation, inverse, target = pattern
    if relation and inverse:
        return kin_facts.links(view, target, relation, subject, at)
    if relation:
        return kin_facts.links(view, subject, relation, target, at)
    if subject is not None:
        facts = view.links_of(subject, target, at)
        return (fact for fact in facts if fact.subject == subject or _reads_both_ways(view, fact))
    if target is not None:
        facts = view.links_of(target, None, at)
        return (fact for fact in facts if fact.object == target or _reads_both_ways(view, fact))
    return view.links(at=at)


def _reads_both_ways(view: View, fact: Fact) -> bool:
    return fact.written_inverted or fact.predicate in view.ontology.symmetric


def _as_asked(view: View, pattern: Pattern, facts: Sequence[Fact], at: Date | None) -> list[Json]:
    """Renders facts with each subject and object where the question put them."""
    rows = render.facts(view, facts, at)
    for row, fact in zip(rows, facts, strict=True):
        viewpoint = pattern.subject if pattern.target is None else fact.other(pattern.target)
        backwards = pattern.inverse if pattern.relation else viewpoint not in (None, fact.subject)
        row.update(render.triple(view, fact, at, viewpoint, backwards))
        if pattern.relation and (genders := pattern.relation.genders):
            row["relation"] = view.ontology.kin_word(fact.predicate, backwards, genders) or row["relation"]
    return rows


def _why_none(view: View, pattern: Pattern) -> Json:
    """An empty list alone would not tell a silent canon from a wrong time or a question put backwards."""
    if any(_matching(view, pattern, None)):
        return {"note": "None held then, but some did at other times; leave out `at_time` to see them."}
    if (relation := pattern.relation) and any(relation.genders or ()):
        ends = (pattern.target, pattern.subject) if pattern.inverse else (pattern.subject, pattern.target)
        if any(kin_facts.KinFinder(view, relation, None).facts(*ends)):
            return {"note": "Some may be, but their genders are not recorded; `kinship` says what is known."}
    if any(_matching(view, pattern.swapped(), None)):
        return {"note": "None is recorded this way round, but some are with subject and object swapped."}
    return _unknown_relation(view, pattern.relation) if pattern.relation else {}
