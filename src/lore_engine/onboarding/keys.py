"""Proposes what the keys of notes mean: relations, dates, endings, secrecy, or not lore."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from lore_engine.formats.notes.inline import is_picture
from lore_engine.formats.notes.note import TAG_KEYS, Field, name_of
from lore_engine.formats.notes.properties import predicate_of
from lore_engine.formats.notes.structure.labels import names_aliases
from lore_engine.formats.secrecy.marks import has_secret_word
from lore_engine.model.claim import ID, NAME, TOLD, TYPE
from lore_engine.model.names import slug, snake
from lore_engine.model.status import ENDINGS, STATUS, is_status_key
from lore_engine.onboarding.entry import Entry, counted
from lore_engine.onboarding.key_meanings import is_unheard_of, label_meanings
from lore_engine.onboarding.relations import FieldRelations, TextRelations, Uses, written
from lore_engine.onboarding.scan import FolderScan, NoteInfo, fields_by_key
from lore_engine.onboarding.secrets import hiding_values
from lore_engine.onboarding.vocabulary import WORDS, Meaning, norm

_OWN_KEYS = (ID, TOLD, "setting_id", "relations", *TAG_KEYS)
_FEWEST_NOTES, _LONGEST_VALUE = 3, 150


class KeyProposal(NamedTuple):
    """The proposed meanings of keys, grouped by kind: relations, dates, endings, secrecy, or not lore."""

    entries: dict[str, list[Entry]]
    unknown: Counter[str]
    """Keys that link to notes, and mean no known relation."""
    dates: dict[str, list[tuple[str, str]]]
    """For each note, the dates that will be read, with their properties."""


def propose_keys(scan: FolderScan, types: Mapping[str, str], taken: Sequence[Entry]) -> KeyProposal:
    reader = _KeyReader(scan, types)
    by_key = fields_by_key(scan.notes)
    seen = {snake(key) for key in by_key}
    by_key |= {key: [] for name, key in reader.text.spellings.items() if name not in seen}
    for key, uses in by_key.items():
        if snake(key) == TYPE or not uses:
            reader.meanings(key, _parted(uses)[1])
        elif snake(key) not in TAG_KEYS and all(entry.key != key for entry in taken):
            reader.read(key, uses)
    return reader.found


def _parted(uses: Uses) -> tuple[Uses, Uses]:
    """Returns the uses of a key as a field, and those as a label."""
    return [use for use in uses if not use[1].label_form], [use for use in uses if use[1].label_form]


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
        self._fields, self.text = FieldRelations(scan.notes, types), TextRelations(scan, types)
        found = (entry for note in scan.notes for entry in note.entries)
        self._in_text = {
            snake(text) for one in found for text in (one.label, *(over.text for over in one.over))
        }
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
        elif not (self._hiding(key, _parted(uses)[0]) or self._ending(key, uses) or self._date(key, uses)):
            self.meanings(key, uses)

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
                status = next(word for word, ending in ENDINGS.items() if ending == meaning.property).title()
                own = snake(key) if all(field.label_form for _, field in uses) else key
                kept = {value: {own: value} if is_status_key(key) else {STATUS: status} for value in values}
                said = {value: {meaning.property: "unknown"} | kept[value] for value in values}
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

    def meanings(self, key: str, uses: Uses) -> None:
        """Proposes a key's relations and its property. It may mean one thing as a field, and another in text."""
        fields, labels = _parted(uses)
        in_fields, meant = self._in_fields(key, fields)
        in_text = (
            written(chosen, not any(one.on for one in label_meanings(key)))
            if (chosen := self.text.chosen(key))
            else []
        )
        paths = {note.path for note, _ in meant} | self.text.paths.get(snake(key), set())
        if name := self._property(key, labels):
            in_text.append({"property": name})
            paths.update(note.path for note, _ in labels)
        if in_fields != in_text and fields:
            in_text = [one | {"in": "text"} for one in in_text]
        if in_fields != in_text and snake(key) in self._in_text:
            in_fields = [one | {"in": "fields"} for one in in_fields]
        meanings = in_fields if in_fields == in_text else in_fields + in_text
        if meanings:
            kind = "relations" if any("relation" in one for one in meanings) else "properties"
            words = [next(iter(one.values())) if len(one) == 1 else one for one in meanings]
            self.found.entries[kind].append(Entry(key, _one_or_list(words), counted(len(paths))))

    def _in_fields(self, key: str, uses: Uses) -> tuple[list[dict[str, Any]], Uses]:
        """Returns a key's relations as a field, and the fields that they hold for."""
        # A `title` may repeat the note's name, and a party's note may name its `party`.
        uses = [use for use in uses if slug(use[1].values[0].text) != slug(name_of(use[0].path))]
        if not self._fields.names_notes(uses):
            return [], []
        chosen, meant = self._fields.choose(key, uses), []
        for note, field in uses:
            if chosen[self._types.get(note.path, "")]:
                meant.append((note, field))
            elif field.values[0].is_only_links:
                self.found.unknown[key] += 1
        dates = dict(sorted(self._dating_keys(key).items()))
        return [one | dates for one in written(chosen, is_open_ended=True)] if meant else [], meant

    def _property(self, key: str, labels: Uses) -> str:
        """Returns a label's property, if it is a known one, in an infobox, in common use, or before a name."""
        if not labels or has_secret_word(key) or snake(key) in _OWN_KEYS:
            return ""
        is_boxed = any(field.label_form == "box" for _, field in labels)
        if names_aliases(key) or norm(key) in WORDS.names or (is_boxed and snake(key) == NAME):
            return "aliases" if names_aliases(key) else NAME
        if snake(key) == TYPE or norm(key) in WORDS.properties:
            return snake(key)
        if is_unheard_of(key) and predicate_of(key) == key and self._fields.names_notes(labels):
            return snake(key)  # What `Understudy: [[Pim]]` means is unknown, but not what it says.
        is_common = len({note.path for note, field in labels if field.label_form == "line"}) >= _FEWEST_NOTES
        is_brief = _mostly(labels, lambda text: len(text) <= _LONGEST_VALUE)
        is_reserved = predicate_of(key) != key or any(field.values[0].is_only_links for _, field in labels)
        return snake(key) if (is_boxed or is_common) and is_brief and not is_reserved else ""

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
