"""Which holds are in force, and the ones that one transaction makes and ends."""

from functools import lru_cache
from typing import Any

from lore_engine.ingest.history import read_row
from lore_engine.model.hold import Hold
from lore_engine.model.revision import LIFT
from lore_engine.model.secrecy import Audience
from lore_engine.store.write.revisions import MarkKind, Revisions


def holds_in_force(revisions: Revisions) -> dict[str, Hold]:
    """Returns the journal's holds that have been neither released nor lifted, by id."""
    made = revisions.marks(MarkKind.HOLD)
    ended = {mark.key: mark.revision for mark in revisions.marks(MarkKind.RELEASE)} if made else {}
    holds = (_parsed(mark.detail) for mark in made if mark.revision > ended.get(mark.key, 0))
    return {hold.id: hold for hold in holds}


def releases(revisions: Revisions) -> list[str]:
    """Returns the id of a hold for each time that the author has released it."""
    return [f"{mark.key:08x}" for mark in revisions.marks(MarkKind.RELEASE) if mark.detail != LIFT]


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Hold:
    return Hold.model_validate_json(text)


class HoldRegister:
    """The holds as one transaction changes them. `fields` gives the changes to the journal."""

    def __init__(self, revisions: Revisions) -> None:
        self._revisions = revisions
        self.held_at_first = holds_in_force(revisions)
        self.known_releases = releases(revisions)
        """The releases that were made before the changes that this transaction is reading."""
        self.made: dict[str, Hold] = {}
        self.lifted: dict[str, Hold] = {}
        self._lifted_here: set[str] = set()

    @property
    def in_force(self) -> dict[str, Hold]:
        journalled = holds_in_force(self._revisions)
        return {key: hold for key, hold in journalled.items() if key not in self.lifted} | self.made

    @property
    def by_path(self) -> dict[str, Hold]:
        return {hold.path: hold for hold in self.in_force.values() if hold.path}

    @property
    def released(self) -> set[str]:
        """The ids of the holds that the author has just ended, here or on another machine."""
        every = releases(self._revisions)
        arrived = {key for key in every if every.count(key) > self.known_releases.count(key)}
        return (arrived | self._undone()) - holds_in_force(self._revisions).keys()

    def _undone(self) -> set[str]:
        """Returns the ids of the holds whose revisions the author has just undone."""
        gone = self.held_at_first.keys() - {
            f"{mark.key:08x}" for mark in self._revisions.marks(MarkKind.HOLD)
        }
        rows = (row for row in self._revisions.all().values() if not row.in_force) if gone else ()
        return gone & {hold.id for row in rows for hold in read_row(row).revision.hold}

    def add(self, *holds: Hold) -> None:
        """Adds holds, except any that is in force already or has just been released."""
        if not holds:
            return
        in_force, released = self.in_force, self.released
        for hold in (hold for hold in holds if hold.id not in released):
            known = in_force.get(hold.id)
            both = Audience.strictest([hold.kept_for, (known or hold).kept_for])
            if not known or (both, hold.rules) != (known.kept_for, known.rules):
                self.made[hold.id] = in_force[hold.id] = hold.model_copy(update={"audience": both.as_json()})
                self.lifted.pop(hold.id, None)

    def lift(self, hold: Hold) -> None:
        """Ends a hold that is no longer needed. One that has only just arrived may be ahead of its cause."""
        self._lifted_here.add(hold.id)
        if not self.made.pop(hold.id, None) and hold.id in self.held_at_first:
            self.lifted[hold.id] = hold

    def question_lifts(self) -> None:
        """Makes again the holds that another machine has lifted, unless they prove needless here as well.

        A sync program sends files one at a time, so the journal may arrive before the file that was mended.
        """
        ended = self.held_at_first.keys() - self._lifted_here - holds_in_force(self._revisions).keys()
        self.made |= {key: self.held_at_first[key] for key in sorted(ended - self.released if ended else ())}

    @property
    def summary(self) -> str:
        lifted = (f"no longer needed: {hold.why}" for hold in self.lifted.values())
        return "; ".join([*(hold.why for hold in self.made.values()), *lifted])

    @property
    def fields(self) -> dict[str, Any]:
        return {"hold": list(self.made.values()), "lift": list(self.lifted)}
