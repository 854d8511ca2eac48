"""Adds the claims of all a book's scenes to one trial, so that the rules hold each against all the others."""

from collections.abc import Iterator, Sequence
from typing import Any

from lore_engine.checks.rules.contradictions import conflicting_values
from lore_engine.model.claim import EXISTENCE
from lore_engine.model.config_sections import ALL_RULES
from lore_engine.model.kin import SPOUSE
from lore_engine.model.names import slug, snake
from lore_engine.model.words import folded_words
from lore_engine.prose.drafts.book.descriptions import clashing_values
from lore_engine.prose.drafts.book.told import BookProblem, Told
from lore_engine.prose.drafts.canon import as_fact, at_another_time, is_of_the_dead
from lore_engine.prose.drafts.claims import Asserted, Sort, in_canon
from lore_engine.prose.drafts.kin import against_the_family
from lore_engine.prose.drafts.problems import sources_of
from lore_engine.prose.drafts.values import clash_of, is_age
from lore_engine.time.date import Date
from lore_engine.view.story.chronology import AGE
from lore_engine.view.view import View
from lore_engine.writes.dry_run import Value

Facts = dict[int, Value | dict[str, Any] | None]
"""What claims add to canon, by their numbers."""


def before_adding(view: View, claims: Sequence[Told]) -> tuple[list[BookProblem], Facts]:
    """Returns the problems that storing some claims would hide, and the facts to store."""
    problems: list[BookProblem] = []
    facts: Facts = {}
    values, lasting = [], set()
    for told in (one for one in claims if not _is_canons_source(view, one)):
        one, at = told.claim, told.stage.at
        assert at
        if clash := clash_of(view, one, at):
            problems.append(told.has(clash))
        elif _is_description(one):
            values.append(told)
        elif one.sort is Sort.LINK:
            fact = _link(view, one, at)
            is_timeless, said = fact is one.shape, _without_quote(one)
            # One telling of what always holds is enough, and more would crowd its rival out of a finding.
            if not (is_timeless and said in lasting):
                facts[one.number] = fact
            lasting.add(said)
            found = [
                *against_the_family(view, one, at),
                None if is_timeless else at_another_time(view, one, at),
            ]
            problems += map(told.has, filter(None, found))
        elif is_age(one):
            facts[one.number] = _age(view, one, at)
        elif not _is_recalled(view, told, claims):
            facts[one.number] = as_fact(view, one, at)
    if {conflicting_values.id, ALL_RULES}.isdisjoint(view.config.spec.checks.off):
        problems += clashing_values(view, values)
    return problems, facts


def _is_description(one: Asserted) -> bool:
    return one.sort is Sort.VALUE and snake(one.said("property")) not in (AGE, *EXISTENCE)


def _is_canons_source(view: View, told: Told) -> bool:
    """Whether canon took this very relation from this very scene, and so has dated it already."""
    facts = in_canon(view, told.claim) if told.claim.sort is Sort.LINK else []
    return any(told.scene.find(folded_words(cited.quote)) for cited in sources_of(view, facts))


def _without_quote(one: Asserted) -> str:
    return repr(sorted(item for item in one.shape.items() if item[0] != "quote"))


def _link(view: View, one: Asserted, at: Date) -> Value | dict[str, Any] | None:
    """A relation is of its scene alone. But kinship and a birthplace are for good, and a marriage goes on."""
    relation = view.ontology.relation(one.said("relation"))[0]
    if relation.kinship == SPOUSE and not one.is_dated:
        if is_of_the_dead(view, one.parties(view), at):
            return None if in_canon(view, one) else one.shape
        return as_fact(view, one, at) if in_canon(view, one) else one.shape | {"valid_from": at.label}
    is_origin = relation.spec.exclusive == "subject" and relation.spec.needs_existence == "neither"
    return one.shape if relation.kinship or is_origin else as_fact(view, one, at)


def _age(view: View, one: Asserted, at: Date) -> Value | None:
    found, time = view.entities.matching(one.said("subject")), one.time(view, at) or at
    if found[1:]:
        return None
    entity_id = (found and found[0].id) or slug(one.said("subject"))
    return Value(entity_id, AGE, one.said("value"), time.label, time.label)


def _is_recalled(view: View, told: Told, claims: Sequence[Told]) -> bool:
    """Whether an undated birth or death may be one that another scene has told by then."""
    one, at = told.claim, told.stage.at
    if one.sort is not Sort.LIFE_EVENT or one.is_dated or not at:
        return False
    return any(
        not at.certainly_before(time) if other.claim.is_dated else place < claims.index(told)
        for place, other in _same_events(view, told, claims)
        if (time := other.claim.time(view, other.stage.at))
    )


def _same_events(view: View, told: Told, claims: Sequence[Told]) -> Iterator[tuple[int, Told]]:
    def event(one: Asserted) -> tuple[object, str]:
        return [party.key for party in one.parties(view)] or slug(one.said("subject")), snake(
            one.said("relation")
        )

    events = (pair for pair in enumerate(claims) if pair[1].claim.sort is Sort.LIFE_EVENT)
    return (pair for pair in events if event(pair[1].claim) == event(told.claim))
