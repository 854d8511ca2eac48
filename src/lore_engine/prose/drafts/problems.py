"""Something in a draft that canon speaks against.

Those whom a draft names before or after their time.

Names that a draft nearly spells right.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lore_engine.model.name_finder import telling_words
from lore_engine.model.problem import Severity
from lore_engine.model.words import WORD, fold
from lore_engine.prose.drafts.text import Draft, Naming, Span, is_person, personal_words, roster
from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MOST_SPANS = 30


class DraftProblem(NamedTuple):
    kind: str
    rule: str
    severity: Severity
    message: str
    entities: Sequence[str | None]
    sources: Sequence[str]
    spans: Sequence[Span]
    """Where it stands in the draft. A claim that quotes nothing stands nowhere."""
    quote: str = ""

    def as_json(self, draft: Draft) -> Json:
        return self._asdict() | {
            "severity": self.severity.value,
            "entities": [entity for entity in self.entities if entity],
            "spans": [list(span) for span in self.spans[:_MOST_SPANS]],
            "quote": self.quote or (draft.quote(self.spans[0]) if self.spans else ""),
            "line": draft.line(self.spans[0]) if self.spans else None,
        }


def sources_of(view: View, facts: Sequence[Fact]) -> list[str]:
    return render.cited(citation for citations in view.sources(facts) for citation in citations)


def gathered(problems: Iterable[DraftProblem]) -> list[DraftProblem]:
    """A problem that comes up again is one problem, in several places."""
    first: dict[str, DraftProblem] = {}
    for problem in problems:
        earlier = first.get(problem.message)
        first[problem.message] = (
            earlier._replace(spans=[*earlier.spans, *problem.spans]) if earlier else problem
        )
    return sorted(first.values(), key=lambda problem: (not problem.spans, list(problem.spans[:1])))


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
        entity = view.entities[key]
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


_SHORTEST_ALONE = 4
_MOST_NAMES = 12


def misspellings(view: View, draft: Draft, namings: Sequence[Naming]) -> Iterator[DraftProblem]:
    known = roster(view)
    words_like = cache(known.words_like)
    taken = {place for naming in namings for place in naming.words}
    for place, written in enumerate(draft.words):
        word = written.lower()
        if place in taken or word in known.with_word or not draft.looks_like_a_name(place):
            continue
        # `Valdorni` and `the Vyrs` are made from names, and are no slips.
        likely = (near for near in words_like(word) if word not in (f"{near}s", f"{near}i", f"{near}n"))
        candidates = ((near, name) for near in likely for name in known.with_word[near][:_MOST_NAMES])
        if meant := next((pair for pair in candidates if _may_be_meant(view, draft, place, *pair)), None):
            yield _problem(view, draft, place, *meant)


def _may_be_meant(view: View, draft: Draft, place: int, near: str, name: str) -> bool:
    """`Horse` is one letter from `House`, and a slip for it only next to `Vyr`."""
    words = telling_words(name)
    start = place - words.index(near)
    around = [word.lower() for word in draft.words[max(start, 0) : start + len(words)]]
    if len(words) > 1 and len(around) == len(words) and sum(map(str.__ne__, around, words)) == 1:
        return True
    if min(len(near), len(draft.words[place])) < _SHORTEST_ALONE:
        return False
    people = (is_person(view, view.entities[key]) for key in roster(view).bearers[name])
    return len(words) == 1 or (near in personal_words(name) and any(people))


def _problem(view: View, draft: Draft, place: int, near: str, name: str) -> DraftProblem:
    right = next(word for word in WORD.findall(name) if fold(word) == near)
    start, end = draft.spans[place]
    whose = "" if right == name else f", as in {name}"
    message = f'No one is called "{draft.text[start:end]}". Did you mean "{right}"{whose}?'
    keys = sorted(roster(view).bearers[name])
    ids, sources = [view.entities[key].id for key in keys], sources_of(view, view.definitions(keys))
    return DraftProblem("spelling", "misspelt-name", Severity.WARNING, message, ids, sources, [(start, end)])
