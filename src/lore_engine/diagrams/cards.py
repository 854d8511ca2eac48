"""What all diagrams share: the cards that show entities, and capped reads of their relations."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from lore_engine.diagrams import axis, canvas
from lore_engine.diagrams.canvas import Box, Href, clipped, printable, width, wrapped
from lore_engine.diagrams.svg import Element
from lore_engine.model.kin import PARENT
from lore_engine.model.ontology import Relation
from lore_engine.time.date import END, UNKNOWN, Date
from lore_engine.time.window import Window
from lore_engine.view import kin_facts
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

WIDTH, HEIGHT = 184, 50
PILL_HEIGHT = 24
_NAME, _DETAIL, _PILL = 13, 11, 11.5
_HUES = {"Person": "hue-2", "Faction": "hue-1", "Lineage": "hue-1", "Location": "hue-3", "Item": "hue-4"}
MOST_READ = 1000


class Rest(NamedTuple):
    """What a diagram has no room for: an entity's ties of one relation, a type, or the diagram around another."""

    entity: Entity | None = None
    relation: str = ""
    """With no entity, all the world's facts of its kind."""
    inward: bool = False
    type: str = ""


RestHref = Callable[[Rest], str | None]


def unlinked(_rest: Rest) -> None:
    return None


class DiagramContext(NamedTuple):
    """The view, time, links and central entity that a diagram is drawn from."""

    view: View
    at: Date | None
    href: Href
    focus: Entity | None = None
    rest_href: RestHref = unlinked

    def is_focus(self, entity: Entity) -> bool:
        return self.focus is not None and entity.key == self.focus.key

    def is_absent(self, entity: Entity) -> bool:
        return self.at is not None and entity.exists(self.at) is False

    def address(self, entity: Entity) -> str | None:
        return self.href(entity) if entity.id else None

    def life(self, entity: Entity) -> str:
        def worded() -> str:
            words = ("b.", "d.") if entity.is_a("Person", self.view.ontology) else ("from", "until")
            return axis.span(self.view.calendar, Window(entity.born, entity.died), *words)

        return self.view.remembered(("life", entity.key), worded)

    def hue(self, entity: Entity) -> str:
        return next((hue for kind, hue in _HUES.items() if entity.is_a(kind, self.view.ontology)), "hue-5")

    def caption(self, timeless: str, faded: str) -> str:
        return f"In {axis.year(self.view.calendar, self.at)}. {faded}" if self.at else timeless


def card(
    parent: Element,
    context: DiagramContext,
    entity: Entity,
    box: Box,
    detail: str,
    hue: str,
    faded: bool = False,
) -> None:
    name, focus = entity.name(context.at), context.is_focus(entity)
    tooltip = ", ".join(filter(None, [name, detail, "not at this time" if faded else ""]))
    link = canvas.group(parent, tooltip, context.address(entity))
    if focus:
        link.set("class", "focus")
    # Fading is done with dashes and a quieter ink, so that the name can still be read.
    canvas.rectangle(
        link,
        box,
        rx=7,
        fill="accent-wash" if focus else "card",
        stroke="accent" if focus else "muted" if faded else hue,
        stroke_width=2 if focus else 1,
        stroke_opacity=None if focus else 0.5,
        stroke_dasharray="3 3" if faded else None,
    )
    if not faded:
        stripe = Box(box.left + 6, box.top + 8, 3, box.height - 16)
        canvas.rectangle(link, stripe, rx=1.5, fill="accent" if focus else hue)
    left, room = box.left + 16, box.width - 22
    lines = wrapped(name, _NAME, room)
    baseline = box.centre[1] + 4 - 7 * (len(lines) - 1 + bool(detail))
    for line in lines:
        canvas.write(link, line, (left, baseline), _NAME, "muted" if faded else "ink")
        baseline += 14
    if detail:
        canvas.write(link, clipped(detail, _DETAIL, room), (left, baseline + 1), _DETAIL, "muted")


def pill_width(text: str) -> float:
    return min(width(printable(text), _PILL) + 24, WIDTH + 60)


def pill(parent: Element, text: str, box: Box, ink: str = "muted") -> None:
    canvas.rectangle(parent, box, rx=box.height / 2, fill="wash")
    across, down = box.centre
    fitted = clipped(text, _PILL, box.width - 16)
    canvas.write(parent, fitted, (across, down + 4), _PILL, ink, text_anchor="middle")


def rest_pill(parent: Element, text: str, box: Box, address: str | None) -> None:
    """A pill for what is left out, which leads to it."""
    if address:
        pill(canvas.group(parent, text, address), f"{text} →", box, "accent")
    else:
        pill(parent, text, box)


def first(facts: Iterable[Fact]) -> list[Fact]:
    return list(islice(facts, MOST_READ))


def links(
    view: View, subject: int | None, relation: Relation | None, target: int | None, at: Date | None
) -> list[Fact]:
    """Up to `MOST_READ` relations. If there are more, those that ended before `at` are skipped."""
    party = target if subject is None else subject
    few = view.links_if_few(party) if party is not None and None in (subject, target) else None
    if few is not None and len(few) < MOST_READ:
        return [fact for fact in few if _matches(fact, subject, relation, target)]
    facts = first(view.links(subject, relation, target))
    if at and len(facts) == MOST_READ:
        return first(view.links(subject, relation, target, at._replace(latest=END))) or facts
    return facts


def _matches(fact: Fact, subject: int | None, relation: Relation | None, target: int | None) -> bool:
    """Whether one of an entity's facts is among those that `View.links` gives, asked with only that entity."""
    if relation and fact.predicate != relation.name:
        return False
    is_either_way = bool(relation and relation.spec.symmetric)
    return is_either_way or any(claim.subject == subject or claim.object == target for claim in fact.claims)


def facts_of(view: View, entity: Entity, *relations: str, at: Date | None = None) -> Sequence[Fact]:
    """An entity's facts of some relations, each of which may be given by its inverse name."""
    return view.remembered(
        ("facts of", entity.key, relations, at), lambda: _facts_of(view, entity, relations, at)
    )


def _facts_of(view: View, entity: Entity, relations: Iterable[str], at: Date | None) -> list[Fact]:
    if view.entities.is_ambiguous(entity.key):  # Several share the name, so their facts must not mix.
        return []
    found = []
    for relation, inverse in map(view.ontology.relation, relations):
        subject, target = (None, entity.key) if inverse else (entity.key, None)
        if relation.kinship == PARENT and (relation.genders is not None or kin_facts.has_siblings(view)):
            found += first(kin_facts.links(view, subject, relation, target))
        else:
            found += links(view, subject, relation, target, at)
    return [fact for fact in found if fact.subject != fact.object]


def related(view: View, entity: Entity, *relations: str, at: Date | None = None) -> list[Entity]:
    keys = list(dict.fromkeys(fact.other(entity.key) for fact in facts_of(view, entity, *relations, at=at)))
    known = view.entities.load(keys)
    return [known[key] for key in keys]


def eldest_first(entities: Iterable[Entity]) -> list[Entity]:
    distinct = {entity.key: entity for entity in entities}.values()
    return sorted(distinct, key=lambda one: ((one.born or UNKNOWN).order, one.name(), one.key))


def more(count: int, cut_short: bool) -> str:
    return f"and {count:,}{'+' if cut_short else ''} more"
