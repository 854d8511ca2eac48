"""Builds the edit for a call to a template's write tool."""

from collections.abc import Iterator, Mapping
from typing import Any

from lore_engine.model.claim import ID, LAPSES, NAME, TYPE
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import BadValueError
from lore_engine.model.template import Given, Template, Write
from lore_engine.store.session import Session
from lore_engine.story.moments import has_address
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of
from lore_engine.view.story.pinning import present_of
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit, EditBuilder
from lore_engine.writes.facts import Item, bearer_of, default_secret, pinned


def instance_edit(
    session: Session, view: View, write: Write, given: Mapping[str, Any], made: dict[str, str]
) -> Edit:
    """Returns the edit that adds a log entry, or adds or updates an instance, whose id it puts in `made`."""
    template = view.config.templates[write.target]
    item = _item(view, template, write, given)
    fields = {
        "template": template.id,
        "propose": view.config.spec.writes.propose,
        "secret": default_secret(view),
    }
    if template.is_log:
        return Edit(f"an entry of {template.id}", fields | {"events": [item]})

    entity_id = made[ID] = _id(template, item)
    known = bearer_of(view, entity_id)
    if known is None:
        # The id is written down, so that the revision still means this instance if the template's key changes.
        return Edit(entity_id, fields | {"instances": [{ID: entity_id} | item if entity_id else item]})
    if not write.updates or fields["propose"] or not known.is_a(template.type, view.ontology):
        key = template.key.name if template.key else NAME
        raise BadValueError(f"{known.id} exists already; give another {key}, or use amend_fact")

    made[ID] = known.id or entity_id
    replaced = [id_of(view, fact) for fact in _replaced(view, template, known.key, item)]
    retraction = EditBuilder(session, view).retract(replaced) if replaced else Edit("", {})
    amended = {"instances": [item | {ID: made[ID]}], "partial": True, "secret": None}
    return retraction._replace(summary=made[ID], fields=retraction.fields | fields | amended)


def _id(template: Template, item: Item) -> str:
    """Returns an item's id, or "" if it has nothing to make one from."""
    code = (template.key and item.get(template.key.name)) or slug(str(item.get(NAME, "")))
    return str(item.get(ID) or (code and f"{template.noun}_{code}"))


def _replaced(view: View, template: Template, key: int, item: Item) -> Iterator[Fact]:
    """Yields the facts that an update replaces. A relation that may have many targets only gains new ones."""
    changed = {snake(name) for name in item if name != ID} | ({LAPSES} if "completed_at" in item else set())
    yield from (fact for fact in view.values([key]) if snake(fact.predicate) in changed)
    related = {snake(str(one.get(TYPE))) for one in item.get("relations", ()) if isinstance(one, dict)}
    for field in template.references:
        if snake(field.name) in (changed if field.many else changed | related):
            relation, inverse = view.ontology.relation(field.name)
            links = view.links(None, relation, key) if inverse else view.links(key, relation)
            yield from (fact for fact in links if not fact.window.end)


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
        item[template.time] = present_of(view)
    dates = {field.name for field in template.fields.values() if field.type == "time_ref"}
    # Other dates become windows, which are read when the revision is.
    for name in (dates - {template.time}) & item.keys() if template.is_log else ():
        if isinstance(text := item[name], str) and has_address(text):
            view.date(text)
    return {
        key: pinned(view, value, key="at" if key in dates else key)
        for key, value in item.items()
        if value is not None
    }
