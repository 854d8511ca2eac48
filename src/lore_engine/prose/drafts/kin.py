"""Holds a draft's claims of kinship against what canon only implies."""

from collections.abc import Callable, Iterator

from lore_engine.checks.rule import Rule
from lore_engine.checks.rules.kin import two_spouses, wrong_kin
from lore_engine.model.kin import PARENT, SPOUSE
from lore_engine.model.ontology import Relation
from lore_engine.prose.drafts.claims import Asserted, Sort
from lore_engine.prose.drafts.problems import DraftProblem, sources_of
from lore_engine.time.date import Date
from lore_engine.time.window import ALWAYS, Verdict
from lore_engine.view import kin_facts
from lore_engine.view.fact import Fact
from lore_engine.view.family import Family
from lore_engine.view.finding import describe_fact
from lore_engine.view.view import View


def against_the_family(view: View, one: Asserted, at: Date | None) -> Iterator[DraftProblem]:
    """Yields what the rules let pass in canon, where a new fact may correct an assumption. A draft may not."""
    if not (claim := _kinship_claimed(view, one)) or any(view.links(*claim)):
        return
    a, relation, b = claim
    if relation.kinship == PARENT and (facts := _other_parents(view, a, relation, b)):
        cause = (
            f"{view.entities[a].name()} is no parent of {view.entities[b].name()}, as siblings share theirs"
        )
        yield from _problem(view, wrong_kin, one, cause, facts, (a, b))
    elif relation.kinship == SPOUSE and at and not one.is_dated:
        undated = [fact for key in (a, b) for fact in view.links(key, relation) if fact.window == ALWAYS]
        if facts := [fact for fact in undated if view.verdict(fact, at) is Verdict.YES]:
            yield from _problem(
                view, two_spouses, one, f"Another marriage holds in {at.label}", facts, (a, b)
            )


def unknown_step(view: View, knower: Callable[[], View], one: Asserted) -> list[Fact]:
    """Returns a fact that a derived kinship rests on and that a viewer lacks, unless they know of it otherwise."""
    claim = _kinship_claimed(view, one)
    derived = next(kin_facts.links(view, *claim), None) if claim else None
    steps = view.facts_of([row.id for row in derived.claims]) if derived else []
    if not claim or all(step.is_public and not step.window.start for step in steps):
        return []
    if any(kin_facts.KinFinder(knower(), claim[1], None).facts(claim[0], claim[2])):
        return []
    return [step for step in steps if not knower().facts_of([row.id for row in step.claims])][:1]


def _kinship_claimed(view: View, one: Asserted) -> tuple[int, Relation, int] | None:
    relation, inverted = view.ontology.relation(one.said("relation"))
    if one.sort is not Sort.LINK or not relation.kinship:
        return None
    first, second = (view.entities.matching(one.said(end)) for end in ("subject", "object"))
    if len(first) != 1 or len(second) != 1:
        return None
    a, b = (second, first) if inverted else (first, second)
    return a[0].key, relation, b[0].key


def _other_parents(view: View, parent: int, relation: Relation, child: int) -> list[Fact]:
    """Returns the facts by which a sibling gives a child other parents. The rules judge those that are stated."""
    family = Family(view)
    gender = (relation.genders and relation.genders[0]) or family.gender(parent)
    parents, stated = family.tree.parents(child), family.tree.stated(child, PARENT)
    rivals = {one for one in parents if gender and family.gender(one) == gender}
    rivals = rivals or (set(parents) if len(parents) > 1 else set())
    if parent in parents or rivals <= stated.keys():
        return []
    return [fact for one in sorted(rivals) for fact in family.facts(parents[one])]


def _problem(
    view: View, rule: Rule, one: Asserted, cause: str, facts: list[Fact], people: tuple[int, int]
) -> Iterator[DraftProblem]:
    if rule.id not in view.config.spec.checks.off:
        recorded = "; ".join(dict.fromkeys(describe_fact(view, fact) for fact in facts))
        message, ids = (
            f"{cause}: {recorded}. Correct the draft, or canon.",
            [view.entities[key].id for key in people],
        )
        yield DraftProblem(
            rule.kind, rule.id, rule.severity, message, ids, sources_of(view, facts), one.spans, one.quote
        )
