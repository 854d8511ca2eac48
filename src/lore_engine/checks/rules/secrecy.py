"""Rules about secrets that public claims give away."""

from collections.abc import Iterator
from itertools import product

from lore_engine.checks.rule import Kind, Violation, error, warning
from lore_engine.checks.subjects import Pair, Party
from lore_engine.model.claim import ALIAS, ID, NAME, TIER
from lore_engine.model.name_finder import NameFinder, is_common_noun, name_words
from lore_engine.model.names import slug, snake, unknown
from lore_engine.model.secrecy import PUBLIC
from lore_engine.view.fact import Fact

_KIND = Kind.ONTOLOGY
_NAMED = '{text} in public, but "{name}" is secret: {hiding}. Reword the public name, or hide it too.'
_STATED = "{secret} is secret, but {public} says so in public. Make both secret, or drop `secret`."


@warning(_KIND)
def secret_stated_in_public(pair: Pair) -> Iterator[Violation]:
    """A secret fact is also stated where anyone can see it."""
    facts = [link.fact for link in pair.links]
    for secret, public in product(_part(facts, secret=True), _part(facts, secret=False)):
        symmetric = pair.view.ontology.relation(secret.predicate)[0].spec.symmetric
        same = secret.predicate == public.predicate and (symmetric or secret.subject == public.subject)
        if same and _may_overlap(secret, public) and len(pair.view.secret_names(public)) < len(public.claims):
            yield Violation(
                _STATED, [secret.subject, secret.object], secret.predicate, secret=secret, public=public
            )


@warning(_KIND)
def secret_value_stated_in_public(party: Party) -> Iterator[Violation]:
    """A secret name, property or observation is also stated where anyone can see it."""
    values = [fact for fact in party.values if fact.predicate != ID]
    if secrets := _part(values, secret=True):
        public = {_meaning(fact): fact for fact in _part(values, secret=False)}
        for secret in secrets:
            if (twin := public.get(_meaning(secret))) and _may_overlap(secret, twin):
                yield Violation(_STATED, [party.key], _meaning(secret)[0], secret=secret, public=twin)


@warning(_KIND)
def secret_named_in_public(party: Party) -> Iterator[Violation]:
    """A public name or alias has a secret name within it, or the name of a secret entity."""
    definitions = _part(party.said(ID), secret=True)
    for name in party.said(NAME, ALIAS):
        if name.is_public and not definitions:
            continue
        hiding, finder = (definitions or [name])[0], NameFinder([name.value])
        for text in party.view.public_names_with(name.value):
            is_longer = len(name_words(text.value)) > len(name_words(name.value))
            if is_longer and finder.names_in(text.value) and not _is_common_noun(party, name.value):
                entities = [party.key, text.subject]
                yield Violation(_NAMED, entities, slug(name.value), text=text, name=name.value, hiding=hiding)


@error(_KIND)
def undeclared_tier(party: Party) -> Iterator[Violation]:
    """A person holds a tier that nobody has declared, so it opens no secret to them."""
    ontology, tiers = party.view.ontology, party.view.config.tiers
    if any(ontology.is_a(fact.value, "Person") for fact in party.types):
        for fact in (fact for fact in party.said(TIER) if fact.value not in tiers):
            message = "{fact}: {mistake} Correct it, or declare it under `tiers:` in lore.yaml."
            mistake = unknown("tier", fact.value[:80], tiers.names)
            sentence = mistake if mistake.endswith("?") else f"{mistake}."
            yield Violation(message, [party.key], fact.value, fact=fact, mistake=sentence)


def _is_common_noun(party: Party, name: str) -> bool:
    entity = party.view.entities.load([party.key]).get(party.key)
    return entity is not None and is_common_noun(name, entity.known_as.types, entity.known_as.paths)


def _part(facts: list[Fact], secret: bool) -> list[Fact]:
    """Returns each fact with only its secret claims, or only its public ones."""
    parts = (
        (fact, [claim for claim in fact.claims if (claim.audience != PUBLIC) == secret]) for fact in facts
    )
    return [fact._replace(claims=claims) for fact, claims in parts if claims]


def _meaning(fact: Fact) -> tuple[str, str]:
    predicate = NAME if fact.predicate == ALIAS else snake(fact.predicate)
    return predicate, fact.claims[0].from_label if fact.is_existence else slug(fact.value)


def _may_overlap(a: Fact, b: Fact) -> bool:
    return not a.window.misses(b.window)
