"""A template's instances or entries as a table of typed columns, holding only what one viewer may see."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from lore_engine.model.binding import reference_key
from lore_engine.model.claim import BIRTHS, DEATHS, EXISTENCE, ID, LAPSES, Citation
from lore_engine.model.template import ANY_RELATION, WINDOW, Field, MisfitError, Template
from lore_engine.store.rows import Binding
from lore_engine.time.date import UNKNOWN, Date, DateError
from lore_engine.time.window import ALWAYS, Window
from lore_engine.view.clearance import Clearance
from lore_engine.view.view import View

Column = Mapping[int, Sequence[Any]]
"""The values of each row that has any."""
Entry = dict[str, list[str]]


class Ref(NamedTuple):
    key: int
    written: str = ""
    """For a log's reference to something that is not defined."""


class Table(ABC):
    """Columns are fetched when first asked for. It holds no view, so it can outlast the one that filled it."""

    def __init__(self, template: Template, rows: list[int]) -> None:
        self.template = template
        self.rows = rows
        """Oldest first."""
        self._columns: dict[str, Column] = {}

    def column(self, view: View, field: Field) -> Column:
        if field.name not in self._columns:
            self._columns[field.name] = (
                self._any_relation(view) if field.name == ANY_RELATION else self._fetch(view, field)
            )
        return self._columns[field.name]

    def cells(self, view: View, field: Field, rows: Collection[int]) -> Column:
        """Enough of a column for a few rows."""
        return self.column(view, field)

    @abstractmethod
    def citations(self, view: View, rows: Sequence[int]) -> Mapping[int, list[Citation]]: ...

    @abstractmethod
    def _fetch(self, view: View, field: Field) -> Column: ...

    def _any_relation(self, view: View) -> Column:
        open_fields = (
            field for field in self.template.references if view.may_see(self.template, field.min_tier)
        )
        return _gathered(
            (row, ref)
            for field in open_fields
            for row, refs in self.column(view, field).items()
            for ref in refs
        )


class Instances(Table):
    def __init__(self, view: View, template: Template) -> None:
        kinds = [name for name in view.ontology.types if view.ontology.is_a(name, template.type)]
        keys = {key for name in kinds for key in view.columns.of_type(name)}
        super().__init__(template, list(keys))
        ids, windows = self.column(view, Field(ID)), self.column(view, Field(WINDOW, "time_ref"))
        self.rows.sort(key=lambda key: (windows[key][0].outer[0], ids.get(key, ())))

    def cells(self, view: View, field: Field, rows: Collection[int]) -> Column:
        if field.name in self._columns or field.type == "ref" or field.name == WINDOW:
            return self.column(view, field)
        return values_of(view, field, rows)

    def citations(self, view: View, rows: Sequence[int]) -> Mapping[int, list[Citation]]:
        definitions = [] if view.sight.lens.restricted else view.definitions(rows)
        return dict(zip((fact.subject for fact in definitions), view.sources(definitions), strict=True))

    def _fetch(self, view: View, field: Field) -> Column:
        if field.name == WINDOW:
            starts, ends = (self._dates(view, predicates) for predicates in (BIRTHS, DEATHS))
            return {
                key: [Window(starts.get(key), ends.get(key)) if key in starts or key in ends else ALWAYS]
                for key in self.rows
            }
        if field.type == "ref":
            return {
                key: [Ref(other) for other in others] for key, others in partners(view, field.name).items()
            }
        return values_of(view, field, self.rows if field.name in (ID, "name") else None)

    def _dates(self, view: View, predicates: Iterable[str]) -> dict[int, Date]:
        own = self.template.fields
        wanted = (name for name in predicates if not self.template.file or name in own or name == LAPSES)
        columns = (values_of(view, Field(name, "time_ref"), None) for name in wanted)
        return {key: dates[0] for column in columns for key, dates in column.items()}


class Entries(Table):
    """A row is a claim's id, which orders nothing and is never shown."""

    def __init__(self, view: View, template: Template, filed_under: Collection[int] | None) -> None:
        stored = view.columns.entries(template.id, filed_under)
        written = json.loads(f"[{','.join(row[1] for row in stored)}]")
        self._values: dict[int, Entry] = dict(zip((row[0] for row in stored), written, strict=True))
        self._dates = {row[0]: Date(*row[2:]) for row in stored}
        _withhold(view, template, list(zip(self._dates.values(), written, strict=True)))
        names = [field.name for field in template.references]
        texts = {text for name in names for entry in written for text in entry.get(name, ())}
        self._refs = _followed(view, texts)
        rows = list(self._values)
        if hidden := texts - self._refs.keys():
            rows = [
                row
                for row in rows
                if all(hidden.isdisjoint(self._values[row].get(name, ())) for name in names)
            ]
        super().__init__(template, rows)

    def as_written(self, row: int) -> Entry:
        """The fields of an entry that its viewer may see."""
        return {self.template.time: [self._dates[row].label], **self._values[row]}

    def citations(self, view: View, rows: Sequence[int]) -> Mapping[int, list[Citation]]:
        return {row: [citation] for row, citation in view.citations(rows).items()}

    def _fetch(self, view: View, field: Field) -> Column:
        if field.name in (WINDOW, self.template.time):
            return {row: [self._dates[row]] for row in self.rows}
        written = {row: texts for row in self.rows if (texts := self._values[row].get(field.name))}
        read = (
            self._refs
            if field.type == "ref"
            else {text: typed(view, field, text) for text in set().union(*written.values())}
        )
        return {row: [read[text] for text in texts] for row, texts in written.items()}


