"""The `mentions` table, and the unfiltered searches for the names and texts that it is derived from."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from sqlalchemy import and_, bindparam, case, delete, func, or_, select

from lore_engine.model.binding import name_in
from lore_engine.model.claim import ALIAS, IMAGE, NAME, PASSAGE, PATH, SCENE, SCENE_KEY, SCENE_START
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.dialects import PASSAGE_WORDS, constant, holding_phrases, is_ascii
from lore_engine.store.kept import kept_rows
from lore_engine.store.read.statements import WITH_WORDS, Statement, stored_predicates
from lore_engine.store.rows import IS_MOMENT, Binding, Kind
from lore_engine.store.schema import (
    EITHER_SORT,
    IS_LINK,
    IS_SECRET_IDENTITY,
    IS_VALUE,
    claims,
    entities,
    mentions,
    references,
)
from lore_engine.store.session import KEYS, Session
from lore_engine.store.visibility import EVERYTHING, among
from lore_engine.time.date import BEGINNING, END, UNKNOWN

WHOLE_CLAIM = ""
"""The field of a mention that hides all of its claim."""

_UNREAD = 0
"""The reference of a passage whose mentions are still to be found. It is bound to nothing, and so hides it."""
_MOST_PATTERNS = 16
_MOST_SUBJECTS = 2000
"""To look up the claims of more entities than this is no quicker than a scan."""


class Mention(NamedTuple):
    """A row of `schema.mentions`."""

    claim: int
    reference: int
    part: int = 0
    field: str = WHOLE_CLAIM


class NameRow(NamedTuple):
    """A name that is secret, or that belongs to a secret entity."""

    entity: int
    text: str
    types: str
    """The entity's own types, with bars between."""
    is_of_secret_entity: bool


class TextRow(NamedTuple):
    """The parts of a claim in which a name may be mentioned."""

    id: int
    setting: str
    kind: int
    predicate: str
    value: str
    detail: str
    is_free_text: bool
    """Whether its value is the author's own words, and no name, type or readable date."""
    unread_start: str | None
    unread_end: str | None
    """A date of its window that is kept as text."""
    undefined_subject: str | None
    undefined_object: str | None
    """An end of a relation that is a placeholder, as it was written."""


_c, _m, _r, _e = claims.c, mentions.c, references.c, entities.c
_PASSAGES = select(_c.id).where(among(_c.predicate, (PASSAGE, IMAGE)))
_ANY_PASSAGE = _PASSAGES.limit(1)
_PASSAGES_WITH_WORDS = select(_c.id).where(_c.id.in_(holding_phrases(PASSAGE_WORDS)))
_IMAGES_WITH_WORDS = select(_c.id).where(WITH_WORDS, _c.predicate.concat("") == IMAGE)

