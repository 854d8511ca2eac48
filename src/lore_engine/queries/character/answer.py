"""A short, ranked summary of what a character knows about a question, read only through their own view."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import islice

from lore_engine.queries import render
from lore_engine.queries.character.facts import RelevantFact, relevant_facts, resolve_description
from lore_engine.queries.character.knowledge import Knowledge
from lore_engine.queries.character.passages import RelevantPassage, relevant_passages
from lore_engine.queries.character.persona import persona, sketch
from lore_engine.queries.character.question_parser import Keys, Question, Term, read_question
from lore_engine.queries.paging import Json
from lore_engine.queries.search import snippet
from lore_engine.time.window import Verdict
from lore_engine.view.fact import Fact
from lore_engine.view.passages import is_of_chapter, mentioned_in
from lore_engine.view.view import View

_MOST_FACTS = 10
_MOST_DETAILS = 8
_MOST_STEPS = 3
_MOST_SOURCES = 3
_LONGEST_DETAIL = 600
_LONGEST_PASSAGE = 900
_NO_ANSWER = "They know nothing that answers this. The rest is what they know of those it names."
_NO_REASON = "They know nothing of this."
_ASKS_AHEAD = re.compile(r"\b(?:[Ww]h(?:at|o|en|ere)|[Hh]ow)(?: will|['’]ll|(?: is|['’]?s) going to)\b")
_LOOKS_AHEAD = re.compile(r"\b(?:will|shall|going to|plans?|intends?|foret\w+|prophe\w+)\b", re.IGNORECASE)


def brief(knowledge: Knowledge, text: str) -> Json:
    """Returns the facts, details and passages with which a character could answer a question."""
    view, steps = knowledge.view, list[Fact]()
    question = read_question(view, knowledge.caller, knowledge.key, text, partial(_step, knowledge, steps))
    question = question if question.topics else resolve_description(view, question)
    found, read = relevant_facts(knowledge, question), relevant_passages(knowledge, question)
    about = _known_of(knowledge, question, found, read)
    known = _is_answered(question, found, read) if question.terms else bool(about)
    known = known and _knows_what_is_ahead(text, found, read)
    # A first step, such as who someone's father is, comes right after the answer that it led to.
    answers = [match.fact for match in found if match.matched]
    ordered = list({fact[:5]: fact for fact in (*answers, *steps, *(one.fact for one in found))}.values())
    facts = [fact for fact in ordered if fact.is_relation][:_MOST_FACTS]
    details = [fact for fact in ordered if not fact.is_relation][:_MOST_DETAILS]
    view.entities.load(fact.subject for fact in details)
    said: Json = {
        "answer": "known" if known else "unknown",
        "npc": persona(view, view.entities[knowledge.key]),
        "about": [sketch(view, view.entities[key]) | {"why": why} for key, why in about.items()],
        "facts": [_fact(view, fact) | _grounds(knowledge, fact) for fact in facts],
        "details": [_detail(view, fact) | _grounds(knowledge, fact) for fact in details],
    }
    if read:
        said["passages"] = [
            _passage(view, one.passage, text) | _grounds(knowledge, one.passage) for one in read
        ]
    return said | ({} if known else {"note": _NO_ANSWER if ordered or read else _NO_REASON})


def _step(knowledge: Knowledge, steps: list[Fact], inner: Question) -> Keys:
    """Returns whom a phrase such as `Ann's father` means to the character, and adds the facts that say so."""
    view, time = knowledge.view, inner.time or knowledge.view.calendar.now
    found = [one.fact for one in relevant_facts(knowledge, inner) if one.matched and one.fact.is_relation]
    holding = [fact for fact in found if not time or view.verdict(fact, time) is not Verdict.NO]
    chosen = (holding or found)[:_MOST_STEPS]
    steps += chosen
    return tuple(
        dict.fromkeys(fact.object if fact.subject in inner.topics else fact.subject for fact in chosen)
    )


def _known_of(
    knowledge: Knowledge, question: Question, found: Sequence[RelevantFact], read: Sequence[RelevantPassage]
) -> dict[int, str]:
    """Returns those of a question's topics that the character has heard of, each with why."""
    texts = [one.passage for one in read]
    heard = [(key, one.fact) for one in found for key in (one.fact.subject, one.fact.object)]
    for fact, named in zip(texts, mentioned_in(knowledge.view, texts), strict=True):
        heard += [(key, fact) for key in (fact.subject, *(entity.key for entity in named))]
    reasons = {
        topic: knowledge.why_of_entity(topic)
        or next((knowledge.why(fact) for key, fact in heard if key == topic), "")
        for topic in question.topics
    }
    return {topic: why for topic, why in reasons.items() if why}


def _is_answered(question: Question, found: Sequence[RelevantFact], read: Sequence[RelevantPassage]) -> bool:
    """`Who killed Ann's father` is not answered by knowing who her father is."""
    matched = set[Term]().union(*(one.matched for one in found), *(one.matched for one in read))
    return bool(matched) and all(term in matched for term in question.terms if term.is_cue)


def _knows_what_is_ahead(text: str, found: Sequence[RelevantFact], read: Sequence[RelevantPassage]) -> bool:
    """Knowing of the dam does not tell what will happen to it. Only a text that looks ahead can."""
    texts = (*(one.fact.value or one.fact.predicate for one in found), *(one.passage.value for one in read))
    return not _ASKS_AHEAD.search(text) or any(map(_LOOKS_AHEAD.search, texts))


def _grounds(knowledge: Knowledge, fact: Fact) -> Json:
    """Returns why they know a fact and, for the author, where it is written."""
    sources = render.cited(islice(knowledge.caller.sources([fact])[0], _MOST_SOURCES))
    return {"why": knowledge.why(fact)} | ({"sources": sources} if sources else {})


def _passage(view: View, fact: Fact, question: str) -> Json:
    subject = None if is_of_chapter(view, fact) else view.entities[fact.subject].name(view.calendar.now)
    return {"subject": subject, "text": snippet(fact.value, question, _LONGEST_PASSAGE)}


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
