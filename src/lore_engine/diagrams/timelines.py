"""Draws a timeline of events, lives and reigns, by era."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from lore_engine.diagrams import canvas, cards
from lore_engine.diagrams.axis import BREAK, Axis, is_fixed, span
from lore_engine.diagrams.canvas import Box, Href, clipped, width
from lore_engine.diagrams.cards import DiagramContext, Rest, RestHref, eldest_first, related, unlinked
from lore_engine.diagrams.svg import Element
from lore_engine.model.claim import BIRTHS
from lore_engine.queries.happenings import dated_events
from lore_engine.time.date import BEGINNING, END, Date
from lore_engine.time.window import Verdict, Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_REIGNS, _REIGNED_BY = ("RULED", "HOLDS_TITLE", "LEADS"), ("RULED_BY", "TITLE_HELD_BY", "LED_BY")
_MOST_ROWS, _MOST_SEATS, _MOST_REIGNS = 24, 6, 8
_MOST_SEARCHED = 10_000
_GROUPS = {
    "Parents": ("CHILD_OF", "ADOPTED_BY"),
    "Spouses": ("SPOUSE_OF",),
    "Children": ("PARENT_OF", "ADOPTIVE_PARENT_OF"),
    "Members": ("HAS_MEMBER",),
    "Took part": ("HAD_PARTICIPANT", "FOUGHT_BY"),
}
_EVENTS = "Events"
_NAMES, _PLOT, _ERAS, _TOP, _ROW, _HEADING = 220, 700, 24, 48, 36, 30
_LIFE, _REIGN, _EVENT = "hue-2", "hue-4", "hue-6"


class _Reign(NamedTuple):
    seat: Entity
    window: Window


class _Lifeline(NamedTuple):
    entity: Entity
    reigns: Sequence[_Reign] = ()

    @property
    def days(self) -> list[int]:
        """The days of this life and its reigns that have a place on an axis."""
        windows = [*self.entity.lives, *(reign.window for reign in self.reigns)]
        dates = [date for window in windows for date in window if date]
        return [day for date in dates for day in (date.earliest, date.latest) if is_fixed(day)]

    @property
    def first_day(self) -> int:
        """The first day of the first reign, or else of the life."""
        return self.reigns[0].window.outer[0] if self.reigns else min(self.days)


class _Section(NamedTuple):
    heading: str
    lifelines: Sequence[_Lifeline]
    more: str = ""
    rest: Rest = Rest()


def _entity_sections(view: View, entity: Entity, at: Date | None) -> list[_Section]:
    own = _Lifeline(entity, _reigns(view, cards.facts_of(view, entity, *_REIGNS)))
    ties = cards.links(view, entity.key, None, None, at) + cards.links(view, None, None, entity.key, at)
    others = {fact.other(entity.key) for fact in ties} - {entity.key}
    events = [_Lifeline(event) for event in dated_events(view) if event.key in others]
    reigned = cards.facts_of(view, entity, *_REIGNED_BY, at=at)
    sections = [
        _section("", [own], at, Rest()),
        _section(_EVENTS, events, at, Rest(entity)),
        _section("Rulers", _rulers(view, reigned), at, _rest_of(entity, reigned)),
    ]
    for heading, relations in _GROUPS.items():
        people = eldest_first(related(view, entity, *relations, at=at))
        rest = _rest_of(entity, cards.facts_of(view, entity, *relations, at=at))
        section = _section(heading, [_Lifeline(person) for person in people], at, rest)
        reigning = [
            _Lifeline(line.entity, _reigns(view, cards.facts_of(view, line.entity, *_REIGNS)))
            for line in section.lifelines
        ]
        sections.append(section._replace(lifelines=reigning))
    return [section for section in sections if section.lifelines]


def _rest_of(entity: Entity, facts: Sequence[Fact]) -> Rest:
    """The longest of the lists that some facts of an entity belong to."""
    sides = Counter(
        (one.predicate, one.subject != entity.key and one.predicate != "SPOUSE_OF") for one in facts
    )
    return Rest(entity, *max(sides, key=sides.__getitem__)) if sides else Rest()


def _world_sections(view: View, at: Date | None) -> list[_Section]:
    """Events, and then the realms and titles with the most rulers; or, if nobody ruled, lives."""
    seats = defaultdict(list)
    for name in _REIGNS:
        for fact in cards.links(view, None, view.ontology.relations[name], None, at):
            if any(fact.window):
                seats[fact.object].append(fact)
    known = view.entities.load(seats)
    busiest = sorted(seats, key=lambda key: (-len(seats[key]), known[key].name(at), key))[:_MOST_SEATS]
    sections = [_section(_EVENTS, list(map(_Lifeline, dated_events(view))), at, Rest(type="Event"))]
    for seat in (known[key] for key in busiest):
        rulers = _rulers(view, seats[seat.key])
        sections.append(_section(seat.name(at), rulers, at, _rest_of(seat, seats[seat.key])))
    if not seats:
        sections.append(_section("Lives", _lives(view, at), at, Rest()))
    sections = [section for section in sections if section.lifelines]
    if sections and len(seats) > len(busiest):
        sections.append(
            _Section(
                "Other seats", [], cards.more(len(seats) - len(busiest), False), Rest(relation=_REIGNS[0])
            )
        )
    return sections


def _lives(view: View, at: Date | None) -> list[_Lifeline]:
    """Lives from the first birth on; or, if there are too many, from a century before `at`."""

    def born_since(day: int) -> list[int]:
        dated = islice(view.dated("from", day, END), _MOST_SEARCHED)
        return [fact.subject for fact in cards.first(one for one in dated if one.predicate in BIRTHS)]

    keys = born_since(BEGINNING)
    if at and len(keys) == cards.MOST_READ:
        keys = born_since(at.earliest - 100 * view.calendar.shortest_year) or keys
    known = view.entities.load(keys)
    born = eldest_first(known[key] for key in keys)
    return [_Lifeline(entity) for entity in born if not entity.is_a("Event", view.ontology)]


def _rulers(view: View, facts: Sequence[Fact]) -> list[_Lifeline]:
    held = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: fact.window.order):
        held[fact.subject].append(fact)
    known = view.entities.load(held)
    return [_Lifeline(known[key], _reigns(view, theirs)) for key, theirs in held.items()]


def _reigns(view: View, facts: Iterable[Fact]) -> list[_Reign]:
    """The reigns in some facts. A death ends an open reign, but a birth does not begin one."""
    dated = [fact for fact in facts if any(fact.window)][:_MOST_REIGNS]
    return [
        _Reign(view.entities[fact.object], piece if fact.window.start else Window(None, piece.end))
        for fact in dated
        for piece in view.pieces(fact)
    ]


def _section(heading: str, lifelines: Sequence[_Lifeline], at: Date | None, rest: Rest) -> _Section:
    """A section of the dated lifelines. A long list is cut to the part around `at`."""
    dated = [line for line in lifelines if line.days]
    begun = sum(line.first_day <= at.latest for line in dated) if at else 0
    start = max(0, min(begun - _MOST_ROWS * 2 // 3, len(dated) - _MOST_ROWS))
    shown = dated[start : start + _MOST_ROWS]
    left_out = len(lifelines) - len(shown)
    more = cards.more(left_out, len(lifelines) >= cards.MOST_READ) if left_out else ""
    return _Section(heading, shown, more, rest)


def timeline(
    view: View, entity: Entity | None, at: Date | None, href: Href, rest_href: RestHref = unlinked
) -> str | None:
    """Draws the timeline of an entity and its relatives, or with no entity, of the world's events and rulers."""
    sections = view.cached(
        ("lifelines", entity and entity.key, at),
        lambda: _entity_sections(view, entity, at) if entity else _world_sections(view, at),
    )
    if not sections:
        return None
    axis = Axis(
        view.calendar, (day for one in sections for line in one.lifelines for day in line.days), _PLOT
    )
    context, drawing = DiagramContext(view, at, href, entity), canvas.new_drawing()
    ground, top = canvas.add(drawing, "g"), float(_TOP)
    for heading, lines, more, rest in sections:
        if heading:
            top += _HEADING
            fitted = clipped(heading, 14, _NAMES - 12)
            canvas.write(drawing, fitted, (-_NAMES, top - 7), 12, "accent", font_weight="600")
            canvas.trace(drawing, ["M", (-_NAMES, top - 1), "L", (axis.width, top - 1)], "line")
        for line in lines:
            _draw_lifeline(drawing, context, axis, line, top, heading)
            top += _ROW
        if more:
            cards.rest_pill(
                drawing, more, Box(-_NAMES, top + 4, cards.WIDTH, cards.PILL_HEIGHT), rest_href(rest)
            )
            top += cards.PILL_HEIGHT + 6
    _draw_axis(ground, axis, top)
    if at:
        _draw_time(ground, axis, at, top)
    reigned = any(line.reigns for section in sections for line in section.lifelines)
    key = (
        "Lives are blue and reigns gold. " if reigned else ""
    ) + "Pale ends are uncertain; dotted ones, unrecorded."
    title = f"Timeline of {entity.name(at)}" if entity else "Events, lives and reigns"
    return canvas.finished(
        drawing,
        Box(-_NAMES, 0, _NAMES + axis.width, top),
        title,
        context.caption(key, f"{key} What was past or still to come is faded."),
    )


