"""What a character has read, as it were: the passages that bear on a question."""

from itertools import islice
from typing import NamedTuple

from lore_engine.model.names import slug
from lore_engine.queries.cues import stem
from lore_engine.queries.question import Question, Term
from lore_engine.time.date import Date
from lore_engine.view import prose
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MOST_READ = 30
_MOST_RECALLED = 3


class Recalled(NamedTuple):
    passage: Fact
    met: frozenset[Term]


def recalled(view: View, question: Question) -> list[Recalled]:
    """With nothing asked but a name, its own text from the top. Otherwise texts that hold most of what is asked."""
    topics = set(question.topics)
    if not question.terms:
        own = prose.passages_of(view, topics)
        return [Recalled(fact, frozenset()) for fact in own[:_MOST_RECALLED]]
    words = {term.word: set[int]() for term in question.terms}
    words |= {word: topics for topic in topics for word in slug(view.cast[topic].name()).split("_")}
    facts = prose.passages_by_id(view, _best_read(view, words, question.time))
    found = []
    for fact, entities in zip(facts, prose.mentioned_in(view, facts), strict=True):
        stems = set(map(stem, slug(" ".join([*prose.passage(fact).headings, fact.value])).split("_")))
        met = frozenset(term for term in question.terms if term.stem in stems)
        about = {fact.subject, *(entity.key for entity in entities)}
        if 2 * len(met) > len(question.terms) and (not topics or topics & about):
            found.append(Recalled(fact, met))
    return found[:_MOST_RECALLED]


def _best_read(view: View, words: dict[str, set[int]], at: Date | None) -> list[int]:
    if not view.prose.any():
        return []
    from lore_engine.queries.ranking import passages_with  # NumPy would slow every start.

    return list(islice(passages_with(view, words, at), _MOST_READ))
