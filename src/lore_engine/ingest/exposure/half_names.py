"""Public prose that calls a secret person by one word of their name.

It is not hidden, as it would be by the whole name: a family shares its surname, and `Grey` may be a colour.
"""

from collections.abc import Collection, Iterator

from lore_engine.model.claim import ID
from lore_engine.model.config import Config
from lore_engine.model.naming import WORD, telling_words, unaccented
from lore_engine.model.problem import Problem, Severity
from lore_engine.store.exposure import Naming, Namings
from lore_engine.store.mentions import MentionWriter
from lore_engine.store.session import Session
from lore_engine.store.sight import ANYONE, EVERYTHING
from lore_engine.view.fact import Fact
from lore_engine.view.view import View
from lore_engine.view.views import view_within

_SHORTEST = 3


def half_names(session: Session, config: Config, read: Collection[str]) -> Iterator[Problem]:
    """Each is told of when its passage or its name is read, and not again at every ingest."""
    store = MentionWriter(session)
    secret = Namings(session).secret() if store.any_passage() else []
    for setting in config.settings.values() if secret else ():
        whole, public = (view_within(session, config, setting.id, sight) for sight in (EVERYTHING, ANYONE))
        for word, name in _halves(whole, [one for one in secret if one.setting == setting.id]).items():
            if public.cast.with_words([word], 1) or not (ids := store.passages_with([word])):
                continue
            shown = [fact for fact in public.facts_of(ids) if word.title() in _words(fact)]
            if shown and not any(word in _words(fact) for fact in whole.facts_of(ids)):
                cited = whole.citations([claim.id for fact in shown for claim in fact.claims]).values()
                message = (
                    f'this is public, and "{word.title()}" may mean "{name.text}", who is secret; '
                    "if so, write the whole name or add this one as an alias"
                )
                for one in sorted(one for one in cited if one.source in read or name.source in read):
                    yield Problem(one.source, one.line, message, Severity.WARNING)


def _halves(view: View, names: Collection[Naming]) -> dict[str, Naming]:
    entities = view.cast.load(name.entity for name in names)
    return {
        word: name
        for name in names
        if name.predicate != ID and len(words := telling_words(name.text)) > 1
        if entities[name.entity].is_a("Person", view.ontology)
        for word in words
        if len(word) >= _SHORTEST
    }


def _words(fact: Fact) -> list[str]:
    return WORD.findall(unaccented(fact.value))
