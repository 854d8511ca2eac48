"""Problems in a draft, and two checks on its names: misspellings, and people who are dead or not yet born."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lore_engine.model.name_finder import name_words
from lore_engine.model.problem import Severity
from lore_engine.model.words import WORD, fold
from lore_engine.prose.drafts.text import Draft, Mention, Span, is_person, name_index, personal_words
from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MOST_SPANS = 30
_SHORTEST_ALONE = 4
_MOST_NAMES = 12


class DraftProblem(NamedTuple):
    """One problem in a draft. `spans` is empty for a claim that quotes nothing."""

    kind: str
    rule: str
    severity: Severity
    message: str
    entities: Sequence[str | None]
    sources: Sequence[str]
    spans: Sequence[Span]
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


def merge_repeats(problems: Iterable[DraftProblem]) -> list[DraftProblem]:
    """Merges repeats of a problem into one with several spans, and sorts the problems by position."""
    first: dict[str, DraftProblem] = {}
    for problem in problems:
        earlier = first.get(problem.message)
        first[problem.message] = (
            earlier._replace(spans=[*earlier.spans, *problem.spans]) if earlier else problem
        )
    return sorted(first.values(), key=lambda problem: (not problem.spans, list(problem.spans[:1])))


def anachronisms(view: View, mentions: Sequence[Mention], at: Date) -> Iterator[DraftProblem]:
    """Yields a warning for each entity named when it does not exist. No error: people speak of the dead."""
    spans: dict[int, list[Span]] = defaultdict(list)
    for mention in mentions:
        if all(entity.exists(at) is False for entity, _ in mention.candidates):
            spans[mention.candidates[0][0].key].append(mention.span)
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


def misspellings(view: View, draft: Draft, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
    known = name_index(view)
    words_like = cache(known.words_like)
    taken = {place for mention in mentions for place in mention.words}
    for place, written in enumerate(draft.words):
        word = written.lower()
        if place in taken or word in known.with_word or not draft.looks_like_a_name(place):
            continue
        # `Valdorni` and `the Vyrs` are made from names, and are not typos.
        likely = (near for near in words_like(word) if word not in (f"{near}s", f"{near}i", f"{near}n"))
        candidates = ((near, name) for near in likely for name in known.with_word[near][:_MOST_NAMES])
        if meant := next((pair for pair in candidates if _may_be_meant(view, draft, place, *pair)), None):
            yield _problem(view, draft, place, *meant)


def _may_be_meant(view: View, draft: Draft, place: int, near: str, name: str) -> bool:
    """Whether a word is likely a typo for part of a name. `Horse` is one for `House` only next to `Vyr`."""
    words = name_words(name)
    start = place - words.index(near)
    around = [word.lower() for word in draft.words[max(start, 0) : start + len(words)]]
    if len(words) > 1 and len(around) == len(words) and sum(map(str.__ne__, around, words)) == 1:
        return True
    if min(len(near), len(draft.words[place])) < _SHORTEST_ALONE:
        return False
    people = (is_person(view, view.entities[key]) for key in name_index(view).entity_keys[name])
    return len(words) == 1 or (near in personal_words(name) and any(people))


def _problem(view: View, draft: Draft, place: int, near: str, name: str) -> DraftProblem:
    right = next(word for word in WORD.findall(name) if fold(word) == near)
    start, end = draft.spans[place]
    whose = "" if right == name else f", as in {name}"
    message = f'No one is called "{draft.text[start:end]}". Did you mean "{right}"{whose}?'
    keys = sorted(name_index(view).entity_keys[name])
    ids, sources = [view.entities[key].id for key in keys], sources_of(view, view.definitions(keys))
    return DraftProblem("spelling", "misspelt-name", Severity.WARNING, message, ids, sources, [(start, end)])
