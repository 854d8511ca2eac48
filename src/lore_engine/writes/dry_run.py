"""Checks facts against canon without storing them."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from lore_engine.formats.yaml.entities import ClaimBuilder
from lore_engine.formats.yaml.nodes import read_documents
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.source import Source
from lore_engine.model.claim import Batch, Claim, Terms
from lore_engine.model.problem import BadSourceError, BadValueError, Problems
from lore_engine.store.database import Store
from lore_engine.store.write.findings import Findings
from lore_engine.view.finding import Finding, read_finding
from lore_engine.view.snapshot import view_within

CLAIMS = "claims"
"""The source that findings cite for the facts being checked. Line 1 is the first fact."""


class LifeEvent(NamedTuple):
    """A birth or a death, which in a file would be a key of its entity."""

    entity_id: str
    key: str
    date: str


class DryRun:
    """Loads facts, reads the findings and rolls back."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def findings(self, setting: str, facts: Sequence[Any]) -> list[Finding]:
        """Returns the findings that the facts would cause or add to. Each is a `LifeEvent`, or as under `facts:`."""
        with self._store.dry_run() as session:
            loader = Loader(session)
            try:
                # No path begins with a slash, so this is nobody's file.
                loader.load(Source(f"/{CLAIMS}", ""), _batch(setting, facts))
            except BadSourceError as error:
                mistakes = [f"{CLAIMS}[{one.line - 1}]: {one.message}"[:500] for one in error.problems[:20]]
                raise BadValueError("\n".join(mistakes)) from None
            outcome = loader.finish()
            view = view_within(session, loader.config, setting)
            rows = Findings(session).among(outcome.caused | outcome.standing)
            found = ((row.key, read_finding(view, row)) for row in rows)
            return [
                finding
                for key, finding in found
                if key in outcome.caused or any(cited.source == CLAIMS for cited in finding.citations)
            ]


def _batch(setting: str, facts: Sequence[Any]) -> Batch:
    problems = Problems(CLAIMS)
    builder = ClaimBuilder(problems, Terms(setting=setting))
    claims: list[Claim] = []
    for line, fact in enumerate(facts, 1):
        if isinstance(fact, LifeEvent):
            claims.append(Claim(*fact, "", "", builder.terms, line))
        else:
            nodes = read_documents(
                json.dumps(fact, ensure_ascii=False), problems, is_json=True, first_line=line
            )
            claims += (claim for node in nodes for claim in builder.fact(node))
    return Batch(claims, problems)
