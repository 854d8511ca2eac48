"""The review page, for held secrets, proposals and findings."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from lore_engine.checks.rule import Kind
from lore_engine.ingest import history as past
from lore_engine.ingest.holds.register import holds_in_force
from lore_engine.model.claim import ID
from lore_engine.view.entity import Entity
from lore_engine.view.fact_ids import id_of
from lore_engine.view.finding import Finding, FindingRow, facts_in, read_finding
from lore_engine.web.pages.history import just_done
from lore_engine.web.pages.proposals import cards
from lore_engine.web.pages.relations import Statement, statements
from lore_engine.web.request import PageContent, PageRequest, paginate
from lore_engine.web.wording import finding_in_words
from lore_engine.writes.waiting import Waiting

PROPOSALS = "proposal"
_GROUPINGS = ("chapter", "character")
_PER_PAGE = 20


class _ShownFinding(NamedTuple):
    finding: Finding
    message: str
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
        "cards": list(cards(snapshot, proposed)),
        "findings": [_shown_finding(request, row) for row in paged.items if isinstance(row, FindingRow)],
        "done": just_done(request),
        "id_of": partial(id_of, view),
    }
    return PageContent("review.html", "Review", parts)


def _shown_finding(request: PageRequest, row: FindingRow) -> _ShownFinding:
    view = request.view
    finding = read_finding(view, row)
    entities = [entity for name in finding.entities[:6] for entity in view.entities.matching(name)[:1]]
    undefined = [entity for entity in entities if not entity.defined and row.kind == Kind.ORPHAN]
    near = view.entities.similar(undefined[0].name()) if undefined else []
    sides = statements(request, [fact for fact in facts_in(view, row) if fact.predicate != ID])
    likely = next((entity for entity in near if entity.defined), None)
    return _ShownFinding(finding, finding_in_words(view, finding), sides, entities, likely)