def table_of(view: View, template: Template, filed_under: frozenset[int] | None = None) -> Table:
    if template.is_log:
        return view.remembered(
            ("log", template.id, filed_under), lambda: Entries(view, template, filed_under)
        )
    return view.remembered(("instances", template.id), lambda: Instances(view, template))


def values_of(view: View, field: Field, among: Collection[int] | None) -> Column:
    rows = sorted(view.columns.values(field.name, among), key=lambda row: (row[3], row[1]))
    if field.name in EXISTENCE:
        return _gathered((row[0], Date(*row[2:])) for row in rows if row[2])
    read = {text: typed(view, field, text) for text in {row[1] for row in rows}}
    return _gathered((row[0], read[row[1]]) for row in rows)


def partners(view: View, relation_name: str) -> Mapping[int, Sequence[int]]:
    """For each entity, those that it has a relation to, at any time."""

    def gather() -> Column:
        relation, inverse = view.ontology.relation(relation_name)
        edges = set(view.columns.edges(relation.name))
        turned = (
            {(target, subject) for subject, target in edges} if inverse or relation.spec.symmetric else set()
        )
        return _gathered(sorted(turned if inverse else edges | turned))

    return view.remembered(("partners", relation_name), gather)


def typed(view: View, field: Field, text: str) -> Any:
    """A value that no longer fits its field stays text."""
    with suppress(MisfitError, DateError):
        if field.type == "any":
            number = Field(field.name, "float").typed(text)
            return int(number) if number.is_integer() else number
        return view.calendar.parse(text) if field.type == "time_ref" else field.typed(text)
    return UNKNOWN._replace(label=text) if field.type == "time_ref" else text


def _gathered(pairs: Iterable[tuple[int, Any]]) -> dict[int, list[Any]]:
    column: dict[int, list[Any]] = {}
    for key, value in pairs:
        if value not in (values := column.setdefault(key, [])):
            values.append(value)
    return column


def _withhold(view: View, template: Template, dated: list[tuple[Date, Entry]]) -> None:
    """An entry is stored whole, so the fields that this viewer may not see are taken out here."""
    held = view.clearance
    for field in (field for field in template.fields.values() if field.min_tier):
        earlier = [entry for date, entry in dated if date.latest <= held.until]
        later = [entry for date, entry in dated if date.latest > held.until]
        for clearance, entries in ((held, earlier), (held.remaining, later)):
            for entry in _closed(view, template, field.min_tier, clearance, entries):
                entry.pop(field.name, None)


def _closed(
    view: View, template: Template, tier: str, clearance: Clearance, entries: list[Entry]
) -> list[Entry]:
    if not view.may_see(template, tier, clearance):
        return entries
    hop = template.field(template.of[0]) if template.of_path else None
    if hop is None or not view.sight.lens.restricted or tier in clearance.anywhere:
        return []
    # The tier is held only within some factions, and so opens only the entries whose path leads to one.
    keys = clearance.groups_with(tier)
    for step in reversed(template.of[1:]):
        keys = {key for key, others in partners(view, step).items() if not keys.isdisjoint(others)}
    refs = _followed(view, {text for entry in entries for text in entry.get(hop.name, ())})
    ours = {text for text, ref in refs.items() if ref.key in keys}
    return [entry for entry in entries if ours.isdisjoint(entry.get(hop.name, ()))]


def _followed(view: View, texts: Collection[str]) -> dict[str, Ref]:
    """What each reference means to this viewer. One that goes to a secret, or through one, is left out."""
    refs = {}
    for text, key, binding in view.columns.bindings([reference_key(view.setting.id, text) for text in texts]):
        seen = [entity.key for entity in view.cast.matching(text)] if view.sight.lens.restricted else None
        if binding == Binding.PLACEHOLDER or (
            binding == Binding.AMBIGUOUS and (seen is None or len(seen) > 1)
        ):
            refs[text] = Ref(key, text)
        elif seen is None or key in seen:
            refs[text] = Ref(key)
    return refs
