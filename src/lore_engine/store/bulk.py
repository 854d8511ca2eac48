"""Where a load outweighs the store, building indexes afterwards beats keeping them up."""

from collections.abc import Sequence

from sqlalchemy import Index

from lore_engine.store.schema import DEFERRABLE
from lore_engine.store.session import Session

_FEWEST = 5000


class Bulk:
    """Lasts for one load. If that fails, undoing it brings the indexes back."""

    def __init__(self, session: Session, stored: int) -> None:
        self._session = session
        self._enough = max(_FEWEST, stored // 3)
        self._dropped: Sequence[Index] = ()

    def expect(self, claims: int) -> None:
        """Few formats know how many claims they hold until the end, so it can be told again."""
        if claims > self._enough and self._session.may_drop_indexes and not self._dropped:
            self._dropped = DEFERRABLE
            self._session.close_streams()
            for index in self._dropped:
                index.drop(self._session.connection)

    def finish(self) -> None:
        for index in self._dropped:
            self._session.create_index(index)