_IS_SAID = _c.kind.between(constant(Kind.PROPERTY), constant(Kind.OBSERVATION))
# A view shows a moment only if all that it names is known, so that needs no mentions.
_IS_TEXT = _c.approximate < constant(IS_MOMENT)
_IS_UNREAD_DATE = and_(
    _c.kind == constant(Kind.EXISTENCE),
    _c.from_earliest == constant(BEGINNING),
    or_(_c.from_latest == constant(END), _c.from_label == ""),
    _IS_TEXT,
)
_IS_ENTRY = _c.kind == constant(Kind.LOG_ENTRY)
_HAS_DETAIL = and_(_c.kind < constant(Kind.PASSAGE), _c.detail != "")
_VALUES_WITH_WORDS = select(_c.id).where(WITH_WORDS, _IS_SAID)
_UNREAD_ENDS = {
    _c[f"{end}_label"]: and_(
        _c[f"{end}_earliest"] == constant(BEGINNING),
        _c[f"{end}_latest"] == constant(END),
        ~among(_c[f"{end}_label"], ("", UNKNOWN.label)),
        _IS_TEXT,
    )
    for end in ("from", "until")
}
_HAS_UNREAD_END = or_(*_UNREAD_ENDS.values())
_IS_OF_A_SCENE = among(_c.predicate, (SCENE_KEY, SCENE_START))
_OF_SCENES = select(_c.id, _c.value).where(_IS_OF_A_SCENE)
_IS_NEW = _c.id >= bindparam("first")
_VALUES_FROM = select(_c.id).where(
    _IS_NEW,
    or_(_IS_SAID, _IS_UNREAD_DATE, _IS_ENTRY, _HAS_DETAIL, _HAS_UNREAD_END, IS_LINK, _IS_OF_A_SCENE),
    _c.predicate != SCENE,
)
_IS_PLACEHOLDER = _r.binding == constant(Binding.PLACEHOLDER)
_PLACEHOLDERS = select(_r.entity, _r.key, _r.text).where(_IS_PLACEHOLDER)
_PLACEHOLDERS_AMONG = _PLACEHOLDERS.where(_r.entity.in_(KEYS))
_LINKS_THROUGH = [
    select(_c.id).where(_r.key.in_(KEYS), IS_LINK, _c[end] == _r.entity, _c[f"{end}_reference"] == _r.key)
    for end in ("subject", "object")
]
_WITH_PREDICATE = select(_c.id).where(_c.predicate == bindparam("predicate"))
_IS_UNINDEXED = or_(
    _IS_UNREAD_DATE,
    _HAS_UNREAD_END,
    _IS_ENTRY,
    and_(_HAS_DETAIL, or_(_c.detail.contains('"qualifiers"'), _c.detail.contains('"structured"'))),
)
_WITH_UNINDEXED = select(_c.subject).where(_IS_UNINDEXED).distinct()
_WITH_UNINDEXED_AMONG = [_WITH_UNINDEXED.where(_c.subject.in_(KEYS), sort) for sort in EITHER_SORT]
_TEXTS = select(
    *_c["id", "setting", "kind", "predicate", "value", "detail"],
    or_(_IS_SAID, _IS_UNREAD_DATE),
    *(case((is_unread, label)) for label, is_unread in _UNREAD_ENDS.items()),
    *(
        select(_r.text).where(IS_LINK, _r.key == written, _IS_PLACEHOLDER).correlate(claims).scalar_subquery()
        for written in (_c.subject_reference, _c.object_reference)
    ),
).where(_c.id.in_(KEYS))

_IS_NAME = and_(among(_c.predicate, (NAME, ALIAS)), EVERYTHING.admits(claims))
_IS_OWN_NAME = and_(IS_VALUE, among(_c.predicate.concat(""), (NAME, ALIAS)), EVERYTHING.admits(claims))
_IS_PUBLIC = _c.audience == constant(PUBLIC)
_NAMES = select(_c.subject, _c.value).where(_IS_NAME, _IS_PUBLIC, _c.setting == bindparam("setting"))
_NAMES_AMONG = select(_c.subject, _c.value).where(
    _c.subject.in_(KEYS), _IS_OWN_NAME, _IS_PUBLIC, _c.setting == bindparam("setting")
)
_NAMES_OF = select(_c.value).where(_c.subject.in_(KEYS), _IS_OWN_NAME)
_WITH_SECRETS = select(_c.subject).where(IS_SECRET_IDENTITY)
_WITH_SECRETS_AMONG = _WITH_SECRETS.where(_c.subject.in_(KEYS))
_ANY_SECRET_NAME = _WITH_SECRETS.limit(1)
_OF_SECRET_ENTITY = _e.audience != constant(PUBLIC)
_SECRET_NAMES = (
    select(_c.subject, _c.value, _e.types, _OF_SECRET_ENTITY)
    .join_from(claims, entities, _e.key == _c.subject)
    .where(_c.subject.in_(KEYS), _IS_OWN_NAME, _e.setting == bindparam("setting"))
    .where(or_(~_IS_PUBLIC, _OF_SECRET_ENTITY))
)
_AUDIENCE = select(_e.audience).where(_e.key == bindparam("entity"))
_PATHS = select(_c.subject, _c.value).where(
    _c.subject.in_(KEYS), IS_VALUE, _c.predicate.concat("") == PATH, EVERYTHING.admits(claims)
)

_MENTIONING = select(_m.claim).distinct()
_ANY_MENTION = select(_m.claim).limit(1)
_HAVING_ANY = _MENTIONING.where(_m.claim.in_(KEYS))
_REFERRING = _MENTIONING.where(_m.reference.in_(KEYS))
_FORGET = delete(mentions).where(_m.claim.in_(KEYS))

