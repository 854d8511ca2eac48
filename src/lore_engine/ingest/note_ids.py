"""The ids that a file would make up for itself and may not, because other files have them or once had.

A note whose id comes from its path, because of a namesake that its readers may not know.

Two notes cannot both have the plain id, so only the author can choose one that tells nothing.
"""

from collections.abc import Collection, Iterator

from lore_engine.formats.notes.ids import passed_by
from lore_engine.formats.notes.inline import without_extension
from lore_engine.formats.registry import NOTE, format_of
from lore_engine.ingest.folder import Listing
from lore_engine.ingest.renames import retired_ids
from lore_engine.ingest.source import Source
from lore_engine.ingest.stored_files import content_digest, stored_files
from lore_engine.model.claim import ID, NAME
from lore_engine.model.config import Config
from lore_engine.model.names import key_of, slug
from lore_engine.model.problem import Problem, Severity
from lore_engine.model.secrecy import Audience
from lore_engine.store.scan.notes import StoredNotes
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.view.snapshot import view_within
from lore_engine.view.view import View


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


def telling_ids(session: Session, config: Config, read: Collection[str]) -> Iterator[Problem]:
    def audience_of(view: View, entity: int) -> Audience:
        keys = (claim.audience for fact in view.definitions([entity]) for claim in fact.claims)
        return Audience.strictest(map(BindingWriter(session).audience, keys))

    notes = [row for name, row in stored_files(session).items() if name in read and format_of(name) is NOTE]
    for path in sorted(row.name for row in notes if row.digest != content_digest(row)):  # It has a clash.
        said = {one.predicate: one for one in StoredNotes(session).said_by(Source(path, "").key)}
        if ID not in said or not said[ID].text.startswith(slug(without_extension(path))):
            continue
        view, name, key = view_within(session, config, said[ID].setting), said[NAME].text, said[ID].subject
        own = audience_of(view, key)
        is_explained = any(
            other.key != key
            and audience_of(view, other.key) <= own
            and view.entities.bears_in_public(other, name)
            for other in view.entities.bearing([slug(name)]).get(slug(name), ())
        )
        if frozenset() not in own and not is_explained:
            message = (
                f'its id, {said[ID].text}, shows its readers that there is another "{name}"; give it an `id:`'
            )
            yield Problem(path, 1, message, Severity.WARNING)
