"""Finds what a draft reveals that its point-of-view character cannot know."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import combinations, groupby, islice

from lore_engine.model.claim import ALIAS, ID, NAME, OBSERVATION
from lore_engine.model.name_finder import name_words
from lore_engine.model.problem import Severity
from lore_engine.model.words import stem, word_list
from lore_engine.prose.drafts.problems import DraftProblem, sources_of
from lore_engine.prose.drafts.text import Draft, Mention, Span
from lore_engine.queries.character.question_parser import relation_cues
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.finding import describe_fact
from lore_engine.view.view import View

_MOST_IN_A_SENTENCE = 6
_MOST_LINKS = 50


class SpoilerFinder:
    """Finds secrets in a draft by comparing the author's view with the character's."""

    def __init__(self, author_view: View, theirs: View, character: Entity) -> None:
        self._author_view, self._character_view = author_view, theirs
        now = theirs.calendar.now
        self._cannot_know = (f"In {now.label}, " if now else "") + f"{character.name(now)} cannot know"
        self.unknown_links = cache(self._unknown_links)

    def secret_names(self, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
        known = self._character_view.entities.load(
            entity.key for mention in mentions for entity, _ in mention.candidates
        )
        problem = cache(self._secret_name)
        for mention in mentions:
            if not any(
                entity.key in known and name in known[entity.key].known_as.names
                for entity, name in mention.candidates
            ):
                entity, name = mention.candidates[0]
                if found := problem(entity.key, name, entity.key in known):
                    yield found._replace(spans=[mention.span])

    def _secret_name(self, key: int, name: str, knows_of_it: bool) -> DraftProblem | None:
        entity = self._author_view.entities[key]
        facts = [
            fact
            for fact in self._author_view.values([key])
            if (
                fact.predicate in (NAME, ALIAS) and fact.value == name
                if knows_of_it
                else fact.predicate == ID
            )
        ]
        if not knows_of_it and all(fact.is_public for fact in facts):
            return None  # It is merely still to come, which is another problem.
        what = f'the name "{name}", which is {entity.name()}\'s' if knows_of_it else f"of {name}"
        sources = sources_of(self._author_view, facts)
        return DraftProblem(
            "secret", "secret-name", Severity.ERROR, f"{self._cannot_know} {what}.", [entity.id], sources, []
        )

    def secret_facts(self, draft: Draft, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
        """Yields a warning for each sentence with both parties of a secret and a word for its relation."""
        for sentence, within in groupby(mentions, lambda mention: draft.sentence(mention.span)):
            keys = dict.fromkeys(entity.key for mention in within for entity, _ in mention.candidates)
            for pair in combinations(sorted(islice(keys, _MOST_IN_A_SENTENCE)), 2):
                for fact in self.unknown_links(*pair):
                    if relation_cues(self._author_view.ontology, fact.predicate).either & _stems(
                        draft, sentence
                    ):
                        yield self.secret_fact(fact, Severity.WARNING, "This seems to tell it.", [sentence])

    def secret_values(self, draft: Draft, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
        """Yields a warning for each sentence that names someone and has every key word of a secret value."""
        sentences: dict[int, set[Span]] = defaultdict(set)
        for mention in mentions:
            for entity, _ in mention.candidates:
                sentences[entity.key].add(draft.sentence(mention.span))
        for fact in self._unknown_values(sentences):
            own = {
                word
                for name in self._author_view.entities[fact.subject].known_as.names
                for word in name_words(name)
            }
            words = {stem(word) for word in set(name_words(fact.value)) - word_list("common") - own}
            spans = [one for one in sorted(sentences[fact.subject]) if words and words <= _stems(draft, one)]
            if spans:
                yield self.secret_fact(fact, Severity.WARNING, "This seems to tell it.", spans)

    def _unknown_values(self, keys: Collection[int]) -> list[Fact]:
        secret = [
            fact
            for fact in self._author_view.values(keys)
            if (fact.is_property or fact.predicate == OBSERVATION) and not fact.is_public
        ]
        theirs = self._character_view.values({fact.subject for fact in secret})
        known = {(fact.subject, fact.value) for fact in theirs}
        return [fact for fact in secret if (fact.subject, fact.value) not in known]

    def secret_fact(self, fact: Fact, severity: Severity, remark: str, spans: Sequence[Span]) -> DraftProblem:
        message = f"{self._cannot_know} that {describe_fact(self._author_view, fact)}. {remark}"
        ids = [self._author_view.entities[key].id for key in (fact.subject, fact.object) if key]
        return DraftProblem(
            "secret", "secret-fact", severity, message, ids, sources_of(self._author_view, [fact]), spans
        )

    def _unknown_links(self, a: int, b: int) -> list[Fact]:
        facts = list(islice(self._author_view.links_of(a, b), _MOST_LINKS))
        known = {_triple(fact) for fact in self._character_view.links_of(a, b)} if facts else set()
        return [fact for fact in facts if _triple(fact) not in known]


def _triple(fact: Fact) -> tuple[str, frozenset[int]]:
    return fact.predicate, frozenset((fact.subject, fact.object))


def _stems(draft: Draft, sentence: Span) -> set[str]:
    return set(map(stem, name_words(draft.text[slice(*sentence)])))
