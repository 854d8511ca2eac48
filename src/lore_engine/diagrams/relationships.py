"""An entity's relationships: it stands in the middle, with a branch for each kind of tie."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from lore_engine.diagrams import axis, canvas, cards, layout
from lore_engine.diagrams.canvas import Box, Href, curve
from lore_engine.diagrams.cards import MOST_READ, DiagramContext, eldest_first, links, more
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MOST_KINDS, _MOST_CARDS, _FEWEST_OF_A_KIND = 20, 28, 3
_LIKELIEST_FIRST = [Verdict.YES, Verdict.POSSIBLY, Verdict.UNRECORDED, Verdict.NO]


@dataclass(frozen=True, eq=False)
class Node:
    """An entity with a detail, or words alone."""

    text: str
    entity: Entity | None = None
    verdict: Verdict = Verdict.YES
    twigs: Sequence["Node"] = ()
    width: float = cards.WIDTH

    @property
    def size(self) -> layout.Size:
        return self.width, cards.HEIGHT if self.entity else cards.PILL_HEIGHT


def relationship_graph(view: View, entity: Entity, at: Date | None, href: Href) -> str | None:
    scene, drawing = DiagramContext(view, at, href, entity), canvas.sheet()
    branches = view.remembered(("relationships", entity.key, at), lambda: _branches(scene, entity))
    if not branches:
        return None
    placed: dict[Node, Box] = {}
    for leftward, side in zip((False, True), _balanced(branches), strict=True):
        # With one width for a side's labels, no line to one passes behind another.
        width = max((cards.pill_width(branch.text) for branch in side), default=0)
        root = Node("", entity, twigs=[replace(branch, width=width) for branch in side])
        boxes = layout.tree(root, leftward, gap=60, spacing=8)
        for node in boxes:
            for twig in node.twigs:
                _draw_line(drawing, scene, boxes[node], twig, boxes[twig])
        middle = boxes.pop(root)
        placed |= boxes
    detail = scene.life(entity) or entity.type(at) or ""
    cards.card(drawing, scene, entity, middle, detail, "accent", scene.is_absent(entity))
    for node, box in placed.items():
        faded = node.verdict is Verdict.NO
        if node.entity:
            cards.card(drawing, scene, node.entity, box, node.text, scene.hue(node.entity), faded)
        else:
            cards.pill(drawing, node.text, box, "ink" if node.twigs and not faded else "muted")
    caption = scene.caption(
        "Read outward from the middle.",
        "What was past or still to come is faded, and long dashes mark a doubt.",
    )
    bounds = canvas.around([middle, *placed.values()])
    return canvas.finished(drawing, bounds, f"Connections of {entity.name(at)}", caption)


def _branches(scene: DiagramContext, entity: Entity) -> list[Node]:
    view, kinds, cut_short = scene.view, defaultdict[str, list[Fact]](list), set[str]()
    for subject, target in ((entity.key, None), (None, entity.key)):
        facts = links(view, subject, None, target, scene.at)
        for fact in facts:
            if fact.subject != fact.object:
                kinds[kind := _wording(view, fact, outward=target is None)].append(fact)
                if len(facts) == MOST_READ:
                    cut_short.add(kind)
    shown = sorted(kinds)[:_MOST_KINDS]
    share = _FEWEST_OF_A_KIND
    while share < _MOST_CARDS / 2 and sum(min(len(kinds[kind]), share + 1) for kind in shown) <= _MOST_CARDS:
        share += 1
    branches = [_branch(scene, entity, kind, kinds[kind], share, kind in cut_short) for kind in shown]
    rest = len(kinds) - len(shown)
    return [*branches, Node(f"{more(rest, bool(cut_short))} kinds")] if rest else branches


def _wording(view: View, fact: Fact, outward: bool) -> str:
    spec = view.ontology.relation(fact.predicate)[0].spec
    name = fact.predicate if outward or spec.symmetric else spec.inverse or f"{fact.predicate} (incoming)"
    return name.replace("_", " ").lower()


def _branch(
    scene: DiagramContext, entity: Entity, kind: str, facts: list[Fact], share: int, cut_short: bool
) -> Node:
    view = scene.view
    known = view.entities.load(fact.other(entity.key) for fact in facts)
    others = eldest_first(known[fact.other(entity.key)] for fact in facts)
    places = {other.key: place for place, other in enumerate(others)}
    facts = sorted(facts, key=lambda fact: (fact.window.outer[0], places[fact.other(entity.key)]))
    judged = [(_verdict(scene, fact, known[fact.other(entity.key)]), fact) for fact in facts]
    judged.sort(key=lambda pair: _LIKELIEST_FIRST.index(pair[0]))
    distinct: dict[int, tuple[Verdict, Fact]] = {}
    for verdict, fact in judged:
        distinct.setdefault(fact.other(entity.key), (verdict, fact))
    if len(distinct) == share + 1:  # The last would take no more room than words about it.
        share += 1
    twigs = []
    for key, (verdict, fact) in list(distinct.items())[:share]:
        other = view.entities[key]
        detail = axis.span(view.calendar, fact.window) or _what(scene, other)
        twigs.append(Node(detail, other, verdict))
    if len(distinct) > share:
        twigs.append(Node(more(len(distinct) - share, cut_short), verdict=twigs[-1].verdict))
    return Node(kind, None, twigs[0].verdict, twigs)


def _verdict(scene: DiagramContext, fact: Fact, other: Entity) -> Verdict:
    if scene.at is None:
        return Verdict.YES
    return Verdict.NO if scene.is_absent(other) else scene.view.verdict(fact, scene.at)


def _what(scene: DiagramContext, entity: Entity) -> str:
    """Dates alone would be taken for those of the tie."""
    return ", ".join(filter(None, [entity.type(scene.at), scene.life(entity)]))


def _balanced(branches: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """Two sides of about the same height."""
    sides: tuple[list[Node], list[Node]] = [], []
    for branch in sorted(branches, key=lambda branch: -len(branch.twigs)):
        min(sides, key=lambda side: sum(len(one.twigs) for one in side)).append(branch)
    for side in sides:
        side.sort(key=branches.index)
    return sides


def _draw_line(drawing: Element, scene: DiagramContext, inner: Box, twig: Node, outer: Box) -> None:
    near, far = (inner.right, outer.left) if outer.left > inner.left else (inner.left, outer.right)
    leaf = twig.twigs[0] if twig.twigs else twig
    hue = scene.hue(leaf.entity) if leaf.entity and twig.verdict is not Verdict.NO else "muted"
    canvas.trace(
        drawing,
        curve((near, inner.centre[1]), (far, outer.centre[1])),
        hue,
        stroke_width=1.4,
        stroke_dasharray={Verdict.POSSIBLY: canvas.DASHED, Verdict.NO: canvas.DOTTED}.get(twig.verdict),
    )
