"""Checks an instance or log entry against its template's fields, and adds the template's secrecy."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lore_engine.formats.yaml.entities import ClaimBuilder
from lore_engine.formats.yaml.fields import Fields, items
from lore_engine.formats.yaml.nodes import Node
from lore_engine.model.claim import TOLD, Terms
from lore_engine.model.config import Config
from lore_engine.model.names import slug, unknown
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience, Grant
from lore_engine.model.template import PATH_STEP, SECRECY, Field, MisfitError, Template
from lore_engine.story.moments import has_address
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import DateError

_ENTITY_KEYS = ("aliases", "observations", "relations")


@dataclass
class ItemValidator:
    """Validates items against one template, and fills in its defaults."""

    builder: ClaimBuilder
    config: Config
    template: Template
    lenient: bool
    partial: bool
    misfits: list[str] = field(default_factory=list)
    """What is wrong with the item that was fitted last."""

    def __post_init__(self) -> None:
        names = (one.name for one in self.template.fields.values() if not one.is_relation)
        self._keys = (*names, "secret", TOLD, *(() if self.template.is_log else _ENTITY_KEYS))
        self._first_lines: dict[tuple[str, str], int] = {}

    @property
    def calendar(self) -> Calendar:
        return self.config.settings.get(slug(self.builder.terms.setting), self.config.setting()).calendar

    def fitted(self, node: Node) -> Fields | None:
        """Returns an item's fields with the template's spellings and defaults, or None if it is no mapping."""
        self.misfits = []
        given = self.builder.mapping(node, f"each {self.template.noun}", self._keys)
        if not isinstance(node.value, dict):
            return None
        fields = {self._spelling(key, value): value for key, value in given.items()}
        for known in self.template.fields.values():
            if known.name in fields:
                self._check(known, fields[known.name])
            elif not (self.partial or known.is_relation):
                self._supply(known, fields, node.line)
        return fields

    def misfit(self, line: int, message: str) -> None:
        self.misfits.append(message)
        if not self.lenient:
            self.builder.problems.error(line, message)

    def _spelling(self, key: str, node: Node) -> str:
        if known := self.template.field(key):
            return known.name
        if key not in self._keys:
            self.misfit(node.line, unknown("field", key, self._keys))
        return key

    def _supply(self, known: Field, fields: Fields, line: int) -> None:
        if known.default is not None:
            defaults = known.default if isinstance(known.default, list) else [known.default]
            fields[known.name] = Node([Node(str(one), line) for one in defaults], line)
        elif known.required or known.name == self.template.time:
            self.misfit(line, f"this {self.template.noun} has no `{known.name}`; add one")

    def _check(self, known: Field, node: Node) -> None:
        values = texts(node)
        if not isinstance(node.value, str):
            self._check_shape(known, node, len(values))
        for text in values:
            try:
                known.typed(text)
                # Other dates become windows, and are read along with those.
                if known.type == "time_ref" and self.template.is_log and known.name != self.template.time:
                    self._read_date(text)
            except (MisfitError, DateError) as error:
                self.misfit(node.line, str(error))
            if known.unique:
                self._check_unique(known, text, node.line)

    def _read_date(self, text: str) -> None:
        if not has_address(text):
            self.calendar.parse(text)

    def _check_shape(self, known: Field, node: Node, count: int) -> None:
        has_long_form = any(isinstance(one.value, dict) for one in items(node))
        if count > 1 and not (known.many or has_long_form):
            self.misfit(node.line, f"`{known.name}` takes one value, and has {count}; keep one")
        if count < len(items(node)) or (has_long_form and self.template.is_log):
            self.misfit(node.line, f"`{known.name}` takes a plain value, not a mapping")

    def _check_unique(self, known: Field, text: str, line: int) -> None:
        first = self._first_lines.setdefault((known.name, slug(text)), line)
        if first != line:
            self.misfit(line, f'`{known.name}` "{text}" is also on line {first}, and must be unique')


def texts(node: Node | None) -> list[str]:
    """A field's values, in the plain form or the long one."""
    if node is None:
        return []
    if isinstance(node.value, str):
        return [node.value.strip()]
    values = (one.value.get("value", one) if isinstance(one.value, Mapping) else one for one in items(node))
    return [value.value.strip() for value in values if isinstance(value.value, str)]


class TemplateTerms:
    """Adds a template's tiers to the claims that are read through it.

    `TemplateSecrecy` does so for other sources, after loading; its module says why both are needed.
    `groups` are the values of `hop`, where the path to an item's own faction starts.
    """

    def __init__(self, validator: ItemValidator) -> None:
        template = self._template = validator.template
        self._validator = validator
        self._made: dict[tuple[object, ...], Terms] = {}
        self._reads_secrecy = bool(template.field(SECRECY)) or validator.lenient
        self.hop = template.field(template.of[0]) if template.of_path else None

    def whole(self, terms: Terms, fields: Fields, groups: Sequence[str]) -> Terms:
        own = texts(fields.get(SECRECY)) if self._reads_secrecy else []
        key = terms.signature, SECRECY, *own, None, *groups
        if key not in self._made:
            tiers = [self._template.default_tier, *own]
            imposed = AUTHOR_ONLY if self._template.retired else self._audience(tiers, groups)
            kind = () if self._template.is_log else ("instance",)
            stamp = "\n".join((*kind, *filter(None, own), *groups))
            self._made[key] = replace(terms, imposed=imposed, stamp=stamp)
        return self._made[key]

    def field(self, terms: Terms, field: Field, groups: Sequence[str]) -> Terms:
        if not field.min_tier:
            return terms
        key = terms.signature, None, field.min_tier, *groups
        if key not in self._made:
            imposed = self._audience([field.min_tier], groups)
            self._made[key] = replace(terms, imposed=imposed, stamp="\n".join(groups))
        return self._made[key]

    def _audience(self, tiers: list[str], groups: Sequence[str]) -> Audience:
        template, tiers = self._template, list(filter(None, tiers))
        if self._validator.lenient and any(tier not in self._validator.config.tiers for tier in tiers):
            return AUTHOR_ONLY
        return holders_of(template, tiers, groups)


def holders_of(template: Template, tiers: Iterable[str], groups: Sequence[str]) -> Audience:
    """Returns the audience that holds each of the tiers, anywhere or within the template's faction."""
    paths = [PATH_STEP.join((group, *template.of[1:])) for group in groups]
    within = ("", *(paths if template.of_path else template.of))
    return Audience(frozenset(Grant(who, tier) for who in within) for tier in tiers)
