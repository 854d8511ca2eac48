"""Finding the entities that one viewer can see, by key, by name or by a similar name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from lore_engine.model.binding import entity_key, handle, match, name_in, probes
from lore_engine.model.claim import ID
from lore_engine.model.name_finder import HONORIFICS
from lore_engine.model.names import slug
from lore_engine.model.ontology import Ontology
from lore_engine.model.problem import UnknownNameError
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.read.reader import Reader
from lore_engine.store.rows import Binding, ClaimRow
from lore_engine.view.directory import Directory
from lore_engine.view.entity import Entity, entity_from, placeholder
from lore_engine.view.lasting import LastingIndexes

_MOST_CACHED = 250_000


@dataclass
class EntityCache:
    """The entities loaded for one viewer. All but `lasting` is dropped at the next write."""

    # A plain dict, replaced when full: a lookup takes 47 ns, against 315 in a `cachetools.LRUCache`,
    # and nothing that `load` has returned may be evicted while a call is reading it.
    entities: dict[int, Entity] = field(default_factory=dict)
    directory: Directory | None = None
    ambiguous: set[int] | None = None
    lasting: LastingIndexes = field(default_factory=LastingIndexes)


class EntityIndex:
    """The visible entities, by key or name. Each is loaded when first asked for."""

    def __init__(
        self,
        reader: Reader,
        setting: str,
        ontology: Ontology,
        cache: EntityCache,
        refine: Callable[[Entity], Entity] | None = None,
    ) -> None:
        self._refine = refine
        self._reader = reader
        self._setting = setting
        self._ontology = ontology
        self._cache = cache
        if len(cache.entities) > _MOST_CACHED:
            cache.entities = {}
        self._known = cache.entities

    def __getitem__(self, key: int) -> Entity:
        """Returns an entity that is known to be visible, such as the subject of a visible claim."""
        return self._known.get(key) or self.load([key])[key]

    def load(self, keys: Iterable[int]) -> Mapping[int, Entity]:
        """Fetches entities in one query. Returns the whole cache, which lacks any key that is hidden."""
        if missing := {key for key in keys if key not in self._known}:
            rows: dict[int, list[ClaimRow]] = defaultdict(list)
            defined = set()  # A draft may give a birth to someone whom nothing defines.
            for row in self._reader.identities(missing):
                rows[row.subject].append(row)
                if row.predicate == ID:
                    defined.add(row.subject)
            for key in defined:
                entity = entity_from(key, rows[key], self._ontology)
                self._known[key] = self._refine(entity) if self._refine else entity
            if undefined := missing - defined:
                self._load_placeholders(undefined)
        return self._known

    def trim(self, most: int) -> None:
        """Forgets the loaded entities if there are more than `most`, for a pass over the whole world."""
        if len(self._known) > most:
            self._known = self._cache.entities = {}

    def _load_placeholders(self, keys: Collection[int]) -> None:
        spellings: dict[tuple[int, int], list[str]] = defaultdict(list)
        for key, text, binding in self._reader.spellings(keys):
            spellings[key, binding].append(text)
        for (key, binding), texts in spellings.items():
            self._known[key] = placeholder(key, texts, ambiguous=binding == Binding.AMBIGUOUS)
        for key, entity_id in self._reader.visibility.undefined.items():
            if key in keys:
                self._known.setdefault(key, placeholder(key, [entity_id], ambiguous=False))

    def is_ambiguous(self, key: int) -> bool:
        """Whether this end of a visible claim is a reference that could mean several entities."""
        if self._cache.ambiguous is None:
            self._cache.ambiguous = self._reader.ambiguous()
        return key in self._cache.ambiguous

    def matching(self, name: str, prefer: str | None = None) -> list[Entity]:
        """Returns the entities that a name or id means: none, one, or several if it is ambiguous."""
        name = name.strip()
        keys = {key for _, key in self._reader.candidates(probes(self._setting, name))}
        known = self.load(keys)
        found = match(name, [known[key].known_as for key in keys if key in known], prefer)
        if found:
            return sorted((known[names.key] for names in found), key=lambda entity: entity.known_as.ids)
        key = entity_key(self._setting, slug(name_in(name)))
        stand_in = self.load([key]).get(key)
        return [stand_in] if stand_in and not stand_in.defined else []

    def shared_names(self, names: Iterable[str]) -> list[str]:
        """Returns the names that may mean more than one entity. `matching` tells whether they do."""
        probed = {name: probes(self._setting, name) for name in names}
        bearers = Counter(handle for handle, _ in self._reader.candidates({*chain(*probed.values())}))
        return [name for name, pair in probed.items() if sum(bearers[probe] for probe in set(pair)) > 1]

    def is_secret(self, entity: Entity) -> bool:
        return any(
            row.predicate == ID and row.audience != PUBLIC for row in self._reader.identities([entity.key])
        )

    def bears_in_public(self, entity: Entity, name: str) -> bool:
        """Whether this name of an entity is public, even if the entity itself is secret."""
        rows = self._reader.identities([entity.key])
        public = [row for row in rows if row.audience == PUBLIC or row.predicate == ID]
        return bool(public and match(name, [entity_from(entity.key, public, self._ontology).known_as]))

    def is_public(self, entity: Entity, name: str) -> bool:
        """Whether anyone can know of an entity by that name."""
        definitions = (row for row in self._reader.identities([entity.key]) if row.predicate == ID)
        return all(row.audience == PUBLIC for row in definitions) and self.bears_in_public(entity, name)

    def candidates(self, slugs: Iterable[str]) -> set[int]:
        """Returns the keys of all entities that may have one of these slugs, hidden ones included."""
        return {key for _, key in self._reader.candidates([handle(self._setting, name) for name in slugs])}

    def bearing(self, slugs: Collection[str]) -> dict[str, list[Entity]]:
        """Returns the entities whose name or id has exactly one of these slugs, by slug."""
        keys = self.candidates(slugs)
        keys |= {entity_key(self._setting, name) for name in slugs}  # Placeholders have no handles.
        known = self.load(keys)
        bearers: dict[str, list[Entity]] = defaultdict(list)
        for entity in sorted((known[key] for key in keys if key in known), key=lambda one: one.known_as.ids):
            for name in set(map(slug, (*entity.known_as.ids, *entity.known_as.names))).intersection(slugs):
                bearers[name].append(entity)
        return dict(bearers)

    def with_words(self, words: Sequence[str], most: int) -> list[int]:
        return self._reader.named_with(words, most)

    def find(self, name: str, prefer: str | None = None) -> Entity | None:
        """Returns the entity that a name means, or None. Raises `UnknownNameError` if the name is ambiguous."""
        found = self.matching(name, prefer)
        if len(found) > 1:
            choices = ", ".join(f"{entity.id} ({entity.type() or 'no type'})" for entity in found[:50])
            message = f'"{name}" could mean more than one entity; call again with one of these ids: {choices}'
            raise UnknownNameError(message, ids=[entity.id for entity in found[:50]])
        return found[0] if found else None

    def resolve(self, name: str, prefer: str | None = None) -> Entity:
        """Like `find`, but an unknown name raises too, with suggestions."""
        if entity := self.find(name, prefer):
            return entity
        suggestions = self.suggestions(name)
        advice = " or ".join(f'"{suggestion}"' for suggestion in suggestions)
        advice = f"did you mean {advice}?" if advice else "try `lookup` or `search_lore`"
        raise UnknownNameError(f'nothing is called "{name}"; {advice}', found=False, suggestions=suggestions)

    def as_known(self, name: str) -> str:
        """Returns a name with a leading "the" added or dropped, if something is known only that way."""
        words = name.split()
        other = " ".join(words[1:] if words[1:] and words[0].lower() == "the" else ["the", *words])
        return other if not self.matching(name) and self.matching(other) else name

    def meant(self, name: str, prefer: str | None = None) -> Entity | None:
        """Like `find`, for a question, which may get the article wrong. A write must be exact."""
        return self.find(name, prefer) or self.find(self.as_known(name), prefer)

    def asked(self, name: str, prefer: str | None = None) -> Entity:
        """Like `meant`, but an unknown name raises, with suggestions."""
        return self.meant(name, prefer) or self.resolve(name, prefer)

    def suggestions(self, name: str) -> list[str]:
        untitled = " ".join(word for word in name.split() if slug(word) not in HONORIFICS)
        similar = self.similar(name) or (self.similar(untitled) if untitled and untitled != name else [])
        return list(dict.fromkeys(entity.name() for entity in similar))[:5]

    def similar(self, name: str, among: Collection[int] | None = None) -> list[Entity]:
        """Returns the entities with a name like this one, best match first."""
        scores = self.directory().like(name, among)
        known = self.load(scores)
        return sorted((known[key] for key in scores), key=lambda one: (-scores[one.key], one.known_as.ids))

    def names(self) -> Iterator[tuple[int, str]]:
        """Yields every name and alias as written, with its entity's key."""
        return ((key, text) for key, predicate, text, _ in self._reader.names() if predicate != ID)

    def directory(self) -> Directory:
        if self._cache.directory is None:
            reader = self._reader
            self._cache.directory = self._cache.lasting.current(
                reader,
                "directory",
                lambda: Directory.read(reader),
                lambda earlier, touched: earlier.following(reader, touched),
            )
        return self._cache.directory
