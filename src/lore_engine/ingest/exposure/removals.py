"""A secret that is deleted or renamed no longer hides what refers to it.

A store that went on hiding those would differ from one built afresh from the same files, so the author is told.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lore_engine.model.claim import ID
from lore_engine.model.config import Config
from lore_engine.model.name_finder import NameFinder, telling_words
from lore_engine.model.names import slug
from lore_engine.model.problem import Problem, Severity
from lore_engine.store.exposure import Naming, Namings
from lore_engine.store.mentions import Mentions
from lore_engine.store.session import Session
from lore_engine.store.sources import SourceWriter
from lore_engine.view.prose import passage
from lore_engine.view.view import View
from lore_engine.view.views import view_within

_MOST_LISTED = 5


class RemovalWatch:
    def __init__(self, session: Session) -> None:
        self._session, self._store = session, Namings(session)
        self._before: list[Naming] | None = None

    def look(self) -> None:
        """It must be called before a stored source is changed. An ingest that changes none pays nothing."""
        if self._before is None:
            self._before = self._store.secret()

    def warnings(self, config: Config) -> Iterator[Problem]:
        before = _by_entity(self._before or ())
        after = _by_entity(self._store.of(before))
        for key, old in before.items():
            said = {(one.source, one.text) for one in after[key]}
            gone = [one for one in old if (one.source, one.text) not in said]
            if gone and slug(gone[0].setting) in config.settings:
                view = view_within(self._session, config, gone[0].setting)
                yield from _still_defined(view, old, gone, after[key])
                yield from self._still_used(view, gone)

    def _still_used(self, view: View, gone: Sequence[Naming]) -> Iterator[Problem]:
        # A name says more than the id that was made from it.
        for name in {
            slug(one.text): one for one in sorted(gone, key=lambda one: one.predicate != ID)
        }.values():
            if cited := sorted(view.citations(self._uses(view, name.text)).values()):
                yield _warning(
                    name,
                    f'the secret "{name.text}" is gone, and no longer hides what refers to it '
                    f"({_listed(list(map(str, cited)))}); restore it, keep it as an alias, or change those",
                )

    def _uses(self, view: View, name: str) -> list[int]:
        found = view.cast.matching(name)
        if any(one.defined for one in found):
            return []
        facts = [fact for one in found for fact in view.links_of(one.key)]
        if words := telling_words(name):
            for fact in view.facts_of(Mentions(self._session).passages_with(words)):
                if not fact.is_passage or NameFinder([name]).names_in(
                    "\n".join([fact.value, *passage(fact).headings])
                ):
                    facts.append(fact)
        logs = SourceWriter(self._session).templates_in_use()
        entries = self._store.entries_with(view.setting.id, sorted(logs), name)
        return [*(claim.id for fact in facts for claim in fact.claims if not claim.audience), *entries]


def _still_defined(
    view: View, old: Sequence[Naming], gone: Sequence[Naming], now: Sequence[Naming]
) -> Iterator[Problem]:
    """A note that is moved out of its secret folder is meant to be seen, so only older definitions count."""
    definitions = [one for one in now if one.predicate == ID]
    others = [one.source for one in definitions if one in old]
    hiding = next((one for one in gone if one.predicate == ID and one.is_secret), None)
    if (
        hiding
        and others
        and len(others) == len(definitions)
        and not any(one.is_secret for one in definitions)
    ):
        yield _warning(
            hiding,
            f'"{view.cast[hiding.entity].name()}" is now public: its secret definition is gone, and it is still '
            f"defined in {_listed(others)}; restore that one, or hide or undo the others",
        )


def _by_entity(namings: Sequence[Naming]) -> dict[int, list[Naming]]:
    gathered = defaultdict(list)
    for one in namings:
        gathered[one.entity].append(one)
    return gathered


def _listed(places: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(places))
    more = f" and {len(distinct) - _MOST_LISTED} more" if distinct[_MOST_LISTED:] else ""
    return ", ".join(distinct[:_MOST_LISTED]) + more


def _warning(naming: Naming, message: str) -> Problem:
    return Problem(naming.source, 0, message, Severity.WARNING)
