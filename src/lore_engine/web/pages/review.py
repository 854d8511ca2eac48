"""The review page, for proposals and findings, and the history page."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from lore_engine.checks.rule import Kind
from lore_engine.ingest import history as past
from lore_engine.ingest.history import ever_proposed
from lore_engine.ingest.holds.register import holds_in_force
from lore_engine.model.claim import EXISTENCE, ID, NAME, RESERVED_PREFIX, Citation, Claim
from lore_engine.model.revision import HOLD
from lore_engine.queries import render
from lore_engine.time.date import DateError
from lore_engine.view.entity import Entity
from lore_engine.view.fact_ids import id_of
from lore_engine.view.finding import Finding, FindingRow, facts_in, read_finding
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.web import labels
from lore_engine.web.pages.relations import Statement, statements
from lore_engine.web.request import PageContent, PageRequest, paginate
from lore_engine.writes.waiting import Waiting

PROPOSALS = "proposal"
_GROUPINGS = ("chapter", "character")
_PER_PAGE = 20
_RELATION = re.compile(r"\b[A-Z]+(?:_[A-Z]+)*\b")


def _proposal_lines(snapshot: Snapshot, ids: Collection[str]) -> dict[str, list[str]]:
    """A line for each claim of these proposals, with names in place of ids."""
    proposed = dict(ever_proposed(snapshot.revisions, snapshot.config)) if ids else {}
    # A proposed entity is in no view yet, but the facts that were proposed with it use its id.
    names = {
        claim.subject: claim.object
        for claims in proposed.values()
        for claim in claims
        if claim.predicate == NAME
    }
    return {one: _lines(snapshot, proposed[one], names) for one in ids}


def _lines(snapshot: Snapshot, claims: list[Claim], names: Mapping[str, str]) -> list[str]:
    if not claims:
        return []
    setting = claims[0].terms.setting
    view = snapshot.view(setting if setting in snapshot.config.settings else None)

    def name_of(reference: str) -> str:
        found = [entity for entity in view.entities.matching(reference) if entity.defined]
        return found[0].name() if len(found) == 1 else names.get(reference, reference)

    lines, described = [], None
    for claim in claims:
        label = labels.label(claim.predicate.removeprefix(RESERVED_PREFIX))
        if claim.terms.relation:
            subject, target = name_of(claim.subject), name_of(claim.object)
            lines.append(f"{subject} {label.lower()} {target}{_when(view, claim)}")
            continue
        if claim.subject != described:
            described = claim.subject
            lines.append(name_of(described))
        if claim.predicate in EXISTENCE:
            lines.append(f"{label}: {_date(view, claim.valid_from or claim.object)}")
        elif claim.predicate != ID and (claim.predicate, claim.object) != (NAME, name_of(claim.subject)):
            value = render.clipped(view.story.reword(claim.predicate, claim.object))
            lines.append(f"{label}: {value}{_when(view, claim)}")
    return lines


def _when(view: View, claim: Claim) -> str:
    start, end = (_date(view, date) for date in (claim.valid_from, claim.valid_until))
    if start and start == end:
        return f" in {start}"
    return (start and f" from {start}") + (end and f" until {end}")


def _date(view: View, written: str) -> str:
    with suppress(DateError):
        if written and (date := view.setting.parse(written)):
            return labels.date(view, date)
    return view.story.reword("", written)


class _ShownFinding(NamedTuple):
    finding: Finding
    sides: Sequence[Statement]
    entities: Sequence[Entity]
    likely: Entity | None  # For a name that is never defined, the entity that may have been meant.


def review(request: PageRequest) -> PageContent:
    snapshot, view = request.snapshot, request.view
    queue = Waiting(snapshot.revisions, view)
    group = {key: request.query[key] for key in _GROUPINGS if key in request.query}
    proposals = queue.group(*map(group.get, _GROUPINGS)) if group else queue.every
    rows = [row for kind in Kind for row in snapshot.findings.open(view.setting.id, kind.value)]
    counts = +Counter({PROPOSALS: len(queue.every)}) + Counter(row.kind for row in rows)
    wanted = request.query.get("kind") if request.query.get("kind") in counts else None
    wanted = PROPOSALS if group else wanted
    waiting: list[past.Proposal | FindingRow] = [*proposals] if wanted in (None, PROPOSALS) else []
    waiting += sorted((row for row in rows if wanted in (None, row.kind)), key=lambda row: row.severity)
    paged = paginate(request, waiting, _PER_PAGE)
    proposed = [one for one in paged.items if isinstance(one, past.Proposal)]
    parts = {
        "holds": [] if wanted else list(holds_in_force(snapshot.revisions).values()),
        "refusing": snapshot.refusing,
        "counts": counts,
        "wanted": wanted,
        "paged": paged,
        "proposals": proposed,
        "group": group,
        "group_ids": [one.id for one in proposals] if group else [],
        "groups": dict(zip(_GROUPINGS, (queue.by_chapter(), queue.by_character()), strict=True)),
        "obstacles": {one.id: queue.obstacle(one) for one in proposed if one in queue.proposals},
        "proposal_lines": _proposal_lines(snapshot, [one.id for one in proposed]),
        "findings": [_shown_finding(request, row) for row in paged.items if isinstance(row, FindingRow)],
        "done": _done(request),
        "in_page_words": partial(in_page_words, view),
        "id_of": partial(id_of, view),
    }
    return PageContent("review.html", "Review", parts)


def history(request: PageRequest) -> PageContent:
    paged = paginate(request, past.history(request.snapshot.revisions), 50)
    parts = {"paged": paged, "done": _done(request), "in_page_words": partial(in_page_words, request.view)}
    return PageContent("history.html", "History", parts)


def in_page_words(view: View, message: str, shown: Sequence[Citation] = ()) -> str:
    """Rewords a terminal's message for a page, leaving out the sources that are `shown` beside it."""
    if shown:
        cited = "|".join(re.escape(citation.place) for citation in shown)
        message = re.sub(rf" \((?:(?:{cited})(?:, )?)+\)", "", message)
    relations = {*view.ontology.relation_names, *view.relations_in_use()}

    def in_words(found: re.Match[str]) -> str:
        return labels.label(found[0]).lower() if found[0] in relations else found[0]

    message = re.sub("`([^`]*)`", r"“\1”", message)
    return _RELATION.sub(in_words, labels.with_dates(view, message))


def _shown_finding(request: PageRequest, row: FindingRow) -> _ShownFinding:
    view = request.view
    finding = read_finding(view, row)
    entities = [entity for name in finding.entities[:6] for entity in view.entities.matching(name)[:1]]
    undefined = [entity for entity in entities if not entity.defined and row.kind == Kind.ORPHAN]
    near = view.entities.similar(undefined[0].name()) if undefined else []
    sides = statements(request, [fact for fact in facts_in(view, row) if fact.predicate != ID])
    return _ShownFinding(finding, sides, entities, next((entity for entity in near if entity.defined), None))


def _done(request: PageRequest) -> past.PastRevision | None:
    """The revision that the form just made, for as long as it is the latest."""
    asked_for = (one for one in past.history(request.snapshot.revisions) if one.revision.action != HOLD)
    latest = next(asked_for, None) if "done" in request.query else None
    return latest if latest and str(latest.revision.revision) == request.query["done"] else None
