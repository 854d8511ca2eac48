"""Holds single claims that a cut-off file, a lost origin or a new public namesake would reveal."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain

from lore_engine.checks.changes import Changes
from lore_engine.ingest.holds.lost_names import by_entity
from lore_engine.ingest.holds.register import HoldRegister
from lore_engine.ingest.secrecy.origins import with_origins
from lore_engine.ingest.source import Source
from lore_engine.model.binding import name_in
from lore_engine.model.claim import ALIAS, ID, NAME, PASSAGE, PATH, SCENE
from lore_engine.model.config import Config
from lore_engine.model.hold import Hold
from lore_engine.model.names import slug
from lore_engine.model.revision import as_hex
from lore_engine.model.secrecy import Audience
from lore_engine.store.rows import Binding, Kind, ReferenceRow
from lore_engine.store.scan.notes import Said, StoredNotes
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.holds import Namings
from lore_engine.store.write.revisions import Revisions
from lore_engine.store.write.sources import Part

_MARKS = ("tags", PATH)


@contextmanager
def watching_for_truncation(
    session: Session, register: HoldRegister, source: Source, part: Part
) -> Iterator[None]:
    """Holds what a file opens within the block, if all that it has done is to lose its end."""
    store = StoredNotes(session)
    before = store.said_by(source.key, part) if store.has_secrets(source.key, part) else []
    yield
    if before:
        register.add(*_cut_short(session, source.name, before, store.said_by(source.key, part.replacement)))


def _cut_short(session: Session, name: str, before: Sequence[Said], after: Sequence[Said]) -> Iterator[Hold]:
    """Yields holds if a file lost lore along with its last mark. Deleting the mark alone is deliberate."""
    # What a scene records of its text is not the text, and changes with every word that is lost.
    before, after = (
        [one._replace(text="") if one.predicate == SCENE else one for one in said] for said in (before, after)
    )
    old_keys, new_keys = {one.key for one in before}, {one.key for one in after}
    gone = [one for one in before if one.key not in new_keys]
    remnants = {one: _remnant_of(one, gone) for one in after if one.key not in old_keys}
    lore = [one for one in before if one.predicate not in _MARKS and not _is_only_a_mark(one.text)]
    survivors = {
        old for new, old in remnants.items() if old and _is_only_a_mark(old.text.removeprefix(new.text))
    }
    # What is left of a note's list can state more than the whole did, so there only the text must be a remnant.
    is_a_note = any(one.predicate == PATH for one in before)
    is_remnant = all(old for new, old in remnants.items() if new.predicate == PASSAGE or not is_a_note)
    if not (lore and is_remnant) or lore[-1].key in new_keys or lore[-1] in survivors:
        return
    audience_of, opened = BindingWriter(session).audience, defaultdict(list)
    for new, old in remnants.items():
        if old and not audience_of(new.audience).covers(audience_of(old.audience)):
            opened[audience_of(old.audience)].append(new.key)
    yield from holds_on(opened, f"{name} was cut short, and lost a mark with its end")


def orphaned(session: Session, audiences: Mapping[int, Audience]) -> Iterator[Hold]:
    """Yields holds on the recorded claims whose origin has gone, given the audience of each by its id."""
    opened = defaultdict(list)
    for claim in Revisions(session).statuses(audiences):
        opened[audiences[claim.id]].append(claim.key)
    yield from holds_on(opened, "what was recorded from a secret passage or fact has lost that origin")


def orphaned_meanwhile(session: Session, config: Config, before: Mapping[int, str]) -> dict[int, Audience]:
    """Returns the claims that lost their origin while there was no store, given each one's audience by its key."""
    revisions, audience_of = Revisions(session), BindingWriter(session).audience
    former = {
        one: Audience.from_json(before[one.key]) for one in revisions.statuses(revisions.claims_with(before))
    }
    opened = {
        one.id: was for one, was in former.items() if one.added and not audience_of(one.audience).covers(was)
    }
    return {claim_id: opened[claim_id] for claim_id in opened.keys() - with_origins(session, config, opened)}


def lift_needless(session: Session, config: Config, register: HoldRegister) -> None:
    """Lifts the holds whose claims have gone, as when a file is whole again, or have found their origins."""
    for hold in (hold for hold in register.in_force.values() if hold.claims):
        claim_ids = Revisions(session).claims_with([int(key, 16) for key in hold.claims])
        if with_origins(session, config, claim_ids).issuperset(claim_ids):
            register.lift(hold)


def holds_on(opened: Mapping[Audience, Sequence[int]], why: str) -> Iterator[Hold]:
    """Yields a hold for each audience, given the keys of the claims that are to keep it."""
    for audience, keys in opened.items():
        yield Hold(why=why, audience=audience.as_json(), claims=tuple(sorted(map(as_hex, set(keys)))))


def _remnant_of(new: Said, gone: Sequence[Said]) -> Said | None:
    """Returns the former claim that a new one is, or is the beginning of."""
    alike = [old for old in gone if old.predicate == new.predicate and old.text.startswith(new.text)]
    return next((old for old in alike if old.subject == new.subject), next(iter(alike), None))


def _is_only_a_mark(text: str) -> bool:
    return all(word.startswith("#") for word in text.split())


class NamesakeWatch:
    """Keeps text about a secret hidden when a public namesake takes its name. Lasts for one ingest."""

    def __init__(self, session: Session) -> None:
        self._namings, self._bindings = Namings(session), BindingWriter(session)
        self._audience_of = cache(self._bindings.audience)
        self._secret: set[int] | None = None

    def look(self) -> None:
        """Records the references that mean a secret. Call it before the first change."""
        if self._secret is None:
            self._secret = self._namings.secret_references()

    def holds(self, changes: Changes) -> Iterator[Hold]:
        """Yields holds on the claims that used those references. Call it before mentions are found again."""
        references = list(self._bindings.references(self._at_risk(changes)))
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

    def _at_risk(self, changes: Changes) -> set[int]:
        """Returns those of the references whose name has a bearer that has changed."""
        if changes.sweeping or not self._secret:
            return self._secret or set()
        named = {one.subject for one in chain(*changes.by_setting.values()) if one.kind == Kind.IDENTITY}
        probing = self._bindings.references_probing(self._bindings.handles_of(named))
        return self._secret.intersection([*changes.rebound, *(one.key for one in probing)])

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
