"""What notes add to a timeline: their dated entries, and the events whose notes tell of an entity."""

from collections.abc import Iterator

from lore_engine.model.claim import BIRTHS, ENTRY
from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.view.fact import Fact
from lore_engine.view.passages import (
    is_of_chapter,
    mentioned_in,
    passage,
    passages_mentioning,
    passages_of,
)
from lore_engine.view.story.scenes import address_of, scenes_of_passages, witnessed
from lore_engine.view.view import View

_LONGEST_TEXT = 600


def has_entries(view: View) -> bool:
    return bool(view.config.spec.notes.timelines or view.config.spec.sessions or view.calendar.spec.events)


def entries_about(view: View, entity: int) -> Iterator[Fact]:
    """Yields the entries in an entity's note or that mention it, and the starts of the events that involve it."""
    mentioning = passages_mentioning(view, entity)
    yield from (fact for fact in (*passages_of(view, [entity]), *mentioning) if ENTRY in fact.qualifiers)
    others = {fact.subject for fact in mentioning if ENTRY not in fact.qualifiers}
    others |= {fact.other(entity) for fact in view.links_of(entity) if not any(fact.window)}
    known = view.entities.load(others)
    events = [key for key in others - {entity} if key in known and known[key].is_a("Event", view.ontology)]
    yield from (fact for fact in view.values(events) if fact.predicate in BIRTHS)


def described(view: View, entry: Fact) -> Json:
    """Returns an entry's text, whose note it is in, whom it mentions, and the session that it is in or links to."""
    (mentioned,) = mentioned_in(view, [entry])
    owner = None if is_of_chapter(view, entry) else view.entities[entry.subject]
    said: Json = {"subject": owner and owner.name(), "subject_id": owner and owner.id}
    if headings := passage(entry).headings:
        said["heading"] = " > ".join(headings)
    said |= {"text": render.clipped(entry.value, _LONGEST_TEXT), "mentions": [one.id for one in mentioned]}
    if owner is None and (index := scenes_of_passages(view).get(entry.claims[0].id)) is not None:
        scene = witnessed(view).at(index)
        return said | {"session": scene and address_of(view, scene)}
    sessions = [one.name() for one in mentioned if one.is_a("Session", view.ontology)]
    return said | ({"session": sessions[0]} if len(sessions) == 1 else {})
