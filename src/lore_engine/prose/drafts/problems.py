"""One problem in a draft, as it is reported."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lore_engine.model.claim import Citation
from lore_engine.model.problem import Severity
from lore_engine.prose.drafts.claims import Asserted
from lore_engine.prose.drafts.text import Draft, Span
from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Finding
from lore_engine.view.view import View
from lore_engine.writes.dry_run import CLAIMS, DRAFT

_MOST_SPANS = 30


class DraftProblem(NamedTuple):
    """One problem in a draft. `spans` is empty for a claim that quotes nothing."""

    kind: str
    rule: str
    severity: Severity
    message: str
    entities: Sequence[str | None]
    sources: Sequence[Citation]
    spans: Sequence[Span]
    quote: str = ""

    def as_json(self, draft: Draft) -> Json:
        return self._asdict() | {
            "severity": self.severity.value,
            "entities": [entity for entity in self.entities if entity],
            "sources": render.cited(self.sources),
            "spans": [list(span) for span in self.spans[:_MOST_SPANS]],
            "quote": self.quote or (draft.quote(self.spans[0]) if self.spans else ""),
            "line": draft.line(self.spans[0]) if self.spans else None,
        }


def sources_of(view: View, facts: Sequence[Fact]) -> list[Citation]:
    return [citation for citations in view.sources(facts) for citation in citations]


def as_problem(finding: Finding) -> DraftProblem:
    severity = Severity(finding.severity)
    return DraftProblem(
        finding.kind, finding.rule, severity, finding.message, finding.entities, finding.citations, []
    )


def of_finding(finding: Finding, claims: Sequence[Asserted]) -> DraftProblem:
    """Returns a finding as a problem, placed at the claims that it cites."""
    causes = [claims[cited.line - 1] for cited in finding.citations if cited.source == CLAIMS]
    sources = [cited for cited in finding.citations if cited.source not in (CLAIMS, DRAFT)]
    spans, quote = [span for one in causes for span in one.spans], causes[0].quote if causes else ""
    return as_problem(finding)._replace(sources=sources, spans=spans, quote=quote)


def merge_repeats(problems: Iterable[DraftProblem]) -> list[DraftProblem]:
    """Merges repeats of a problem into one with several spans, and sorts the problems by position."""
    first: dict[str, DraftProblem] = {}
    for problem in problems:
        earlier = first.get(problem.message)
        first[problem.message] = (
            earlier._replace(spans=[*earlier.spans, *problem.spans]) if earlier else problem
        )
    return sorted(first.values(), key=lambda problem: (not problem.spans, list(problem.spans[:1])))
