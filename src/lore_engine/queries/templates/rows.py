"""Filtering, sorting and rendering the rows of a template's table."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import compress
from typing import Any

from lore_engine.model.binding import entity_key
from lore_engine.model.claim import ID, NAME
from lore_engine.model.names import slug
from lore_engine.model.problem import BadValueError, RestrictedError
from lore_engine.model.template import OR, Condition, Field, MisfitError
from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.templates.parameters import reached
from lore_engine.time.date import Date
from lore_engine.time.instant import NEVER_AFTER, NEVER_BEFORE, Moment
from lore_engine.time.window import Verdict, Window
from lore_engine.view import kin_facts
from lore_engine.view.finding import span
from lore_engine.view.tables.table import Column, Ref, Table, partners, typed, values_of
from lore_engine.view.view import View

Test = Callable[[Any], bool]

_COMPARISONS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_MOST_VALUES = 50
"""Cap: Values of one field that a template's tool shows."""
_LONGEST_TEXT = 2000
"""Cap: Characters of a text field that a template's tool shows."""


def open_field(view: View, table: Table, name: str) -> Field:
    """Returns a field, or raises if the viewer may not use it. The template decides that, never the data."""
    try:
        field = reached(table.template, name)
    except MisfitError as error:
        raise BadValueError(str(error)) from None
    if not view.may_see(table.template, field.min_tier):
        raise RestrictedError(field.name, field.min_tier)
    return field


def key_for(view: View, name: str) -> int:
    """Returns a name's entity key. An unknown name gets a placeholder's key, which a log may refer to."""
    entity = view.entities.meant(name)
    return entity.key if entity else entity_key(view.setting.id, slug(name))


