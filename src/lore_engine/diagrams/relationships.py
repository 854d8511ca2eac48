"""Draws an entity in the middle, with a branch for each kind of relation that it has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lore_engine.diagrams import axis, canvas, cards, layout
from lore_engine.diagrams.canvas import Box, Href, curve
from lore_engine.diagrams.cards import (
    MOST_READ,
    DiagramContext,
    Rest,
    RestHref,
    eldest_first,
    links,
    more,
    unlinked,
)
from lore_engine.diagrams.svg import Element
from lore_engine.model.names import split_key
from lore_engine.queries.tenses import Tense, tense_of
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MOST_KINDS, _MOST_CARDS, _FEWEST_OF_A_KIND = 20, 28, 3
_LIKELIEST_FIRST = [Verdict.YES, Verdict.POSSIBLY, Verdict.UNRECORDED, Verdict.NO]


@dataclass(frozen=True, eq=False)
class _Node:
    """An entity with a detail, or words alone."""

    text: str
    entity: Entity | None = None
    verdict: Verdict = Verdict.YES
    children: Sequence["_Node"] = ()
    width: float = cards.WIDTH
    rest: Rest | None = None

    @property
    def size(self) -> layout.Size:
        return self.width, cards.HEIGHT if self.entity else cards.PILL_HEIGHT


def relationship_graph(
    view: View, entity: Entity, at: Date | None, href: Href, rest_href: RestHref = unlinked
) -> str | None:
    context, drawing = DiagramContext(view, at, href, entity), canvas.new_drawing()
    branches = view.cached(("relationships", entity.key, at), lambda: _branches(context, entity))
    if not branches:
        return None
    placed: dict[_Node, Box] = {}
    for leftward, side in zip((False, True), _balanced(branches), strict=True):
        # With one width for a side's labels, no line to one passes behind another.
        width = max((cards.pill_width(branch.text) for branch in side), default=0)
        root = _Node("", entity, children=[replace(branch, width=width) for branch in side])
        boxes = layout.tree(root, leftward, gap=44, spacing=8)
        for node in boxes:
            for child in node.children:
                _draw_line(drawing, context, boxes[node], child, boxes[child])
        middle = boxes.pop(root)
        placed |= boxes
    detail = context.life(entity) or _type(entity, at)
    cards.card(drawing, context, entity, middle, detail, "accent", context.is_absent(entity))
    for node, box in placed.items():
        faded = node.verdict is Verdict.NO
        if node.entity:
            cards.card(drawing, context, node.entity, box, node.text, context.hue(node.entity), faded)
        elif node.children:
            label = canvas.add(drawing, "g", **{"class": "start" if box.left > middle.left else None})
            cards.pill(label, node.text, box, "muted" if faded else "ink")
        else:
            address = rest_href(node.rest) if node.rest else context.address(entity)
            cards.rest_pill(drawing, node.text, box, address)
    caption = context.caption(
        "Read outward from the middle.",
        "What was past or still to come is faded, and long dashes mark a doubt.",
    )
    bounds = canvas.around([middle, *placed.values()])
    return canvas.finished(drawing, bounds, f"Connections of {entity.name(at)}", caption)


def _branches(context: DiagramContext, entity: Entity) -> list[_Node]:
    view, kinds, cut_short = context.view, defaultdict[str, list[Fact]](list), set[str]()
    for subject, target in ((entity.key, None), (None, entity.key)):
        facts = links(view, subject, None, target, context.at)
        for fact in facts:
            if fact.subject != fact.object:
                kinds[kind := _wording(view, fact, outward=target is None)].append(fact)
                if len(facts) == MOST_READ:
                    cut_short.add(kind)
    shown = sorted(kinds)[:_MOST_KINDS]
    share = _FEWEST_OF_A_KIND
    while share < _MOST_CARDS / 2 and sum(min(len(kinds[kind]), share + 1) for kind in shown) <= _MOST_CARDS:
        share += 1
    branches = [_branch(context, entity, kind, kinds[kind], share, kind in cut_short) for kind in shown]
    rest = len(kinds) - len(shown)
    return [*branches, _Node(f"{more(rest, bool(cut_short))} kinds")] if rest else branches


def _wording(view: View, fact: Fact, outward: bool) -> str:
    spec = view.ontology.relation(fact.predicate)[0].spec
    name = fact.predicate if outward or spec.symmetric else spec.inverse or f"{fact.predicate} (incoming)"
    return name.replace("_", " ").lower()


def _branch(
    context: DiagramContext, entity: Entity, kind: str, facts: list[Fact], share: int, cut_short: bool
) -> _Node:
    view = context.view
    known = view.entities.load(fact.other(entity.key) for fact in facts)
    others = eldest_first(known[fact.other(entity.key)] for fact in facts)
    places = {other.key: place for place, other in enumerate(others)}
    facts = sorted(facts, key=lambda fact: (fact.window.order[0], places[fact.other(entity.key)]))
    judged = [(_verdict(context, fact, known[fact.other(entity.key)]), fact) for fact in facts]
    judged.sort(key=lambda pair: _LIKELIEST_FIRST.index(pair[0]))
    distinct: dict[int, tuple[Verdict, Fact]] = {}
    for verdict, fact in judged:
        distinct.setdefault(fact.other(entity.key), (verdict, fact))
    if len(distinct) == share + 1:  # The last would take no more room than words about it.
        share += 1
    children = []
    for key, (verdict, fact) in list(distinct.items())[:share]:
        other = view.entities[key]
        detail = axis.span(view.calendar, fact.window) or _what(context, other)
        children.append(_Node(detail, other, verdict))
    if len(distinct) > share:
        inward = facts[0].subject != entity.key and facts[0].predicate not in view.ontology.symmetric
        rest = Rest(entity, facts[0].predicate, inward)
        children.append(
            _Node(more(len(distinct) - share, cut_short), verdict=children[-1].verdict, rest=rest)
        )
    return _Node(kind, None, children[0].verdict, children)


def _verdict(context: DiagramContext, fact: Fact, other: Entity) -> Verdict:
    if context.at is None:
        return Verdict.YES
    tense = tense_of(context.view, fact, context.at)
    if context.is_absent(other) or tense in (Tense.PAST, Tense.FUTURE):
        return Verdict.NO
    return Verdict.POSSIBLY if tense is Tense.UNDATED else context.view.verdict(fact, context.at)


def _what(context: DiagramContext, entity: Entity) -> str:
    """An entity's type and life. Dates alone would be taken for those of the relation."""
    return ", ".join(filter(None, [_type(entity, context.at), context.life(entity)]))


def _type(entity: Entity, at: Date | None) -> str:
    words = split_key(entity.type(at) or "")
    return words if words.isupper() else words.capitalize()


def _balanced(branches: Sequence[_Node]) -> tuple[list[_Node], list[_Node]]:
    """Two sides of about the same height."""
    sides: tuple[list[_Node], list[_Node]] = [], []
    for branch in sorted(branches, key=lambda branch: -len(branch.children)):
        min(sides, key=lambda side: sum(len(one.children) for one in side)).append(branch)
    for side in sides:
        side.sort(key=branches.index)
    return sides


def _draw_line(drawing: Element, context: DiagramContext, inner: Box, child: _Node, outer: Box) -> None:
    near, far = (inner.right, outer.left) if outer.left > inner.left else (inner.left, outer.right)
    leaf = child.children[0] if child.children else child
    hue = context.hue(leaf.entity) if leaf.entity and child.verdict is not Verdict.NO else "muted"
    canvas.trace(
        drawing,
        curve((near, inner.centre[1]), (far, outer.centre[1])),
        hue,
        stroke_width=1.4,
        stroke_dasharray={Verdict.POSSIBLY: canvas.DASHED, Verdict.NO: canvas.DOTTED}.get(child.verdict),
    )