def _draw_axis(ground: Element, axis: Axis, bottom: float) -> None:
    last_label = -100.0
    for name, left, right, ticks in axis.bands():
        if name:
            band = canvas.group(ground, name, None)
            canvas.rectangle(band, Box(left + 1, 0, max(right - left - 2, 1), _ERAS), rx=5, fill="wash")
            if right - left > 30:
                fitted = clipped(name, 12, right - left - 8)
                canvas.write(band, fitted, ((left + right) / 2, 16), 12, "ink", text_anchor="middle")
        for across, number in ticks:
            if across - last_label > 40:
                last_label = across
                canvas.trace(
                    ground, ["M", (across, _TOP - 4), "L", (across, bottom)], "line", stroke_opacity=0.6
                )
                canvas.write(ground, str(number), (across, _TOP - 9), 11, "muted", text_anchor="middle")
    for piece in axis.pieces[1:]:
        gap = canvas.group(ground, "An unknown length of time", None)
        canvas.write(gap, "?", (piece.left - BREAK / 2, 16), 12, "muted", text_anchor="middle")
        for across in (piece.left - BREAK + 6, piece.left - 6):
            steps = (across, _ERAS), (across, bottom)
            canvas.trace(gap, ["M", steps[0], "L", steps[1]], "muted", stroke_dasharray="2 5")


