"""A compiled template: the fields, secrecy, tools and rules of one kind of record."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lore_engine.model.names import slug, snake, unknown
from lore_engine.model.problem import Severity

LOG_PREFIX = "lore_log:"
LOG_ENTRY = "LogEntry"
SECRECY = "secrecy"
SECRET_TEXT = "secret_text"
"""A field called `secret` is stored as this, since that key otherwise hides an entity."""
WINDOW = "window"
"""The name, in a query, of the time that an instance or a log entry covers."""
ANY_RELATION = "*"
OR = "or"
PATH_STEP = " > "
"""Separates the steps of a path in a grant: `Vex > MEMBER_OF` is every group that Vex is in."""

_WHOLE = re.compile(r"[-+]?(\d{1,18}|\d{1,3}(,\d{3}){1,5})(\.0+)?")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class MisfitError(ValueError):
    """A value that is not of its field's type."""


@dataclass(frozen=True)
class Field:
    """A property or a relation of a template. A relation is a field of the type `ref`."""

    name: str
    type: str = "string"
    many: bool = False
    required: bool = False
    unique: bool = False
    default: Any = None
    values: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    discriminator: str = ""
    is_relation: bool = False
    """Whether the field is written under `relations:`, rather than as a key."""
    min_tier: str = ""
    description: str = field(default="", repr=False)
    embedded: bool = field(default=False, repr=False)
    path: tuple[str, ...] = field(default=(), repr=False)
    """For a field that a query derives, how to reach the value: a field, then relations and any property."""

    @property
    def shown(self) -> str:
        """The field's key in a result."""
        if self.name == SECRET_TEXT:
            return "secret"
        return self.name.lower() if self.is_relation else self.name

    def typed(self, text: str) -> Any:
        """Converts text to the field's type. Dates and references stay text, as they need a calendar or a view."""
        match self.type:
            case "int" if _WHOLE.fullmatch(text):
                return int(text.replace(",", "").partition(".")[0])
            case "int":
                raise MisfitError(f'`{self.name}` is "{text[:60]}"; give a whole number')
            case "float":
                return self._number(text)
            case "bool" if text.lower() in _TRUTHS:
                return _TRUTHS[text.lower()]
            case "bool":
                raise MisfitError(f'`{self.name}` is "{text[:60]}"; give true or false')
            case "enum":
                return self._choice(text)
        return text

    def _choice(self, text: str) -> str:
        for value in self.values:
            if slug(value) == slug(text):
                return value
        raise MisfitError(unknown(f"`{self.name}`", text[:60], self.values))

    def _number(self, text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise MisfitError(f'`{self.name}` is "{text[:60]}"; give a number, such as 2.5')
        return number


class Expression(NamedTuple):
    """A compiled CEL expression, with the variable `names` that it reads. `evaluate` raises `ExpressionError`."""

    text: str
    names: frozenset[str]
    evaluate: Callable[[Mapping[str, Any]], Any]


class ExpressionError(ValueError):
    """An expression that does not compile, or that fails on some values."""


class Given(NamedTuple):
    """In a query or a write, the value of one of the tool's parameters."""

    parameter: str


class Condition(NamedTuple):
    """One filter of a query. `path` is a field, then any relations to follow from it."""

    path: tuple[str, ...]
    operator: str
    value: Any

    @classmethod
    def either(cls, choices: Iterable[Iterable["Condition"]]) -> "Condition":
        """Returns a condition that holds if all the conditions of any one choice do."""
        return cls((), OR, tuple(map(tuple, choices)))


class Total(NamedTuple):
    """One aggregate of a query, such as a sum over a field."""

    how: str
    field: str
    where: tuple[Condition, ...]


@dataclass(frozen=True)
class Query:
    """What a template's tool reads. `source` is a template's id or an entity type."""

    source: str
    where: tuple[Condition, ...] = ()
    sort: tuple[str, ...] = ()
    group_by: str = ""
    totals: Mapping[str, Total] = field(default_factory=dict)
    lists: Mapping[str, "Query"] = field(default_factory=dict)
    compute: Mapping[str, Expression] = field(default_factory=dict)
    select: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each key of a row, the fields to take it from: the first that has a value."""
    limit: int | None = None
    rows: str = "items"
    """The result's key for the rows; empty to leave them out."""
    one: bool = False
    """Whether the result is just the first row."""
    nested: bool = False
    """Whether this is a list that narrows its parent's rows."""
    discloses: tuple[str, ...] = ()


class Write(NamedTuple):
    """What a template's tool writes. With `updates`, an existing instance is changed rather than refused."""

    target: str
    values: Mapping[str, Any]
    spread: tuple[str, ...]
    """Parameters that each hold more fields."""
    updates: bool


class Parameter(NamedTuple):
    """A tool's parameter. `kind.type` may also be `object`, `relations`, `where` or `sort`."""

    name: str
    kind: Field
    required: bool = False


@dataclass(frozen=True)
class TemplateTool:
    """A tool that a template defines."""

    name: str
    description: str
    parameters: tuple[Parameter, ...]
    action: Query | Write
    min_tier: str = ""
    keywords: tuple[str, ...] = ()


class TemplateRule(NamedTuple):
    """A consistency rule of a template. `check` is None for a rule that is only stated in words."""

    id: str
    check: Expression | None
    message: str
    severity: Severity
    kind: str


@dataclass(frozen=True)
class Template:
    """One kind of record that a world defines. `fields` are keyed by the `snake` of their names."""

    id: str
    file: str
    type: str
    supertype: str
    discriminator: str
    noun: str
    fields: Mapping[str, Field]
    time: str = ""
    """For a log, the field that dates its entries."""
    temporal: bool = False
    default_tier: str = ""
    of: tuple[str, ...] = ()
    """A faction; or a path of relations, if `of_path`."""
    of_path: bool = False
    retired: bool = False
    """Whether the template's file was deleted. Its instances are kept, for the author alone."""
    version: str = field(default="", repr=False)
    description: str = field(default="", repr=False)
    hints: tuple[str, ...] = field(default=(), repr=False)
    ui: Mapping[str, Any] = field(default_factory=dict, repr=False)
    tools: tuple[TemplateTool, ...] = field(default=(), repr=False)
    rules: tuple[TemplateRule, ...] = field(default=(), repr=False)
    filters: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    """Other names for paths, such as `faction`."""

    @property
    def is_log(self) -> bool:
        return bool(self.time)

    @property
    def key(self) -> Field | None:
        """The field that an instance's id is made from."""
        return next((one for one in self.fields.values() if one.unique and one.type != "ref"), None)

    @property
    def references(self) -> list[Field]:
        return [one for one in self.fields.values() if one.type == "ref"]

    @property
    def shape(self) -> str:
        """A fingerprint of everything that decides how instances are stored."""
        return repr(self).replace(repr(self.file), "", 1)

    def field(self, name: str) -> Field | None:
        return self.fields.get(stored_name(snake(name)))


def stored_name(name: str) -> str:
    return SECRET_TEXT if name == "secret" else name


def log_setting(setting: str, template: str) -> str:
    """Returns the made-up setting that holds a log's entries, which keeps them out of entity queries."""
    return f"{setting}\x1f{template}"


def real_setting(setting: str) -> str:
    """Returns the real setting behind a `log_setting`. Any other setting is returned unchanged."""
    return setting.partition("\x1f")[0]
