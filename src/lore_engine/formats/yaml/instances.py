"""Turns a template's instances and log entries into claims."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lore_engine.formats.context import Context
from lore_engine.formats.yaml.entities import ClaimBuilder
from lore_engine.formats.yaml.fields import Fields, items
from lore_engine.formats.yaml.nodes import Node
from lore_engine.formats.yaml.template_fields import ItemValidator, TemplateTerms, texts
from lore_engine.formats.yaml.terms import read_secret
from lore_engine.model.claim import (
    ALIAS,
    EXISTENCE,
    ID,
    IDENTITY,
    LAPSES,
    NAME,
    OBSERVATION,
    TOLD,
    TYPE,
    Claim,
    Terms,
)
from lore_engine.model.names import slug, snake, unknown
from lore_engine.model.secrecy import AUTHOR_ONLY
from lore_engine.model.template import LOG_ENTRY, LOG_PREFIX, PATH_STEP, SECRECY, Field, MisfitError, Template
from lore_engine.story.moments import is_like_a_name, may_be_moment
from lore_engine.time.date import DateError

_UNDATED = "unknown"

_DAYS_AFTER_COMPLETION = 30
_ALWAYS_ALLOWED = frozenset((*IDENTITY, OBSERVATION, TOLD))


def entry_id(log: str, given: str) -> str:
    return given if slug(given).startswith(f"{slug(log)}_") else f"{log}_{given}"


class _EntryReader:
    """Reads log entries. Each is one claim, whose value is its fields as JSON."""

    def __init__(self, validator: ItemValidator, repeats: Counter[int]) -> None:
        self._validator, self._template, self._secrecy = (
            validator,
            validator.template,
            TemplateTerms(validator),
        )
        self._repeats = repeats
        self._references = tuple(one.name for one in validator.template.references)
        self._logged: dict[tuple[object, ...], Terms] = {}
        self._line = self._place = 0

    def claims(self, fields: Fields, line: int) -> Iterator[Claim]:
        values = {name: texts(node) for name, node in fields.items() if name != "secret"}
        time = next(iter(values.pop(self._template.time, ())), _UNDATED)
        told = [] if self._template.field(TOLD) else values.pop(TOLD, [])
        terms = self._terms(fields)
        for name in () if self._validator.partial else values.get(ID, ()):
            yield from self._definition(name, time, terms, line)
        filed_under = next(iter(values.get(self._references[0], ())), "") if self._references else ""
        predicate, text = LOG_PREFIX + self._template.id, self._text(values, time)
        yield Claim(
            filed_under, predicate, text, time, time, self._marked(terms, told), line, self._place_on(line)
        )

    def _terms(self, fields: Fields) -> Terms:
        builder, hop = self._validator.builder, self._secrecy.hop
        terms = builder.terms
        if "secret" in fields:
            terms = replace(terms, audience=read_secret(builder, fields["secret"]))
        return self._secrecy.whole(terms, fields, texts(fields.get(hop.name)) if hop else ())

    def _definition(self, name: str, time: str, terms: Terms, line: int) -> Iterator[Claim]:
        """An entry with an id is an entity too. It is dated, so that nobody knows of it before it comes."""
        entity_id = entry_id(self._template.id, name)
        started = {} if time == _UNDATED else {"started_at": time}
        said = {ID: entity_id, NAME: name, TYPE: LOG_ENTRY} | started
        return (Claim(entity_id, key, text, "", "", terms, line) for key, text in said.items())

    def _text(self, values: dict[str, list[str]], time: str) -> str:
        """Returns an entry's JSON. Equal claims would merge, so each repeat of an entry gets one more space."""
        text = json.dumps(values, ensure_ascii=False, sort_keys=True)
        key = hash((self._template.id, time, text))
        repeats = self._repeats[key]
        self._repeats[key] = repeats + 1
        return text + " " * repeats

    def _marked(self, terms: Terms, told: list[str]) -> Terms:
        """A misfit is noted on its claim, so that a check need not read every entry."""
        marks = tuple(("misfit", message) for message in self._validator.misfits[:1])
        marks += tuple((TOLD, scene) for scene in told)
        if (logged := self._logged.get(key := (terms.signature, terms.imposed, marks))) is None:
            logged = self._logged[key] = replace(terms, references=self._references, qualifiers=marks)
        return logged

    def _place_on(self, line: int) -> int:
        """Numbers the entries on a line. Ordering them by content would give away restricted fields."""
        self._line, self._place = line, self._place + 1 if line == self._line else 0
        return self._place


class Instances:
    """Reads the items of one template, be they instances or entries."""

    def __init__(self, validator: ItemValidator, repeats: Counter[int]) -> None:
        self._validator = validator
        self._reader = (
            _EntryReader(validator, repeats) if validator.template.is_log else _InstanceReader(validator)
        )

    def takes_many(self, name: str) -> bool:
        known = self._validator.template.field(name)
        return known is not None and known.many

    def claims(self, node: Node) -> Iterator[Claim]:
        fields = self._validator.fitted(node)
        return iter(()) if fields is None else self._reader.claims(fields, node.line)


def instances_of(builder: ClaimBuilder, context: Context, name: str, line: int) -> Instances | None:
    context.used.add(name)
    config = context.config
    known = config.templates if config else {}
    template = known.get(name) or _forgotten(name)
    if config is None or (template.retired and not context.lenient):
        choices = [one.id for one in known.values() if not one.retired]
        builder.problems.error(line, unknown("template", name, choices) + " (templates/ holds a world's own)")
        return None
    partial = context.partial or (context.exported and template.is_log)
    return Instances(ItemValidator(builder, config, template, context.lenient, partial), context.repeats)


