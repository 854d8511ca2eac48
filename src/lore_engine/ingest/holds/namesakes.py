"""Keeps text about a secret hidden when a public namesake comes and takes its name."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from lore_engine.ingest.holds.claims import holds_on
from lore_engine.ingest.holds.lost_names import by_entity
from lore_engine.model.claim import ALIAS, ID, NAME
from lore_engine.model.hold import Hold
from lore_engine.model.link import name_in
from lore_engine.model.names import slug
from lore_engine.model.secrecy import Audience
from lore_engine.store.bindings import BindingWriter
from lore_engine.store.holds import Namings
from lore_engine.store.rows import Binding, ReferenceRow
from lore_engine.store.session import Session


class NamesakeWatch:
    """Lasts for one ingest."""

    def __init__(self, session: Session) -> None:
        self._namings, self._bindings = Namings(session), BindingWriter(session)
        self._audience_of = cache(self._bindings.audience)
        self._secret: list[int] | None = None

    def look(self) -> None:
        """Notes the references that mean a secret. It must come before the first change."""
        if self._secret is None:
            self._secret = self._namings.secret_references()

    def holds(self) -> Iterator[Hold]:
        """Yields holds on what used those references. It must come before mentions are found again."""
        references = list(self._bindings.references(self._secret or ()))
        bearers: dict[int, set[int]] = defaultdict(set)
        for handle, entity, _ in self._bindings.handles({one.probe for one in references}):
            bearers[handle].add(entity)
        opened: dict[str, dict[Audience, list[int]]] = defaultdict(lambda: defaultdict(list))
        for reference in (one for one in references if len(bearers[one.probe]) > 1):
            audience, sources = self._secret_and_public(reference, bearers[reference.probe])
            for key, source in self._namings.made_through(reference) if audience and sources else ():
                if source not in sources:
                    opened[name_in(reference.text)][audience].append(key)
        for name, claims in opened.items():
            yield from holds_on(
                claims, f'a public "{name}" has taken the name of the secret one in older lore'
            )

    def _secret_and_public(self, reference: ReferenceRow, bearers: set[int]) -> tuple[Audience, set[str]]:
        """Returns the secrecy of those who bear the name in secret, and the sources of one who now has it."""
        hiding, sources = list[Audience](), set[str]()
        for entity, namings in by_entity(self._namings.of(bearers)).items():
            names = [
                one
                for one in namings
                if one.predicate in (ID, NAME, ALIAS) and slug(one.text) == slug(name_in(reference.text))
            ]
            keys = [one.audience for one in namings if one.predicate == ID]
            keys += [one.audience for one in names] if all(one.audience for one in names) else []
            if any(keys):
                hiding += map(self._audience_of, keys)
            elif entity == reference.entity or reference.binding == Binding.AMBIGUOUS:
                sources |= {one.source for one in names}
        return Audience.strictest(hiding), sources
