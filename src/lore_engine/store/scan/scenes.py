"""Reads the claims about scenes, whoever they are kept from."""

from collections.abc import Collection
from pathlib import PurePosixPath

from sqlalchemy import bindparam, case, literal_column, select

from lore_engine.model.binding import entity_key
from lore_engine.model.claim import NOBODY, SCENE, SCENE_START
from lore_engine.model.names import slug
from lore_engine.store.dialects import constant
from lore_engine.store.rows import Kind
from lore_engine.store.schema import IS_VALUE, POSITION, citations, claims, sources
from lore_engine.store.session import KEYS, Session
from lore_engine.store.visibility import EVERYTHING, among
from lore_engine.story.telling.records import Row, Stretch

_c, _cited = claims.c, citations.c
_OF_NOBODY = _c.subject == bindparam("nobody"), IS_VALUE
_IS_SCENE = _c.kind == constant(Kind.SCENE)
_ANY = select(_c.id).where(*_OF_NOBODY, _IS_SCENE, EVERYTHING.admits(claims)).limit(1)
_ANY_START = select(_c.id).where(among(_c.predicate, [SCENE_START])).limit(1)
_ROWS = (
    select(_cited.source, POSITION, _c.id, _c.added, _c.predicate)
    .add_columns(case((_IS_SCENE, _c.value), else_=literal_column("''")))
    .join_from(claims, citations, _cited.claim == _c.id)
    .where(
        *_OF_NOBODY, _c.kind.in_([constant(Kind.PASSAGE), constant(Kind.SCENE)]), EVERYTHING.admits(claims)
    )
)
_NAMES = select(sources.c.key, sources.c.name).where(sources.c.key.in_(KEYS))
_TEXTS = select(_c.id, _c.value).where(_c.id.in_(KEYS))
_PLACES = (
    select(_cited.claim, sources.c.file, POSITION)
    .join_from(citations, sources, sources.c.key == _cited.source)
    .where(_cited.claim.in_(KEYS))
)
_STRETCHES = select(_c.value).where(among(_c.predicate, [SCENE]), _c.setting == bindparam("setting"))


def key_of_file(setting: str, stretch: str) -> int:
    """Returns the key of the placeholder for a link to a stored stretch's file."""
    return entity_key(setting, slug(PurePosixPath(Stretch.stored(stretch).file).stem))


class StoredScenes:
    """Unfiltered look-ups of scenes, and of the passages that are their text."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def any(self, setting: str) -> bool:
        return self._session.scalar(_ANY, nobody=entity_key(setting, NOBODY)) is not None

    def any_start(self) -> bool:
        return self._session.scalar(_ANY_START) is not None

    def rows(self, setting: str) -> list[Row]:
        return list(map(tuple, self._session.rows(_ROWS, nobody=entity_key(setting, NOBODY))))

    def linked_as(self, setting: str) -> set[int]:
        """Returns the keys of the placeholders that links to the files of chapters and sessions get."""
        return {key_of_file(setting, value) for (value,) in self._session.rows(_STRETCHES, setting=setting)}

    def source_names(self, keys: Collection[int]) -> dict[int, str]:
        return dict(self._session.among(_NAMES, keys))

    def texts(self, claim_ids: Collection[int]) -> dict[int, str]:
        return dict(self._session.among(_TEXTS, list(claim_ids)))

    def places(self, claim_ids: Collection[int]) -> dict[int, tuple[str, int]]:
        """Returns the file and position of each claim."""
        return {claim: (file, position) for claim, file, position in self._session.among(_PLACES, claim_ids)}
