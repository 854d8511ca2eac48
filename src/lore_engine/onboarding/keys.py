"""Proposes what the keys of notes mean: relations, dates, endings, secrecy, or not lore."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from string import digits
from typing import Any, NamedTuple

from lore_engine.formats.notes.inline import is_picture
from lore_engine.formats.notes.note import TAG_KEYS, Field, name_of
from lore_engine.formats.notes.properties import predicate_of
from lore_engine.model.claim import TYPE
from lore_engine.model.names import slug, snake
from lore_engine.model.ontology import relation_name
from lore_engine.onboarding.entry import Entry, counted
from lore_engine.onboarding.scan import FolderScan, NoteInfo, fields_by_key
from lore_engine.onboarding.secrets import hiding_values
from lore_engine.onboarding.vocabulary import ONTOLOGY, WORDS, Meaning, family, norm, type_called

# A key that is the name of a type, such as `region` or `guild`, means what these do.
_FAMILY_KEYS = {"Location": "location", "Plane": "location", "Faction": "faction", "Lineage": "faction"}
_FITTING = 0.7
Uses = Sequence[tuple[NoteInfo, Field]]


def _relation_for(key: str, owner: str, targets: Counter[str]) -> str | None:
    """Returns the first relation that a key may mean which fits the note's type and most target types."""
    if ONTOLOGY.relation(key)[0].declared:
        return relation_name(key)
    if had := _relative_called(key, owner, targets):
        return had
    for meaning in _meanings(norm(key.rstrip(digits))):  # As in `spouse2`.
        if meaning.is_for(owner):
            for name in meaning.means:
                if _fits(name, owner, targets):
                    return name
    return None


def _relative_called(key: str, owner: str, targets: Counter[str]) -> str | None:
    """Returns HAS_AUNT for a person's `aunts`. Words that say no more than a built-in relation are left to that."""
    name = "HAS_" + relation_name(key.rstrip(digits)).removesuffix("S")
    relation = ONTOLOGY.relation(name)[0]
    says_more = relation.genders and (any(relation.genders) or relation.name not in ONTOLOGY.relations)
    return name if says_more and _fits("SIBLING_OF", owner, targets) else None


def _meanings(whole: str) -> Sequence[Meaning]:
    for name in (whole, *(whole.removeprefix(prefix) for prefix in WORDS.key_prefixes)):
        if found := _listed(name):
            return found
        # `parentRegion` is where a place lies, and `parentFaction` what a faction is a branch of.
        if name.startswith("parent"):
            return _listed("parent")
        named = type_called(name)
        if named == "Nation":  # It is a place too, for what cannot be a member of it.
            return _listed("faction") + _listed("location")
        if named and family(named) in _FAMILY_KEYS:
            return _listed(_FAMILY_KEYS[family(named)])
    return ()


def _listed(name: str) -> list[Meaning]:
    return [meaning for meaning in WORDS.relations if name in meaning.keys]


def _fits(name: str, owner: str, targets: Counter[str]) -> bool:
    relation, is_inverse = ONTOLOGY.relation(name)
    own, others = relation.spec.subjects, relation.spec.objects
    if is_inverse:
        own, others = others, own
    fitting = sum(count for target, count in targets.items() if ONTOLOGY.fits([target], others))
    return ONTOLOGY.fits([owner], own) and fitting >= _FITTING * targets.total()


class KeyProposal(NamedTuple):
    """The proposed meanings of keys, grouped by kind: relations, dates, endings, secrecy, or not lore."""

    entries: dict[str, list[Entry]]
    unknown: Counter[str]
    """Keys that link to notes, and mean no known relation."""
    dates: dict[str, list[tuple[str, str]]]
    """For each note, the dates that will be read, with their properties."""


def propose_keys(scan: FolderScan, types: Mapping[str, str], taken: Sequence[Entry]) -> KeyProposal:
    reader = _KeyReader(scan, types)
    for key, uses in fields_by_key(scan.notes).items():
        if snake(key) not in (TYPE, *TAG_KEYS) and all(entry.key != key for entry in taken):
            reader.read(key, uses)
    return reader.found


def _mostly(uses: Uses, test: Callable[[str], bool]) -> bool:
    texts = [value.text for _, field in uses for value in field.values]
    return 2 * sum(map(test, texts)) >= len(texts)


def _file_name(path: str) -> str:
    return path.rpartition("/")[2].lower()


def _one_or_list(meanings: Sequence[Any]) -> Any:
    return meanings[0] if len(meanings) == 1 else list(meanings)


