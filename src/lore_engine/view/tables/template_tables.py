"""The two kinds of `Table`: a template's instances, and a log's entries."""

import json
from bisect import insort
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import filterfalse
from typing import Any, Self

from lore_engine.model.binding import reference_key
from lore_engine.model.claim import BIRTHS, DEATHS, ID, LAPSES, NAME, Citation
from lore_engine.model.template import WINDOW, Field, Template
from lore_engine.store.rows import Binding
from lore_engine.time.date import Date
from lore_engine.time.window import ALWAYS, Window
from lore_engine.view.lasting import replaced
from lore_engine.view.secrecy.clearance import Clearance
from lore_engine.view.story.chronology import EVENT_DATES
from lore_engine.view.tables.table import Column, Ref, Table, partners, typed, values_of
from lore_engine.view.view import View

Places = dict[int, tuple[Any, ...]]
"""Each row's sort key."""
Entry = dict[str, list[str]]
_FEW = 2000
"""Up to this many entries, converting their values for each query is quicker than caching the whole column."""


class InstanceTable(Table):
    """A template's instances. A row is an entity's key. After a write, only changed rows are read again."""

    def __init__(self, template: Template, rows: list[int], places: Places) -> None:
        super().__init__(template, rows)
        self._places = places

    @classmethod
    def read(cls, view: View, template: Template) -> Self:
        places = _places(view, _members(view, template, None), _windows(view, template, None))
        return cls(template, sorted(places, key=places.__getitem__), places)

    def following(self, view: View, touched: set[int]) -> Self:
        """Returns an updated copy, since a call that began before the write may still be reading this table."""
        members = _members(view, self.template, touched)
        moved = _places(view, members, _windows(view, self.template, members))
        places = replaced(self._places, touched, moved)
        rows = list(filterfalse(touched.__contains__, self.rows))
        for key in members:
            insort(rows, key, key=places.__getitem__)
        table = type(self)(self.template, rows, places)
        for name, (field, column) in self._columns.copy().items():
            # Whether a link shows depends on its far end too, so relations and paths are read afresh.
            if not (field.type == "ref" or field.path):
                table._columns[name] = field, replaced(column, touched, table._fetch(view, field, members))
        return table

    def citations(self, view: View, rows: Sequence[int]) -> Mapping[int, list[Citation]]:
        definitions = [] if view.visibility.mode.restricted else view.definitions(rows)
        return dict(zip((fact.subject for fact in definitions), view.sources(definitions), strict=True))

    def _fetch(self, view: View, field: Field, rows: Collection[int] | None) -> Column:
        if field.name == WINDOW:
            windows = _windows(view, self.template, rows)
            return {key: (windows.get(key, ALWAYS),) for key in (self.rows if rows is None else rows)}
        if field.type == "ref":
            return {key: tuple(map(Ref, others)) for key, others in partners(view, field.name, rows).items()}
        # Every entity of the world has an id and a name.
        return values_of(view, field, self.rows if rows is None and field.name in (ID, NAME) else rows)


def _members(view: View, template: Template, among: Collection[int] | None) -> set[int]:
    kinds = (name for name in view.ontology.types if view.ontology.is_a(name, template.type))
    return {key for name in kinds for key in view.columns.of_type(name, among)}


def _places(view: View, keys: Collection[int], windows: Mapping[int, Window]) -> Places:
    ids, undated = values_of(view, Field(ID), keys), ALWAYS.order[0]
    starts = {key: window.order[0] for key, window in windows.items()}
    return {key: (starts.get(key, undated), *ids.get(key, ())) for key in keys}


def _windows(view: View, template: Template, among: Collection[int] | None) -> dict[int, Window]:
    def dates(predicates: Iterable[str]) -> dict[int, Date]:
        wanted = (name for name in predicates if not template.file or name in (*template.fields, LAPSES))
        columns = (values_of(view, Field(name, "time_ref"), among) for name in wanted)
        return {key: found[0] for column in columns for key, found in column.items()}

    starts, ends = dates(BIRTHS), dates(DEATHS)
    return {key: Window(starts.get(key), ends.get(key)) for key in starts.keys() | ends.keys()}


