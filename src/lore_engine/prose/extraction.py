"""Runs `lore extract`: reads the passages that are not cached, checks their claims, and proposes the new ones."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

from lore_engine.ingest.history import history, proposals
from lore_engine.ingest.report import Progress, Written
from lore_engine.model.problem import LoreError
from lore_engine.model.revision import EXTRACT
from lore_engine.prose.evidence import EvidenceChecker, Statement
from lore_engine.prose.excerpts import Excerpt, excerpts, passages_within
from lore_engine.prose.extractor import DroppedError, Extractor, UnreadableReplyError
from lore_engine.prose.proposals import Items, Proposer
from lore_engine.view.snapshot import Snapshot, Views
from lore_engine.view.view import View
from lore_engine.writes.edits import EditBuilder
from lore_engine.writes.review import decide
from lore_engine.writes.writer import Writer

_FOLDER = Path(".lore", "extractions")
_MOST_FAILURES_IN_A_ROW = 5


class Cache:
    """Each passage's unchecked candidates, on disk, so nothing is paid for twice. Checks are rerun as canon grows."""

    def __init__(self, root: Path, identity: str) -> None:
        self._folder = root / _FOLDER
        self._identity = identity

    def get(self, text: str) -> list[Any] | None:
        try:
            claims = json.loads(self._path(text).read_bytes())
        except (FileNotFoundError, ValueError):  # A write that was cut short is simply made again.
            return None
        return claims if isinstance(claims, list) else None

    def put(self, text: str, claims: Sequence[Any]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._path(text).write_text(json.dumps(claims), encoding="ascii")

    def _path(self, text: str) -> Path:
        return self._folder / f"{xxh3_128_hexdigest(json.dumps([self._identity, text]).encode())}.json"


@dataclass
class Tally:
    """The counts that one run reports. `dropped` is counted by reason."""

    passages: int = 0
    cached: int = 0
    read: int = 0
    candidates: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    already_canon: int = 0
    already_proposed: int = 0
    proposed: int = 0
    accepted: int = 0
    errors: list[str] = field(default_factory=list)


class Extraction:
    """One run of extraction, for one setting. No snapshot stays open while a model is working."""

    def __init__(
        self, views: Views, writer: Writer, cache: Cache, setting: str, paths: Sequence[str]
    ) -> None:
        self._views, self._writer, self._cache = views, writer, cache
        self._setting, self._paths = setting, paths
        with views.snapshot() as snapshot:
            every = self._excerpts(snapshot.view(setting))
        unread = [one for one in every if cache.get(one.shown) is None]
        self.unread = list({one.shown: one for one in unread}.values())
        self.tally = Tally(passages=len(every), cached=len(every) - len(self.unread))

    def read(self, extractor: Extractor, progress: Progress | None) -> None:
        """Sends each unread passage to the extractor, caching results at once. Failures go into the tally."""
        failures = 0
        for done, excerpt in enumerate(self.unread):
            if progress:
                progress(excerpt.place, done / len(self.unread))
            try:
                self._cache.put(excerpt.shown, extractor.claims_in(excerpt.shown))
                self.tally.read += 1
                failures = 0
            except UnreadableReplyError as error:
                self.tally.errors.append(f"{excerpt.place}: {error}")
                failures += 1
            except LoreError as error:
                self.tally.errors.append(str(error))
                return
            if failures == _MOST_FAILURES_IN_A_ROW:
                self.tally.errors.append(f"stopped after {failures} failures in a row; try another model")
                return

    def propose(self) -> None:
        """Proposes the new claims. A revision has one citation, so each quoted line gets its own."""
        by_place: dict[str, Items] = defaultdict(Items)
        with self._views.snapshot() as snapshot:
            view = snapshot.view(self._setting)
            proposer = Proposer(snapshot, view)
            for checker, candidate, excerpt in self._candidates(view):
                self.tally.candidates += 1
                try:
                    self._add_if_new(checker.valid(candidate), excerpt, proposer, by_place)
                except DroppedError as dropped:
                    self.tally.dropped[dropped.reason.name.lower()] += 1
        for place, items in by_place.items():
            if items.entities or items.facts:
                self.tally.proposed += len(self._record(place, items).proposals)

    def accept_above(self, threshold: float) -> Written | None:
        """Accepts the confident proposals, including earlier runs' if a passage still supports them."""
        chosen: dict[str, None] = {}
        with self._views.snapshot() as snapshot:
            view = snapshot.view(self._setting)
            proposer, waiting = Proposer(snapshot, view), _waiting(snapshot)
            for checker, candidate, _ in self._candidates(view):
                with suppress(DroppedError):
                    statement = checker.valid(candidate)
                    if statement.confidence >= threshold and proposer.proposal_of(statement) in waiting:
                        ids = [*proposer.introductions_of(statement), proposer.proposal_of(statement)]
                        chosen |= dict.fromkeys(one for one in ids if one in waiting)
        if not chosen:
            return None
        self.tally.accepted = len(chosen)
        return self._writer.revise("review", None, lambda session, _: decide(session, list(chosen), [], ""))

    def _add_if_new(
        self, statement: Statement, excerpt: Excerpt, proposer: Proposer, by_place: dict[str, Items]
    ) -> None:
        if proposer.is_canon(statement):
            self.tally.already_canon += 1
        elif proposer.is_proposed(statement):
            self.tally.already_proposed += 1
        else:
            proposer.add(by_place[f"{excerpt.file}:{excerpt.line_at(statement.offset)}"], statement, excerpt)

    def _record(self, place: str, items: Items) -> Written:
        return self._writer.revise(
            EXTRACT,
            self._setting,
            lambda session, view: EditBuilder(session, view).record(items.entities, items.facts, place, True),
        )

    def _candidates(self, view: View) -> Iterator[tuple[EvidenceChecker, Any, Excerpt]]:
        for excerpt in self._excerpts(view):
            checker = EvidenceChecker(view, excerpt.passage.text, excerpt.context, excerpt.scene)
            for candidate in self._cache.get(excerpt.shown) or ():
                yield checker, candidate, excerpt

    def _excerpts(self, view: View) -> list[Excerpt]:
        return excerpts(view, passages_within(view, self._paths))


def _waiting(snapshot: Snapshot) -> set[str]:
    """Returns extraction's own pending proposals. Others may say the same, plus things that were not checked."""
    own = {
        str(past.revision.revision) for past in history(snapshot.revisions) if past.revision.action == EXTRACT
    }
    waiting = (proposal.id for proposal in proposals(snapshot.revisions, snapshot.config))
    return {one for one in waiting if one.partition(".")[0] in own}
