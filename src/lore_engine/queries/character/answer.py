"""A short, ranked summary of what a character knows about a question, read only through their own view."""

from itertools import islice
from typing import NamedTuple

from lore_engine.model.names import slug
from lore_engine.model.words import stem
from lore_engine.queries import render
from lore_engine.queries.character.facts import relevant_facts, resolve_description
from lore_engine.queries.character.question_parser import Question, Term, read_question
from lore_engine.queries.paging import Json
from lore_engine.queries.profile import age
from lore_engine.queries.search import snippet
from lore_engine.time.date import Date
from lore_engine.view import passages
from lore_engine.view.access import MEMBER_OF
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MOST_READ = 30
_MOST_PASSAGES = 3
_MOST_FACTS = 10
_MOST_DETAILS = 8
_LONGEST_DETAIL = 600
_LONGEST_PASSAGE = 900
_NO_ANSWER = "They know nothing that answers this. The rest is what they know of those it names."


class _RelevantPassage(NamedTuple):
    """A passage, and the terms of the question that it matches."""

    passage: Fact
    matched: frozenset[Term]


def _relevant_passages(view: View, question: Question) -> list[_RelevantPassage]:
    """Returns the passages that hold most of a question's terms or, for a bare name, that entity's first ones."""
    topics = set(question.topics)
    if not question.terms:
        own = passages.passages_of(view, topics)
        return [_RelevantPassage(fact, frozenset()) for fact in own[:_MOST_PASSAGES]]
    words = {term.word: set[int]() for term in question.terms}
    words |= {word: topics for topic in topics for word in slug(view.entities[topic].name()).split("_")}
    facts = passages.passages_by_id(view, _best_read(view, words, question.time))
    found = []
    for fact, entities in zip(facts, passages.mentioned_in(view, facts), strict=True):
        stems = set(map(stem, slug(" ".join([*passages.passage(fact).headings, fact.value])).split("_")))
        matched = frozenset(term for term in question.terms if term.stem in stems)
        about = {fact.subject, *(entity.key for entity in entities)}
        if 2 * len(matched) > len(question.terms) and (not topics or topics & about):
            found.append(_RelevantPassage(fact, matched))
    return found[:_MOST_PASSAGES]


def _best_read(view: View, words: dict[str, set[int]], at: Date | None) -> list[int]:
    if not view.prose.any():
        return []
    from lore_engine.queries.ranking import passages_with  # NumPy would slow every start.

    return list(islice(passages_with(view, words, at), _MOST_READ))


def brief(view: View, key: int, text: str) -> Json:
    """Returns the facts, details and passages with which a character could answer a question."""
    question = read_question(view, key, text)
    question = question if question.topics else resolve_description(view, question)
    found = relevant_facts(view, key, question)
    read = _relevant_passages(view, question)
    matched = set[Term]().union(*(match.matched for match in found), *(one.matched for one in read))
    known = _is_answered(question, matched)
    facts = [match.fact for match in found if match.fact.is_relation][:_MOST_FACTS]
    details = [match.fact for match in found if not match.fact.is_relation][:_MOST_DETAILS]
    view.entities.load(fact.subject for fact in details)
    said: Json = {
        "answer": "known" if known else "unknown",
        "npc": _who(view, view.entities[key]),
        "about": [_sketch(view, view.entities[topic]) for topic in question.topics],
        "facts": [_fact(view, fact) for fact in facts],
        "details": [_detail(view, fact) for fact in details],
    }
    if read:
        said["passages"] = [snippet(one.passage.value, text, _LONGEST_PASSAGE) for one in read]
    return said | ({"note": _NO_ANSWER} if found and not known else {})


def _is_answered(question: Question, matched: set[Term]) -> bool:
    """`Who killed Ann's father` is not answered by knowing who her father is."""
    if not question.terms:
        return bool(question.topics)
    return bool(matched) and all(term in matched for term in question.terms if term.is_cue)


def _who(view: View, npc: Entity) -> Json:
    now = view.calendar.now
    memberships = list(islice(view.links(npc.key, view.ontology.relations[MEMBER_OF], at=now), _MOST_FACTS))
    values = (fact for fact in view.values([npc.key]) if fact.is_property and fact.may_hold(now))
    properties = {
        fact.predicate: render.typed(render.clipped(fact.value, 200))
        for fact in islice(values, _MOST_DETAILS)
    }
    factions = list(dict.fromkeys(view.entities[fact.object].name(now) for fact in memberships))
    when = {"at_time": now.label, "age": age(view, npc, now)} if now else {}
    return _sketch(view, npc) | when | {"properties": properties, "factions": factions}


def _sketch(view: View, entity: Entity) -> Json:
    now = view.calendar.now
    return render.brief(entity, now) | ({"exists": False} if now and entity.exists(now) is False else {})


def _fact(view: View, fact: Fact) -> Json:
    said = render.triple(view, fact, view.calendar.now) | _dates(view, fact)
    return {key: value for key, value in said.items() if not key.endswith("_id")}


def _detail(view: View, fact: Fact) -> Json:
    date = fact.window.start if fact.is_existence else None
    value = date.label if date else render.typed(render.clipped(fact.value, _LONGEST_DETAIL))
    subject = view.entities[fact.subject].name(view.calendar.now)
    said = {"subject": subject, "property": fact.predicate, "value": value}
    return said if fact.is_existence else said | _dates(view, fact)


def _dates(view: View, fact: Fact) -> Json:
    validity = render.validity(view, fact, [], None)
    return {
        key: validity[key]
        for key in ("valid_from", "valid_until", "qualifiers", "derived", "term")
        if validity.get(key)
    }
