"""An entity, as the claims that one viewer can see describe it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lore_engine.model.binding import EntityNames
from lore_engine.model.claim import ALIAS, BIRTHS, DEATHS, ID, NAME, PATH, REVIVED, TYPE
from lore_engine.model.names import slug
from lore_engine.model.ontology import Ontology
from lore_engine.store.rows import ClaimRow, Kind
from lore_engine.time.date import Date
from lore_engine.time.window import ALWAYS, Lives, Verdict, Window, best_verdict, lives_from


class Dated(NamedTuple):
    """A name or a type, with the window in which it applies."""

    text: str
    window: Window


class Entity(NamedTuple):
    """An entity's ids, names, types and lives. Its other values are facts, which a `View` reads."""

    key: int
    id: str | None
    """The id is None for a reference that could mean several entities."""
    names: Sequence[Dated]
    """The most recent name comes first."""
    types: Sequence[Dated]
    """The most specific type comes first."""
    lives: Lives
    known_as: EntityNames
    defined: bool = True

    def name(self, at: Date | None = None) -> str:
        return _holding(self.names, at)

    def type(self, at: Date | None = None) -> str | None:
        return _holding(self.types, at) if self.types else None

    @property
    def born(self) -> Date | None:
        return self.lives[0].start if self.lives else None

    @property
    def died(self) -> Date | None:
        return self.lives[-1].end if self.lives else None

    def exists(self, at: Date) -> bool | None:
        return {Verdict.YES: True, Verdict.NO: False}.get(best_verdict(self.lives, at))

    def is_born_by(self, at: Date | None) -> bool:
        return not (at and self.born and at.certainly_before(self.born))

    def is_a(self, wanted: str, ontology: Ontology) -> bool:
        return any(ontology.is_a(dated.text, wanted) for dated in self.types)


def entity_from(key: int, rows: Iterable[ClaimRow], ontology: Ontology) -> Entity:
    values: dict[str, list[Dated]] = {NAME: [], ALIAS: [], TYPE: [], ID: []}
    ids, paths, existence = set(), [], []
    for row in rows:
        predicate = row.predicate
        if predicate in values:
            window = row.window if row.from_label or row.until_label else ALWAYS
            # Of two merged entities, the one that was kept gives the name and the id.
            values[ALIAS if row.merged and predicate == NAME else predicate].append(Dated(row.value, window))
            if predicate == ID:
                ids.add((row.merged, row.value))
        elif predicate == PATH:
            paths.append(row.value)
        else:
            existence.append(row)
    names, types = values[NAME] or values[ALIAS] or values[ID], values[TYPE]
    if len(names) > 1:
        names.sort(key=lambda name: name.text)
        names.sort(key=lambda name: (name.window.order[::-1], len(name.text)), reverse=True)
    if len(types) > 1:
        types.sort(key=lambda kind: kind.text)
        types.sort(key=lambda kind: (kind.window.order[1], len(ontology.ancestry(kind.text))), reverse=True)
    known_as = EntityNames(
        key,
        [text for _, text in sorted(ids)],
        sorted({name.text for name in values[NAME] + values[ALIAS]}),
        sorted({above for kind in types for above in ontology.ancestry(kind.text)}),
        paths,
    )
    return Entity(key, known_as.ids[0], names, types, lives_of(existence) if existence else (), known_as)


def lives_of(rows: Iterable[ClaimRow]) -> Lives:
    births, deaths, revivals = [], [], []
    for row in rows:
        if row.kind == Kind.EXISTENCE and (date := row.start):
            if row.predicate in BIRTHS:
                births.append(date)
            elif row.predicate in DEATHS:
                deaths.append(date)
            elif row.predicate == REVIVED:
                revivals.append(date)
    return lives_from(births, deaths, revivals)


def placeholder(key: int, spellings: Iterable[str], ambiguous: bool) -> Entity:
    """Returns the stand-in for an entity that is referred to, but not defined."""
    name = best_spelling(spellings)
    known_as = EntityNames(key, [slug(name)], [name], [])
    entity_id = None if ambiguous else slug(name)
    return Entity(key, entity_id, [Dated(name, ALWAYS)], [], (), known_as, defined=False)


def best_spelling(spellings: Iterable[str]) -> str:
    """Picks the spelling to show: `House Vyr` rather than `house_vyr` or `HOUSE VYR`."""
    return min(
        spellings, key=lambda text: ("_" in text, text.islower(), text.isupper(), text.isascii(), text)
    )


def _holding(values: Sequence[Dated], at: Date | None) -> str:
    if at and len(values) > 1:
        return next((value for value in values if value.window.verdict(at) is not Verdict.NO), values[0]).text
    return values[0].text
