"""The page that adds a tie or a detail to an entity."""

from lore_engine.model.claim import ID, OBSERVATION, RESERVED_PREFIX
from lore_engine.model.names import snake
from lore_engine.model.problem import BadValueError
from lore_engine.queries.paging import Json
from lore_engine.view.entity import Entity
from lore_engine.view.view import View
from lore_engine.web import labels
from lore_engine.web.addresses import Address
from lore_engine.web.editing.desk import Desk, Form, Saved, required, typed
from lore_engine.web.request import TIER, PageContent, PageRequest

_LISTS = {"alias": "aliases", "also_called": "aliases", "note": "observations", OBSERVATION: "observations"}
_NOT_DETAILS = (ID, "secret", "believed_by", "relations", "facts", "passages", "images")
_USUAL = ("also_called", "born", "died", "note", "summary")


def adding(request: PageRequest) -> PageContent:
    view, entity = request.view, request.entity(request.here.name)
    keys = {*_USUAL, *view.properties_in_use()} - {*_NOT_DETAILS, *_LISTS.keys() - _USUAL}
    parts = {
        "entity": entity,
        "relations": relation_words(view),
        "keys": sorted({snake(key).replace("_", " ") for key in keys}),
        "has_default": view.config.spec.writes.secret not in (None, False),
    }
    return PageContent("desk/adding.html", f"Add to {entity.name(request.at)}", parts)


def relation_words(view: View) -> list[str]:
    names = {*view.ontology.relation_names, *view.relations_in_use()}
    return sorted({snake(name).replace("_", " ") for name in names})


def submit(desk: Desk, form: Form) -> Saved:
    with desk.reading() as (_, view):
        entity = view.entities.resolve(desk.here.name)
        items = _detail(entity, form) if form.get("form") == "detail" else _tie(view, entity, form)
    result = desk.call("record_facts", items | {"propose": False})
    return Saved.of(result, Address("entity", entity.id or desk.here.name))


def party(view: View, name: str, form: Form) -> str:
    """Returns a name as it was typed. One that nothing has is most likely a slip, unless the form says otherwise."""
    if "is_new" not in form and not view.entities.find(name):
        meant = " or ".join(f'"{one}"' for one in view.entities.suggestions(name)[:3])
        advice = f"did you mean {meant}? If not, tick" if meant else "check the spelling, or tick"
        raise BadValueError(f'nothing is called "{name}"; {advice} "This is a new name"')
    return name


def _tie(view: View, entity: Entity, form: Form) -> Json:
    relation = required(form, "relation", "the kind of tie")
    if not any(map(str.isalpha, relation)):
        raise BadValueError(f'"{relation}" is no kind of tie; give it in words, such as "member of"')
    other = party(view, required(form, "object", "the other's name"), form)
    return {"facts": [{"subject": entity.id, "relation": relation, "object": other} | _terms(form)]}


def _detail(entity: Entity, form: Form) -> Json:
    key, value = snake(required(form, "key", "the kind of detail")), required(form, "value", "its text")
    if not key or key in _NOT_DETAILS or key.startswith(RESERVED_PREFIX):
        raise BadValueError(f'"{labels.label(key)}" cannot be set here; choose another word for the detail')
    said = {"value": value} | _terms(form)
    item = {ID: entity.id} if entity.defined else {ID: entity.id, "name": entity.name()}
    return {"entities": [item | ({_LISTS[key]: [said]} if key in _LISTS else {key: said})]}


def _terms(form: Form) -> Json:
    terms: Json = {key: typed(form, key) for key in ("valid_from", "valid_until") if typed(form, key)}
    secret = typed(form, "secret")
    return terms | (
        {"secret": {"yes": True, "no": False}.get(secret, secret.removeprefix(TIER))} if secret else {}
    )
