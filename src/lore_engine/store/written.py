"""The rows that a transaction has written, as far as they bear on what any viewer reads."""

from collections.abc import Iterable

_MOST_ROWS = 20_000


class WrittenRows:
    """Whatever writes a claim, a mention, a reference or an entity's row must note it here.

    Views keep their indexes from one write to the next, so one that goes unnoted could leave a secret in them.
    """

    def __init__(self, is_complete: bool = True) -> None:
        self.is_complete = is_complete
        """False once there are too many to list, after which any row may have been written."""
        self.generations = 0
        """By how many the write raised the generation when it ended: none, if it had changed nothing."""
        self.claims: set[int] = set()
        self.entities: set[int] = set()
        self.regarded: set[int] = set()

    def note_claims(self, ids: Iterable[int]) -> None:
        """Notes claims that were added, changed or moved in their source, or whose mentions were."""
        self._add(self.claims, ids)

    def note_entities(self, keys: Iterable[int]) -> None:
        """Notes entities that have lost a claim, or have gained or lost a reference."""
        self._add(self.entities, keys)

    def note_regarded(self, keys: Iterable[int]) -> None:
        """Notes entities that other viewers may now know of, or know by other names."""
        self._add(self.regarded, keys)

    def _add(self, noted: set[int], keys: Iterable[int]) -> None:
        for key in keys if self.is_complete else ():
            noted.add(key)
            if len(noted) > _MOST_ROWS:
                self.is_complete = False
                return
