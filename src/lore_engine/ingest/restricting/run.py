"""Bringing what is imposed on claims up to date, within the transaction that made the changes."""

from functools import cache
from itertools import chain

from lore_engine.checks.changes import Changes
from lore_engine.checks.run import basis_of
from lore_engine.ingest.derived import Derived
from lore_engine.ingest.restricting.entries import on_entries
from lore_engine.ingest.restricting.instances import Guardian
from lore_engine.model.config import Config
from lore_engine.model.secrecy import EVERYBODY, Audience
from lore_engine.store.bindings import BindingWriter
from lore_engine.store.restrictable import Restrictable
from lore_engine.store.session import Session

_MOST_PASSES = 8
"""Hiding an entity can hide an entry that refers to it, or give its name to a namesake."""


def restrict(session: Session, config: Config, changes: Changes) -> None:
    for _ in range(_MOST_PASSES):
        if not (imposed := _impositions(session, config, changes)):
            return
        derived = Derived(session, config, changes)
        changed = derived.impose(imposed)
        derived.settle()
        if not changed:
            return


def _impositions(session: Session, config: Config, changes: Changes) -> dict[int, Audience]:
    """What to add to the audience of each claim that has had something added, or is due to."""
    store, audience_of = Restrictable(session), cache(BindingWriter(session).audience)
    whole = changes.sweeping or bool(config.shelf and session.state().checked != basis_of(config))
    touches = None if whole else list(chain(*changes.by_setting.values()))
    imposed = dict.fromkeys(store.altered() if whole and config.shelf else (), EVERYBODY)
    for claim, audience in chain(
        Guardian(store, config, audience_of).on_instances(touches),
        on_entries(store, config, audience_of, touches),
    ):
        if audience or claim.audience != claim.own_audience:
            imposed[claim.id] = Audience.strictest([imposed.get(claim.id, EVERYBODY), audience])
    return imposed
