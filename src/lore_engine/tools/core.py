"""The core tools: who and what there is, and what was true when."""

from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from lore_engine.queries import entities, facts, paths, profile, search
from lore_engine.queries import timeline as events
from lore_engine.queries.empty import IfEmpty, relations_in_use, types_and_values
from lore_engine.queries.paging import Json, Page
from lore_engine.queries.story.told import told_timeline
from lore_engine.tools.shapes import (
    ANY_KEYS,
    FACT,
    FLAG,
    NAMED,
    TEXT,
    TEXTS,
    list_of,
    one_of,
    page_of,
    record,
)
from lore_engine.tools.tool import (
    Name,
    Preparation,
    RelationName,
    Text,
    Time,
    tool,
    when,
)
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.writes.writer import Writer

_MOST_KEYS = 20
"""Limit: Keys of a `where`."""
_MOST_CHOICES = 100
"""Limit: Choices for a key in `find_entities`."""


def _choices(wanted: Any) -> list[Any]:
    choices = wanted if isinstance(wanted, list) else [wanted]
    if any(isinstance(choice, dict | list | None) for choice in choices):
        raise ValueError("give each key a value, or a list of values to match any of")
    return [str(choice).lower() if isinstance(choice, bool) else choice for choice in choices]


def _order(wanted: Any) -> str:
    word = str(wanted).strip().lower()
    return "happened" if word in ("story", "time", "date", "chronological") else word


Itemize = Annotated[
    bool, Field(description="Also list each property and observation with its id and sources.")
]
Order = Annotated[
    Literal["happened", "told"],
    BeforeValidator(_order),
    Field(description="told: as the reader learns them."),
]
TypeName = Annotated[Text, Field(description="Such as Person, Location, Faction, Event. Subtypes count.")]
Where = Annotated[
    dict[Text, Annotated[list[Text], Field(max_length=_MOST_CHOICES), BeforeValidator(_choices)]],
    WithJsonSchema(ANY_KEYS),
    Field(
        max_length=_MOST_KEYS,
        description='Properties or relations: {"culture": "Elvish", "MEMBER_OF": "The Watch"}.',
    ),
]


@tool("core", gives=record(worlds=list_of(record(id=TEXT, types=TEXTS, relations=TEXTS))))
def list_worlds(snapshot: Snapshot, setting: Text | None = None) -> Json:
    """The settings of this world, each with its calendar (eras, months, now), its stories, and the types and
    relations in use. For when a date, type or relation finds nothing.
    """
    names = [setting] if setting else list(snapshot.config.settings)
    return {"worlds": [entities.describe(snapshot.view(name)) for name in names]}


@tool("core", IfEmpty(["matches"], "entity with such a name"), gives=page_of("matches", NAMED, count=""))
def lookup(view: View, page: Page, query: Text, type: TypeName | None = None) -> Json:
    """Find entities by name, best match first. Forgives typos and partial names."""
    return entities.lookup(view, query, type, page)


# A client checks every key that a schema names, which for these facts would add an eighth to the call.
@tool("core", gives=record(found=FLAG, name=TEXT, aliases=TEXTS, facts=list_of(record()), next_cursor=TEXT))
def entity_context(
    view: View, page: Page, name: Name, at_time: Time | None = None, itemize: Itemize = False
) -> Json:
    """Everything about one entity: properties, observations, dated facts with their sources, and the notes
    and scenes that mention it. For "who is X?". With at_time, only what held then.
    """
    return profile.entity_context(view, name, when(view, at_time), page, itemize)


@tool(
    "core",
    IfEmpty(["id", "derived"], "such fact", ["subject", "object"]),
    gives=record(verdict=one_of("yes", "possibly", "no", "unrecorded"), sources=TEXTS),
)
def was_true_at(view: View, relation: RelationName, subject: Name, object: Name, at_time: Time) -> Json:
    """Did a relation hold between two entities at a time? The verdict is yes, possibly (the dates are too
    vague to tell), no (recorded, but not then) or unrecorded. Coverage says whether it held throughout
    the period or for part of it.
    """
    return facts.was_true_at(view, relation, subject, object, at_time)


@tool(
    "core",
    IfEmpty(["facts"], "such fact", ["subject", "object"], more=relations_in_use),
    gives=page_of("facts", FACT),
    prepare=Preparation(Writer.index_time_order, ("subject", "relation", "object", "at_time")),
)
def find_facts(
    view: View,
    page: Page,
    subject: Name | None = None,
    relation: RelationName | None = None,
    object: Name | None = None,
    at_time: Time | None = None,
) -> Json:
    """Facts in time order. Leave out the part you want to learn: for "who ruled X in 300?", give
    relation RULED, object and at_time. `years` is how long a fact had held by at_time.
    """
    return facts.find_facts(view, subject, relation, object, when(view, at_time), page)


@tool(
    "core",
    IfEmpty(["entities"], "entity that fits all of that", ["within"], more=types_and_values),
    gives=page_of("entities", NAMED),
)
def find_entities(
    view: View,
    page: Page,
    type: TypeName | None = None,
    within: Annotated[Text, Field(description="A place. Places inside it count.")] | None = None,
    where: Where | None = None,
    at_time: Time | None = None,
) -> Json:
    """List and count entities by type, place and property. With at_time, those that may have existed then."""
    return entities.find_entities(view, type, within, where or {}, when(view, at_time), page)


@tool(
    "core",
    IfEmpty(["facts", "properties", "observations", "passages"], "fact of that time", ["entity"]),
    gives=record(name=TEXT, at_time=TEXT, facts=list_of(FACT), next_cursor=TEXT),
)
def state_at(view: View, page: Page, entity: Name, at_time: Time) -> Json:
    """One entity at one time: whether it existed (null if that is uncertain), its age in years, and the
    properties and facts that held.
    """
    return profile.state_at(view, entity, view.date(at_time), page)


@tool(
    "core",
    IfEmpty(["events"], "such dated event", ["entity"]),
    gives=page_of("events", record(event=TEXT, sources=TEXTS), count=""),
    prepare=Preparation(Writer.index_time_order, ("entity",)),
)
def timeline(
    snapshot: Snapshot,
    view: View,
    page: Page,
    entity: Name | None = None,
    since: Time | None = None,
    until: Time | None = None,
    order: Order = "happened",
) -> Json:
    """Births, deaths, scenes, events, and the starts and ends of facts, in order: for one entity, or for the
    whole world.
    """
    ask = partial(told_timeline, snapshot) if order == "told" else events.timeline
    return ask(view, entity, when(view, since), when(view, until), page)


@tool(
    "core",
    IfEmpty(["found"], "chain of facts", ["source", "target"]),
    gives=record(found=FLAG, path=list_of(FACT)),
)
def find_path(view: View, source: Name, target: Name, at_time: Time | None = None) -> Json:
    """How two entities are connected: the shortest chain of facts from one to the other."""
    return paths.find_path(view, source, target, when(view, at_time))


@tool(
    "core",
    IfEmpty(["hits"], "text with those words", advice="Try other words, or `lookup` for a name."),
    gives=page_of("hits", record(kind=TEXT, text=TEXT, sources=TEXTS)),
)
def search_lore(view: View, page: Page, query: Text, at_time: Time | None = None) -> Json:
    """Search names, descriptions, observations, notes and chapters, by words and by meaning. For when you
    do not know what a thing is called, or want the text that tells of it.
    """
    return search.search_lore(view, query, when(view, at_time), page)
