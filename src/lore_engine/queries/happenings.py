"""The entities that are events, with their dates however those were written."""

from lore_engine.model.names import snake
from lore_engine.queries.entities import of_type
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.story.chronology import EVENT, EVENT_DATES
from lore_engine.view.view import View


def dated_events(view: View) -> list[Entity]:
    """Returns the events that have a date, in order. One with only a `date` or `when` has that as its life."""

    def gather() -> list[Entity]:
        keys = of_type(view, EVENT, None)
        known = view.entities.load(keys)
        events = {key: known[key] for key in keys if key in known and known[key].lives}
        for fact in calendar_dates(view):
            events.setdefault(fact.subject, known[fact.subject]._replace(lives=(fact.window,)))
        return sorted(events.values(), key=lambda one: (Window(one.born or one.died).order, one.known_as.ids))

    return view.cached("dated events", gather)


def calendar_dates(view: View) -> list[Fact]:
    """Returns the properties that date events which have no start or end, each with that date as its window."""
    keys = of_type(view, EVENT, None)
    known = view.entities.load(keys)
    values = view.values([key for key in keys if key in known and not known[key].lives])
    stated = (
        (fact, view.calendar.try_parse(fact.value)) for fact in values if snake(fact.predicate) in EVENT_DATES
    )
    return [fact._replace(window=Window(date, date)) for fact, date in stated if date and not date.is_unknown]
