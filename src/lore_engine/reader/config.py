"""The configuration of a reader's copy: only the settings, types, relations and templates that have been told of."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from lore_engine.model.claim import TYPE, Claim
from lore_engine.model.config import Config, ConfigSpec, Setting
from lore_engine.model.names import slug
from lore_engine.model.ontology import Ontology
from lore_engine.model.template import LOG_PREFIX, Query, Template
from lore_engine.time.calendar import Calendar


def templates_of(config: Config, in_use: Collection[str], claims: Sequence[Claim]) -> frozenset[str]:
    """Returns the templates of which an instance or an entry is among some claims."""
    types = {claim.object for claim in claims if claim.predicate == TYPE}
    predicates = {claim.predicate for claim in claims}
    names = {*in_use, *config.own_templates}
    return frozenset(
        name
        for name in names
        if (template := config.templates.get(name))
        and (LOG_PREFIX + name in predicates if template.is_log else template.type in types)
    )


def config_for(
    config: Config, claims: Sequence[Claim], used: frozenset[str], now: Mapping[str, str]
) -> Config:
    """Returns a config that suffices for some claims, which use these templates. `now` is a scene, by setting."""
    templates = _with_their_targets(config, used)
    settings = {slug(config.setting().id), *(slug(claim.terms.setting) for claim in claims)}
    return replace(
        config,
        spec=ConfigSpec.model_validate({}),
        settings={
            name: _at(one, now.get(one.id, "")) for name, one in config.settings.items() if name in settings
        },
        ontology=_ontology(config.ontology, claims, templates.values()),
        catalog=lambda: templates,
        own_templates=config.own_templates & used,
        retired_templates=frozenset(),
        template_files="",
        calendar_files=frozenset(),
    )


def _at(setting: Setting, now: str) -> Setting:
    """Returns a setting without the world's own present, which may lie far beyond the reader."""
    calendar = Calendar(setting.calendar.spec.model_copy(update={"now": None}))
    return Setting(setting.id, setting.name, calendar, "", now)


def _with_their_targets(config: Config, used: Collection[str]) -> Mapping[str, Template]:
    actions = (tool.action for name in used for tool in config.templates[name].tools)
    names = {*used, *(action.source if isinstance(action, Query) else action.target for action in actions)}
    return {name: config.templates[name] for name in sorted(names) if name in config.templates}


def _ontology(ontology: Ontology, claims: Sequence[Claim], templates: Collection[Template]) -> Ontology:
    types = {claim.object for claim in claims if claim.predicate == TYPE}
    relations = {claim.predicate for claim in claims if claim.terms.relation}
    for template in templates:
        types.update([template.type], *(field.targets for field in template.references))
        relations.update(field.name for field in template.references)
    return ontology.limited_to(types, relations)
