"""A template's rules: spelled out in CEL, named, or written as a sentence."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lore_engine.model.names import slug, unknown
from lore_engine.model.problem import Severity
from lore_engine.model.template import SECRECY, ExpressionError, MisfitError, Template, TemplateRule
from lore_engine.templates.cel import compile_expression
from lore_engine.templates.document import Place
from lore_engine.templates.parameters import field_of
from lore_engine.templates.spec import RuleSpec

RELATED, DAYS = "related", "days"

_SENTENCE = re.compile(
    r"An? .+? (?:in|with) (?P<field>\w+) ?= ?['\"]?(?P<value>[\w-]+)['\"]? "
    r"must have (?P<count>an?|at least one) (?P<needs>[A-Za-z]\w*)",
    re.IGNORECASE,
)


class Sentence(NamedTuple):
    """A rule of the form "A thing in FIELD=VALUE must have a NEEDS"."""

    field: str
    value: str
    needs: str
    several: bool


def sentence_of(text: str) -> Sentence | None:
    found = _SENTENCE.match(text.strip())
    return found and Sentence(found["field"], found["value"], found["needs"], len(found["count"]) > 2)


def rules(place: Place, template: Template, defined: Mapping[str, RuleSpec]) -> Iterator[TemplateRule]:
    seen = set()
    for index, spec in enumerate(place.document.spec.rules):
        where = place.at("rules", index)
        if spec.id in seen:
            where.error(f'the rule "{spec.id}" is given twice; keep one')
        seen.add(spec.id)
        if spec.check:
            yield _compiled(where.at("check"), template, spec)
        elif spec.id in defined:
            own = spec.model_dump(include={"severity", "message"}, exclude_unset=True)
            yield _compiled(where.borrowing(spec.id), template, defined[spec.id].model_copy(update=own))
        elif " " in spec.id.strip():
            yield _from_sentence(where, template, spec)
        else:
            where.error(unknown("rule", spec.id, defined) + " Or spell it out, with `check`.")


def _compiled(place: Place, template: Template, spec: RuleSpec) -> TemplateRule:
    names = [*(field.name for field in template.fields.values()), SECRECY, RELATED, DAYS]
    check = None
    try:
        check = compile_expression(spec.check, names)
    except ExpressionError as error:
        place.error(
            f"`check` is not a valid expression: {error}. It may use: {', '.join(dict.fromkeys(names))}"
        )
    return TemplateRule(
        spec.id, check, spec.message or f"This must hold: {spec.check}", Severity(spec.severity), spec.kind
    )


def _from_sentence(place: Place, template: Template, spec: RuleSpec) -> TemplateRule:
    sentence = sentence_of(spec.id)
    if sentence is None:
        form = '"A thing in FIELD=VALUE must have a NAME"'
        place.warn(f'the rule "{spec.id}" is unenforced; write it as {form}, or spell it out with `check`')
        return TemplateRule(slug(spec.id).replace("_", "-")[:60], None, spec.id, Severity.WARNING, spec.kind)
    try:
        check = _check_of(template, sentence)
    except MisfitError as error:
        place.error(str(error))
        return TemplateRule(spec.id, None, spec.id, Severity.ERROR, spec.kind)
    rule_id = slug(f"{sentence.value} {template.noun} has {sentence.needs}").replace("_", "-")
    return _compiled(
        place, template, spec.model_copy(update={"id": rule_id, "check": check, "message": spec.id})
    )


def _check_of(template: Template, sentence: Sentence) -> str:
    field, needed = field_of(template, sentence.field), field_of(template, sentence.needs)
    has = f"size({needed.name}) > 0" if needed.many or needed.is_relation else f"{needed.name} != null"
    value = json.dumps(field.typed(sentence.value), ensure_ascii=False)
    return f"!({value} in {field.name}) || {has}" if field.many else f"{field.name} != {value} || {has}"