def _forgotten(name: str) -> Template:
    """Stands in for a template that the journal names and a new store has never seen."""
    return Template(name, "", "DomainEntity", "", "", name, {ID: Field(ID), NAME: Field(NAME)}, retired=True)


class _InstanceReader:
    def __init__(self, validator: ItemValidator) -> None:
        self._validator, self._builder, self._template = validator, validator.builder, validator.template
        self._secrecy = TemplateTerms(validator)
        self._key = validator.template.key
        self._declared = {one.name for one in validator.template.fields.values()}
        self._references = {one.name for one in validator.template.references}

    def claims(self, fields: Fields, line: int) -> Iterator[Claim]:
        claims = self._as_an_entity(fields, line)
        groups = self._groups(claims)
        if self._validator.partial and SECRECY not in fields:
            # Were an update to define its instance too, it would expose one whose secret source is removed.
            claims = [claim for claim in claims if claim.predicate not in (ID, TYPE)]
        for claim in claims:
            if claim.predicate == ID:
                yield claim._replace(terms=self._secrecy.whole(claim.terms, fields, groups))
            elif known := self._template.field(claim.predicate):
                terms = self._secrecy.field(claim.terms, known, groups)
                yield from self._of_field(claim._replace(terms=terms), known)
            else:
                yield claim if claim.predicate in _ALWAYS_ALLOWED else self._undeclared(claim)

    def _as_an_entity(self, fields: Fields, line: int) -> list[Claim]:
        code = _first(fields.get(self._key.name)) if self._key else ""
        entity_id = self._id(fields, code, line)
        plain = {name: node for name, node in fields.items() if name != ID and name not in self._references}
        links = [_link(name, node) for name, node in fields.items() if name in self._references]
        plain[TYPE] = Node(self._template.type, line)
        plain["relations"] = Node([*items(fields.get("relations")), *links], line)
        claims = list(self._builder.definition(entity_id, plain, line, self._declared))
        if code and not self._validator.partial:
            claims.append(
                Claim(entity_id, ALIAS if NAME in fields else NAME, code, "", "", self._builder.terms, line)
            )
        return claims

    def _id(self, fields: Fields, code: str, line: int) -> str:
        noun = self._template.noun
        if explicit := self._builder.text(fields.get(ID), "`id`"):
            return explicit
        if code:
            return f"{noun}_{code}"
        name = _first(fields.get(NAME))
        if not name and self._validator.lenient:  # A changed template may ask for a key that this one lacks.
            name = next(filter(None, map(_first, fields.values())), "")
        if not name and not self._validator.misfits:
            self._builder.problems.error(line, f"this {noun} has no `name`; add one, or an `id`")
        return f"{noun}_{slug(name)}"

    def _groups(self, claims: list[Claim]) -> list[str]:
        if self._secrecy.hop is None:
            return []
        if self._validator.partial:
            # An update need not repeat the relation, so the path starts a step sooner.
            return [PATH_STEP.join((claims[0].subject, self._secrecy.hop.name))]
        hop = snake(self._secrecy.hop.name)
        return [claim.object for claim in claims if claim.terms.relation and snake(claim.predicate) == hop]

    def _undeclared(self, claim: Claim) -> Claim:
        """A field that the template has dropped or renamed may have been restricted, so it is the author's."""
        if claim.terms.relation:
            declared = (one.name for one in self._template.references)
            self._validator.misfit(claim.line, unknown("relation", claim.predicate, declared))
        return claim._replace(terms=replace(claim.terms, imposed=AUTHOR_ONLY))

    def _of_field(self, claim: Claim, known: Field) -> Iterator[Claim]:
        if known.type != "time_ref" or claim.predicate in EXISTENCE:
            yield _normalised(claim, known)
            return
        # It is dated to itself, so that a character does not know of it before it comes.
        yield claim._replace(valid_from=claim.object, valid_until="")
        if self._template.temporal and known.name == "completed_at":
            with suppress(DateError):
                yield claim._replace(predicate=LAPSES, object=self._lapse(claim.object))

    def _lapse(self, completed: str) -> str:
        calendar = self._validator.calendar
        lapse = f"{_DAYS_AFTER_COMPLETION} days after {completed}"
        if not calendar.try_parse(completed) and is_like_a_name(completed) and may_be_moment(lapse, calendar):
            return lapse
        date = calendar.parse(completed)
        first, last = (
            calendar.day(day + _DAYS_AFTER_COMPLETION).label for day in (date.earliest, date.latest)
        )
        return first if first == last else f"between {first} and {last}"


def _normalised(claim: Claim, known: Field) -> Claim:
    with suppress(MisfitError):
        value = known.typed(claim.object)
        claim = claim._replace(object=value if isinstance(value, str) else json.dumps(value))
    if claim.terms.relation or claim.terms.listed == known.many:
        return claim
    return claim._replace(terms=replace(claim.terms, listed=known.many))


def _link(relation: str, targets: Node) -> Node:
    return Node({TYPE: Node(relation, targets.line), "to": targets}, targets.line)


def _first(node: Node | None) -> str:
    return next(iter(texts(node)), "")
