"""Makes claims as secret as the claims that they depend on, repeating until nothing changes."""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import chain

from lore_engine.checks.changes import Changes
from lore_engine.checks.run import basis_of
from lore_engine.ingest.derived import Derived
from lore_engine.ingest.mentions import find_mentions
from lore_engine.ingest.secrecy.origins import OriginFollower
from lore_engine.ingest.secrecy.templates import Entries, TemplateSecrecy
from lore_engine.model.config import Config
from lore_engine.model.problem import BadValueError
from lore_engine.model.secrecy import EVERYBODY, Audience
from lore_engine.store.rows import Kind
from lore_engine.store.scan.template_secrecy import ScannedClaim, SecrecyScan
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter


def restrict(session: Session, config: Config, changes: Changes) -> None:
    """Updates the mentions, and the secrecy that templates, logs and origins give. Raises if it cannot settle."""
    templates, passes = _Templates(session, config, changes), _Passes()
    follower = OriginFollower(session, config, changes)
    templates.spread()
    follower.note_mentions(find_mentions(session, config, changes))
    while follower.reopen_names():
        templates.spread()
    while passes.goes_on(follower.follow()):
        templates.spread()
        if changes.sweeping or any(touch.kind == Kind.IDENTITY for touch in changes.unfollowed):
            follower.note_mentions(find_mentions(session, config, changes))


class _Passes:
    """Detects a loop that repeats the same changes, and so will never settle."""

    def __init__(self) -> None:
        self._seen: set[Hashable] = set()

    def goes_on(self, changed: frozenset[Hashable]) -> bool:
        if changed in self._seen:
            raise BadValueError(
                "some secrets depend on one another in a circle that never settles, so nothing was changed; "
                "give the entries or facts that refer to one another a `secret` of their own"
            )
        self._seen.add(changed)
        return bool(changed)


class _Templates:
    """The secrecy that templates impose on their instances and on the entries of their logs."""

    def __init__(self, session: Session, config: Config, changes: Changes) -> None:
        self._session, self._config, self._changes = session, config, changes
        self._store, self._audience_of = SecrecyScan(session), cache(BindingWriter(session).audience)

    def spread(self) -> None:
        passes, is_first = _Passes(), True
        while passes.goes_on(self._pass(is_first)):
            is_first = False

    def _pass(self, is_first: bool) -> frozenset[Hashable]:
        store, config, changes = self._store, self._config, self._changes
        whole = changes.sweeping or bool(
            config.template_files and not self._session.state().checked.startswith(basis_of(config))
        )
        touches = None if whole else list(chain(*changes.by_setting.values()))
        entries = Entries(store, config, self._audience_of, touches)
        if is_first and entries.have_a_cycle():
            # Entries that refer to one another would keep each other hidden once the reason had gone.
            self._impose({}, ((claim, EVERYBODY) for claim, _ in entries.impositions(entries.keys)))
        altered = dict.fromkeys(store.altered() if whole and config.template_files else (), EVERYBODY)
        on_instances = TemplateSecrecy(store, config, self._audience_of).on_instances(touches)
        changed = step = self._impose(altered, chain(on_instances, entries.impositions(entries.keys)))
        # A chain of entries is followed link by link, so that a long one needs no pass for each.
        steps = _Passes()
        while due := entries.referring_to(store.subjects(step)) if entries.keys else None:
            step = self._impose({}, entries.impositions(due))
            steps.goes_on(frozenset(step.items()))
            changed.update(step)
        return frozenset(changed.items())

    def _impose(
        self, imposed: dict[int, Audience], more: Iterable[tuple[ScannedClaim, Audience]]
    ) -> dict[int, int]:
        """Returns the new audience of each claim that has changed."""
        for claim, audience in more:
            if audience or claim.audience != claim.own_audience:
                imposed[claim.id] = Audience.strictest([imposed.get(claim.id, EVERYBODY), audience])
        for claim_id in imposed.keys() & self._changes.orphaned.keys():
            imposed[claim_id] = Audience.strictest([imposed[claim_id], self._changes.orphaned[claim_id]])
        if not imposed:
            return {}
        derived = Derived(self._session, self._config, self._changes)
        changed = derived.impose(imposed)
        derived.settle()
        return {claim.id: claim.audience for _, claim in changed}