class LogTable(Table):
    """The entries of a log template. Rows are known by claim id, which is internal and gives no order."""

    def __init__(self, view: View, template: Template, filed_under: Collection[int] | None) -> None:
        stored = view.columns.entries(template.id, filed_under)
        written = json.loads(f"[{','.join(row[1] for row in stored)}]")
        self._values: dict[int, Entry] = dict(zip((row[0] for row in stored), written, strict=True))
        self._dates = {row[0]: Date(*row[2:]) for row in stored}
        if view.story.exists:
            _show_moments(view, template, written)
        for row, fields in view.columns.withheld_fields.items():
            for field in fields if row in self._values else ():
                self._values[row].pop(field, None)
        _withhold(view, template, list(zip(self._dates.values(), written, strict=True)))
        names = [field.name for field in template.references]
        texts = {text for name in names for entry in written for text in entry.get(name, ())}
        self._refs = _followed(view, texts)
        rows = list(self._values)
        if hidden := texts - self._refs.keys():
            values = self._values
            rows = [
                row for row in rows if all(hidden.isdisjoint(values[row].get(name, ())) for name in names)
            ]
        super().__init__(template, rows)

    def as_written(self, row: int) -> Entry:
        """Returns the fields of an entry that the viewer may see."""
        return {self.template.time: [self._dates[row].label], **self._values[row]}

    def covering(self, view: View, field: Field, rows: Collection[int]) -> Column:
        return self.cells(view, field, rows) if len(rows) <= _FEW else self.column(view, field)

    def citations(self, view: View, rows: Sequence[int]) -> Mapping[int, list[Citation]]:
        return {row: [citation] for row, citation in view.citations(rows).items()}

    def _fetch(self, view: View, field: Field, rows: Collection[int] | None) -> Column:
        rows = self.rows if rows is None else rows
        if field.name in (WINDOW, self.template.time):
            return {row: (self._dates[row],) for row in rows}
        read = self._refs.__getitem__ if field.type == "ref" else cache(partial(typed, view, field))
        values, name = self._values, field.name
        return {row: tuple(map(read, texts)) for row in rows if (texts := values[row].get(name))}


def _show_moments(view: View, template: Template, entries: list[Entry]) -> None:
    """Puts the moments among the entries' other dates as this viewer is to see them."""
    for name in (field.name for field in template.fields.values() if field.type == "time_ref"):
        for entry in (entry for entry in entries if name in entry):
            entry[name] = [view.story.reword(EVENT_DATES[0], text) for text in entry[name]]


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
    if hop is None or not view.visibility.mode.restricted or tier in clearance.anywhere:
        return []
    # The tier is held only within some factions, and so opens only the entries whose path leads to one.
    keys = clearance.groups_with(tier)
    for step in reversed(template.of[1:]):
        keys = {key for key, others in partners(view, step).items() if not keys.isdisjoint(others)}
    refs = _followed(view, {text for entry in entries for text in entry.get(hop.name, ())})
    ours = {text for text, ref in refs.items() if ref.key in keys}
    return [entry for entry in entries if ours.isdisjoint(entry.get(hop.name, ()))]


def _followed(view: View, texts: Collection[str]) -> dict[str, Ref]:
    """Resolves references for this viewer, leaving out any that leads to or through a secret."""
    refs, restricted = {}, view.visibility.mode.restricted
    for text, key, binding in view.columns.bindings([reference_key(view.setting.id, text) for text in texts]):
        seen = [entity.key for entity in view.entities.matching(text)] if restricted else None
        is_ambiguous = binding == Binding.AMBIGUOUS and (seen is None or len(seen) > 1)
        if binding == Binding.PLACEHOLDER or is_ambiguous:
            refs[text] = Ref(key, text)
        elif seen is None or key in seen:
            refs[text] = Ref(key)
    return refs


def table_of(view: View, template: Template, filed_under: frozenset[int] | None = None) -> Table:
    """Returns a template's cached table. `filed_under` keeps the log entries whose first reference is among them."""
    if template.is_log:
        return view.cached(("log", template.id, filed_under), lambda: LogTable(view, template, filed_under))
    return view.cached_across_writes(
        ("instances", template.id),
        lambda: InstanceTable.read(view, template),
        lambda earlier, touched: earlier.following(view, touched),
        # A write may move the moments in rows that it does not touch.
        basis=(view.calendar.now, view.has_moments() and view.columns.generation()),
    )
