"""A short, ranked brief of what a character knows that bears on a question.

All of it is read through that character's own view, so it cannot hold what they must not know.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from lore_engine.model.claim import ID, NAME, TYPE
from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.queries.profile import age
from lore_engine.queries.question import Question, is_cue, read_question
from lore_engine.time.window import Verdict
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.standing import MEMBER_OF
from lore_engine.view.view import View

_MOST_FACTS = 12
_MOST_DETAILS = 10
_MOST_READ = 40
"""Of an entity's links: a hub has more than any brief could rank."""
_MOST_TEXTS = 200
_MOST_SEARCHED = 8
_LONGEST_DETAIL = 600


class Lead(NamedTuple):
    fact: Fact
    score: float
    answers: bool
    """It speaks to the question's own words, and not merely to something that the question names."""


def brief(view: View, key: int, text: str) -> Json:
    question = read_question(view, key, text)
    leads = sorted(_leads(view, key, question), key=lambda lead: -lead.score)
    pointed = any(map(is_cue, question.stems)) or question.unknown_names
    known = any(lead.answers for lead in leads) or bool(question.topics and not pointed)
    facts = [lead.fact for lead in leads if lead.fact.is_relation][:_MOST_FACTS]
    details = [lead.fact for lead in leads if not lead.fact.is_relation][:_MOST_DETAILS]
    view.cast.load(
        party for fact in (*facts, *details) for party in (fact.subject, fact.object or fact.subject)
    )
    result = {
        "answer": "known" if known else "unknown",
        "npc": _who(view, view.cast[key]),
        "about": [_sketch(view, view.cast[topic]) for topic in question.topics],
        "facts": [_fact(view, fact) for fact in facts],
        "details": [_detail(view, fact) for fact in details],
    }
    if not known and leads:
        result["note"] = "They know nothing that answers this. The rest is what they know of those it names."
    return result


def _leads(view: View, key: int, question: Question) -> Iterator[Lead]:
    topics, found = set(question.topics), _texts(view, question)
    for fact in _once_each([*_near(view, key, question), *(fact for fact, _ in found.values())]):
        about = len({fact.subject, fact.object} & topics)
        cues = (
            question.cues(*_names(view, fact.predicate))
            if fact.is_relation
            else question.cues(fact.predicate)
        )
        words = found[fact.claims[0].id][1] if fact.claims[0].id in found else 0
        # Away from what is named, a text must match most of the question to be more than chance.
        if (
            about
            or (not topics and (cues or 2 * words > len(question.words)))
            or words >= max(2, len(question.words))
        ):
            asked = bool(cues - question.hints) and not question.unknown_names
            answers = asked or words > 0 or (about > 1 and not any(map(is_cue, question.stems)))
            score = (
                3 * about
                + 4 * len(cues)
                + 2 * words
                + _holds(view, fact)
                + (key in (fact.subject, fact.object)) / 2
            )
            yield Lead(fact, score, answers)


def _near(view: View, key: int, question: Question) -> Iterator[Fact]:
    """The facts of what the question names; or, if it names nothing, of the relations that it asks about."""
    asked = [
        relation
        for relation in view.ontology.relations.values()
        if question.cues(*_names(view, relation.name))
    ]
    for a, b in combinations(question.topics, 2):
        yield from islice(view.links_of(a, b), _MOST_READ)
    for topic in question.topics or ([] if question.unknown_names else [key]):
        yield from (fact for fact in view.values([topic]) if _is_worth_telling(view, fact))
        links = list(islice(view.links_of(topic), _MOST_READ + 1))
        yield from links
        if len(links) > _MOST_READ:
            for relation in asked:
                yield from islice(view.links(topic, relation), _MOST_READ)
                yield from islice(view.links(None, relation, topic), _MOST_READ)


def _texts(view: View, question: Question) -> dict[int, tuple[Fact, int]]:
    """Properties and observations that hold the question's other words, with how many of them."""
    facts, counts = {}, Counter[int]()
    for word in list(dict.fromkeys(question.words))[:_MOST_SEARCHED]:
        for fact in view.values_with(word, about=question.topics, most=_MOST_TEXTS):
            facts[fact.claims[0].id] = fact
            counts[fact.claims[0].id] += 1
    return {claim: (fact, counts[claim]) for claim, fact in facts.items()}


def _once_each(facts: Sequence[Fact]) -> list[Fact]:
    return list({fact[:5]: fact for fact in facts}.values())


def _names(view: View, predicate: str) -> tuple[str, ...]:
    return predicate, view.ontology.relation(predicate)[0].spec.inverse or ""


def _is_worth_telling(view: View, fact: Fact) -> bool:
    is_shown_name = fact.predicate == NAME and fact.value == view.cast[fact.subject].name(view.calendar.now)
    return fact.predicate not in (ID, TYPE) and not is_shown_name


def _holds(view: View, fact: Fact) -> bool:
    """By its written window alone: ranking every lead by its parties' lives would cost more than it tells."""
    return view.calendar.now is None or fact.window.verdict(view.calendar.now) is not Verdict.NO


def _who(view: View, npc: Entity) -> Json:
    now = view.calendar.now
    memberships = list(
        islice(view.links(npc.key, view.ontology.relations[MEMBER_OF], None, now), _MOST_FACTS)
    )
    values = (fact for fact in view.values([npc.key]) if fact.is_property and _holds(view, fact))
    properties = {
        fact.predicate: render.typed(render.clipped(fact.value, 200))
        for fact in islice(values, _MOST_DETAILS)
    }
    factions = list(dict.fromkeys(view.cast[fact.object].name(now) for fact in memberships))
    when = {"at_time": now.label, "age": age(view, npc, now)} if now else {}
    return _sketch(view, npc) | when | {"properties": properties, "factions": factions}


def _sketch(view: View, entity: Entity) -> Json:
    now = view.calendar.now
    return render.brief(entity, now) | ({"exists": False} if now and entity.exists(now) is False else {})


def _fact(view: View, fact: Fact) -> Json:
    said = render.triple(view, fact, view.calendar.now) | _dates(view, fact)
    return {key: value for key, value in said.items() if not key.endswith("_id")}


def _detail(view: View, fact: Fact) -> Json:
    start = fact.window.start
    value = (
        start.label
        if fact.is_existence and start
        else render.typed(render.clipped(fact.value, _LONGEST_DETAIL))
    )
    said = {
        "subject": view.cast[fact.subject].name(view.calendar.now),
        "property": fact.predicate,
        "value": value,
    }
    return said if fact.is_existence else said | _dates(view, fact)


def _dates(view: View, fact: Fact) -> Json:
    standing = render.standing(view, fact, [], None)
    return {key: standing[key] for key in ("valid_from", "valid_until", "qualifiers") if standing.get(key)}
