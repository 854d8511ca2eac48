"""What the fields and labelled values of a note mean under lore.yaml: its type, properties and relations."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial

from lore_engine.formats.notes.meanings import meaning_of, meanings_of, stood_for
from lore_engine.formats.notes.neighbours import Neighbours
from lore_engine.formats.notes.note import TAG_KEYS, Field, Note, Value
from lore_engine.formats.notes.note_types import status_of, type_patterns
from lore_engine.formats.notes.properties import Properties, predicate_of
from lore_engine.formats.notes.secrecy import is_switch, secrecy_under
from lore_engine.formats.notes.structure.entries import Entry, entries_of
from lore_engine.formats.notes.structure.labels import as_property, labels_of, without_repeats
from lore_engine.formats.notes.timelines.note_dates import NoteDates
from lore_engine.formats.secrecy.marks import SECRET
from lore_engine.formats.yaml.nodes import Node
from lore_engine.model.claim import ID, TYPE, Claim, Terms
from lore_engine.model.config import Config
from lore_engine.model.config_sections import KeySpec
from lore_engine.model.names import snake
from lore_engine.model.secrecy import EVERYBODY, Audience
from lore_engine.time.calendar import Calendar

SETTING_KEY = "setting_id"


class NoteFields:
    """The fields of one note. `entries` are the labelled lines and list items in its body."""

    def __init__(
        self, note: Note, path: str, config: Config, neighbours: Neighbours, dated: Container[int]
    ) -> None:
        """`dated` are the lines of its dated entries, which tell of an event and not of what the note is."""
        self._dated = dated
        self._note, self._path, self._config, self._neighbours = note, path, config, neighbours
        self._folder, self._secrecy = path.rpartition("/")[0], secrecy_under(config)
        self.entries: list[Entry] = []
        if config.spec.notes.keys or config.spec.notes.types:
            self.entries = entries_of(note, lambda scope: not self._secrecy.of_scope(scope))
        self._take([*note.fields, *labels_of(self.entries)])

    def _take(self, fields: Sequence[Field]) -> None:
        """Keeps the fields, and the labelled values that lore.yaml gives a meaning and no field gives already."""
        self._note = self._note._replace(fields=[field for field in fields if not field.label_form])
        self._every_label = [field for field in fields if field.label_form]
        meant = (label for label in self._every_label if meanings_of(label.key, self._config, "text"))
        self._labels = without_repeats(
            self._note.fields,
            list(meant),
            lambda field: snake(predicate_of(self._meaning(field, "").property or field.key)),
            lambda field: self._secrecy.of_field(field.key, field.scope),
        )

    def add_implied(self, note_type: str, is_dated: bool, calendar: Calendar) -> Field | None:
        """Adds the note's status and its start to its fields. Returns any date that is no start."""
        statuses = self._config.spec.notes.statuses
        if not (is_dated or statuses):
            return None
        shown, hidden, date = list[Field](), list[Field](), None
        for field in (*self._note.fields, *self._every_label):
            (hidden if self._secrecy.of_field(field.key, field.scope) else shown).append(field)
        shown += status_of(self._path, self._note._replace(fields=shown), statuses)
        if is_dated:
            shown, date = NoteDates(self._note.name, note_type, self._config, calendar).among(shown)
        self._take(sorted([*shown, *hidden], key=lambda field: field.line))
        return date

    def type(self) -> str:
        """Prefers the note's own `type` if the ontology has it, then the mapped type, then any other own type."""
        tags = [
            tag
            for tag, line, scope in self._note.tagged
            if not (line in self._dated or self._secrecy.of_field("tags", scope))
        ]
        own = [
            value.text
            for field, meaning, audience in self._meant("")
            if snake(meaning.property or field.key) == TYPE and not (audience or meaning.relation)
            for value in field.values
            if value.line not in self._dated
        ]
        declared = filter(self._config.ontology.declares, own)
        fields = (
            field
            for field in (*self._note.fields, *self._every_label)
            if not (field.line in self._dated or self._secrecy.of_field(field.key, field.scope))
        )
        mapped = type_patterns(self._config).type_of(self._path, tags, fields)
        return next(declared, "") or mapped or next(iter(own), "")

    def claims(
        self, note_type: str, properties: Properties, terms_for: Callable[[Audience], Terms]
    ) -> Iterator[Claim]:
        meant = [(*one, self._dates_of(*one)) for one in self._meant(note_type)]
        used_as_dates = {id(date.node) for *_, dates in meant for date in dates if date}
        for field, meaning, audience, dates in meant:
            if id(field.node) in used_as_dates:
                continue
            key, terms = snake(meaning.property or field.key), terms_for(audience)
            if key == TYPE and not meaning.relation:  # What did not become the type is still worth knowing.
                others = [value for value in field.values if value.text != note_type]
                yield from properties.claims(field._replace(values=others), KeySpec(property="kind"), terms)
            elif any(dates):
                start, end = (date.values[0].text if date else "" for date in dates)
                for claim in properties.claims(field, meaning, terms):
                    yield claim._replace(valid_from=start, valid_until=end) if claim.terms.relation else claim
            elif key not in (ID, SETTING_KEY, *TAG_KEYS):
                yield from properties.claims(field, meaning, terms)

    def _dates_of(self, field: Field, meaning: KeySpec, audience: Audience) -> list[Field | None]:
        """Returns the fields that say when a relation began and ended, unless they are more secret than it."""
        if not (meaning.valid_from or meaning.valid_until):
            return []
        if len(field.values) != 1 or len(field.values[0].links) > 1:  # Whose dates they are cannot be told.
            return []
        dates = {
            snake(other.key): other
            for other in self._note.fields
            if len(other.values) == 1
            and self._secrecy.of_field(other.key, other.scope) in (EVERYBODY, audience)
        }
        return [dates.get(snake(key)) if key else None for key in (meaning.valid_from, meaning.valid_until)]

    def _meant(self, note_type: str) -> Iterator[tuple[Field, KeySpec, Audience]]:
        """The fields that are lore, with each of a key's `values` turned into what it stands for."""
        for field, meaning in self._with_meanings(note_type):
            if meaning.ignore or meaning.property == SECRET or is_switch(field):
                continue
            audience, plain = self._secrecy.of_field(field.key, field.scope), []
            for value in field.values:
                said = stood_for(value.text, meaning)
                if said is None:
                    plain.append(value)
                for key, text in (said or {}).items():
                    if key != SECRET and not self._states(key, field):
                        implied = Field(
                            key, [Value(text, (), value.line)], value.line, Node(text, value.line)
                        )
                        yield implied, KeySpec(), audience
            yield field._replace(values=plain), meaning, audience

    def _with_meanings(self, note_type: str) -> Iterator[tuple[Field, KeySpec]]:
        """Yields each field with its meaning: once for each value, if that depends on the value's type."""
        for field in self._note.fields:
            if note_type and any(one.to for one in meanings_of(field.key, self._config)):
                for value in _one_link_each(field.values):
                    yield field._replace(values=[value]), self._meaning(field, note_type, value)
            else:
                yield field, self._meaning(field, note_type)
        for label in self._labels:
            if found := as_property(label, self._meaning(label, note_type), note_type, self._config.ontology):
                yield found

    def _meaning(self, field: Field, note_type: str, value: Value | None = None) -> KeySpec:
        target = partial(self._type_of, value) if value else str
        return meaning_of(
            field.key, note_type, self._config, target, "text" if field.label_form else "fields"
        )

    def _type_of(self, value: Value) -> str:
        return self._neighbours.type_of((value.links or [value.text])[0], self._folder) or ""

    def _states(self, key: str, beside: Field) -> bool:
        """Whether another field gives the key outright, as a death date does beside `condition: Dead`."""
        return any(
            predicate_of(self._meaning(field, "").property or field.key) == predicate_of(key)
            for field in (*self._note.fields, *self._labels)
            if field.values
            and (field.key, field.line) != (beside.key, beside.line)
            and not self._secrecy.of_field(field.key, field.scope)
        )


def _one_link_each(values: Sequence[Value]) -> Iterator[Value]:
    for value in values:
        is_several = value.is_only_links and value.links[1:]
        yield from (value._replace(links=(link,)) for link in value.links) if is_several else [value]
