"""Instances and log entries of a template."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from lore_engine.formats.fields import Fields, items
from lore_engine.formats.nodes import Node
from lore_engine.formats.shapes import Shapes
from lore_engine.formats.terms import read_secret
from lore_engine.model.claim import ALIAS, EXISTENCE, ID, LAPSES, NAME, TYPE, Claim, Terms
from lore_engine.model.config import Config
from lore_engine.model.names import slug, snake, unknown
from lore_engine.model.problem import UnknownNameError
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience, Grant
from lore_engine.model.template import LOG_ENTRY, LOG_PREFIX, PATH_STEP, SECRECY, Field, MisfitError, Template
from lore_engine.time.date import DateError

_DAYS_AFTER_COMPLETION = 30
_ENTITY_KEYS = ("aliases", "observations", "relations")


@dataclass
class Context:
    """What a reader may need to know besides the bytes."""

    config: Config | None = None
    source_type: str = ""
    lenient: bool = False
    """The text was accepted once, and only a template has changed. What no longer fits is kept, as findings."""
    partial: bool = False
    """Its instances exist already, and give only the fields that change."""
    used: set[str] = field(default_factory=set)
    """The ids of the templates that have been asked for."""

    def knows(self, name: str) -> bool:
        return self.config is not None and name in self.config.templates


def instances_of(shapes: Shapes, context: Context, name: str, line: int) -> "Instances | None":
    context.used.add(name)
    known = context.config.templates if context.config else {}
    template = known.get(name)
    if not context.lenient and (template is None or template.retired):
        choices = [one.id for one in known.values() if not one.retired]
        shapes.problems.error(line, unknown("template", name, choices) + " (templates/ holds a world's own)")
        return None
    bare = Template(name, "", "DomainEntity", "", "", name, {ID: Field(ID), NAME: Field(NAME)}, retired=True)
    return Instances(shapes, context, template or bare)


class Instances:
    def __init__(self, shapes: Shapes, context: Context, template: Template) -> None:
        self._shapes, self._context, self._template = shapes, context, template
        names = (one.name for one in template.fields.values() if not one.is_relation)
        self._keys = (*names, "secret", *(() if template.is_log else _ENTITY_KEYS))
        self._lines: dict[tuple[str, str], int] = {}
        self._repeats = Counter[int]()
        self._terms: dict[tuple[Any, ...], Terms] = {}
        self._misfits: list[str] = []

    def takes_many(self, name: str) -> bool:
        known = self._template.field(name)
        return known is not None and known.many

    def claims(self, node: Node) -> Iterator[Claim]:
        self._misfits = []
        given = self._shapes.mapping(node, f"each {self._template.noun}", self._keys)
        if not isinstance(node.value, dict):
            return
        fields = self._fitted(given, node.line)
        yield from (
            self._entry(fields, node.line) if self._template.is_log else self._instance(fields, node.line)
        )

    def _fitted(self, given: Fields, line: int) -> Fields:
        """With its keys as the template spells them, and its defaults."""
        fields: Fields = {}
        for key, node in given.items():
            known = self._template.field(key)
            if known is None and key not in self._keys:
                self._misfit(node.line, unknown("field", key, self._keys))
            fields[known.name if known else key] = node
        for known in self._template.fields.values():
            if known.name in fields:
                self._check(known, fields[known.name])
            elif self._context.partial or known.is_relation:
                continue
            elif known.default is not None:
                defaults = known.default if isinstance(known.default, list) else [known.default]
                fields[known.name] = Node([Node(str(one), line) for one in defaults], line)
            elif known.required or known.name == self._template.time:
                self._misfit(line, f"this {self._template.noun} has no `{known.name}`; add one")
        return fields

    def _check(self, known: Field, node: Node) -> None:
        values = _texts(node)
        if not known.many and len(values) > 1 and not any(isinstance(one.value, dict) for one in items(node)):
            self._misfit(node.line, f"`{known.name}` takes one value, and has {len(values)}; keep one")
        if len(values) < len(items(node)) or (
            self._template.is_log and any(isinstance(one.value, dict) for one in items(node))
        ):
            self._misfit(node.line, f"`{known.name}` takes a plain value, not a mapping")
        for text in values:
            try:
                known.typed(text)
                if known.type == "time_ref" and self._template.is_log and known.name != self._template.time:
                    self._calendar_of(self._shapes.terms).parse(text)
            except (MisfitError, DateError) as error:
                self._misfit(node.line, str(error))
            first = self._lines.setdefault((known.name, slug(text)), node.line) if known.unique else node.line
            if first != node.line:
                self._misfit(
                    node.line, f'`{known.name}` "{text}" is also on line {first}, and must be unique'
                )

    def _misfit(self, line: int, message: str) -> None:
        self._misfits.append(message)
        if not self._context.lenient:
            self._shapes.problems.error(line, message)

    def _instance(self, fields: Fields, line: int) -> Iterator[Claim]:
        template, key = self._template, self._template.key
        code = _first(fields.get(key.name)) if key else ""
        entity_id = self._id(fields, code, line)
        # Everything is first read as an ordinary entity's would be.
        plain = {name: node for name, node in fields.items() if name != ID and not self._is_reference(name)}
        links = [
            Node({TYPE: Node(name, node.line), "to": node}, node.line)
            for name, node in fields.items()
            if self._is_reference(name)
        ]
        plain |= {
            TYPE: Node(template.type, line),
            "relations": Node([*items(fields.get("relations")), *links], line),
        }
        claims = list(self._shapes.definition(entity_id, plain, line))
        if code and not self._context.partial:
            claims.append(
                Claim(entity_id, ALIAS if NAME in fields else NAME, code, "", "", self._shapes.terms, line)
            )

        hop = template.field(template.of[0]) if template.of_path else None
        groups = [
            claim.object
            for claim in claims
            if hop and claim.terms.relation and snake(claim.predicate) == snake(hop.name)
        ]
        for claim in claims:
            known = template.field(claim.predicate)
            if claim.terms.relation and known is None and template.file:
                self._misfit(
                    claim.line,
                    unknown("relation", claim.predicate, (one.name for one in template.references)),
                )
            if claim.predicate == ID:
                yield claim._replace(
                    terms=self._guarded(claim.terms, self._tiers(fields), groups, whole=True)
                )
            elif known is None:
                yield claim
            else:
                yield from self._of_field(
                    claim._replace(terms=self._guarded(claim.terms, [known.min_tier], groups)), known
                )

    def _of_field(self, claim: Claim, known: Field) -> Iterator[Claim]:
        if known.type == "time_ref" and claim.predicate not in EXISTENCE:
            # It is dated to itself, so that a character does not know of it before it comes.
            yield claim._replace(valid_from=claim.object, valid_until="")
            if self._template.temporal and known.name == "completed_at":
                with suppress(DateError, UnknownNameError):
                    calendar = self._calendar_of(claim.terms)
                    first, last = (
                        calendar.day(day + _DAYS_AFTER_COMPLETION).label
                        for day in calendar.parse(claim.object)[1:3]
                    )
                    yield claim._replace(
                        predicate=LAPSES, object=first if first == last else f"between {first} and {last}"
                    )
            return
        with suppress(MisfitError):
            value = known.typed(claim.object)
            claim = claim._replace(object=value if isinstance(value, str) else json.dumps(value))
        yield (
            claim._replace(terms=replace(claim.terms, listed=known.many))
            if claim.terms.listed != known.many and not claim.terms.relation
            else claim
        )

    def _id(self, fields: Fields, code: str, line: int) -> str:
        if explicit := self._shapes.text(fields.get(ID), "`id`"):
            return explicit
        if code:
            return f"{self._template.noun}_{code}"
        # A template that has changed may ask for a key that an old instance lacks.
        name = _first(fields.get(NAME)) or (
            self._context.lenient and next(filter(None, map(_first, fields.values())), "")
        )
        if not name and not self._misfits:
            self._shapes.problems.error(
                line, f"this {self._template.noun} has no `name`; add one, or an `id`"
            )
        return f"{self._template.noun}_{slug(name or '')}"

    def _entry(self, fields: Fields, line: int) -> Iterator[Claim]:
        template, terms = self._template, self._shapes.terms
        if "secret" in fields:
            terms = replace(terms, audience=read_secret(self._shapes, fields["secret"]))
        values = {name: _texts(node) for name, node in fields.items() if name != "secret"}
        time = next(iter(values.pop(template.time, ())), "unknown")
        hop = template.field(template.of[0]) if template.of_path else None
        terms = self._guarded(terms, self._tiers(fields), values.get(hop.name, []) if hop else [], whole=True)
        for entry_id in values.get(ID, ()):
            entity_id = (
                entry_id
                if slug(entry_id).startswith(f"{slug(template.id)}_")
                else f"{template.id}_{entry_id}"
            )
            names = (ID, entity_id), (NAME, entry_id), (TYPE, LOG_ENTRY)
            yield from (Claim(entity_id, key, text, "", "", terms, line) for key, text in names)
        text = json.dumps(values, ensure_ascii=False, sort_keys=True)
        # The same thing can happen twice, and two claims that are the same would be one.
        repeats = self._repeats[hash((time, text))]
        self._repeats[hash((time, text))] += 1
        references = tuple(one.name for one in template.references)
        marks = tuple(("misfit", message) for message in self._misfits[:1])
        if (logged := self._terms.get(key := (terms.signature, terms.imposed, marks))) is None:
            logged = self._terms[key] = replace(terms, references=references, qualifiers=marks)
        filed_under = next(iter(values.get(references[0], ())), "") if references else ""
        yield Claim(filed_under, LOG_PREFIX + template.id, text + " " * repeats, time, time, logged, line)

    def _tiers(self, fields: Fields) -> list[str]:
        own = _texts(fields.get(SECRECY)) if self._template.field(SECRECY) or self._context.lenient else []
        return own if self._context.partial else [self._template.default_tier, *own]

    def _guarded(self, terms: Terms, tiers: list[str], groups: list[str], whole: bool = False) -> Terms:
        """Adds the secrecy that the template asks for: each of the tiers, held anywhere or within its faction."""
        template, tiers = self._template, [tier for tier in tiers if tier]
        if not (tiers or whole):
            return terms
        key = terms.signature, whole, *tiers, None, *groups
        if key not in self._terms:
            within = (
                [PATH_STEP.join((group, *template.of[1:])) for group in groups]
                if template.of_path
                else template.of
            )
            imposed = Audience(frozenset(Grant(who, tier) for who in ("", *within)) for tier in tiers)
            known = self._context.config.tiers if self._context.config else ()
            if (whole and template.retired) or (
                self._context.lenient and any(tier not in known for tier in tiers)
            ):
                imposed = AUTHOR_ONLY
            own = tiers[bool(template.default_tier and not self._context.partial) :] if whole else []
            self._terms[key] = replace(
                terms,
                imposed=imposed,
                stamp="\n".join((*(["instance"] if whole and not template.is_log else []), *own, *groups)),
            )
        return self._terms[key]

    def _is_reference(self, name: str) -> bool:
        known = self._template.field(name)
        return known is not None and known.type == "ref"

    def _calendar_of(self, terms: Terms) -> Any:
        assert self._context.config is not None
        return self._context.config.settings.get(slug(terms.setting), self._context.config.setting()).calendar


def _texts(node: Node | None) -> list[str]:
    """A field's values, in the plain form or the long one."""
    values = (one.value.get("value", one) if isinstance(one.value, Mapping) else one for one in items(node))
    return [value.value.strip() for value in values if isinstance(value.value, str)]


def _first(node: Node | None) -> str:
    return next(iter(_texts(node)), "")