_owner = entities.alias().c
_HIDING = (
    select(_m.claim, _r.entity, _r.text)
    .join_from(references, mentions, _r.key == _m.reference)
    .join(entities, _e.key == _r.entity)
    .join(claims, _c.id == _m.claim)
    .where(_r.entity.in_(KEYS), or_(_OF_SECRET_ENTITY, _r.audience != constant(PUBLIC)))
    .where(_c.kind == constant(Kind.PASSAGE), _IS_PUBLIC, EVERYTHING.admits(claims))
    .where(~select(_owner.key).where(_owner.key == _c.subject, _owner.audience != constant(PUBLIC)).exists())
)


class Mentions:
    """Reads and writes the `mentions` table, and finds the claims whose mentions may have changed."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def referring_to(self, reference_keys: Collection[int]) -> set[int]:
        return {claim for (claim,) in self._session.among(_REFERRING, reference_keys)}

    def having_any(self, claim_ids: Collection[int]) -> set[int]:
        return {claim for (claim,) in self._session.among(_HAVING_ANY, claim_ids)}

    def every_mentioning(self) -> set[int]:
        return self._ids(_MENTIONING)

    def any_mention(self) -> bool:
        return self._session.scalar(_ANY_MENTION) is not None

    def unread(self) -> set[int]:
        return self.referring_to([_UNREAD])

    def any_passage(self) -> bool:
        return self._session.scalar(_ANY_PASSAGE) is not None

    def every_passage(self) -> set[int]:
        """Returns the ids of all passages and images."""
        return self._ids(_PASSAGES)

    def passages_with(self, words: Sequence[str]) -> set[int]:
        """Returns the passages and images that hold all these words, in any order and form."""
        phrase = self._session.texts.phrase(words)
        return self._ids(_PASSAGES_WITH_WORDS, phrase=phrase) | self._ids(_IMAGES_WITH_WORDS, phrase=phrase)

    def values_with(self, names: Collection[Sequence[str]]) -> set[int]:
        """Returns the other claims that may hold all the words of one of these names."""
        if not names:
            return set()
        phrases = map(self._session.texts.phrase, names)
        indexed = set().union(*(self._ids(_VALUES_WITH_WORDS, phrase=phrase) for phrase in phrases))
        # Logs and qualifiers have no index of words, which would slow every large load for the sake of this.
        longest = sorted({max(words, key=len) for words in names})
        patterns = {f"word{place}": f"%{word}%" for place, word in enumerate(longest)}
        if len(patterns) > _MOST_PATTERNS:
            patterns = {}
        every, *by_subject = _unindexed(len(patterns))
        is_followed = self._session.kept is not None and self._session.written.is_complete
        if not is_followed or len(subjects := kept_rows(self._session, _with_unindexed)) > _MOST_SUBJECTS:
            return indexed | self._ids(every, **patterns)
        return indexed | {
            key for one in by_subject for (key,) in self._session.among(one, subjects, **patterns)
        }

    def with_keys(self, is_wanted: Callable[[str], object]) -> set[int]:
        """Returns the claims whose predicate passes a test."""
        wanted = filter(is_wanted, stored_predicates(self._session))
        return set().union(*(self._ids(_WITH_PREDICATE, predicate=predicate) for predicate in wanted))

    def about_scenes(self, is_wanted: Callable[[str], bool]) -> set[int]:
        """Returns the statements about scenes whose text passes a test."""
        return {claim for claim, text in self._session.rows(_OF_SCENES) if is_wanted(text)}

    def with_placeholders(self, is_wanted: Callable[[str], object]) -> set[int]:
        """Returns the relations with a placeholder whose name passes a test."""
        placeholders = chain(*kept_rows(self._session, _placeholders).values())
        return self.links_through([key for key, text in placeholders if is_wanted(text)])

    def links_through(self, reference_keys: Collection[int]) -> set[int]:
        return {claim for query in _LINKS_THROUGH for (claim,) in self._session.among(query, reference_keys)}

    def values_from(self, first_id: int) -> set[int]:
        """Returns the claims from an id on that hold text, apart from passages and images."""
        return self._ids(_VALUES_FROM, first=first_id)

    def texts(self, claim_ids: Collection[int]) -> Iterator[TextRow]:
        return map(TextRow._make, list(self._session.among(_TEXTS, claim_ids)))

    def open_names(self, setting: str, among: Collection[int] | None = None) -> Iterator[tuple[int, str]]:
        """Returns each name and alias whose own claim is public, after its entity, which may be secret."""
        return self._session.all_or_among(_NAMES if among is None else _NAMES_AMONG, among, setting=setting)

    def names_of(self, keys: Collection[int]) -> set[str]:
        return {name for (name,) in self._session.among(_NAMES_OF, keys)}

    def any_secret_name(self) -> bool:
        return self._session.scalar(_ANY_SECRET_NAME) is not None

    def secret_names(self, setting: str, among: Collection[int] | None = None) -> Iterator[NameRow]:
        """Yields the names that are secret, and all those of a secret entity."""
        found = self._session.all_or_among(_WITH_SECRETS if among is None else _WITH_SECRETS_AMONG, among)
        return map(
            NameRow._make, self._session.among(_SECRET_NAMES, {key for (key,) in found}, setting=setting)
        )

    def is_public(self, entity: int) -> bool:
        return bool(self._session.scalar(_AUDIENCE, entity=entity) == PUBLIC)

    def paths(self, keys: Collection[int]) -> dict[int, list[str]]:
        """Returns where each entity's notes are."""
        paths: dict[int, list[str]] = {key: [] for key in keys}
        for key, path in self._session.among(_PATHS, keys):
            paths[key].append(path)
        return paths

    def hiding_names(self) -> Counter[str]:
        """Counts the otherwise public passages that each secret hides, under the name that they use most."""
        passages: dict[int, set[int]] = defaultdict(set)
        spelled: dict[int, Counter[str]] = defaultdict(Counter)
        for claim, entity, text in self._session.among(_HIDING, self._ids(_WITH_SECRETS)):
            passages[entity].add(claim)
            spelled[entity][name_in(text)] += 1
        counts: Counter[str] = Counter()
        for entity, names in spelled.items():
            counts[max(sorted(names), key=names.__getitem__)] += len(passages[entity])
        return counts

    def add_unread(self, claim_ids: Collection[int]) -> None:
        self.add([Mention(claim, _UNREAD) for claim in claim_ids])

    def add(self, rows: Collection[Mention]) -> None:
        self._session.insert(mentions, Mention._fields, rows)
        self._session.written.note_claims(row.claim for row in rows)

    def forget(self, claim_ids: Collection[int]) -> None:
        self._session.run_among(_FORGET, claim_ids)
        self._session.written.note_claims(claim_ids)

    def _ids(self, statement: Statement, **parameters: object) -> set[int]:
        return {key for (key,) in self._session.rows(statement, **parameters)}


