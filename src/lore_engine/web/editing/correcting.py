"""The page that ends, corrects or retracts one fact."""

from lore_engine.model.claim import ID
from lore_engine.model.names import snake
from lore_engine.model.problem import BadValueError
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import fact_with_id
from lore_engine.view.view import View
from lore_engine.web import labels
from lore_engine.web.editing.adding import party, relation_words
from lore_engine.web.editing.desk import Desk, Form, Saved, changed, required
from lore_engine.web.editing.secrecy import page_of, thing_on
from lore_engine.web.request import MissingError, PageContent, PageRequest

_ENDS = ("valid_from", "valid_until")
_PARTIES = ("subject", "object")


def correcting(request: PageRequest) -> PageContent:
    view, fact = request.view, thing_on(request)
    if fact.is_passage or fact.is_image or fact.predicate == ID:
        raise MissingError
    parts = {
        "fact": fact,
        "back": request.to(*page_of(view, fact)[:2]),
        "boxes": _boxes(view, fact),
        "sources": view.sources([fact])[0],
        "relations": relation_words(view) if fact.is_relation else [],
    }
    return PageContent("desk/correcting.html", "Change a fact", parts)


def _boxes(view: View, fact: Fact) -> dict[str, str]:
    """The parts of a fact that can be corrected, as the form shows them."""
    start, end = (labels.date(view, date) if date else "" for date in fact.window)
    if fact.is_existence:
        return {"value": start or fact.value}
    boxes = {"valid_from": start, "valid_until": end}
    if not fact.is_relation:
        return boxes if fact.structured else boxes | {"value": fact.value}
    subject, target = (view.entities[key].name() for key in (fact.subject, fact.object))
    return boxes | {"subject": subject, "relation": snake(fact.predicate).replace("_", " "), "object": target}


def submit(desk: Desk, form: Form) -> Saved:
    with desk.reading() as (_, view):
        fact = fact_with_id(view, desk.here.name)
        onward, action = page_of(view, fact), form.get("form")
        changes = _corrections(view, fact, form) if action == "correct" else {}
    if action == "retract":
        return Saved.of(desk.call("retract_facts", {"ids": [desk.here.name]}), onward)
    changes = changes or {"valid_until": required(form, "end", "the date on which it ended")}
    return Saved.of(desk.call("amend_fact", {"id": desk.here.name} | changes), onward)


def _corrections(view: View, fact: Fact, form: Form) -> dict[str, str]:
    """Only what was retyped is sent, so that the rest keeps its exact dates and any secret name."""
    changes = changed(form, _boxes(view, fact))
    if not changes:
        raise BadValueError("nothing was changed; retype the part that is wrong")
    for key in changes:
        changes[key] = (
            (changes[key] or "open") if key in _ENDS else required(form, key, "every part of the fact")
        )
        if key in _PARTIES:
            party(view, changes[key], form)
    if changes.keys() & _PARTIES and view.ontology.relation(fact.predicate)[0].spec.symmetric:
        ends = (view.entities[key] for key in (fact.subject, fact.object))
        return {key: one.id or one.name() for key, one in zip(_PARTIES, ends, strict=True)} | changes
    return changes
