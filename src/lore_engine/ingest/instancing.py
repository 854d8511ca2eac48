"""What a template's write tool was given, as a revision."""

from collections.abc import Mapping
from typing import Any

from lore_engine.ingest.drafts import Draft, Drafter
from lore_engine.ingest.pinning import pinned
from lore_engine.ingest.recording import default_secret
from lore_engine.model.claim import ID, LAPSES, NAME
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import BadValueError
from lore_engine.model.template import Given, Template, Write
from lore_engine.store.session import Session
from lore_engine.view.view import View

Item = dict[str, Any]


def draft_instance(
    session: Session, view: View, write: Write, given: Mapping[str, Any], made: dict[str, str]
) -> Draft:
    """Puts the id of the instance in `made`."""
    template = view.config.templates[write.target]
    item = _item(view, template, write, given)
    fields = {
        "template": template.id,
        "propose": view.config.spec.writes.propose,
        "secret": default_secret(view),
    }
    if template.is_log:
        return Draft(f"an entry of {template.id}", fields | {"events": [item]})

    code = item.get(template.key.name) if template.key else None
    # The id is written down, so that the revision still means this instance if the template's key changes.
    entity_id = made[ID] = str(item.get(ID) or f"{template.noun}_{code or slug(str(item.get(NAME, '')))}")
    known = next(
        (
            one
            for one in view.cast.matching(entity_id)
            if one.defined and slug(entity_id) in map(slug, one.card.ids)
        ),
        None,
    )
    if known is None:
        return Draft(
            entity_id, fields | {"instances": [({ID: entity_id} if code or NAME in item else {}) | item]}
        )
    if not write.updates or fields["propose"] or not known.is_a(template.type, view.ontology):
        raise BadValueError(
            f"{known.id} exists already; give another {template.key.name if template.key else NAME}, or use amend_fact"
        )

    made[ID] = known.id or entity_id
    changed = {snake(key) for key in item} | ({LAPSES} if "completed_at" in item else set())
    replaced = [
        view.fact_id(fact) for fact in view.values([known.key]) if snake(fact.predicate) in changed - {ID}
    ]
    retraction = Drafter(session, view).retract(replaced) if replaced else Draft("", {})
    amended = {"instances": [item | {ID: made[ID]}], "partial": True, "secret": None}
    return retraction._replace(summary=made[ID], fields=retraction.fields | fields | amended)


def _item(view: View, template: Template, write: Write, given: Mapping[str, Any]) -> Item:
    item: Item = {}
    for name in write.spread:
        item |= {
            (known.name if (known := template.field(key)) else key): value
            for key, value in (given.get(name) or {}).items()
        }
    values = {
        name: given.get(value.parameter) if isinstance(value, Given) else value
        for name, value in write.values.items()
    }
    item |= {
        name: value
        for name, value in (values | {"relations": given.get("relations")}).items()
        if value is not None
    }
    if template.is_log and template.time not in item:
        if view.calendar.now is None:
            raise BadValueError(
                f'give `{template.time}`: the setting "{view.setting.id}" has no `now` to date this by'
            )
        item[template.time] = view.calendar.now.label
    dates = {field.name for field in template.fields.values() if field.type == "time_ref"}
    return {
        key: pinned(view.calendar, value, key="at" if key in dates else key)
        for key, value in item.items()
        if value is not None
    }
