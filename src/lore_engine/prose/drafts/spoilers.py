"""What a draft tells that its point-of-view character cannot know."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import combinations, groupby, islice

from lore_engine.model.claim import ALIAS, ID, NAME, OBSERVATION
from lore_engine.model.name_finder import telling_words
from lore_engine.model.problem import Severity
from lore_engine.model.words import stem, word_list
from lore_engine.prose.drafts.problems import DraftProblem, sources_of
from lore_engine.prose.drafts.text import Draft, Naming, Span
from lore_engine.queries.character.question import relation_cues
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.finding import told
from lore_engine.view.view import View

_MOST_IN_A_SENTENCE = 6
_MOST_LINKS = 50


class Outlook:
    """The author's view beside the character's."""

    def __init__(self, whole: View, theirs: View, character: Entity) -> None:
        self._whole, self._theirs = whole, theirs
        now = theirs.calendar.now
        self._cannot_know = (f"In {now.label}, " if now else "") + f"{character.name(now)} cannot know"
        self.unknown_links = cache(self._unknown_links)

    def secret_names(self, namings: Sequence[Naming]) -> Iterator[DraftProblem]:
        known = self._theirs.entities.load(entity.key for naming in namings for entity, _ in naming.bearers)
        problem = cache(self._secret_name)
        for naming in namings:
            if not any(
                entity.key in known and name in known[entity.key].known_as.names
                for entity, name in naming.bearers
            ):
                entity, name = naming.bearers[0]
                if found := problem(entity.key, name, entity.key in known):
                    yield found._replace(spans=[naming.span])

    def _secret_name(self, key: int, name: str, knows_of_it: bool) -> DraftProblem | None:
        entity = self._whole.entities[key]
        facts = [
            fact
            for fact in self._whole.values([key])
            if (
                fact.predicate in (NAME, ALIAS) and fact.value == name
                if knows_of_it
                else fact.predicate == ID
            )
        ]
        if not knows_of_it and all(fact.is_public for fact in facts):
            return None  # It is merely still to come, which is another problem.
        what = f'the name "{name}", which is {entity.name()}\'s' if knows_of_it else f"of {name}"
        sources = sources_of(self._whole, facts)
        return DraftProblem(
            "secret", "secret-name", Severity.ERROR, f"{self._cannot_know} {what}.", [entity.id], sources, []
        )

    def secret_facts(self, draft: Draft, namings: Sequence[Naming]) -> Iterator[DraftProblem]:
        """A sentence that has both parties of a secret, and a word for its relation, probably tells it."""
        for sentence, within in groupby(namings, lambda naming: draft.sentence(naming.span)):
            keys = dict.fromkeys(entity.key for naming in within for entity, _ in naming.bearers)
            for pair in combinations(sorted(islice(keys, _MOST_IN_A_SENTENCE)), 2):
                for fact in self.unknown_links(*pair):
                    if relation_cues(self._whole.ontology, fact.predicate).either & _stems(draft, sentence):
                        yield self.secret_fact(fact, Severity.WARNING, "This seems to tell it.", [sentence])

    def secret_values(self, draft: Draft, namings: Sequence[Naming]) -> Iterator[DraftProblem]:
        """So does one that names someone, and has every telling word of a secret property or observation."""
        sentences: dict[int, set[Span]] = defaultdict(set)
        for naming in namings:
            for entity, _ in naming.bearers:
                sentences[entity.key].add(draft.sentence(naming.span))
        for fact in self._unknown_values(sentences):
            own = {
                word
                for name in self._whole.entities[fact.subject].known_as.names
                for word in telling_words(name)
            }
            words = {stem(word) for word in set(telling_words(fact.value)) - word_list("common") - own}
            spans = [one for one in sorted(sentences[fact.subject]) if words and words <= _stems(draft, one)]
            if spans:
                yield self.secret_fact(fact, Severity.WARNING, "This seems to tell it.", spans)

    def _unknown_values(self, keys: Collection[int]) -> list[Fact]:
        secret = [
            fact
            for fact in self._whole.values(keys)
            if (fact.is_property or fact.predicate == OBSERVATION) and not fact.is_public
        ]
        theirs = self._theirs.values({fact.subject for fact in secret})
        known = {(fact.subject, fact.value) for fact in theirs}
        return [fact for fact in secret if (fact.subject, fact.value) not in known]

    def secret_fact(self, fact: Fact, severity: Severity, remark: str, spans: Sequence[Span]) -> DraftProblem:
        message = f"{self._cannot_know} that {told(self._whole, fact)}. {remark}"
        ids = [self._whole.entities[key].id for key in (fact.subject, fact.object) if key]
        return DraftProblem(
            "secret", "secret-fact", severity, message, ids, sources_of(self._whole, [fact]), spans
        )

    def _unknown_links(self, a: int, b: int) -> list[Fact]:
        facts = list(islice(self._whole.links_of(a, b), _MOST_LINKS))
        known = {_triple(fact) for fact in self._theirs.links_of(a, b)} if facts else set()
        return [fact for fact in facts if _triple(fact) not in known]


def _triple(fact: Fact) -> tuple[str, frozenset[int]]:
    return fact.predicate, frozenset((fact.subject, fact.object))


def _stems(draft: Draft, sentence: Span) -> set[str]:
    return set(map(stem, telling_words(draft.text[slice(*sentence)])))
