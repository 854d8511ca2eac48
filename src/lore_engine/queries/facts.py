"""Was this so then? What was so then?"""

from collections.abc import Iterator, Sequence

from lore_engine.model.names import closest, misspelling_of
from lore_engine.model.ontology import Relation
from lore_engine.model.problem import UnknownNameError
from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict, best_verdict, covers
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MOST_OTHERS = 20
_WAS_TRUE = {Verdict.YES: True, Verdict.POSSIBLY: None, Verdict.NO: False, Verdict.UNRECORDED: False}


def relation_asked(view: View, written: str) -> tuple[Relation, bool]:
    """A misspelt relation is refused, because "unrecorded" would be taken for an answer."""
    relation, inverse = view.ontology.relation(written)
    if not relation.declared and relation.name not in view.relations_in_use():
        known = [*view.ontology.relation_names, *view.relations_in_use()]
        if meant := misspelling_of(relation.name, known):
            message = f'unknown relation "{written}"; did you mean "{meant}"?'
            raise UnknownNameError(message, suggestions=[meant])
    return relation, inverse


def was_true_at(view: View, relation_name: str, subject_name: str, object_name: str, at_time: str) -> Json:
    relation, inverse = relation_asked(view, relation_name)
    subject, target, at = view.cast.resolve(subject_name), view.cast.resolve(object_name), view.date(at_time)
    ends = (target.key, subject.key) if inverse else (subject.key, target.key)
    found = list(view.links(ends[0], relation, ends[1]))
    pieces = [piece for fact in found for piece in view.pieces(fact)]
    verdict = best_verdict(pieces, at) if pieces or not found else Verdict.NO
    coverage = ("throughout" if covers(pieces, at) else "part") if verdict is Verdict.YES else None
    answer: Json = {
        "was_true": _WAS_TRUE[verdict],
        "verdict": verdict.value,
        "coverage": coverage,
        "at_time": at.label,
        "subject_id": subject.id,
        "object_id": target.id,
    }
    if not found:
        return answer | _unrecorded(view, relation, subject.key, target.key)

    found.sort(key=lambda fact: (view.verdict(fact, at) is not verdict, _distance(fact, at)))
    deciding = (
        [fact for fact in found if view.verdict(fact, at) is verdict]
        if verdict is not Verdict.NO
        else found[:1]
    )
    citations = sorted({citation for cited in view.sources(deciding) for citation in cited})
    answer |= {"id": view.fact_id(found[0])} | render.standing(view, found[0], citations, at)
    answer["confidence"] = max(fact.confidence for fact in deciding)
    if verdict is Verdict.NO:
        del answer["years"]
    if not found[0].window.compares_with(at):
        answer["note"] = "One date names an era and the other does not; set `default_era` to compare them."
    if others := sorted(found[1 : _MOST_OTHERS + 1], key=lambda fact: fact.window.outer):
        standings = (
            render.standing(view, fact, cited[:3], at)
            for fact, cited in zip(others, view.sources(others), strict=True)
        )
        keys = ("valid_from", "valid_until", "verdict", "sources")
        answer["other_windows"] = [{key: standing[key] for key in keys} for standing in standings]
    return answer


def _unrecorded(view: View, relation: Relation, subject: int, target: int) -> Json:
    recorded = sorted({fact.predicate for fact in view.links_of(subject, target)})[:_MOST_OTHERS]
    nothing: Json = {"valid_from": None, "valid_until": None, "confidence": None, "sources": []}
    return nothing | {"recorded_between_them": recorded} | _unknown_relation(view, relation)


def _unknown_relation(view: View, relation: Relation) -> Json:
    if relation.declared or relation.name in view.relations_in_use():
        return {}
    note = f"This world has no relation {relation.name}; `list_worlds` gives those in use."
    return {"note": note, "suggestions": closest(relation.name, view.relations_in_use())}


def _distance(fact: Fact, at: Date) -> int:
    first, last = fact.window.outer
    return max(first - at.latest, at.earliest - last, 0)


def find_facts(
    view: View,
    subject_name: str | None,
    relation_name: str | None,
    object_name: str | None,
    at: Date | None,
    page: Page,
) -> Json:
    subject = view.cast.resolve(subject_name).key if subject_name else None
    target = view.cast.resolve(object_name).key if object_name else None
    relation, inverse = relation_asked(view, relation_name) if relation_name else (None, False)

    def found() -> Iterator[Fact]:
        if relation:
            return (
                view.links(target, relation, subject, at)
                if inverse
                else view.links(subject, relation, target, at)
            )
        if subject is not None:
            return (
                fact
                for fact in view.links_of(subject, target, at)
                if _tells_of(view, fact, fact.subject == subject)
            )
        if target is not None:
            return (
                fact
                for fact in view.links_of(target, None, at)
                if _tells_of(view, fact, fact.object == target)
            )
        return view.links(at=at)

    def rendered(chosen: Sequence[Fact]) -> list[Json]:
        rows = render.facts(view, chosen, at)
        for row, fact in zip(rows, chosen, strict=True):
            teller = subject if target is None else fact.other(target)
            backwards = inverse if relation else teller is not None and teller != fact.subject
            row.update(render.triple(view, fact, at, teller, backwards))
        return rows

    question = ("facts", subject, relation and relation.name, inverse, target, at)
    result: Json = {"facts": page.take(found(), rendered)}
    result["total"] = (
        view.remembered(question, lambda: sum(1 for _ in found())) if page.partial else len(result["facts"])
    )
    return page.finish(result | (_unknown_relation(view, relation) if relation else {}))


def _tells_of(view: View, fact: Fact, in_that_role: bool) -> bool:
    """Whether an entity is at the end asked about: as stored, as written, or because it makes no difference."""
    return in_that_role or fact.written_inverted or view.ontology.relation(fact.predicate)[0].spec.symmetric
