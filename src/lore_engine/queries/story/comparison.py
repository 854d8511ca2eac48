"""The `compare_times` query: the order of two times, the days between them, and the reasons."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.story import gaps
from lore_engine.story.assumptions import Assumption
from lore_engine.story.chronology import Stated
from lore_engine.story.scene import Scene
from lore_engine.time.date import Date
from lore_engine.time.instant import Limit, precedes
from lore_engine.view.story.scenes import address_of, when_of
from lore_engine.view.view import View

_MOST_REASONS = 60
_VERBS = {"start": "began", "end": "ended", "when": "happened"}
_PERSONS_VERBS = {"start": "was born", "end": "died"}


def compare_times(view: View, a: Date, b: Date) -> Json:
    order = _order(a, b)
    earlier, later = (b, a) if order == "after" else (a, b)
    least, most = (0, 0) if order == "overlaps" else _days_between(earlier, later)
    if order in ("before", "after"):
        least = max(least or 0, 0)
    reasons = gaps.because(earlier, later) + (gaps.because(b, a) if order == "overlaps" else [])
    because = list(_in_words(view, list(dict.fromkeys(reasons))))
    result: Json = {
        "a": a.label,
        "b": b.label,
        "order": order,
        "days_between": [least, most],
        "because": because[:_MOST_REASONS],
    }
    if order == "unknown":
        result["note"] = "Nothing that is recorded puts one before the other. `timeline` gives what is dated."
    return result | ({"more_reasons": more} if (more := len(because[_MOST_REASONS:])) else {})


def _order(a: Date, b: Date) -> str:
    if a.certainly_before(b):
        return "before"
    if b.certainly_before(a):
        return "after"
    return "overlaps" if _certainly_meet(a, b) else "unknown"


def _certainly_meet(a: Date, b: Date) -> bool:
    (a_starts, a_ends), (b_starts, b_ends) = _inner(a), _inner(b)
    is_vague = any(date.first.is_open or date.last.is_open for date in (a, b))
    return not is_vague and precedes(a_starts, b_ends) and precedes(b_starts, a_ends) and a.compares_with(b)


def _days_between(a: Date, b: Date) -> gaps.Range:
    """The most is found with each as far from the other as it can be."""
    if not a.compares_with(b):
        return None, None
    return gaps.days_from(a.last, b.first)[0], gaps.days_from(_inner(a)[1], _inner(b)[0])[1]


def _inner(date: Date) -> tuple[Limit, Limit]:
    """Returns the latest start and the earliest end. `before 1800` is some one time, not known."""
    if date.first.is_open or date.last.is_open:
        return date.last, date.first
    return date.latest_start, date.earliest_end


def _in_words(view: View, reasons: Sequence[object]) -> Iterator[Json]:
    cited = view.citations([reason.claim for reason in reasons if isinstance(reason, Stated)])
    for is_stated, run in groupby(reasons, lambda reason: isinstance(reason, Stated)):
        if not is_stated:
            yield from _assumed(view, [one for one in run if isinstance(one, Assumption)])
            continue
        for stated in (one for one in run if isinstance(one, Stated)):
            if text := _stated(view, stated):
                sources = render.cited([cited[stated.claim]] if stated.claim in cited else [])
                yield {"constraint": text, "sources": sources}


def _stated(view: View, stated: Stated) -> str | None:
    if not view.visible([stated.claim]):
        return None
    if stated.scene is not None:
        scene = view.story.outline.at(stated.scene)
        when = scene and when_of(view, scene)
        return f"{address_of(view, scene)} takes place: {when}" if scene and when else None
    entity = view.entities.load([stated.entity or 0]).get(stated.entity or 0)
    if not (entity and (date := view.story.stated(stated.text))):
        return None
    if stated.what == "age":
        (age,) = {
            age.years for age, _ in view.story.chronology.ages[entity.key] if age.at.claim == stated.claim
        }
        return f"{entity.name()} is {age} years old: {date.label}"
    verbs = _VERBS | (_PERSONS_VERBS if entity.is_a("Person", view.ontology) else {})
    return f"{entity.name()} {verbs[stated.what]}: {date.label}"


def _assumed(view: View, assumptions: Sequence[Assumption]) -> Iterator[Json]:
    """Yields one line for each chain of assumptions, from the first scene of it that the viewer knows to the last."""
    chains: list[list[int]] = []
    for earlier, later in assumptions:
        if chains and chains[-1][-1] == earlier:
            chains[-1].append(later)
        else:
            chains.append([earlier, later])
    for chain in chains:
        if (known := [scene for scene in map(view.story.outline.at, chain) if scene])[1:]:
            yield {"constraint": _assumption(view, known[0], known[-1]), "assumed": True, "sources": []}


def _assumption(view: View, earlier: Scene, later: Scene) -> str:
    why = "it is told first" if earlier.index < later.index else "it is a flashback"
    return f"{address_of(view, earlier)} is taken to come before {address_of(view, later)}, as {why}"