def _placeholders(session: Session, among: Collection[int] | None) -> Iterator[tuple[int, tuple[int, str]]]:
    rows = session.all_or_among(_PLACEHOLDERS if among is None else _PLACEHOLDERS_AMONG, among)
    return ((entity, (key, text)) for entity, key, text in rows)


def _with_unindexed(session: Session, among: Collection[int] | None) -> Iterator[tuple[int, None]]:
    statements = [_WITH_UNINDEXED] if among is None else _WITH_UNINDEXED_AMONG
    return ((subject, None) for one in statements for (subject,) in session.all_or_among(one, among))


@lru_cache(maxsize=_MOST_PATTERNS + 1)
def _unindexed(patterns: int) -> list[Statement]:
    """Selects the unindexed texts that may hold one of some words, or any with no patterns: all, and by subject."""
    statement = select(_c.id).where(_IS_UNINDEXED)
    if patterns:
        text = func.coalesce(_c.value, "").concat(_c.detail).concat(_c.from_label).concat(_c.until_label)
        holding = (func.lower(text).like(bindparam(f"word{place}")) for place in range(patterns))
        # SQL cannot fold other letters, whether they stand as they are or as JSON's escapes.
        statement = statement.where(or_(~is_ascii(text), func.replace(text, "\\u", "") != text, *holding))
    return [statement, *(statement.where(_c.subject.in_(KEYS), sort) for sort in EITHER_SORT)]
