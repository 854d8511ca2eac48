"""The ids that a file would make up for itself and may not, because other files have them or once had."""

from lore_engine.formats.notes.ids import passed_by
from lore_engine.formats.registry import NOTE
from lore_engine.ingest.listing import Listing
from lore_engine.ingest.renames import retired_ids
from lore_engine.model.config import Config
from lore_engine.model.names import key_of
from lore_engine.store.session import Session


class Clashes:
    def __init__(self, session: Session, listing: Listing, config: Config) -> None:
        self._ids: dict[str, frozenset[str]] = {}
        formats = set(listing.formats.values())
        for find in {one.clashes for one in formats if one.clashes}:  # CSV and xlsx share theirs.
            kin = (listing.of(one) for one in formats if one.clashes is find)
            self._ids |= find({name: read for files in kin for name, read in files.items()}, config)
        if retired := retired_ids(session):
            self._ids |= {name: passed_by(name, retired | self.of(name)) for name in listing.of(NOTE)}

    def of(self, name: str) -> frozenset[str]:
        return self._ids.get(name, frozenset())

    def mark(self, name: str) -> str:
        """Follows the digest, so that a file is read again when a namesake comes or goes."""
        ids = self.of(name)
        return f":{key_of(*sorted(ids))}" if ids else ""
