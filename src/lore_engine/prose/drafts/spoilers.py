"""Finds what a draft reveals that its point-of-view character cannot know."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise, product

from lore_engine.checks.rule import ASSUMED
from lore_engine.model.claim import ALIAS, ID, NAME, OBSERVATION
from lore_engine.model.name_finder import is_everyday, name_words
from lore_engine.model.problem import Severity
from lore_engine.prose.drafts.claims import Asserted, Sort, in_canon
from lore_engine.prose.drafts.knowledge import Knowledge
from lore_engine.prose.drafts.problems import DraftProblem, sources_of
from lore_engine.prose.drafts.stage import Stage
from lore_engine.prose.drafts.text import Draft, Mention
from lore_engine.prose.drafts.wording import states_link, states_value
from lore_engine.view.fact import Fact
from lore_engine.view.finding import describe_fact
from lore_engine.writes.dry_run import Trial

_MOST_MEANT = 3
_MOST_BETWEEN = 8
_MOST_LINKS = 50


def spoilers(
    trial: Trial, stage: Stage, draft: Draft, mentions: Sequence[Mention], claims: Sequence[Asserted]
) -> Iterator[DraftProblem]:
    """Yields the secrets in a draft. Run it before the claims are added, which would make public what they state."""
    if stage.pov and stage.pov.is_born_by(stage.at):
        narrator = stage.narrator and Knowledge(trial.snapshot, trial.view, stage.narrator, None)
        finder = SpoilerFinder(Knowledge(trial.snapshot, trial.view, stage.pov, stage.at), draft, narrator)
        yield from finder.secret_names(mentions)
        yield from finder.secret_facts(mentions)
        yield from finder.secret_values(mentions)
        yield from finder.secret_claims(claims)


class SpoilerFinder:
    """Finds secrets in a draft by comparing the author's view with the character's."""

    def __init__(self, knowledge: Knowledge, draft: Draft, narrator: Knowledge | None = None) -> None:
        """A `narrator` tells the scene with hindsight, so its words may be theirs."""
        self._narrator = narrator
        self._knowledge, self._draft, self._view = knowledge, draft, knowledge.author_view
        at = knowledge.at
        self._cannot_know = (f"In {at.label}, " if at else "") + f"{knowledge.character.name(at)} cannot know"
        self._unknown_links = cache(self._find_unknown_links)

    def secret_names(self, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
        # A character's view costs a network of its own, and most scenes name no secret.
        named = self._view.values({key for mention in mentions for key in mention.keys})
        guarded = {
            fact.subject for fact in named if fact.predicate in (ID, NAME, ALIAS) and not fact.is_public
        }
        if not (mentions := [mention for mention in mentions if guarded.issuperset(mention.keys)]):
            return
        known = self._knowledge.view.entities.load(key for mention in mentions for key in mention.keys)
        problem = cache(self._secret_name)
        for mention in mentions:
            if not any(
                entity.key in known and name in known[entity.key].known_as.names
                for entity, name in mention.candidates
            ):
                # Where several may be meant, it is a problem only if it is one for them all.
                found = [
                    problem(entity.key, name, entity.key in known) for entity, name in mention.candidates
                ]
                if found[0] and all(found) and not _may_be_chance(self._draft, mention):
                    yield found[0]._replace(spans=[mention.span])

    def _secret_name(self, key: int, name: str, knows_of_it: bool) -> DraftProblem | None:
        values, entity = self._view.values([key]), self._view.entities[key]
        if knows_of_it:
            facts = [fact for fact in values if fact.predicate in (NAME, ALIAS) and fact.value == name]
            return self._problem("secret-name", facts, f'the name "{name}", which is {entity.name()}\'s.')
        return self._problem("secret-name", [fact for fact in values if fact.predicate == ID], f"of {name}.")

    def secret_facts(self, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
        """Yields a warning for each sentence that joins the two parties of a secret by a word for its relation."""
        for first, second in pairwise(mentions):
            sentence = self._draft.sentence(first.span)
            if second.span[0] >= sentence[1] or second.words.start - first.words.stop > _MOST_BETWEEN:
                continue
            pairs = product(first.keys[:_MOST_MEANT], second.keys[:_MOST_MEANT])
            for fact in (fact for pair in pairs for fact in self._unknown_links(*sorted(pair))):
                if states_link(self._view, self._draft, fact, first, second) and (
                    found := self._seeming(fact)
                ):
                    yield found._replace(spans=[sentence])

    def secret_values(self, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
        """Yields a warning for each secret value that a sentence gives to its owner."""
        named: dict[int, list[Mention]] = defaultdict(list)
        for mention in mentions:
            for key in mention.keys:
                named[key].append(mention)
        for fact in self._view.values(named):
            if fact.is_public or not (fact.is_property or fact.predicate == OBSERVATION):
                continue
            telling = [one for one in named[fact.subject] if states_value(self._view, self._draft, fact, one)]
            if telling and not self._has_value(fact) and (found := self._seeming(fact)):
                yield found._replace(spans=sorted({self._draft.sentence(one.span) for one in telling}))

    def secret_claims(self, claims: Sequence[Asserted]) -> Iterator[DraftProblem]:
        """Yields an error for each claim that states a secret."""
        for one in claims:
            stated = [] if one.sort is Sort.KNOWLEDGE else in_canon(self._view, one)
            if facts := stated or self._knowledge.unknown_step(one):
                what = f"that {describe_fact(self._view, facts[0])}. The draft tells it."
                if found := self._problem("secret-fact", facts, what):
                    yield found._replace(spans=one.spans, quote=one.quote)

    def _seeming(self, fact: Fact) -> DraftProblem | None:
        what = f"that {describe_fact(self._view, fact)}. This seems to tell it."
        found = self._problem("secret-fact", [fact], what)
        return found and found._replace(severity=Severity.WARNING)

    def _problem(self, rule: str, facts: Sequence[Fact], what: str) -> DraftProblem | None:
        """Returns the problem of telling some facts, unless they are known, or public and merely still to come."""
        if all(fact.is_public for fact in facts) or not (ignorance := self._knowledge.ignorance_of(facts)):
            return None
        ids = [self._view.entities[key].id for key in (facts[0].subject, facts[0].object) if key]
        message = f"{self._cannot_know} {what}" + ASSUMED * ignorance.is_assumed
        is_hindsight = self._narrator is not None and self._narrator.ever_knows(facts)
        severity = Severity.WARNING if ignorance.is_doubtful or is_hindsight else Severity.ERROR
        return DraftProblem("secret", rule, severity, message, ids, sources_of(self._view, facts), [])

    def _has_value(self, fact: Fact) -> bool:
        return any(theirs.value == fact.value for theirs in self._knowledge.view.values([fact.subject]))

    def _find_unknown_links(self, a: int, b: int) -> list[Fact]:
        facts = [fact for fact in islice(self._view.links_of(a, b), _MOST_LINKS) if not fact.is_public]
        known = {fact.predicate for fact in self._knowledge.view.links_of(a, b)} if facts else set()
        return [fact for fact in facts if fact.predicate not in known]


def _may_be_chance(draft: Draft, mention: Mention) -> bool:
    """Whether a secret name is matched only by everyday words: `Hill` for Rose Hill, or `the old friends`."""
    words, name = [draft.words[place] for place in mention.words], mention.candidates[0][1]
    is_part = len(words) < len(name_words(name))
    is_lowered = all(map(str.islower, words)) and not name.islower()
    is_within_another = len(words) == 1 and bool(draft.capitals_beside(mention.words))
    return (is_part or is_lowered or is_within_another) and all(map(is_everyday, words))
