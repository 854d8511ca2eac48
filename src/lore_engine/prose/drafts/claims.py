"""Checks the claims that a draft makes against canon and the consistency rules."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lore_engine.checks.rules.secrecy import secret_stated_in_public, secret_value_stated_in_public
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import BadValueError, Severity
from lore_engine.prose.drafts.problems import DraftProblem, sources_of
from lore_engine.prose.drafts.spoilers import SpoilerFinder
from lore_engine.prose.drafts.text import Draft, Span
from lore_engine.prose.extractor import LIFE_EVENTS
from lore_engine.queries import render
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Finding, describe_fact
from lore_engine.view.view import View
from lore_engine.writes.dry_run import CLAIMS, DryRun, LifeEvent
from lore_engine.writes.facts import pinned

_DATES = frozenset(("at", "valid_from", "valid_until"))


class _Asserted(NamedTuple):
    shape: dict[str, Any]
    quote: str
    spans: list[Span]
    in_canon: list[Fact]
    """The facts in canon with the same subject, relation and object, at any time."""

    @property
    def is_dated(self) -> bool:
        return not _DATES.isdisjoint(map(snake, self.shape))


def against_canon(
    view: View,
    dry_run: DryRun,
    draft: Draft,
    claims: Sequence[Any],
    at: Date | None,
    spoilers: SpoilerFinder | None,
) -> Iterator[DraftProblem]:
    asserted = [_read(view, draft, claim, index) for index, claim in enumerate(claims)]
    for finding in dry_run.findings(
        view.setting.id, [_life_event(view, one, at) or _placed(view, one, at) for one in asserted]
    ):
        # A draft may tell a secret, if its point of view knows it.
        if finding.rule not in (secret_stated_in_public.id, secret_value_stated_in_public.id):
            yield _of_finding(finding, asserted)
    for one in asserted:
        if at and not one.is_dated and _is_at_another_time(view, one, at):
            yield _of_another_time(view, one, at)
        if spoilers and one.in_canon:
            unknown = spoilers.unknown_links(*sorted((one.in_canon[0].subject, one.in_canon[0].object)))
            for fact in (fact for fact in one.in_canon if fact in unknown):
                problem = spoilers.secret_fact(fact, Severity.ERROR, "The draft tells it.", one.spans)
                yield problem._replace(quote=one.quote)


def _read(view: View, draft: Draft, claim: Any, index: int) -> _Asserted:
    if not isinstance(claim, dict):
        raise BadValueError(f"{CLAIMS}[{index}]: this must be an object, with a subject, relation and object")
    shape = pinned(view.calendar, claim)
    said = {snake(key): str(value) for key, value in shape.items()}
    subject, name, target = (said.get(part, "") for part in ("subject", "relation", "object"))
    quote = said.get("quote", "").strip()
    found = quote and re.search(r"\s+".join(map(re.escape, quote.split())), draft.text)
    relation, inverted = view.ontology.relation(name)
    ends = [view.entities.matching(text) for text in ((target, subject) if inverted else (subject, target))]
    in_canon = (
        list(view.links(ends[0][0].key, relation, ends[1][0].key))
        if all(len(end) == 1 for end in ends)
        else []
    )
    quote = render.clipped(quote or f"{subject} {name} {target}", 240)
    return _Asserted(shape, quote, [found.span()] if found else [], in_canon)


def _life_event(view: View, one: _Asserted, at: Date | None) -> LifeEvent | None:
    said = {snake(key): str(value) for key, value in one.shape.items() if value}
    key, name = snake(said.get("relation", "")), said.get("subject")
    if key.upper() not in LIFE_EVENTS or "object" in said or not name:
        return None
    entity = view.entities.find(name)
    date = said.get("at") or (at.label if at else "unknown")
    # With no date of its own, it may only recall a birth or a death that canon has by then.
    known = entity and (entity.born if key == "born" else entity.died)
    if "at" not in said and known and not (at and at.certainly_before(known)):
        date = known.label
    return LifeEvent((entity and entity.id) or slug(name), key, date)


def _placed(view: View, one: _Asserted, at: Date | None) -> dict[str, Any]:
    """Dates an undated claim at the draft's time, unless it repeats a fact that canon has."""
    if one.is_dated or at is None:
        return one.shape
    for fact in one.in_canon:
        if _is_past_event(fact, at) or view.verdict(fact, at) is not Verdict.NO:
            ends = zip(("valid_from", "valid_until"), fact.window, strict=True)
            return one.shape | {key: date.label for key, date in ends if date}
    return one.shape | {"at": at.label}


def _is_past_event(fact: Fact, at: Date) -> bool:
    start, end = fact.window
    return start is not None and start == end and start.certainly_before(at)


def _is_at_another_time(view: View, one: _Asserted, at: Date) -> bool:
    holds = (view.verdict(fact, at) is not Verdict.NO or _is_past_event(fact, at) for fact in one.in_canon)
    return bool(one.in_canon) and not any(holds)


def _of_another_time(view: View, one: _Asserted, at: Date) -> DraftProblem:
    facts = one.in_canon[:3]
    recorded = "; ".join(describe_fact(view, fact) for fact in facts)
    message = f"Canon does not have this in {at.label}. It has: {recorded}."
    ids = [view.entities[key].id for key in (facts[0].subject, facts[0].object)]
    sources = sources_of(view, facts)
    return DraftProblem(
        "anachronism", "not-at-that-time", Severity.WARNING, message, ids, sources, one.spans, one.quote
    )


def _of_finding(finding: Finding, asserted: Sequence[_Asserted]) -> DraftProblem:
    causes = [asserted[cited.line - 1] for cited in finding.citations if cited.source == CLAIMS]
    sources = render.cited(cited for cited in finding.citations if cited.source != CLAIMS)
    spans, quote = [span for one in causes for span in one.spans], causes[0].quote if causes else ""
    severity = Severity(finding.severity)
    return DraftProblem(
        finding.kind, finding.rule, severity, finding.message, finding.entities, sources, spans, quote
    )
