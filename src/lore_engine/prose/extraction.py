"""Runs `lore extract`: reads the prose that is not cached, checks what was found, and proposes what is new."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

from lore_engine.ingest.history import history, proposals
from lore_engine.ingest.report import Progress, Written
from lore_engine.model.problem import LoreError
from lore_engine.model.revision import EXTRACT
from lore_engine.prose.citing import record
from lore_engine.prose.excerpts import excerpts, passages_within
from lore_engine.prose.extractor import (
    DroppedError,
    Extractor,
    Reason,
    Staging,
    UnreadableReplyError,
    filled,
    sort_of,
)
from lore_engine.prose.portions import Briefing, Portion, portions
from lore_engine.prose.proposals import LISTS, Proposer
from lore_engine.view.snapshot import Snapshot, Views
from lore_engine.view.view import View
from lore_engine.writes.review import decide
from lore_engine.writes.writer import Writer

_FOLDER = Path(".lore", "extractions")
_MOST_FAILURES_IN_A_ROW = 5


class Cache:
    """Each portion's unchecked candidates, on disk, so nothing is paid for twice. Checks are rerun as canon grows."""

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
    doubles: list[str] = field(default_factory=list)
    """How to join each two of the cast that the model takes for one."""

    def count(self, refusals: Sequence[DroppedError]) -> None:
        """Counts one candidate, with whatever of it was refused."""
        self.candidates += 1
        self.dropped.update(one.reason.name.lower() for one in refusals)
        doubles = (one.detail for one in refusals if one.reason is Reason.TWO_ENTRIES)
        self.doubles = list(dict.fromkeys([*self.doubles, *doubles]))


class Extraction:
    """One run of extraction, for one setting. No snapshot stays open while a model is working."""

    def __init__(
        self, views: Views, writer: Writer, cache: Cache, setting: str, paths: Sequence[str]
    ) -> None:
        self._views, self._writer, self._cache = views, writer, cache
        self._setting, self._paths = setting, paths
        with views.snapshot() as snapshot:
            every = self._portions(snapshot.view(setting))
            self._briefing = Briefing(snapshot, snapshot.view(setting))
        self._unread: dict[str, Portion] = {}
        for portion in every:
            if (found := cache.get(portion.shown)) is None:
                self._unread.setdefault(portion.shown, portion)
            else:
                self._briefing.note(portion, found)
        passages = sum(len(one.passages) for one in every)
        self.tally = Tally(passages, passages - sum(len(one.passages) for one in self._unread.values()))

    def requests(self) -> list[str]:
        """Returns what is still to be sent, as it would be now."""
        return self._briefed(list(self._unread.values()))

    def read(self, extractor: Extractor, progress: Progress | None, jobs: int = 1) -> None:
        """Sends the unread prose to the extractor, `jobs` calls at a time. Failures go into the tally."""
        failures = done = 0
        with ThreadPoolExecutor(jobs) as pool:
            for wave in self._waves(jobs):
                calls = [
                    pool.submit(self._ask, extractor, *pair)
                    for pair in zip(wave, self._briefed(wave), strict=True)
                ]
                stop = ""
                for portion, call in zip(wave, calls, strict=True):
                    if progress:
                        progress(portion.place, done / len(self._unread))
                    done += 1
                    try:
                        self._briefing.note(portion, call.result())
                        self.tally.read += len(portion.passages)
                        failures = 0
                    except UnreadableReplyError as error:
                        self.tally.errors.append(f"{portion.place}: {error}")
                        failures += 1
                    except LoreError as error:
                        stop = str(error)
                if stop or failures >= _MOST_FAILURES_IN_A_ROW:
                    self.tally.errors.append(
                        stop or f"stopped after {failures} failures in a row; try another model"
                    )
                    return

    def propose(self) -> None:
        proposer, tally = self._sifted(self.tally), self.tally
        tally.already_canon, tally.already_proposed = proposer.already["canon"], proposer.already["proposed"]
        for batch in proposer.batches.values():
            written, refusals = record(self._writer, self._setting, batch, propose=True)
            tally.proposed += len(written.proposals) if written else 0
            tally.dropped.update(one.reason.name.lower() for one in refusals)

    def accept_above(self, threshold: float) -> Written | None:
        """Accepts the confident proposals, including earlier runs' if a passage still supports them."""
        proposer = self._sifted(Tally())
        with self._views.snapshot() as snapshot:
            waiting = _waiting(snapshot)
        chosen: dict[str, None] = {}
        for confidence, fingerprints in proposer.supported:
            ids = [proposer.repeats.ids.get(one, "") for one in fingerprints]
            if confidence >= threshold and ids and ids[-1] in waiting:
                chosen |= dict.fromkeys(one for one in ids if one in waiting)
        if not chosen:
            return None
        self.tally.accepted = len(chosen)
        return self._writer.revise("review", None, lambda session, _: decide(session, list(chosen), [], ""))

    def _waves(self, jobs: int) -> Iterator[list[Portion]]:
        """Yields what is read side by side. The first call goes alone: it finds the narrator, or a wrong key."""
        unread = list(self._unread.values())
        yield unread[:1]
        yield from (unread[start : start + jobs] for start in range(1, len(unread), jobs))

    def _briefed(self, wave: Sequence[Portion]) -> list[str]:
        with self._views.snapshot() as snapshot:
            return self._briefing.requests(snapshot.view(self._setting), wave)

    def _ask(self, extractor: Extractor, portion: Portion, request: str) -> Sequence[Any]:
        found = extractor.claims_in(request)
        self._cache.put(portion.shown, found)  # At once, so that an interrupted run keeps it.
        return found

    def _sifted(self, tally: Tally) -> Proposer:
        """Puts every cached candidate through the guards, against canon as it now stands."""
        with self._views.snapshot() as snapshot:
            view = snapshot.view(self._setting)
            proposer = Proposer(snapshot, view, by_line=True)
            for portion in self._portions(view):
                for given in sorted(
                    self._cache.get(portion.shown) or (), key=lambda one: [*LISTS].index(sort_of(one))
                ):
                    sort = sort_of(given)
                    if sort is Staging and not portion.may_stage(filled(given)):
                        continue
                    # The chapter may have been renumbered since the reply was cached.
                    item = filled(given) | {"scene": portion.address} if sort is Staging else given
                    tally.count(proposer.take(sort, item, portion.passages))
        return proposer

    def _portions(self, view: View) -> list[Portion]:
        return list(portions(view, excerpts(view, passages_within(view, self._paths))))


def _waiting(snapshot: Snapshot) -> set[str]:
    """Returns extraction's own pending proposals. Others may say the same, plus things that were not checked."""
    own = {
        str(past.revision.revision) for past in history(snapshot.revisions) if past.revision.action == EXTRACT
    }
    waiting = (proposal.id for proposal in proposals(snapshot.revisions, snapshot.config))
    return {one for one in waiting if one.partition(".")[0] in own}
