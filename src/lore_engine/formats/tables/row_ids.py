"""The ids of rows whose number another table also uses, and which row such a number refers to."""

from collections import defaultdict
from typing import NamedTuple

from lore_engine.formats.context import Context
from lore_engine.formats.tables.mapping import Faults
from lore_engine.model.names import snake


class NumberedRow(NamedTuple):
    """A row whose `id` column holds a number that another table also uses."""

    table: str
    number: str
    type: str
    id: str

    def as_text(self) -> str:
        """Returns the form that it has in `Context.clashing`."""
        return "\0".join(self)


def table_name(path: str, sheet: str) -> str:
    """Returns `people` for people.csv, and `cast/People` for that sheet of cast.xlsx."""
    return f"{path.rpartition('.')[0]}/{sheet}" if sheet else path.removesuffix(".csv")


class RowIds:
    """What the shared numbers mean within one table."""

    def __init__(self, context: Context, faults: Faults) -> None:
        self._config, self._faults = context.config, faults
        self._table = table_name(faults.source, faults.sheet)
        self._rows: dict[str, list[NumberedRow]] = defaultdict(list)
        for text in context.clashing:
            row = NumberedRow(*text.split("\0"))
            self._rows[row.number].append(row)

    def __bool__(self) -> bool:
        return bool(self._rows)

    def own(self, written: str) -> str:
        """Returns the entity id of this table's row that has `written` in its `id` column."""
        return next((row.id for row in self._rows.get(written, ()) if row.table == self._table), written)

    def referred_to(self, written: str, relation: str, is_subject: bool, column: str, line: int) -> str:
        """Returns the id meant at one end of a relation. If that cannot be told, it is an error."""
        rows = self._rows.get(written)
        if not rows or self._config is None:
            return written
        ontology = self._config.ontology
        found, is_inverse = ontology.relation(relation)
        wanted, opposite = found.spec.subjects, found.spec.objects
        if is_subject == is_inverse:
            wanted, opposite = opposite, wanted
        fitting = [row for row in rows if ontology.fits([row.type], wanted)]
        own = [row for row in fitting if row.table == self._table]
        if named := [row for row in rows if _is_named_by(row.table, column)]:
            fitting = named
        elif own and found.declared and wanted and wanted == opposite:  # A father is among the people.
            fitting = own
        elif wanted and opposite and not any(ontology.fits([kind], wanted) for kind in opposite):
            fitting = [row for row in fitting if row not in own]  # And a home is not.
        elif own and len(fitting) > 1 and _stem(column) == "parent":
            fitting = own
        if len(ids := {row.id for row in fitting}) == 1:
            return ids.pop()
        choices = " or ".join(sorted({row.id for row in rows}))
        fix = "write one of those, name the column after its table, or give each table a `type` in lore.yaml"
        self._faults.error(line, f"{written} could be {choices}; {fix}")
        return ""


def _is_named_by(table: str, column: str) -> bool:
    """Whether a column such as `home_town_id` names a table such as `atlas/Towns`."""
    name = _stem(table.rpartition("/")[2].removesuffix(".tsv"))
    return bool(name) and f"_{_stem(column)}".endswith(f"_{name}")


def _stem(name: str) -> str:
    """Returns what `cities`, `City` and `city_id` have in common."""
    bare = snake(name).removesuffix("s").removesuffix("_id")
    return bare.replace("people", "person").rstrip("iesy")
