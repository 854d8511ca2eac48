"""Finding the passages that a character knows, and that may answer a question."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lore_engine.model.names import slug
from lore_engine.model.words import stem
from lore_engine.queries.character.knowledge import Knowledge
from lore_engine.queries.character.question_parser import Question, Term
from lore_engine.view import passages
from lore_engine.view.fact import Fact

_MOST_PASSAGES = 3
_MOST_READ = 30
_MOST_OF_STRANGERS = 100
_GIVES_A_PLACE = re.compile(
    r"\b(in|at|on|under|beneath|behind|beside|near|inside|within|below|above|north|south|east|west)\b",
    re.IGNORECASE,
)


class RelevantPassage(NamedTuple):
    """A passage, and the terms of the question that it matches."""

    passage: Fact
    matched: frozenset[Term]


def relevant_passages(knowledge: Knowledge, question: Question) -> list[RelevantPassage]:
    """Returns the passages that hold most of a question's terms or, for a bare name, that entity's first ones."""
    if not knowledge.view.prose.any():
        return []
    found = _matching(knowledge, question) if question.terms else _about(knowledge, question)
    return list(islice((one for one in found if knowledge.why(one.passage)), _MOST_PASSAGES))


def _about(knowledge: Knowledge, question: Question) -> Iterator[RelevantPassage]:
    view, topics = knowledge.view, set(question.topics)
    yield from (RelevantPassage(fact, frozenset()) for fact in passages.passages_of(view, topics))
    yield from _matching(knowledge, question) if topics else ()


def _matching(knowledge: Knowledge, question: Question) -> Iterator[RelevantPassage]:
    view, topics = knowledge.view, set(question.topics)
    facts = passages.passages_by_id(view, _best_read(knowledge, question))
    for fact, entities in zip(facts, passages.mentioned_in(view, facts), strict=True):
        stems = set(map(stem, slug(" ".join([*passages.passage(fact).headings, fact.value])).split("_")))
        stems |= {stem("where")} if _places(question, fact.value) else set()
        matched = frozenset(term for term in question.terms if term.stem in stems)
        is_on_topic = not topics or topics & {fact.subject, *(entity.key for entity in entities)}
        if is_on_topic and (
            2 * len(matched) > len(question.terms) if question.terms else fact.subject not in topics
        ):
            yield RelevantPassage(fact, matched)


def _places(question: Question, text: str) -> bool:
    """Whether a sentence names what `where` asks about, and goes on to give a place."""
    for sentence in re.split(r"[.!?\n]", text) if "where" in question.weak_cues else ():
        for place in _GIVES_A_PLACE.finditer(sentence):
            if question.names and question.names <= set(
                map(stem, slug(sentence[: place.start()]).split("_"))
            ):
                return True
    return False


def _best_read(knowledge: Knowledge, question: Question) -> list[int]:
    """Returns the best passages by their words. Those of a character's ties are not crowded out by the rest."""
    from lore_engine.queries.ranking.passages import passages_with  # NumPy would slow every start.

    view, topics = knowledge.view, set(question.topics)
    words = {term.word: set[int]() for term in question.terms}
    words |= {word: topics for topic in topics for word in slug(view.entities[topic].name()).split("_")}
    ranked = list(passages_with(view, words, question.time))
    near = {row.id for row in view.prose.of([*knowledge.ties, passages.nobody(view)])}
    theirs = islice((claim for claim in ranked if claim in near), _MOST_READ)
    chosen = {*theirs, *islice((claim for claim in ranked if claim not in near), _MOST_OF_STRANGERS)}
    return [claim for claim in ranked if claim in chosen]
