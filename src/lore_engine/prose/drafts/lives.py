"""Those whom a draft names before or after their time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lore_engine.model.problem import Severity
from lore_engine.prose.drafts.problem import DraftProblem, sources_of
from lore_engine.prose.drafts.reading import Naming, Span, is_person
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.view import View


def out_of_their_time(view: View, namings: Sequence[Naming], at: Date) -> Iterator[DraftProblem]:
    """Only warnings: the dead are spoken of, and the unborn foretold."""
    spans: dict[int, list[Span]] = defaultdict(list)
    for naming in namings:
        if all(entity.exists(at) is False for entity, _ in naming.bearers):
            spans[naming.bearers[0][0].key].append(naming.span)
    dates = defaultdict(list)
    for fact in view.values(spans):
        if fact.is_existence:
            dates[fact.subject].append(fact)
    for key, places in spans.items():
        entity = view.cast[key]
        if found := _absence(view, entity, at):
            sources = sources_of(view, dates[key])
            yield DraftProblem(
                "anachronism", found[0], Severity.WARNING, found[1], [entity.id], sources, places
            )


def _absence(view: View, entity: Entity, at: Date) -> tuple[str, str] | None:
    name, person = entity.name(at), is_person(view, entity)
    if entity.born and at.certainly_before(entity.born):
        what = "is not yet born" if person else "does not exist yet"
        return "not-yet-born", f"{name} {what} in {at.label}: that is in {entity.born.label}."
    ends = [life.end for life in entity.lives if life.end and life.end.certainly_before(at)]
    if not ends or entity.is_a("Event", view.ontology):
        return None
    what = f"is dead in {at.label}, having died" if person else f"is no more in {at.label}, having ended"
    return (
        "already-dead",
        f"{name} {what} in {ends[-1].label}. That is fine if the draft only speaks of them.",
    )
