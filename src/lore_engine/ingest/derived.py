"""Updates what the store derives from claims: entities, bindings, merges, and each claim's status and audience."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from lore_engine.checks.changes import Changes
from lore_engine.ingest.binder import Binder
from lore_engine.ingest.holds.lost_names import note_lost
from lore_engine.ingest.holds.register import holds_in_force
from lore_engine.model.binding import entity_key
from lore_engine.model.claim import Status
from lore_engine.model.config import Config
from lore_engine.model.hold import Hold
from lore_engine.model.names import slug
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, PUBLIC_TIER, Audience, Grant
from lore_engine.store.rows import Kind, Touch
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.revisions import Mark, Marked, MarkKind, Revisions, last_hidden
from lore_engine.store.write.sources import SourceWriter

DEFINING = (Kind.IDENTITY, Kind.EXISTENCE)


class Derived:
    """Updates derived rows for one source or revision. Call `settle` at the end."""

    def __init__(self, session: Session, config: Config, changes: Changes) -> None:
        self._session, self._config = session, config
        self._revisions, self._bindings = Revisions(session), BindingWriter(session)
        self._binders: dict[str, Binder] = {}
        self.changes = changes
        self.merges = self._read_merges()
        """For each entity that has been merged away, the one that it is now part of."""

    def binder(self, setting: str) -> Binder:
        if setting not in self._binders:
            self._binders[setting] = Binder(self._session, setting, self._config.ontology, self.changes)
        return self._binders[setting]

    def follow(self, touches: Sequence[Touch]) -> None:
        """Records that these claims were removed or changed, and rebuilds the entities that they define."""
        self.changes.note(touches)
        redefined: dict[str, set[int]] = defaultdict(set)
        for touch in touches:
            if touch.kind in DEFINING:
                redefined[touch.setting].add(touch.subject)
        for setting, keys in redefined.items():
            self.binder(setting).redefine(keys)

    def remark(self, claim_ids: Collection[int]) -> list[tuple[Marked, Marked]]:
        """Recomputes these claims' status and audience from their marks. Returns each change, before and after."""
        changes = self.impose(dict.fromkeys(claim_ids, EVERYBODY))
        # What other sources impose is added at the end, and may now be due to a claim that has not changed.
        self.changes.note(SourceWriter(self._session).touches(claim_ids))
        return changes

    def impose(self, added: Mapping[int, Audience]) -> list[tuple[Marked, Marked]]:
        """Does what `remark` does, and also restricts each claim to the audience given for it."""
        if not added:
            return []
        claims = self._revisions.statuses(added)
        marks: dict[int, list[Mark]] = defaultdict(list)
        for mark in self._revisions.marks_on({claim.key for claim in claims}):
            marks[mark.key].append(mark)
        pairs = ((claim, self._with_marks(claim, marks[claim.key], added[claim.id])) for claim in claims)
        changes = [(old, new) for old, new in pairs if new != old]
        note_lost(
            self._session, self._config, [old.id for old, new in changes if new.retracted and old.is_canon]
        )
        self._revisions.set_statuses([new for _, new in changes])
        self.follow(SourceWriter(self._session).touches([new.id for _, new in changes]))
        return changes

    def remerge(self) -> None:
        """Moves values between entities after a merge has been made or undone."""
        before, self.merges = self.merges, self._read_merges()
        moves = [(own, before.get(own, own), self.merges.get(own, own)) for own in before | self.merges]
        touches = []
        for own, old, new in moves:
            moved = self._bindings.move_values(own, old, new) if old != new else []
            touches += [*moved, *(touch._replace(subject=old) for touch in moved)]
        self.follow(touches)

    def forget_bindings(self) -> None:
        """Call it when a rollback may have undone some."""
        for binder in self._binders.values():
            binder.forget()

    def settle(self) -> None:
        for binder in self._binders.values():
            binder.settle()

    def _with_marks(self, claim: Marked, marks: Sequence[Mark], imposed: Audience) -> Marked:
        # A mark applies only to older claims. The same claim, recorded or accepted later, starts afresh.
        decisions = {mark.kind: mark.revision for mark in marks if mark.detail.startswith(f"{claim.added}.")}
        veils = (Audience.from_json(mark.detail) for mark in marks if mark.kind == MarkKind.VEIL)
        imposed = Audience.strictest([imposed, *veils])
        marks = [mark for mark in marks if mark.revision > decisions.get(MarkKind.ACCEPT, claim.added)]
        retracted = min((mark.revision for mark in marks if mark.kind == MarkKind.RETRACT), default=0)
        status = claim.own_status
        if MarkKind.ACCEPT in decisions:
            status &= Status.BELIEF.value
        elif MarkKind.REJECT in decisions:
            status = Status.REJECTED.value
        audience = claim.own_audience
        for mark in marks:
            if mark.kind == MarkKind.HELD_CLAIM and mark.detail in self._holds:
                imposed = Audience.strictest([imposed, self._holds[mark.detail].kept_for])
        if hidden := last_hidden(marks):
            imposed = Audience.strictest([imposed, AUTHOR_ONLY])
            marks = [mark for mark in marks if mark.revision > hidden]
        if imposed:
            audience = self._bindings.intern(Audience.strictest([self._bindings.audience(audience), imposed]))
        whole, names = (
            {Grant(*json.loads(mark.detail)) for mark in marks if mark.kind == kind}
            for kind in (MarkKind.REVEAL, MarkKind.REVEAL_NAME)
        )
        if whole or names:
            # A name that is open to all keeps its secrets, since the veil on the rest is made from them.
            secrets = () if Grant(tier=PUBLIC_TIER) in whole else self._bindings.audience(audience)
            audience = self._bindings.intern(Audience(secret | whole | names for secret in secrets))
        if claim.withheld:
            audience = self._bindings.intern(AUTHOR_ONLY)
        return claim._replace(retracted=retracted, status=status, audience=audience)

    @cached_property
    def _holds(self) -> dict[str, Hold]:
        return holds_in_force(self._revisions)

    def _read_merges(self) -> dict[int, int]:
        into: dict[int, int] = {}

        def whole(key: int) -> int:
            while key in into:
                key = into[key]
            return key

        for mark in self._revisions.marks(MarkKind.MERGE):
            name, *ids = json.loads(mark.detail)
            if setting := self._config.settings.get(slug(name)) if name else self._config.setting():
                keep, drop = (whole(entity_key(setting.id, one)) for one in ids)
                if keep != drop:
                    into[drop] = keep
        return {own: whole(own) for own in into}
