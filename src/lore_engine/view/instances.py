"""A template's instances as a table, which follows writes without being read again."""

from bisect import insort
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import filterfalse
from typing import Any, Self

from lore_engine.model.claim import BIRTHS, DEATHS, ID, LAPSES, NAME, Citation
from lore_engine.model.template import WINDOW, Field, Template
from lore_engine.time.date import Date
from lore_engine.time.window import ALWAYS, Window
from lore_engine.view.table import Column, Ref, Table, partners, values_of
from lore_engine.view.view import View

Places = dict[int, tuple[Any, ...]]
"""What each row is put in order by."""


class Instances(Table):
    """A row is an entity's key."""

    def __init__(self, template: Template, rows: list[int], places: Places) -> None:
        super().__init__(template, rows)
        self._places = places

    @classmethod
    def read(cls, view: View, template: Template) -> Self:
        places = _places(view, _members(view, template, None), _windows(view, template, None))
        return cls(template, sorted(places, key=places.__getitem__), places)

    def following(self, view: View, touched: set[int]) -> Self:
        """A new table, since a call that began before the write may still be reading this one."""
        members = _members(view, self.template, touched)
        moved = _places(view, members, _windows(view, self.template, members))
        places = _replaced(self._places, touched, moved)
        rows = list(filterfalse(touched.__contains__, self.rows))
        for key in members:
            insort(rows, key, key=places.__getitem__)
        table = type(self)(self.template, rows, places)
        for name, (field, column) in self._columns.copy().items():
            # Whether a link shows depends on its far end too, so relations and paths are read afresh.
            if not (field.type == "ref" or field.path):
                table._columns[name] = field, _replaced(column, touched, table._fetch(view, field, members))
        return table

    def citations(self, view: View, rows: Sequence[int]) -> Mapping[int, list[Citation]]:
        definitions = [] if view.sight.lens.restricted else view.definitions(rows)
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
    ids, undated = values_of(view, Field(ID), keys), ALWAYS.outer[0]
    starts = {key: window.outer[0] for key, window in windows.items()}
    return {key: (starts.get(key, undated), *ids.get(key, ())) for key in keys}


def _windows(view: View, template: Template, among: Collection[int] | None) -> dict[int, Window]:
    def dates(predicates: Iterable[str]) -> dict[int, Date]:
        wanted = (name for name in predicates if not template.file or name in (*template.fields, LAPSES))
        columns = (values_of(view, Field(name, "time_ref"), among) for name in wanted)
        return {key: found[0] for column in columns for key, found in column.items()}

    starts, ends = dates(BIRTHS), dates(DEATHS)
    return {key: Window(starts.get(key), ends.get(key)) for key in starts.keys() | ends.keys()}


def _replaced(column: Column, touched: set[int], fresh: Column) -> Column:
    column = column.copy()
    for key in touched:
        column.pop(key, None)
    column.update(fresh)
    return column
