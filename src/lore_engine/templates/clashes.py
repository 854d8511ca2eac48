"""What can be wrong with a template only beside the others, or beside the ontology."""

from collections.abc import Iterable, Mapping

from lore_engine.model.names import unknown
from lore_engine.model.ontology import Ontology, relation_name
from lore_engine.model.template import Template
from lore_engine.templates.document import LIBRARY, Place


def check_targets(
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


def check_tool_names(places: Iterable[Place]) -> None:
    claimed: dict[str, Place] = {}
    for place in (place for place in places if not place.document.file.startswith(LIBRARY)):
        for index, tool in enumerate(place.document.spec.tools):
            where = place.at("tools", index)
            if (earlier := claimed.setdefault(tool.name, where)) is not where:
                report_twins(f'the tool "{tool.name}"', where, earlier)


def report_twins(what: str, one: Place, other: Place) -> None:
    for here, there in ((one, other), (other, one)):
        here.error(f"{what} is also in {there.document.file}; rename one")