class _KeyReader:
    def __init__(self, scan: FolderScan, types: Mapping[str, str]) -> None:
        self._types = types
        self._by_name = {slug(name_of(note.path)): types.get(note.path, "") for note in scan.notes}
        self._keys = list(fields_by_key(scan.notes))
        self._pictures = {_file_name(name) for name in scan.files if is_picture(name)}
        self.found = KeyProposal(defaultdict(list), Counter(), defaultdict(list))

    def read(self, key: str, uses: Uses) -> None:
        if norm(key) in WORDS.housekeeping:
            self._add("not lore", key, "ignore", uses)
        elif norm(key) in WORDS.picture_keys or _mostly(uses, lambda text: is_picture(_file_name(text))):
            # Pictures become the entity's images. Those that are on the web, or gone, would only be noise.
            named = {_file_name(value.text) for _, field in uses for value in field.values}
            if named.isdisjoint(self._pictures):
                self._add("not lore", key, "ignore", uses)
        elif not (self._hiding(key, uses) or self._ending(key, uses) or self._date(key, uses)):
            self._relation(key, uses)

    def _add(self, kind: str, key: str, meaning: Any, uses: Uses) -> None:
        notes = len({note.path for note, _ in uses})
        self.found.entries[kind].append(Entry(key, meaning, counted(notes)))

    def _on(self, meaning: Meaning, uses: Uses) -> Uses:
        return [(note, field) for note, field in uses if meaning.is_for(self._types.get(note.path, ""))]

    def _saying(self, meaning: Meaning, uses: Uses) -> tuple[list[str], Uses]:
        """Returns the spellings in use of a meaning's values, and the fields that use them."""
        saying = [use for use in self._on(meaning, uses) if norm(use[1].values[0].text) in meaning.values]
        return sorted({field.values[0].text for _, field in saying}), saying

    def _hiding(self, key: str, uses: Uses) -> bool:
        values, saying = hiding_values(key, uses)
        if values:
            self._add("secrecy", key, {"values": values}, saying)
        return bool(values)

    def _ending(self, key: str, uses: Uses) -> bool:
        meanings, ended = [], list[tuple[NoteInfo, Field]]()
        for meaning in WORDS.endings:
            values, saying = self._saying(meaning, uses) if norm(key).endswith(meaning.keys) else ([], [])
            if values:
                said = {value: {meaning.property: "unknown"} for value in values}
                meanings.append({"values": said, "on": _one_or_list(meaning.on)})
                ended += saying
        if meanings:
            self._add("endings", key, _one_or_list(meanings), ended)
        return bool(meanings)

    def _date(self, key: str, uses: Uses) -> bool:
        meaning = next((meaning for meaning in WORDS.dates if norm(key) in meaning.keys), None)
        if meaning is None or not (dated := self._on(meaning, uses)):
            return False
        dates = self.found.dates
        if predicate_of(key) != meaning.property:
            # A `year` beside a `date`, or a `birthday` without a year, would only add warnings and clashes.
            repeats = sum(meaning.property in dict(dates[note.path]) for note, _ in dated)
            if 2 * repeats > len(dated) or not _mostly(dated, lambda text: any(map(str.isdigit, text))):
                return False
        written = {"property": meaning.property, "on": _one_or_list(meaning.on)} if meaning.on else None
        self._add("dates", key, written or meaning.property, dated)
        for note, field in dated:
            dates[note.path] += [(meaning.property, value.text) for value in field.values]
        return True

    def _relation(self, key: str, uses: Uses) -> None:
        # A `title` may repeat the note's name, and a party's note may name its `party`.
        uses = [use for use in uses if slug(use[1].values[0].text) != slug(name_of(use[0].path))]
        values = [value for _, field in uses for value in field.values]
        if 2 * sum(bool(value.links) or slug(value.text) in self._by_name for value in values) < len(values):
            return
        targets: dict[str, Counter[str]] = defaultdict(Counter)
        for note, field in uses:
            targets[self._types.get(note.path, "")].update(self._target_types(field))
        chosen = {owner: _relation_for(key, owner, targets[owner]) for owner in sorted(targets, reverse=True)}
        meant = []
        for note, field in uses:
            if chosen[self._types.get(note.path, "")]:
                meant.append((note, field))
            elif field.values[0].is_only_links:
                self.found.unknown[key] += 1
        if meant:
            dates = dict(sorted(self._dating_keys(key).items()))
            meanings = list(_relation_entries(chosen))
            if dates:
                meanings = [({"relation": one} if isinstance(one, str) else one) | dates for one in meanings]
            self._add("relations", key, _one_or_list(meanings), meant)

    def _dating_keys(self, key: str) -> dict[str, str]:
        """Returns the keys that say when the relation under this key began and ended."""
        pattern = re.compile(rf"{re.escape(snake(key))}_(\D+)")
        return {
            end: other
            for other in self._keys
            if (rest := pattern.fullmatch(snake(other)))
            for end, words in WORDS.relation_dates.items()
            if norm(rest[1]) in words
        }

    def _target_types(self, field: Field) -> Iterator[str]:
        for value in field.values:
            for target in value.links or [value.text]:
                if found := self._by_name.get(slug(name_of(target.partition("#")[0]))):
                    yield found


def _relation_entries(chosen: Mapping[str, str | None]) -> Iterator[Any]:
    """Yields the shortest lore.yaml entries that give each type its relation. Untyped notes come last."""
    if len({relation for owner, relation in chosen.items() if owner or relation}) == 1:
        yield next(filter(None, chosen.values()))
        return
    owners: dict[str, set[str]] = defaultdict(set)
    for owner, relation in chosen.items():
        if owner and relation:
            kin = [other for other in chosen if ONTOLOGY.is_a(other, family(owner))]
            owners[relation].add(family(owner) if all(chosen[other] == relation for other in kin) else owner)
    # The first that fits holds, so a Kingdom must come before a Region.
    for relation in sorted(owners, key=lambda one: -max(len(ONTOLOGY.ancestry(o)) for o in owners[one])):
        yield {"relation": relation, "on": _one_or_list(sorted(owners[relation]))}
    if all(chosen.values()) and "" in chosen:
        yield chosen[""]