def texts_of(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [str(one).lower() if isinstance(one, bool) else str(one).strip() for one in values]


def matching(
    view: View, table: Table, rows: Sequence[int], where: Iterable[Condition], asker: View
) -> Sequence[int]:
    """Returns the rows that meet all conditions. Names are read as `asker` knows them, even if `view` sees more."""
    for path, how, value in where:
        if how == OR:
            met = set().union(*(matching(view, table, rows, choice, asker) for choice in value))
            rows = list(filter(met.__contains__, rows))
            continue
        field = open_field(view, table, path[0])
        column = table.covering(view, field, rows)
        wanted = how != "not" and not (how == "exists" and texts_of(value) in (["false"], ["no"]))
        test = (
            _test(asker, field, how, value) if len(path) == 1 else _along(view, asker, path[1:], how, value)
        )
        rows = _kept(column, rows, test, wanted)
    return rows


def _kept(column: Column, rows: Sequence[int], test: Test, wanted: bool) -> list[int]:
    # Rows are many and their values few, so each is judged once.
    cells = list(map(column.get, rows))
    passing = {cell for cell in set(cells) if any(map(test, cell or ())) == wanted}
    return list(compress(rows, map(passing.__contains__, cells)))


def _along(view: View, asker: View, path: Sequence[str], how: str, value: Any) -> Test:
    """Works back from the end of a path to the entities at its start."""
    *steps, last = path
    if not (last.isupper() or view.ontology.relation(last)[0].declared):
        field = Field(last, "any")
        test = _test(asker, field, how, value)
        keys = {key for key, values in values_of(view, field, None).items() if any(map(test, values))}
    elif how == "exists":
        keys = set(partners(view, last))
    else:
        steps, keys = list(path), {key_for(asker, name) for name in texts_of(value)}
    for step in reversed(steps):
        keys = view.cached(("before", step, frozenset(keys)), partial(_before, view, step, keys))
    return lambda ref: ref.key in keys


def _before(view: View, step: str, targets: set[int]) -> set[int]:
    relation, inverse = view.ontology.relation(step)
    if relation.genders:
        ends = ((key, None) if inverse else (None, key) for key in targets)
        facts = (
            fact for subject, target in ends for fact in kin_facts.links(view, subject, relation, target)
        )
        return {fact.object if inverse else fact.subject for fact in facts}
    if inverse or relation.spec.symmetric:
        return {fact.other(key) for key in targets for fact in view.links(key, relation)}
    return {fact.subject for fact in view.links_to(targets, [relation], None)}


def _test(view: View, field: Field, how: str, value: Any) -> Test:
    if isinstance(value, Date):
        return _on_time(how, value)
    texts = texts_of(value)
    if how == "exists":
        return lambda _: True
    if field.type == "ref":
        keys = {key_for(view, name) for name in texts}
        return lambda ref: ref.key in keys
    if field.type == "time_ref" or how in ("since", "until"):
        tests = [_on_time(how, view.date(text)) for text in texts]
        return tests[0] if len(tests) == 1 else lambda cell: any(test(cell) for test in tests)
    if how == "contains":
        return lambda cell: any(slug(text) in slug(texts_of(cell)[0]) for text in texts)
    try:
        wanted = [field.typed(text) if field.type != "any" else typed(view, field, text) for text in texts]
    except MisfitError as error:
        raise BadValueError(str(error)) from None
    if compare := _COMPARISONS.get(how):
        if not all(map(is_number, wanted)):
            raise BadValueError(f"`{how}` compares `{field.name}` with a number")
        bound = max(wanted) if how in ("gt", "gte") else min(wanted)
        return lambda cell: is_number(cell) and compare(cell, bound)
    same = set(map(_folded, wanted))
    return lambda cell: _folded(cell) in same


def _on_time(how: str, date: Date) -> Test:
    """Returns a test that passes whatever may fall in the period, as well as what must."""
    limits = {
        "since": (date.first, NEVER_AFTER),
        "gte": (date.first, NEVER_AFTER),
        "gt": (date.last.beside(True), NEVER_AFTER),
        "until": (NEVER_BEFORE, date.last),
        "lte": (NEVER_BEFORE, date.last),
        "lt": (NEVER_BEFORE, date.first.beside(False)),
    }
    period = Date.of("", Moment(*limits.get(how, (date.first, date.last))))
    period = period if date.moment else period._replace(moment=None)

    def test(cell: Any) -> bool:
        if isinstance(cell, Date):
            return cell.may_meet(period)
        return isinstance(cell, Window) and cell.verdict(period) is not Verdict.NO

    return test


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _folded(value: Any) -> Any:
    return slug(value) if isinstance(value, str) else value


def in_order(view: View, table: Table, rows: Sequence[int], keys: Sequence[str]) -> Sequence[int]:
    """Sorts rows by some fields. Rows that lack a value come last in either direction."""
    for key in reversed(keys):
        field = open_field(view, table, key.removeprefix("-"))
        column = table.covering(view, field, rows)
        cells = list(map(column.get, rows))
        values = sorted({cell[0] for cell in set(cells) if cell}, key=partial(rank, view, field))
        way = -1 if key.startswith("-") else 1
        place_of = {value: way * place for place, value in enumerate(values)}
        places = [place_of[cell[0]] if cell else len(values) for cell in cells]
        rows = [rows[index] for index in sorted(range(len(rows)), key=places.__getitem__)]
    return rows


def rank(view: View, field: Field, value: Any) -> tuple[int, Any, str]:
    """Returns a cell's sort key: numbers, dates and enums in their own order, then the rest by name."""
    if is_number(value):
        return 0, value, ""
    if isinstance(value, Window):
        return 0, value.order[0], span(value) if value.has_moment else repr(value)
    if isinstance(value, Date):
        return 0, value.order, value.label
    if isinstance(value, Ref):
        return 1, slug(value.written or view.entities[value.key].name()), str(value)
    if value in field.values:
        return 0, field.values.index(value), ""
    return (1, slug(value), value) if isinstance(value, str) else (0, value, "")


def redacted(tier: str) -> str:
    return f"[REDACTED - {tier}]"


def shown(view: View, value: Any) -> Any:
    """Converts a cell's value to JSON."""
    if isinstance(value, Ref):
        return value.written or view.entities[value.key].name()
    if isinstance(value, Date):
        return value.label
    if isinstance(value, Window):
        return span(value).strip() or None
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return render.clipped(value, _LONGEST_TEXT) if isinstance(value, str) else value


def rendered(
    view: View, table: Table, rows: Sequence[int], select: Mapping[str, Sequence[str]]
) -> list[Json]:
    template = table.template
    names = select or {field.shown: (field.name,) for field in template.fields.values()}
    fields = {name: reached(template, name) for choices in names.values() for name in choices}
    cells = {name: _cells(view, table, field, rows) for name, field in fields.items()}
    citations = table.citations(view, rows)
    result = []
    for row in rows:
        values = {
            key: next((cells[name][row] for name in choices if row in cells[name]), None)
            for key, choices in names.items()
        }
        kept = values if select else {key: value for key, value in values.items() if value is not None}
        result.append(kept | {"sources": render.cited(citations.get(row, ()))[:5]})
    return result


def _cells(view: View, table: Table, field: Field, rows: Sequence[int]) -> dict[int, Any]:
    """Redaction does not look at the rows: a gap among the marks would tell which of them are empty."""
    if not view.may_see(table.template, field.min_tier):
        return dict.fromkeys(rows, redacted(field.min_tier))
    if field.name in (ID, NAME) and not table.template.is_log:
        known = view.entities.load(rows)
        return {row: known[row].id if field.name == ID else known[row].name() for row in rows}
    column = table.cells(view, field, rows)
    values = {row: column[row][:_MOST_VALUES] for row in rows if row in column}
    if field.type == "ref":
        view.entities.load(ref.key for refs in values.values() for ref in refs if not ref.written)
    listed = {row: [shown(view, value) for value in found] for row, found in values.items()}
    in_order = sorted if field.is_relation else list
    return {
        row: in_order(found) if field.many or len(found) > 1 else found[0] for row, found in listed.items()
    }
