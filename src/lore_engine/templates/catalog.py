"""Compiles a world's templates together with the library's, and checks them against each other."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from lore_engine.formats.config import read_config
from lore_engine.model.config import Config
from lore_engine.model.names import snake, unknown
from lore_engine.model.ontology import Ontology, OntologySpec, RelationSpec, TypeSpec, relation_name
from lore_engine.model.problem import BadSourceError, Problem
from lore_engine.model.secrecy import TierError, Tiers
from lore_engine.model.template import ANY_RELATION, Field, MisfitError, Template
from lore_engine.templates.document import LIBRARY, Document, Place, library, parse
from lore_engine.templates.fields import shape
from lore_engine.templates.rules import rules
from lore_engine.templates.spec import RuleSpec, ToolSpec
from lore_engine.templates.tools import tools


def _check_targets(
    place: Place, template: Template, shapes: Mapping[str, Template], ontology: Ontology
) -> None:
    if not ontology.declares(template.supertype):
        place.at("entity", "label").error(unknown("type", template.supertype, ontology.types))
    twin = next((one for one in shapes.values() if one.type == template.type and one is not template), None)
    if twin and not (template.is_log or twin.retired):
        place.at("entity", "type_value").error(f"{twin.file} has the type {template.type} too; rename one")
    known = {name for one in shapes.values() for name in (one.id, one.discriminator)}
    relations = [relation_name(relation.name) for relation in place.document.spec.relations]
    for field in template.references:
        where = place.at("relations", relations.index(field.name)) if field.is_relation else place
        for target in (target for target in field.targets if not ontology.declares(target)):
            where.error(unknown("type", target, ontology.types))
        if field.discriminator and field.discriminator not in known:
            where.warn(f'no template has the discriminator "{field.discriminator}", so that is not checked')


def _check_tool_names(places: Iterable[Place]) -> None:
    claimed: dict[str, Place] = {}
    for place in (place for place in places if not place.document.file.startswith(LIBRARY)):
        for index, tool in enumerate(place.document.spec.tools):
            where = place.at("tools", index)
            if (earlier := claimed.setdefault(tool.name, where)) is not where:
                _report_twins(f'the tool "{tool.name}"', where, earlier)


def _report_twins(what: str, one: Place, other: Place) -> None:
    for here, there in ((one, other), (other, one)):
        here.error(f"{what} is also in {there.document.file}; rename one")


class LastGoodTemplates(NamedTuple):
    """The last good text of each template file, as the store keeps it."""

    files: dict[str, str]
    retired: dict[str, tuple[str, str]]
    """By id, the file and text of each template that has been removed."""

    def as_json(self) -> str:
        return json.dumps(self, sort_keys=True) if any(self) else ""

    @classmethod
    def from_json(cls, text: str) -> "LastGoodTemplates":
        return cls(*json.loads(text or "[{}, {}]"))


class Compiled(NamedTuple):
    """A config with its templates, and the problems found in them."""

    config: Config
    problems: list[Problem]


class _Shared(NamedTuple):
    """What a template can take by name alone. Of two definitions, the later one holds."""

    tools: dict[str, ToolSpec]
    rules: dict[str, RuleSpec]
    filters: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, documents: list[Document]) -> "_Shared":
        loose = [document.spec for document in documents if not document.id]
        return cls(
            {tool.name: tool for spec in loose for tool in spec.tools if tool.is_spelled_out},
            {rule.id: rule for document in documents for rule in document.spec.rules if rule.check},
            {name: paths for spec in loose for name, paths in spec.filters.items()},
        )


@lru_cache(maxsize=16)
def configured(text: str, nows: str, templates: str, calendars: str) -> Config:
    """The config that a store's lore.yaml and templates give."""
    config = read_config(text, nows, calendars)
    if templates:
        return compile_all(config, LastGoodTemplates.from_json(templates)).config
    return replace(config, catalog=lambda: _plain(config))


@lru_cache(maxsize=16)
def _plain(config: Config) -> Mapping[str, Template]:
    """Compiles the library alone. A world without templates does so only when some source asks for one."""
    return compile_all(config, LastGoodTemplates({}, {})).config.templates


def compile_all(config: Config, stored: LastGoodTemplates) -> Compiled:
    problems: list[Problem] = []
    own = list(_parsed(stored.files.items(), problems))
    named = frozenset(document.id for document in own if document.id)
    shared = _Shared.of([*library(), *own])
    retired = {name: place for name, place in _retired(stored) if name not in named}
    places = retired | _claimed(own, problems)
    live = {name: place for name, place in places.items() if name not in retired}

    tiers = _tiers(config, places.values())
    shapes = {
        name: _with_filters(place, replace(shape(place, tiers), retired=name in retired), shared.filters)
        for name, place in places.items()
    }
    ontology = _ontology(config, shapes.values())
    sources = partial(source_of, shapes, ontology)
    templates = dict(shapes)
    for name, place in live.items():
        _check_targets(place, shapes[name], shapes, ontology)
        templates[name] = replace(
            shapes[name],
            tools=tuple(tools(place, shapes[name], shared.tools, sources, tiers)),
            rules=tuple(rules(place, shapes[name], shared.rules)),
        )
    _check_tool_names(live.values())
    config = replace(config, tiers=tiers, ontology=ontology, catalog=lambda: templates, own_templates=named)
    config = replace(config, retired_templates=frozenset(stored.retired), template_files=stored.as_json())
    return Compiled(config, list(dict.fromkeys(problems)))