def _draw_time(ground: Element, axis: Axis, at: Date, bottom: float) -> None:
    if at.moment and not (is_fixed(at.earliest) and is_fixed(at.latest)):
        return  # It has an order, and no place on an axis of days.
    if any(piece.first <= at.latest and at.earliest <= piece.last for piece in axis.pieces):
        left, right = axis.place(at.earliest), axis.place(at.latest)
        period = Box(left, _TOP - 4, right - left, bottom - _TOP + 4)
        if period.width > 8:
            canvas.rectangle(ground, period, fill="accent", fill_opacity=0.15)
        else:
            canvas.rectangle(ground, period._replace(left=period.centre[0] - 0.75, width=1.5), fill="accent")


def _draw_lifeline(
    drawing: Element, context: DiagramContext, axis: Axis, line: _Lifeline, top: float, heading: str
) -> None:
    entity, at = line.entity, context.at
    name, life, absent = entity.name(at), context.life(entity), context.is_absent(entity)
    reigns = "; ".join(_reign(context, reign, heading) for reign in line.reigns)
    row = canvas.group(drawing, "; ".join(filter(None, [name, life, reigns])), context.address(entity))
    if context.is_focus(entity):
        row.set("class", "focus")
        canvas.rectangle(row, Box(-_NAMES - 8, top + 1, _NAMES, _ROW - 1), rx=6, fill="accent-wash")
    level = top + (25 if reigns else 19)
    for window in entity.lives:
        if entity.is_a("Event", context.view.ontology):
            _draw_bar(row, axis, window, level, 10, _EVENT, absent)
        else:
            _draw_bar(row, axis, window, level, 6, _LIFE, absent)
    for reign in line.reigns:
        over = at is not None and reign.window.verdict(at) is Verdict.NO
        _draw_bar(row, axis, reign.window, level, 12, _REIGN, over)
    if reigns:
        label = clipped(reigns, 11, axis.width)
        start = min(axis.place(line.reigns[0].window.outer[0]), axis.width - width(label, 11))
        canvas.write(
            row, label, (start, top + 14), 11, "muted", stroke="card", stroke_width=3, paint_order="stroke"
        )
    # The page keeps these in view as the bars are panned beneath them.
    pinned = canvas.add(row, "g", **{"class": "pinned"})
    lines = (name, 13, 16 if life else 23, "muted" if absent else "ink"), (life, 11, 30, "muted")
    for text, size, down, ink in lines:
        fitted = clipped(text, size, _NAMES - 8)
        canvas.write(
            pinned,
            fitted,
            (-_NAMES, top + down),
            size,
            ink,
            stroke="card",
            stroke_width=3,
            paint_order="stroke",
        )


def _reign(context: DiagramContext, reign: _Reign, heading: str) -> str:
    seat, dates = reign.seat.name(context.at), span(context.view.calendar, reign.window)
    return dates if seat == heading or context.is_focus(reign.seat) else f"{seat}, {dates}"


def _draw_bar(
    row: Element, axis: Axis, window: Window, level: float, height: int, hue: str, faded: bool
) -> None:
    """Draws a window: solid where it certainly held, pale where it may have, and dotted to an open end."""
    bounds = [day for date in window if date for day in (date.earliest, date.latest)]
    days = [*filter(is_fixed, bounds)]
    if not days:
        return
    left, right = axis.place(min(days)), axis.place(max(days))
    whole = Box(left, level - height / 2, max(right - left, 6), height)
    canvas.rectangle(row, whole, rx=3, fill="card")  # Or a life would show through a pale reign.
    bar = canvas.add(row, "g", opacity=0.5 if faded else None)
    for day, edge in zip(window.outer, (left, right), strict=True):
        if not is_fixed(day):
            steps = (edge, level), (axis.place(day), level)
            canvas.trace(
                bar, ["M", steps[0], "L", steps[1]], hue, stroke_width=height / 3, stroke_dasharray="0.1 6"
            )
    canvas.rectangle(bar, whole, rx=3, fill=hue, fill_opacity=0.35)
    begun, ended = (min(max(axis.place(day), left), right) for day in window.inner)
    # An approximate date has no bounds of its own to show, so its end of the bar is softened.
    begun += 10 if window.start and window.start.approximate else 0
    ended -= 10 if window.end and window.end.approximate else 0
    if ended - begun >= 2:
        canvas.rectangle(bar, whole._replace(left=begun, width=ended - begun), rx=3, fill=hue)
    elif whole.width <= 6 and not window.approximate and len(days) == len(bounds):
        canvas.rectangle(bar, whole, rx=3, fill=hue)
