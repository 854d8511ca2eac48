"""Reading entities and relations as they were written, and in that order, as one viewer may see them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import and_, bindparam, case, or_, select

from lore_engine.model.claim import ITEMS_PER_LINE, NAME
from lore_engine.model.memory_graph import METADATA
from lore_engine.store.dialects import constant
from lore_engine.store.read.filtered import FilteredReader
from lore_engine.store.read.statements import Statement, prebuilt
from lore_engine.store.rows import Kind
from lore_engine.store.schema import IS_LINK, IS_VALUE, POSITION, citations, claims, references, sources
from lore_engine.store.session import KEYS
from lore_engine.store.text_search import HAS_TRIGRAMS, IS_SEARCHED, TEXT, Substrings, searched_text
from lore_engine.store.visibility import WITH_BELIEFS, VisibilityMode

c = claims.c

_OURS = c.setting == bindparam("setting")
_CITED = claims.join(citations, citations.c.claim == c.id).join(sources, sources.c.key == citations.c.source)
# Row ids tell the order of ingests, so they count only on a line with more claims than it has places.
_IS_LAST_PLACE = citations.c.position % constant(ITEMS_PER_LINE) == constant(ITEMS_PER_LINE - 1)
_PLACE = (c.added, sources.c.file, POSITION, case((_IS_LAST_PLACE, c.id), else_=constant(0)))
_VALUE_IDS = select(c.id).where(c.subject.in_(KEYS), IS_VALUE, WITH_BELIEFS.admits(claims))
_NAMES_EVER = select(c.value).where(
    c.subject == bindparam("key"), IS_VALUE, c.kind == constant(Kind.IDENTITY), c.predicate.concat("") == NAME
)


class ValueRow(NamedTuple):
    """A value claim. Rows sort in the order in which they were written."""

    revision: int
    file: str
    position: int
    overflow: int
    predicate: str
    value: str
    subject: int
    detail: str
    id: int


class LinkRow(NamedTuple):
    """A relation claim. Rows sort in the order in which they were written."""

    revision: int
    file: str
    position: int
    overflow: int
    predicate: str
    subject: int
    object: int
    subject_text: str
    object_text: str
    detail: str
    id: int


class GraphReader(FilteredReader):
    """Reads the graph that the memory tools show."""

    def values(self, keys: Collection[int] | None) -> list[ValueRow]:
        """Returns the ids, names, types, observations and metadata of some entities; of all, for None."""
        rows = self._session.all_or_among(_values(self._mode, keys is not None), keys, **self._given)
        return sorted(map(ValueRow._make, rows))

    def every_value(self) -> Iterator[ValueRow]:
        """Yields the values of all entities in order, without holding them in memory."""
        return map(ValueRow._make, self._session.stream(_values_in_order(self._mode), **self._given))

    def links(self, keys: Collection[int] | None) -> list[LinkRow]:
        """Returns the links with either end among some entities; all links, for None."""
        ends = (None,) if keys is None else ("subject", "object")
        rows = {
            row
            for end in ends
            for row in self._session.all_or_among(_links(self._mode, end), keys, **self._given)
        }
        return sorted(map(LinkRow._make, rows))

    def every_link(self) -> Iterator[LinkRow]:
        """Yields all links in order, without holding them in memory."""
        return map(LinkRow._make, self._session.stream(_links_in_order(self._mode), **self._given))

    def links_within(self, keys: Collection[int]) -> list[LinkRow]:
        """Returns the links with both ends among some entities."""
        rows = self._session.rows(_links_within(self._mode), keys=str(list(keys)), **self._given)
        return sorted(map(LinkRow._make, rows))

    def holding(self, text: str) -> set[int]:
        """The entities that have this lower-case text within an id, a name, a type or an observation."""
        wanted = Substrings(self._session).trigrams(text)
        rows = self._session.stream(_texts(self._mode, bool(wanted)), trigrams=wanted, **self._given)
        return {key for key, *said in rows if text in searched_text(*said)}

    def value_ids(self, keys: Collection[int]) -> list[int]:
        """Returns every claim that gives these entities a value, beliefs included. For writers only."""
        return [claim_id for (claim_id,) in self._session.among(_VALUE_IDS, keys)]

    def names_ever(self, key: int) -> set[str]:
        """Returns every name given under an entity's id, retracted ones included. For writers only."""
        return {name for (name,) in self._session.rows(_NAMES_EVER, key=key)}


@prebuilt
def _values(mode: VisibilityMode, by_keys: bool) -> Statement:
    is_metadata = and_(c.kind == constant(Kind.PROPERTY), c.predicate.concat("") == METADATA)
    rows = select(*_PLACE, c.predicate, c.value, c.subject, c.detail, c.id).select_from(_CITED)
    wanted = c.subject.in_(KEYS) if by_keys else _OURS
    return rows.where(wanted, IS_VALUE, or_(IS_SEARCHED, is_metadata), mode.admits(claims))


@prebuilt
def _values_in_order(mode: VisibilityMode) -> Statement:
    values = _values(mode, False)
    return values.order_by(*values.selected_columns)


def _visible_links(mode: VisibilityMode) -> Statement:
    written = (
        select(references.c.text).where(references.c.key == end).scalar_subquery()
        for end in (c.subject_reference, c.object_reference)
    )
    rows = select(*_PLACE, c.predicate, c.subject, c.object, *written, c.detail, c.id).select_from(_CITED)
    return rows.where(IS_LINK, c.kind == constant(Kind.RELATION), mode.admits(claims))


@prebuilt
def _links(mode: VisibilityMode, end: str | None) -> Statement:
    return _visible_links(mode).where(c[end].in_(KEYS) if end else _OURS)


@prebuilt
def _links_in_order(mode: VisibilityMode) -> Statement:
    links = _links(mode, None)
    return links.order_by(*links.selected_columns)


@prebuilt
def _links_within(mode: VisibilityMode) -> Statement:
    return _visible_links(mode).where(c.subject.in_(KEYS), (c.object + 0).in_(KEYS))


@prebuilt
def _texts(mode: VisibilityMode, indexed: bool) -> Statement:
    texts = select(c.subject, *TEXT).where(IS_SEARCHED, _OURS, mode.admits(claims))
    return texts.where(HAS_TRIGRAMS) if indexed else texts
