"""Applies a template's tiers to every stored entity of its type, whichever source defines it.

A log entry with an id is an entity too, and is as secret as whatever it refers to.

`TemplateTerms` applies the same tiers on reading, and both are needed. Only that hides a log's entries by its
tiers, and sets `own_audience`, whose digest journals record (in `stated`) to find a claim that was reworded.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from graphlib import CycleError, TopologicalSorter

from lore_engine.formats.yaml.instances import entry_id
from lore_engine.formats.yaml.template_fields import holders_of
from lore_engine.model.binding import entity_key, reference_key
from lore_engine.model.claim import ID
from lore_engine.model.config import Config
from lore_engine.model.names import snake
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience, Grant
from lore_engine.model.template import PATH_STEP, SECRECY, Field, Template
from lore_engine.store.rows import Kind, Touch
from lore_engine.store.scan.template_secrecy import WITH_ID, ScannedClaim, SecrecyScan


class TemplateSecrecy:
    """Works out the audience that templates impose on the claims of their instances."""

    def __init__(self, store: SecrecyScan, config: Config, audience_of: Callable[[int], Audience]) -> None:
        self._store, self._config, self._audience_of = store, config, audience_of
        self._asks_for = cache(self._asks)

    def on_instances(self, touches: Sequence[Touch] | None) -> Iterator[tuple[ScannedClaim, Audience]]:
        """Yields claims with what is imposed on each. A touched entity yields all, as it may have changed type."""
        if not _guarding(self._config):
            return
        touched = None if touches is None else set(self._owners(touches))
        instances = self._instances(touched)
        keys = set(instances) if touched is None else touched
        links: dict[int, list[ScannedClaim]] = defaultdict(list)
        for relation, ends in _guarded_ends(self._config).items():
            for claim in {claim for end in ends for claim in self._store.links(keys, relation, end)}:
                yield claim, EVERYBODY
                for end in ends:
                    links[getattr(claim, end)].append(claim)
        instances |= self._instances(links.keys() - keys)  # A link may be guarded at its other end too.
        values: dict[int, list[ScannedClaim]] = defaultdict(list)
        for claim in self._store.values(keys.union(instances)):
            yield claim, EVERYBODY
            values[claim.subject].append(claim)
        for key, templates in instances.items():
            for template in templates:
                yield from self._on_instance(template, values[key], links[key])

    def _owners(self, touches: Iterable[Touch]) -> Iterator[int]:
        for touch in touches:
            if touch.kind == Kind.RELATION:
                yield from (
                    getattr(touch, end) for end in _guarded_ends(self._config).get(touch.predicate, ())
                )
            elif touch.kind != Kind.LOG_ENTRY:
                yield touch.subject

    def _instances(self, keys: Collection[int] | None) -> dict[int, list[Template]]:
        found = ((key, _templates_for(self._config, types)) for key, types in self._store.types(keys))
        return {key: templates for key, templates in found if templates}

    def _on_instance(
        self, template: Template, values: Sequence[ScannedClaim], links: Sequence[ScannedClaim]
    ) -> Iterator[tuple[ScannedClaim, Audience]]:
        definitions = [claim for claim in values if claim.predicate == ID and claim.is_canon]
        # One definition is enough to hide the entity, and a later one must not undo a reveal.
        first = min(definitions, key=lambda claim: (claim.added, claim.value, claim.own_audience))
        groups = [PATH_STEP.join((first.value, template.of[0]))] if template.of_path else []

        def lacking(tier: str, claims: Iterable[ScannedClaim]) -> Audience:
            if tier not in self._config.tiers:
                return AUTHOR_ONLY
            is_asked_for = any(self._asks_for(claim.own_audience, tier) for claim in claims)
            return EVERYBODY if is_asked_for else holders_of(template, [snake(tier)], groups)

        if template.default_tier:
            yield first, lacking(template.default_tier, definitions)
        for claim in values:
            field = template.field(claim.predicate)
            if field and field.name == SECRECY and claim.is_canon:
                yield first, lacking(claim.value, definitions)
            if field and field.min_tier:
                yield claim, lacking(field.min_tier, [claim])
        for field in (field for field in template.references if field.min_tier):
            relation, ends = _relation_of(self._config, field)
            for claim in links:
                if claim.predicate == relation and first.subject in (getattr(claim, end) for end in ends):
                    yield claim, lacking(field.min_tier, [claim])

    def _asks(self, audience: int, written: str) -> bool:
        """Whether an audience asks for a tier already, as that of whatever was read through a template does."""
        reach, tier = self._config.tiers.reach, snake(written)
        return tier in reach([]) or any(
            Grant(tier=tier) in secret or all(tier in reach([grant.tier]) for grant in secret)
            for secret in self._audience_of(audience)
        )


@lru_cache(maxsize=16)
def _guarding(config: Config) -> list[Template]:
    """Returns the templates that hide something. A deleted one counts until another takes over its type."""
    if not (config.own_templates or config.retired_templates):  # Asking for any would compile the library.
        return []
    own = list(filter(None, (config.templates.get(name) for name in sorted(config.own_templates))))
    taken = {one.type for one in own}
    own += [
        one
        for one in config.templates.values()
        if one.id in config.retired_templates and one.type not in taken
    ]
    return [
        one
        for one in own
        if not one.is_log
        and (one.default_tier or one.field(SECRECY) or any(field.min_tier for field in one.fields.values()))
    ]


@lru_cache(maxsize=1024)
def _templates_for(config: Config, types: str) -> list[Template]:
    is_a = config.ontology.is_a
    return [one for one in _guarding(config) if any(is_a(name, one.type) for name in types.split("|"))]


@lru_cache(maxsize=16)
def _guarded_ends(config: Config) -> Mapping[str, set[str]]:
    """Returns, for each relation that some template restricts, the ends at which an instance stands."""
    guarded: dict[str, set[str]] = {}
    for field in (field for template in _guarding(config) for field in template.references if field.min_tier):
        relation, ends = _relation_of(config, field)
        guarded.setdefault(relation, set()).update(ends)
    return guarded


def _relation_of(config: Config, field: Field) -> tuple[str, Sequence[str]]:
    relation, inverse = config.ontology.relation(field.name)
    if relation.spec.symmetric:
        return relation.name, ["subject", "object"]
    return relation.name, ["object" if inverse else "subject"]


class Entries:
    """The log entries that have an id, and what each refers to. Empty if no touch bears on them."""

    def __init__(
        self,
        store: SecrecyScan,
        config: Config,
        audience_of: Callable[[int], Audience],
        touches: Sequence[Touch] | None,
    ) -> None:
        self._store, self._audience_of = store, audience_of
        self.keys = store.named_entries() if touches is None or any(map(_matters, touches)) else set()
        self._references: dict[int, set[int]] = defaultdict(set)
        for setting in config.settings.values() if self.keys else ():
            for log in (template for template in config.templates.values() if template.is_log):
                for key, reference in _references(store, setting.id, log):
                    self._references[key].add(reference)
        self._referrers: dict[int, set[int]] = defaultdict(set)
        meant = store.hiding(set().union(*self._references.values()))
        for key, references in self._references.items():
            for reference in references & meant.keys():
                self._referrers[meant[reference].entity].add(key)

    def impositions(self, keys: Collection[int]) -> Iterator[tuple[ScannedClaim, Audience]]:
        """Yields the definitions of these entries, each with the secrecy of all that it refers to."""
        hiding = self._store.hiding({reference for key in keys for reference in self._references[key]})
        for claim in self._store.values(keys):
            if claim.predicate == ID:
                found = (hiding[key] for key in self._references[claim.subject] if key in hiding)
                audiences = (audience for one in found for audience in one.audiences)
                yield claim, Audience.strictest(map(self._audience_of, audiences))

    def referring_to(self, entities: Collection[int]) -> set[int]:
        return self.keys & {key for entity in entities for key in self._referrers.get(entity, ())}

    def have_a_cycle(self) -> bool:
        try:
            TopologicalSorter(self._referrers).prepare()
        except CycleError:
            return True
        return False


def _matters(touch: Touch) -> bool:
    return touch.kind == Kind.IDENTITY or (touch.kind == Kind.LOG_ENTRY and WITH_ID in touch.value)


def _references(store: SecrecyScan, setting: str, log: Template) -> Iterator[tuple[int, int]]:
    """Yields each entry's references, but not restricted ones: hiding the entry would show that they are secret."""
    fields = [field.name for field in log.references if not field.min_tier]
    return (
        (entity_key(setting, entry_id(log.id, name)), reference_key(setting, text))
        for entry in map(json.loads, store.entries_with_ids(setting, log.id))
        for name in entry.get(ID, ())
        for field in fields
        for text in entry.get(field, ())
    )