def summary(config: Config) -> dict[str, Any]:
    own = [config.templates[name] for name in sorted(config.own_templates) if name in config.templates]
    listed = [
        {
            "id": one.id,
            "file": one.file,
            "version": one.version,
            "tools": [tool.name for tool in one.tools],
            "rules": [rule.id for rule in one.rules if rule.check],
            "unenforced": [rule.message for rule in one.rules if not rule.check],
        }
        for one in own
    ]
    tools, rules = (sum(len(one[key]) for one in listed) for key in ("tools", "rules"))
    return {"reloaded": len(own), "tools_registered": tools, "rules_attached": rules, "templates": listed}


def source_of(templates: Mapping[str, Template], ontology: Ontology, name: str) -> Template:
    """What a query's `from` names: a template, or a bare stand-in for an entity type."""
    if name in templates:
        return templates[name]
    if ontology.declares(name):
        kind = ontology.type(name)
        return Template(kind, "", kind, "", "", snake(kind), {"id": Field("id"), "name": Field("name")})
    raise MisfitError(unknown("template or type", name, [*templates, *ontology.types]))


def _parsed(files: Iterable[tuple[str, str]], problems: list[Problem]) -> Iterator[Document]:
    for file, text in sorted(files):
        try:
            yield from parse(file, text)
        except BadSourceError as error:
            problems += error.problems


def _retired(stored: LastGoodTemplates) -> Iterator[tuple[str, Place]]:
    for name, (file, text) in stored.retired.items():
        yield from (
            (name, Place([], one))
            for one in _parsed([(file, text)], [])
            if one.id == name and one.spec.has_fields
        )


def _claimed(own: list[Document], problems: list[Problem]) -> dict[str, Place]:
    """Each template by its id. The world's own take the place of the library's."""
    places = {document.id: Place([], document) for document in library() if document.id}
    for document in own:
        spec, place, earlier = document.spec, Place(problems, document), places.get(document.id)
        if spec.template is None:
            if spec.has_fields or not (spec.tools or spec.rules or spec.filters):
                place.error("this has no `template:`; add one, with the template's id")
        elif earlier and not earlier.document.file.startswith(LIBRARY):
            _report_twins(f'the id "{document.id}"', place.at("template"), earlier.at("template"))
        elif spec.model_fields_set != {"template"} or not earlier:
            places[document.id] = place
            if not spec.has_fields:
                place.error(
                    "this has no `fields`, `entity` or `log`, and the library has no such template; add one"
                )
    return places


def _tiers(config: Config, places: Iterable[Place]) -> Tiers:
    tiers, chains = config.tiers, list(config.spec.tiers)
    for place in (place for place in places if place.document.spec.tiers):
        try:
            tiers = Tiers([*chains, *place.document.spec.tiers])
            chains += place.document.spec.tiers
        except TierError as error:
            place.at("tiers").error(str(error))
    return tiers


def _ontology(config: Config, templates: Iterable[Template]) -> Ontology:
    """Returns the ontology with the templates' types and relations. Their limits bind only their instances."""
    types, relations = dict(config.spec.ontology.types), dict(config.spec.ontology.relations)
    for template in (template for template in templates if not template.is_log):
        if not config.ontology.declares(template.type):
            types[template.type] = TypeSpec(is_a=template.supertype)
        for field in template.references:
            known = config.ontology.relation(field.name)[0]
            if not known.declared or known.genders:
                relations[relation_name(field.name)] = RelationSpec.model_validate({})
    return Ontology(OntologySpec(types=types, relations=relations))


def _with_filters(place: Place, template: Template, shared: Mapping[str, tuple[str, ...]]) -> Template:
    """Gives each filter the first of its paths that starts from a field of this template."""
    own, filters = place.document.spec.filters, {}
    for name, choices in {**shared, **own}.items():
        paths = (tuple(choice.split(".")) for choice in choices)
        if path := next((path for path in paths if _starts_in(template, path[0])), None):
            filters[snake(name)] = path
        elif name in own:
            place.at("filters", name).error(f"no path of `{name}` starts from a field of this template")
    return replace(template, filters=filters)


def _starts_in(template: Template, step: str) -> bool:
    return bool(template.references if step == ANY_RELATION else template.field(step))
