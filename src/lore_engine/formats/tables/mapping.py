"""Applies `tables:` in lore.yaml to a table's columns and cells, and reports the mistakes in them."""

import re
from ast import literal_eval
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from lore_engine.formats.secrecy.marks import SECRET
from lore_engine.formats.yaml.fields import FieldReader, Fields
from lore_engine.formats.yaml.nodes import Node
from lore_engine.formats.yaml.terms import read_secret
from lore_engine.model.claim import DEATHS, REVIVED, TYPE
from lore_engine.model.config import Config
from lore_engine.model.config_sections import KeySpec, TableSpec, spec_for
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import TierError

LEFT_OUT = "the row is left out"

BLANKS = frozenset(("", "-", "--", "–", "—", "[]"))
"""Vocabulary: In an optional column, these cells are empty."""

_AUTHORS = "the row is the author's alone"
_LIST_COLUMNS = frozenset(("aliases", "believed_by", *DEATHS, REVIVED))
"""Vocabulary: In these columns, and those of relations, `;`, `|` or a line break separates several values. A
comma does not."""
_LIST_SEPARATOR = re.compile(r"[;|\n]")


def in_sheet(sheet: str) -> str:
    return f'in the sheet "{sheet}", ' if sheet else ""


class Faults(Problems):
    """Collects one table's problems. A mistake in a row costs that row, and never the file."""

    def __init__(self, file: Problems, sheet: str = "") -> None:
        super().__init__(file.source)
        self._file = file
        self.sheet = sheet
        self._where = in_sheet(sheet)
        self._pending: list[tuple[int, str]] = []
        self.count = 0

    def warn(self, line: int, message: str) -> None:
        self.count += 1
        self._file.warn(line, self._where + message)

    def error(self, line: int, message: str) -> None:
        """Holds an error back until `settle` can say what became of the row."""
        self._pending.append((line, message))

    def settle(self, outcome: str) -> bool:
        """Reports the errors since the last call as warnings, and says whether there were any."""
        pending, self._pending = self._pending, []
        for line, message in pending:
            self.warn(line, f"{message} ({outcome})")
        return bool(pending)

    def refuse(self, line: int, message: str) -> None:
        """Fails the whole file, for a mistake such as one in the header that affects every row."""
        self._file.error(line, self._where + message)


class RelationCell(NamedTuple):
    """A cell that names the other end of a relation."""

    meaning: KeySpec
    other: str
    column: str


class ColumnMapping:
    """The meaning that lore.yaml gives to each column of one table."""

    def __init__(self, config: Config | None, faults: Faults, sheet: str = "") -> None:
        spec = spec_for(config.spec.tables, faults.source, sheet) if config else TableSpec()
        self._config, self._faults, self.type = config, faults, spec.type
        self._keys = {snake(key): meanings for key, meanings in spec.keys.items()}
        self._empty = frozenset(map(str.casefold, spec.empty))
        self.ignored = spec.ignore

    def name_of(self, title: str) -> str:
        """What a column is called, once it is renamed; empty if it is ignored."""
        renamed = self._renamed(title)
        return snake(title) if renamed is None else renamed

    def by_row(self, title: str) -> bool:
        """Whether a column's meaning has to be worked out for each row."""
        return snake(title) in self._keys and self._renamed(title) is None

    def can_hide(self, title: str) -> bool:
        return self.name_of(title) == SECRET or any(map(_hides, self._keys.get(snake(title), ())))

    def is_nothing(self, cell: str) -> bool:
        """Whether lore.yaml lists a cell's text under `empty`."""
        return cell.casefold() in self._empty

    @property
    def has_empties(self) -> bool:
        return bool(self._empty)

    def listed(self, cell: str, line: int) -> Node:
        parts = [Node(part, line) for part in self._parts(cell)]
        return parts[0] if len(parts) == 1 else Node(parts, line)

    def fields(self, cells: Iterable[tuple[str, str]], line: int) -> Fields:
        return {
            name: self.listed(cell, line) if _is_list(name, cell) else Node(cell, line)
            for name, cell in cells
            if cell not in BLANKS and not (self._empty and self.is_nothing(cell))
        }

    def typed(self, fields: Fields, line: int) -> Fields:
        return {TYPE: Node(self.type, line)} | fields if self.type else fields

    def apply(self, cells: Iterable[tuple[str, str]], fields: Fields, line: int) -> list[RelationCell]:
        """Adds the cells of `by_row` columns to a row's fields, and returns those that are relations."""
        relations = []
        for name, cell in cells:
            meaning = next((one for one in self._keys[name] if self._fits(one, fields)), KeySpec())
            if meaning.ignore or cell in BLANKS or self.is_nothing(cell):
                continue
            stated = next((said for value, said in meaning.values.items() if slug(value) == slug(cell)), None)
            if stated is None and meaning.values and _hides(meaning):
                cause = f'"{cell}" is not among the `values` of `{name}`'
                self._faults.warn(line, f"{cause}; add it ({_AUTHORS})")
                stated = {SECRET: "true"}
            if stated is None and meaning.relation:
                relations += [RelationCell(meaning, other, name) for other in self._parts(cell)]
                continue
            said = {meaning.property or name: cell} if stated is None else stated
            for key, node in self.fields(((snake(key), value) for key, value in said.items()), line).items():
                _merge(fields, key, node)
        return relations

    def close(self, fields: Fields) -> None:
        """Makes a row the author's alone if its secrecy cannot be read."""
        if SECRET not in fields or self._config is None:
            return
        node = fields[SECRET]
        try:
            for secret in read_secret(FieldReader(self._faults), node):
                for grant in secret:
                    self._config.tiers.named(grant.tier)
        except TierError as error:
            self._faults.error(node.line, str(error))
        if self._faults.settle(_AUTHORS):
            fields[SECRET] = Node("true", node.line)

    def _renamed(self, title: str) -> str | None:
        match self._keys.get(snake(title)):
            case [KeySpec(on=(), ignore=True), *_]:
                return ""
            case [KeySpec(on=(), property=name, values=values), *_] if name and not values:
                return snake(name)
        return None

    def _fits(self, meaning: KeySpec, fields: Fields) -> bool:
        if not meaning.on:
            return True
        own = str(fields[TYPE].value) if TYPE in fields else ""
        return self._config is not None and any(self._config.ontology.is_a(own, kind) for kind in meaning.on)

    def _parts(self, cell: str) -> Iterator[str]:
        parts = _LIST_SEPARATOR.split(cell)
        if cell.startswith("[") and cell.endswith("]"):  # As a script writes a list.
            with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                parts = [str(part).encode(errors="replace").decode() for part in literal_eval(cell)]
        return (part for part in map(str.strip, parts) if part and not self.is_nothing(part))


def _merge(fields: Fields, key: str, node: Node) -> None:
    """Adds an implied value, unless a column gives it outright: a date of death says more than `Dead`."""
    if key == TYPE or key not in fields:
        fields[key] = node
    elif key == SECRET and fields[key] != node:
        fields[key] = Node("true", node.line)


def _is_list(name: str, cell: str) -> bool:
    return name in _LIST_COLUMNS or cell.startswith(("['", '["'))


def _hides(meaning: KeySpec) -> bool:
    keys = [meaning.property, *(key for said in meaning.values.values() for key in said)]
    return SECRET in map(snake, keys)
