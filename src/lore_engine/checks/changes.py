"""What a write transaction has changed, so that later steps redo only what it affects."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from lore_engine.formats.journal import Reading
from lore_engine.model.secrecy import Audience
from lore_engine.store.rows import Kind, Touch

_MOST_TOUCHES = 3000


class Changes:
    """The claims, files and revisions that one transaction has touched."""

    def __init__(self) -> None:
        self.by_setting: dict[str, set[Touch]] = defaultdict(set)
        self.sweeping = False
        """So much has changed that checking everything is quicker than keeping count."""
        self.orphaned: dict[int, Audience] = {}
        """The derived claims whose origin has gone and that would open without it, each with its audience so far."""
        self.unfollowed: list[Touch] = []
        """The touches that derived claims have yet to follow."""
        self.rebound: set[int] = set()
        """Likewise, the keys of the references whose binding has changed."""
        self.files: set[str] = set()
        """The files and uploads that were read or removed."""
        self.revisions: dict[int, Reading | None] = {}
        """The revisions that were put in force or read again; None for those that were withdrawn."""
        self.first_added = 0
        """The lowest id that a new claim took; every claim from it on is new. 0 if there is none."""
        self._count = 0

    @property
    def has_names(self) -> bool:
        """Whether any id, name, alias, type or path may be among them."""
        return self.sweeping or any(touch.kind == Kind.IDENTITY for touch in chain(*self.by_setting.values()))

    def note_added(self, first_id: int) -> None:
        self.first_added = min(first_id, self.first_added or first_id)

    def note(self, touches: Iterable[Touch]) -> None:
        """Records touched claims, until there are so many that checking everything is quicker."""
        for touch in () if self.sweeping else touches:
            self.by_setting[touch.setting].add(touch)
            self.unfollowed.append(touch)
            self._count += 1
            if self._count > _MOST_TOUCHES:
                self.sweeping = True
                return
