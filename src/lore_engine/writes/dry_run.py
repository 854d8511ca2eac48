"""Tries changes on canon without storing them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from lore_engine.formats.yaml.entities import ClaimBuilder
from lore_engine.formats.yaml.nodes import read_documents
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.source import Source
from lore_engine.model.claim import Batch, Claim, Terms
from lore_engine.model.problem import BadSourceError, BadValueError, Problems
from lore_engine.store.database import Store
from lore_engine.store.session import Session
from lore_engine.store.write.findings import Findings
from lore_engine.view.finding import Finding, read_finding
from lore_engine.view.snapshot import Snapshot

CLAIMS = "claims"
"""The source that findings cite for the facts being checked. Line 1 is the first fact."""


class Value(NamedTuple):
    """A property, a birth or a death, which in a file would be a key of its entity."""

    entity_id: str
    key: str
    text: str
    valid_from: str = ""
    valid_until: str = ""


class Trial:
    """One setting with some changes made to it. It takes the store's lock only at the first of them."""

    def __init__(self, store: Store, exits: ExitStack, snapshot: Snapshot, setting: str) -> None:
        self._store, self._exits = store, exits
        self._session: Session | None = None
        self.snapshot = snapshot
        self.view = snapshot.view(setting)

    def add(self, facts: Sequence[Any]) -> list[Finding]:
        """Returns the findings that some facts cause or add to. Each is a `Value`, None, or as under `facts:`."""
        if not any(facts):
            return []
        loader = Loader(self._writing())
        try:
            # No path begins with a slash, so this is nobody's file.
            loader.load(Source(f"/{CLAIMS}", ""), _batch(self.view.setting.id, facts))
        except BadSourceError as error:
            mistakes = [f"{CLAIMS}[{one.line - 1}]: {one.message}"[:500] for one in error.problems[:20]]
            raise BadValueError("\n".join(mistakes)) from None
        outcome = loader.finish()
        self._look_again()
        rows = Findings(loader.session).among(outcome.caused | outcome.standing)
        found = ((row.key, read_finding(self.view, row)) for row in rows)
        return [
            finding
            for key, finding in found
            if key in outcome.caused or any(cited.source == CLAIMS for cited in finding.citations)
        ]

    def _writing(self) -> Session:
        self._session = self._session or self._exits.enter_context(self._store.dry_run())
        return self._session

    def _look_again(self) -> None:
        self.snapshot = self.snapshot.within(self._writing())
        self.view = self.snapshot.view(self.view.setting.id)


class DryRun:
    """Opens trials on one store."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @contextmanager
    def trial(self, snapshot: Snapshot, setting: str) -> Iterator[Trial]:
        """Yields a trial, and rolls it back."""
        with ExitStack() as exits:
            yield Trial(self._store, exits, snapshot, setting)


def _batch(setting: str, facts: Sequence[Any]) -> Batch:
    problems = Problems(CLAIMS)
    builder = ClaimBuilder(problems, Terms(setting=setting))
    claims: list[Claim] = []
    for line, fact in enumerate(facts, 1):
        if isinstance(fact, Value):
            claims.append(Claim(*fact, builder.terms, line))
        elif fact is not None:
            nodes = read_documents(
                json.dumps(fact, ensure_ascii=False), problems, is_json=True, first_line=line
            )
            claims += (claim for node in nodes for claim in builder.fact(node))
    return Batch(claims, problems)
