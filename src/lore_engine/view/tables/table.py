"""A table of typed columns, holding only what one viewer may see."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from lore_engine.model.claim import EXISTENCE, Citation
from lore_engine.model.template import ANY_RELATION, Field, MisfitError, Template
from lore_engine.templates.parameters import field_of
from lore_engine.time.date import UNKNOWN, Date, DateError
from lore_engine.time.window import Window
from lore_engine.view.kin_facts import stated_links
from lore_engine.view.view import View

Column = dict[int, tuple[Any, ...]]
"""The values of each row that has any."""


class Ref(NamedTuple):
    """A cell that refers to an entity."""

    key: int
    written: str = ""
    """For a log's reference to something that is not defined."""


class Table(ABC):
    """A template's instances or entries. Its methods take the `View`, so it can be cached between calls."""

    def __init__(self, template: Template, rows: list[int]) -> None:
        self.template = template
        self.rows = rows
        """Oldest first."""
        self._columns: dict[str, tuple[Field, Column]] = {}

    def column(self, view: View, field: Field) -> Column:
        if field.name not in self._columns:
            self._columns[field.name] = field, self._read(view, field, None)
        return self._columns[field.name][1]

    def cells(self, view: View, field: Field, rows: Collection[int]) -> Column:
        """Returns a column that covers at least a few given rows."""
        return self.column(view, field) if field.name in self._columns else self._read(view, field, rows)

    def covering(self, view: View, field: Field, rows: Collection[int]) -> Column:
        """Like `cells`, for the rows that a query has kept so far, which may be many."""
        return self.column(view, field)

    @abstractmethod
    def citations(self, view: View, rows: Sequence[int]) -> Mapping[int, list[Citation]]: ...

    @abstractmethod
    def _fetch(self, view: View, field: Field, rows: Collection[int] | None) -> Column:
        """Reads a column for these rows, or for all."""

    def _read(self, view: View, field: Field, rows: Collection[int] | None) -> Column:
        if field.path:
            return _along(view, self._read(view, field_of(self.template, field.path[0]), rows), field)
        if field.name != ANY_RELATION:
            return self._fetch(view, field, rows)
        open_fields = (one for one in self.template.references if view.may_see(self.template, one.min_tier))
        columns = (self.column(view, one) for one in open_fields)
        return _gathered((row, ref) for column in columns for row, refs in column.items() for ref in refs)


def values_of(view: View, field: Field, among: Collection[int] | None) -> Column:
    """Returns a property's column for these entities, or for all that have it."""
    rows = list(view.columns.values(field.name, among))
    if field.name in EXISTENCE:
        return _gathered((row[0], Date(*row[2:])) for row in sorted(rows, key=_by_date) if row[2])
    cells = {text: (typed(view, field, text),) for text in {row[1] for row in rows}}
    column: Column = {row[0]: cells[row[1]] for row in rows}
    if len(column) == len(rows):
        return column
    return _gathered((row[0], *cells[row[1]]) for row in sorted(rows, key=_by_date))


def _by_date(row: tuple[Any, ...]) -> tuple[Any, ...]:
    """Orders the values of one entity: by when each began, and then by its text."""
    return Window(Date(*row[2:])).order[0], row[1]


def partners(view: View, relation_name: str, among: Collection[int] | None = None) -> Column:
    """Returns, for these entities or for all, the keys that each has a relation to at any time."""

    def gather() -> Column:
        relation, inverse = view.ontology.relation(relation_name)
        if relation.genders:
            edges = ((fact.subject, fact.object) for fact in stated_links(view, None, relation, None))
            turned = ((b, a) if inverse else (a, b) for a, b in edges)
            return _gathered(sorted(edge for edge in turned if among is None or edge[0] in among))
        ways = (False, True) if relation.spec.symmetric else (inverse,)
        return _gathered(
            sorted(edge for way in ways for edge in view.columns.edges(relation.name, way, among))
        )

    return view.cached(("partners", relation_name), gather) if among is None else gather()


def typed(view: View, field: Field, text: str) -> Any:
    """Converts text to its field's type. A value that no longer fits stays text."""
    try:
        if field.type == "any":
            number = Field(field.name, "float").typed(text)
            return int(number) if number.is_integer() else number
        if field.type == "time_ref":
            return (view.story.exists and view.story.stated(text)) or view.calendar.parse(text)
        return field.typed(text)
    except (MisfitError, DateError):
        return UNKNOWN._replace(label=text) if field.type == "time_ref" else text


def _along(view: View, start: Column, field: Field) -> Column:
    """Returns what lies at the end of a path from each row. An entity reached twice counts once."""
    ends = {row: {ref.key for ref in refs} for row, refs in start.items()}
    for step in field.path[1:] if field.type == "ref" else field.path[1:-1]:
        onward = partners(view, step, set().union(*ends.values()))
        ends = {row: {other for key in keys for other in onward.get(key, ())} for row, keys in ends.items()}
    everyone: set[int] = set().union(*ends.values())
    found: Column = (
        {key: (Ref(key),) for key in everyone}
        if field.type == "ref"
        else values_of(view, Field(field.path[-1], "any"), everyone)
    )
    cells = {
        row: tuple(value for key in sorted(keys) for value in found.get(key, ()))
        for row, keys in ends.items()
    }
    return {row: values for row, values in cells.items() if values}


def _gathered(pairs: Iterable[tuple[int, Any]]) -> Column:
    column: Column = {}
    more: dict[int, list[Any]] = {}
    for key, value in pairs:
        if key in column:
            more.setdefault(key, []).append(value)
        else:
            column[key] = (value,)
    return column | {key: tuple(dict.fromkeys([*column[key], *values])) for key, values in more.items()}
