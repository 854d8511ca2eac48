"""Holds on single claims: those that lost their mark when a file was cut short, or that lost their origin."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from lore_engine.ingest.holds.register import Register
from lore_engine.ingest.load import Source
from lore_engine.ingest.restricting.origins import with_origins
from lore_engine.model.claim import PATH
from lore_engine.model.config import Config
from lore_engine.model.hold import Hold
from lore_engine.model.revision import as_hex
from lore_engine.model.secrecy import Audience
from lore_engine.store.bindings import BindingWriter
from lore_engine.store.notes import Said, StoredNotes
from lore_engine.store.revisions import Revisions
from lore_engine.store.session import Session

_MARKS = ("tags", PATH)


@contextmanager
def watching_the_end(session: Session, register: Register, source: Source) -> Iterator[None]:
    """Holds what a file opens within the block, if all that it has done is to lose its end."""
    store = StoredNotes(session)
    before = store.said_by(source.key) if store.has_secrets(source.key) else []
    yield
    if before:
        register.add(*_cut_short(session, source.name, before, store.said_by(source.key)))


def _cut_short(session: Session, name: str, before: Sequence[Said], after: Sequence[Said]) -> Iterator[Hold]:
    """To delete a mark from the last line is to take it off. To lose lore with it is an accident."""
    old_keys, new_keys = {one.key for one in before}, {one.key for one in after}
    gone = [one for one in before if one.key not in new_keys]
    remnants = {one: _remnant_of(one, gone) for one in after if one.key not in old_keys}
    lore = [one for one in before if one.predicate not in _MARKS and not _is_only_a_mark(one.text)]
    survivors = {
        old for new, old in remnants.items() if old and _is_only_a_mark(old.text.removeprefix(new.text))
    }
    if not (lore and all(remnants.values())) or lore[-1].key in new_keys or lore[-1] in survivors:
        return
    audience_of, opened = BindingWriter(session).audience, defaultdict(list)
    for new, old in remnants.items():
        if old and not audience_of(new.audience).covers(audience_of(old.audience)):
            opened[audience_of(old.audience)].append(new.key)
    yield from holds_on(opened, f"{name} was cut short, and lost a mark with its end")


def orphaned(session: Session, audiences: Mapping[int, Audience]) -> Iterator[Hold]:
    """Yields holds on the recorded claims whose origin has gone, given the audience of each by its id."""
    opened = defaultdict(list)
    for claim in Revisions(session).standing(audiences):
        opened[audiences[claim.id]].append(claim.key)
    yield from holds_on(opened, "what was recorded from a secret passage or fact has lost that origin")


def orphaned_meanwhile(session: Session, config: Config, before: Mapping[int, str]) -> dict[int, Audience]:
    """Returns the claims that lost their origin while there was no store, given each one's audience by its key."""
    revisions, audience_of = Revisions(session), BindingWriter(session).audience
    former = {
        one: Audience.from_json(before[one.key]) for one in revisions.standing(revisions.claims_with(before))
    }
    opened = {
        one.id: was for one, was in former.items() if one.added and not audience_of(one.audience).covers(was)
    }
    return {claim_id: opened[claim_id] for claim_id in opened.keys() - with_origins(session, config, opened)}


def lift_needless(session: Session, config: Config, register: Register) -> None:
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
