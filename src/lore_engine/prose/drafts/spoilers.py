"""Finds what a draft reveals that its point-of-view character cannot know."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import islice, pairwise, product

from lore_engine.model.claim import ALIAS, ID, NAME, OBSERVATION
from lore_engine.model.name_finder import is_everyday, name_words
from lore_engine.model.problem import Severity
from lore_engine.prose.drafts.problems import DraftProblem, sources_of
from lore_engine.prose.drafts.text import Draft, Mention, Span
from lore_engine.prose.drafts.wording import states_link, states_value
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.finding import describe_fact
from lore_engine.view.view import View

_MOST_MEANT = 3
_MOST_LINKS = 50


class SpoilerFinder:
    """Finds secrets in a draft by comparing the author's view with the character's."""

    def __init__(self, author_view: View, theirs: View, character: Entity) -> None:
        self._author_view, self._character_view = author_view, theirs
        now = theirs.calendar.now
        self._cannot_know = (f"In {now.label}, " if now else "") + f"{character.name(now)} cannot know"
        self.unknown_links = cache(self._unknown_links)

    def secret_names(self, draft: Draft, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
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
                found = problem(entity.key, name, entity.key in known)
                if found and not _may_be_chance(draft, mention, name):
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
        if all(fact.is_public for fact in facts):
            return None  # It is merely still to come, which is another problem.
        what = f'the name "{name}", which is {entity.name()}\'s' if knows_of_it else f"of {name}"
        sources = sources_of(self._author_view, facts)
        return DraftProblem(
            "secret", "secret-name", Severity.ERROR, f"{self._cannot_know} {what}.", [entity.id], sources, []
        )

    def secret_facts(self, draft: Draft, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
        """Yields a warning for each sentence that joins the two parties of a secret by a word for its relation."""
        for first, second in pairwise(mentions):
            sentence = draft.sentence(first.span)
            if second.span[0] >= sentence[1]:
                continue
            pairs = product(first.keys[:_MOST_MEANT], second.keys[:_MOST_MEANT])
            for fact in (fact for pair in pairs for fact in self.unknown_links(*sorted(pair))):
                if states_link(self._author_view, draft, fact, first, second):
                    yield self.secret_fact(fact, Severity.WARNING, "This seems to tell it.", [sentence])

    def secret_values(self, draft: Draft, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
        """Yields a warning for each secret value that a sentence gives to its owner."""
        named: dict[int, list[Mention]] = defaultdict(list)
        for mention in mentions:
            for key in mention.keys:
                named[key].append(mention)
        for fact in self._unknown_values(named):
            telling = (
                one for one in named[fact.subject] if states_value(self._author_view, draft, fact, one)
            )
            if spans := sorted({draft.sentence(one.span) for one in telling}):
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
        facts = [fact for fact in islice(self._author_view.links_of(a, b), _MOST_LINKS) if not fact.is_public]
        known = {_triple(fact) for fact in self._character_view.links_of(a, b)} if facts else set()
        return [fact for fact in facts if _triple(fact) not in known]


def _may_be_chance(draft: Draft, mention: Mention, name: str) -> bool:
    """Whether a secret name is matched only by everyday words: `Hill` for Rose Hill, or `the old friends`."""
    words = [draft.words[place] for place in mention.words]
    is_part = len(words) < len(name_words(name))
    is_lowered = all(map(str.islower, words)) and not name.islower()
    is_within_another = len(words) == 1 and bool(draft.capitals_beside(mention.words))
    return (is_part or is_lowered or is_within_another) and all(map(is_everyday, words))


def _triple(fact: Fact) -> tuple[str, frozenset[int]]:
    return fact.predicate, frozenset((fact.subject, fact.object))
