"""Templates, compiled: a domain's fields, secrecy, tools and rules."""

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
"""Stands in a query for the time that an instance or an entry covers."""
ANY_RELATION = "*"
OR = "or"
PATH_STEP = " > "
"""In a grant, it leads on from a name along relations: `Vex > MEMBER_OF` is every group that Vex is in."""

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
    """It is written under `relations:`, and not as a key."""
    min_tier: str = ""
    description: str = field(default="", repr=False)
    embedded: bool = field(default=False, repr=False)
    path: tuple[str, ...] = field(default=(), repr=False)
    """For a query's stand-in for what lies at the end of a path: a field, then relations and any property."""

    @property
    def shown(self) -> str:
        """Its key in a result."""
        if self.name == SECRET_TEXT:
            return "secret"
        return self.name.lower() if self.is_relation else self.name

    def typed(self, text: str) -> Any:
        """Dates and references stay text: a calendar and a view read those."""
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
    """A compiled CEL expression. `evaluate` raises `ExpressionError`."""

    text: str
    names: frozenset[str]
    """The variables that it reads."""
    evaluate: Callable[[Mapping[str, Any]], Any]


class ExpressionError(ValueError):
    """An expression that does not compile, or that fails on some values."""


class Given(NamedTuple):
    """In a query or a write, the value of one of the tool's parameters."""

    parameter: str


class Condition(NamedTuple):
    path: tuple[str, ...]
    """A field, then any relations to follow from it."""
    operator: str
    value: Any

    @classmethod
    def either(cls, choices: Iterable[Iterable["Condition"]]) -> "Condition":
        """It holds if all the conditions of any one choice do."""
        return cls((), OR, tuple(map(tuple, choices)))


class Total(NamedTuple):
    how: str
    field: str
    where: tuple[Condition, ...]


@dataclass(frozen=True)
class Query:
    source: str
    """A template's id, or an entity type."""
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
    """The key for its rows; empty for none."""
    one: bool = False
    """Its first row is the result."""
    nested: bool = False
    """A list that narrows its parent's rows."""
    discloses: tuple[str, ...] = ()


class Write(NamedTuple):
    target: str
    values: Mapping[str, Any]
    spread: tuple[str, ...]
    """Parameters that each hold more fields."""
    updates: bool
    """An instance that exists already is changed, rather than refused."""


class Parameter(NamedTuple):
    name: str
    kind: Field
    """Its `type` may also be `object`, `relations`, `where` or `sort`."""
    required: bool = False


@dataclass(frozen=True)
class TemplateTool:
    name: str
    description: str
    parameters: tuple[Parameter, ...]
    action: Query | Write
    min_tier: str = ""
    keywords: tuple[str, ...] = ()


class TemplateRule(NamedTuple):
    id: str
    check: Expression | None
    """None for a sentence that nothing can enforce."""
    message: str
    severity: Severity
    kind: str


@dataclass(frozen=True)
class Template:
    id: str
    file: str
    type: str
    supertype: str
    discriminator: str
    noun: str
    fields: Mapping[str, Field]
    """By the `snake` of their names."""
    time: str = ""
    """For a log, the field that dates its entries."""
    temporal: bool = False
    default_tier: str = ""
    of: tuple[str, ...] = ()
    """A faction; or a path of relations, if `of_path`."""
    of_path: bool = False
    retired: bool = False
    """Its file is gone. What it described is kept, for the author alone."""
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
        """All that decides how its instances are stored."""
        return repr(self).replace(repr(self.file), "", 1)

    def field(self, name: str) -> Field | None:
        return self.fields.get(stored_name(snake(name)))


def stored_name(name: str) -> str:
    return SECRET_TEXT if name == "secret" else name


def log_shelf(setting: str, template: str) -> str:
    """Entries are claims, kept under a setting of their own so that no question about entities meets them."""
    return f"{setting}\x1f{template}"


def setting_of_shelf(shelf: str) -> str:
    """Returns the setting that a log's shelf belongs to. A plain setting is its own."""
    return shelf.partition("\x1f")[0]
