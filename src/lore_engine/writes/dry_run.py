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
from lore_engine.story.telling.records import Stated
from lore_engine.time.date import END
from lore_engine.view.finding import Finding, read_finding
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

CLAIMS = "claims"
"""The source that findings cite for the facts being checked. Line 1 is the first fact."""
DRAFT = "draft"
"""The source that they cite for what a draft says of its scene."""
_LATEST = 2**31 - 1
"""A revision after any other, since the latest statement about a scene holds."""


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
        self._stated: list[Stated] = []
        self.snapshot = snapshot
        self.view = _view_of(snapshot, setting)
        self.drafted = range(END, END)
        """The ids of the claims that it has added."""

    def restate(self, statements: Sequence[Stated]) -> list[Finding]:
        """Overrules what canon states of some scenes. Returns the findings that this causes or adds to."""
        self._stated += statements
        terms = Terms(setting=self.view.setting.id)
        claims = [one.claim(terms, line) for line, one in enumerate(self._stated, 1)]
        return self._load(DRAFT, Batch(claims, Problems(DRAFT))) if statements else []

    def add(self, facts: Sequence[Any]) -> list[Finding]:
        """Returns the findings that some facts cause or add to. Each is a `Value`, None, or as under `facts:`."""
        return self._load(CLAIMS, _batch(self.view.setting.id, facts)) if any(facts) else []

    def _load(self, name: str, batch: Batch) -> list[Finding]:
        loader = Loader(self._writing())
        try:
            # No path begins with a slash, so this is nobody's file.
            loader.load(Source(f"/{name}", "", _LATEST if name == DRAFT else 0), batch)
        except BadSourceError as error:
            mistakes = [f"{name}[{one.line - 1}]: {one.message}"[:500] for one in error.problems[:20]]
            raise BadValueError("\n".join(mistakes)) from None
        if first := loader.changes.first_added:
            self.drafted = range(min(first, self.drafted.start), END)
        outcome = loader.finish()
        self._look_again()
        rows = Findings(loader.session).among(outcome.caused | outcome.standing)
        found = ((row.key, read_finding(self.view, row)) for row in rows)
        return [
            finding
            for key, finding in found
            if key in outcome.caused or any(cited.source == name for cited in finding.citations)
        ]

    def _writing(self) -> Session:
        self._session = self._session or self._exits.enter_context(self._store.dry_run())
        return self._session

    def _look_again(self) -> None:
        self.snapshot = self.snapshot.within(self._writing())
        self.view = _view_of(self.snapshot, self.view.setting.id)


class DryRun:
    """Opens trials on one store."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @contextmanager
    def trial(self, snapshot: Snapshot, setting: str) -> Iterator[Trial]:
        """Yields a trial, and rolls it back."""
        with ExitStack() as exits:
            yield Trial(self._store, exits, snapshot, setting)


def _view_of(snapshot: Snapshot, setting: str) -> View:
    view = snapshot.view(setting)
    if view.story.exists:
        view.place_lives()
    return view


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
