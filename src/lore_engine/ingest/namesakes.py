"""A note whose id comes from its path, because of a namesake that its readers may not know.

Two notes cannot both have the plain id, so only the author can choose one that tells nothing.
"""

from collections.abc import Collection, Iterator

from lore_engine.formats.notes.links import without_extension
from lore_engine.formats.registry import NOTE, format_of
from lore_engine.ingest.load import Source
from lore_engine.ingest.stored_files import content_digest, stored_files
from lore_engine.model.claim import ID, NAME
from lore_engine.model.config import Config
from lore_engine.model.names import slug
from lore_engine.model.problem import Problem, Severity
from lore_engine.model.secrecy import Audience
from lore_engine.store.bindings import BindingWriter
from lore_engine.store.notes import StoredNotes
from lore_engine.store.session import Session
from lore_engine.view.view import View
from lore_engine.view.views import view_within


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
            and view.cast.bears_in_public(other, name)
            for other in view.cast.bearing([slug(name)]).get(slug(name), ())
        )
        if frozenset() not in own and not is_explained:
            message = (
                f'its id, {said[ID].text}, shows its readers that there is another "{name}"; give it an `id:`'
            )
            yield Problem(path, 1, message, Severity.WARNING)
