"""Keeps a secret name hiding what refers to it, when the source that gave it has gone.

A held name is defined by a source of our own, with the secrecy that it last had. All else follows from that.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from lore_engine.checks.changes import Changes
from lore_engine.formats.notes.secrecy import undeclared_tier
from lore_engine.ingest.holds.claims import holds_on
from lore_engine.ingest.holds.lost_names import LostName, by_entity, keep_lost, read_lost
from lore_engine.ingest.holds.register import HoldRegister
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.mentions import find_mentions
from lore_engine.ingest.source import Source, digest
from lore_engine.model.binding import entity_key, handle
from lore_engine.model.claim import ALIAS, ID, NAME, PATH, TYPE, Batch, Claim, Terms
from lore_engine.model.hold import HELD_SOURCE, HeldName, Hold
from lore_engine.model.name_finder import NameFinder, personal_names
from lore_engine.model.names import slug, split_key
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience
from lore_engine.model.template import LOG_PREFIX
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.doubts import DoubtRows
from lore_engine.store.write.holds import Namings, Remembered
from lore_engine.store.write.revisions import Revisions


class _NameSource(NamedTuple):
    """A source that now defines a name."""

    source: str
    audience: Audience
    withheld: bool
    definitions: list[int]
    """The claims that define the entity that bears it."""


class SecretNameKeeper:
    """Makes and lifts the holds on secret names, and defines the held ones."""

    def __init__(self, loader: Loader, register: HoldRegister, is_whole: Callable[[str], bool]) -> None:
        """`is_whole` tells whether a source has content, so that a mark missing from it was removed on purpose."""
        self._loader, self._register, self._is_whole = loader, register, is_whole
        self._session, self._config = loader.session, loader.config
        self._namings = Namings(loader.session)

    def update(self, changes: Changes, new_files: Collection[str]) -> None:
        """Lifts the holds whose names are back, and makes those that the lost names now need."""
        holds = self._held()
        lost = read_lost(self._session)
        sources = self._name_sources(
            [*(hold.name for hold in holds if hold.name), *(one.name for one in lost)]
        )
        for hold in holds:
            if self._is_needless(hold, sources):
                self._register.lift(hold)
        left_behind = [
            one for one in lost if one.is_new and one.hidden_as and one.name.source not in new_files
        ]
        self._register.add(*self._detached(left_behind, sources))
        missing = [one for one in lost if one.in_refused_file or not self._is_back(one, sources, False)]
        # A chapter was an entity only while it was held as a note.
        restored = {hold.path for hold in self._register.lifted.values() if hold.as_chapter}
        missing = _without_repeats([one for one in missing if one.name.source not in restored], self._held())

        doubtful = [one for one in missing if one.is_new or one.in_refused_file]
        # A name in the file's last good version is withheld with it.
        doubtful = [
            one
            for one in doubtful
            if not (one.in_refused_file and any(found.withheld for found in sources[one.name]))
        ]
        doubtful += self._touched(
            [one for one in missing if not (one.is_new or one.in_refused_file)], changes
        )
        in_use = self._in_use(doubtful)
        # A file that is still being saved may yet bring its name back, so the journal waits for it.
        saving = (
            {doubt.name for doubt in DoubtRows(self._session).all().values() if doubt.until}
            if missing
            else ()
        )
        for_now = {one.key for one in missing if one.in_refused_file or one.name.source in saving}
        self._register.add(*(one.hold for one in in_use if one.key not in for_now))
        self._define([*self._held(), *(one.hold for one in in_use if one.key in for_now)])

        held = {one.key for one in in_use} - for_now
        waiting = {one.key: one for one in missing if one.key not in held}
        Remembered(self._session).drop_lost_names([one.key for one in lost if one.key not in waiting])
        settled = (one for one in waiting.values() if one.is_new and one.key not in for_now)
        keep_lost(self._session, (one.model_copy(update={"is_new": False}) for one in settled))

    def _held(self) -> list[Hold]:
        return [hold for hold in self._register.in_force.values() if hold.name]

    def _detached(
        self, lost: Sequence[LostName], sources: dict[HeldName, list[_NameSource]]
    ) -> Iterator[Hold]:
        """Yields holds on entities that have got a new id, and left behind what hid them under the old one."""
        old = self._namings.of({one.hidden_as for one in lost})
        still_hidden = {one.entity for one in old if one.predicate == ID and one.audience}
        still_named = {(one.entity, one.source, one.text) for one in old}
        for one in lost:
            if (
                one.hidden_as not in still_hidden
                or (one.hidden_as, one.name.source, one.name.text) in still_named
            ):
                continue
            audience = Audience.from_json(one.audience)
            opened = (found for found in sources[one.name] if not found.audience.covers(audience))
            claim_ids = [
                claim for found in opened if found.source == one.name.source for claim in found.definitions
            ]
            if keys := [claim.key for claim in Revisions(self._session).statuses(claim_ids)]:
                why = f'"{one.name.text}" has a new id, and what made it secret names the old one'
                yield from holds_on({audience: keys}, why)

    def _is_needless(self, hold: Hold, sources: dict[HeldName, list[_NameSource]]) -> bool:
        """Whether a held name is back, or has been revealed to all."""
        assert hold.name is not None
        is_back = self._is_back(LostName(name=hold.name, audience=hold.audience), sources, is_held=True)
        return is_back or self._namings.is_held_in_public(self._key(hold.name))

    def _is_back(self, lost: LostName, sources: dict[HeldName, list[_NameSource]], is_held: bool) -> bool:
        """Whether a name is as secret as it was by other means, or has been opened on purpose."""

        def is_meant(source: str) -> bool:
            if source == lost.name.source:
                return True
            # One that nothing referred to when it went is free for the author to use again.
            return not is_held and (not lost.is_new or (lost.by_mark and source not in lost.others))

        return any(
            one.audience.covers(Audience.from_json(lost.audience))
            or (is_meant(one.source) and not one.withheld and (lost.was_empty or self._is_whole(one.source)))
            for one in sources[lost.name]
        )

    def _name_sources(self, names: Sequence[HeldName]) -> dict[HeldName, list[_NameSource]]:
        store, handles = BindingWriter(self._session), {name: self._handle(name) for name in names}
        bearers: dict[int, set[int]] = defaultdict(set)
        for found, entity, _ in store.handles(set(handles.values())):
            bearers[found].add(entity)
        namings = by_entity(self._namings.of(set().union(*bearers.values())))
        audience_of = cache(store.audience)

        def sources(name: HeldName) -> Iterator[_NameSource]:
            entities = bearers[handles[name]]
            # While an entity keeps its id, a namesake can stand for neither its secrecy nor its opening.
            own = {self._key(name)} if any(one.predicate == ID for one in namings[self._key(name)]) else None
            for entity in own or entities:
                ids = [one for one in namings[entity] if one.predicate == ID]
                hiding, claims = [audience_of(one.audience) for one in ids], [one.claim for one in ids]
                for one in namings[entity]:
                    if one.predicate in (ID, NAME, ALIAS) and slug(one.text) == slug(name.text):
                        kept = [] if own else [audience_of(one.audience)]
                        if one.predicate == ID or not own:
                            yield _NameSource(
                                one.source, Audience.strictest([*hiding, *kept]), one.withheld, claims
                            )

        return {name: list(sources(name)) for name in handles}

    def _touched(self, lost: Sequence[LostName], changes: Changes) -> list[LostName]:
        """Returns the names that what has just been written may refer to. It spares the rest a closer look."""
        if changes.sweeping or not (lost and changes.by_setting):
            return list(lost) if changes.sweeping else []
        written = {one.key: (*one.name.names, *chain(*map(personal_names, one.name.names))) for one in lost}
        finder = _finder(frozenset(chain(*written.values())))
        touches = list(chain(*changes.by_setting.values()))
        texts = {touch.value for touch in touches if touch.value}
        texts |= {split_key(touch.predicate) for touch in touches}
        used = set().union(*map(finder.names_in, texts))
        placeholders = {
            entity_key(self._setting(one.name), slug(text)): one.key
            for one in lost
            for text in (one.name.text, *one.name.names)
        }
        linked = {placeholders[key] for key, _ in self._namings.referring_to(placeholders)}
        return [one for one in lost if one.key in linked or not used.isdisjoint(written[one.key])]

    def _in_use(self, lost: Sequence[LostName]) -> list[LostName]:
        """Returns the names that would hide something, which is found by defining them."""
        if not lost:
            return []
        self._define([*self._held(), *(one.hold for one in lost)])
        find_mentions(self._session, self._config, self._loader.changes)
        keys = {self._key(one.name) for one in lost}
        used = {key for key, _ in self._namings.referring_to(keys)}
        logs = [LOG_PREFIX + name for name in self._loader.sources.templates_in_use()]
        for key, text in self._namings.references_to(keys - used) if logs else ():
            if any(self._namings.is_in_log(log, json.dumps(text, ensure_ascii=False)) for log in logs):
                used.add(key)
        return [one for one in lost if self._key(one.name) in used]

    def _define(self, holds: Iterable[Hold]) -> None:
        claims = [claim for hold in sorted(holds, key=lambda one: one.id) for claim in self._claims(hold)]
        source = Source(
            HELD_SOURCE, digest(repr([(*one[:3], one.terms.signature) for one in claims]).encode())
        )
        if not claims:
            self._loader.remove(HELD_SOURCE)
        elif not self._loader.is_current(source, self._loader.sources.get(source.key)):
            self._loader.load(source, Batch(claims, Problems(HELD_SOURCE), strict=False))

    def _claims(self, hold: Hold) -> Iterator[Claim]:
        name = hold.name
        assert name is not None
        audience = AUTHOR_ONLY if undeclared_tier(hold.kept_for, self._config) else hold.kept_for
        # A lone name keeps only its note's folder, which tells if it is a term of the rules. Links mean the note.
        paths = name.paths if name.is_entity else [f"{path} (held)" for path in name.paths]
        said = [
            (ID, name.id, audience),
            *((NAME, text, None) for text in name.names[:1]),
            *((ALIAS, text, None) for text in name.names[1:]),
            *((TYPE, text, None) for text in name.types),
            *((PATH, text, AUTHOR_ONLY) for text in paths),
        ]
        for predicate, text, kept_for in said:
            terms = Terms(
                setting=self._setting(name), audience=kept_for or Audience(), listed=predicate == ALIAS
            )
            yield Claim(name.id, predicate, text, "", "", terms, 1)

    def _setting(self, name: HeldName) -> str:
        return (self._config.settings.get(slug(name.setting_id)) or self._config.setting()).id

    def _key(self, name: HeldName) -> int:
        return entity_key(self._setting(name), name.id)

    def _handle(self, name: HeldName) -> int:
        return handle(self._setting(name), slug(name.text))


def _without_repeats(lost: Sequence[LostName], held: Collection[Hold]) -> list[LostName]:
    """Leaves out the lone names that a lost or held entity brings along."""
    entities = [*held, *(one.hold for one in lost if not one.in_refused_file)]
    brought = {
        (hold.name.setting_id, text, hold.audience)
        for hold in entities
        if hold.name and hold.name.is_entity
        for text in hold.name.names
    }
    return [
        one
        for one in lost
        if one.name.is_entity or (one.name.setting_id, one.name.text, one.audience) not in brought
    ]


@lru_cache(maxsize=1)
def _finder(names: frozenset[str]) -> NameFinder:
    return NameFinder(names, any_case=True)
