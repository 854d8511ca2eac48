"""Has an LLM read the scenes of a book, and keeps what their text bears out. Nothing is cached."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from lore_engine.formats.chunks import cut
from lore_engine.ingest.report import Progress
from lore_engine.model.problem import LoreError
from lore_engine.prose.drafts.book.placing import Placed, locate
from lore_engine.prose.drafts.book.scenes import Book, BookScene
from lore_engine.prose.drafts.book.staging import Homes, Keys
from lore_engine.prose.evidence import EvidenceChecker
from lore_engine.prose.extractor import (
    Candidate,
    DroppedError,
    Extractor,
    Staging,
    UnreadableReplyError,
    sort_of,
)
from lore_engine.prose.guards.scenes import is_settled, keys_borne_out
from lore_engine.prose.portions import MOST_PASSAGES
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.prose.roster import Roster
from lore_engine.story.scene import Scene
from lore_engine.story.telling.records import PRESENT
from lore_engine.view.view import View


@dataclass
class Reply:
    """What an extractor found in one stretch of a scene, not yet checked."""

    scene: BookScene
    start: int
    text: str
    items: Sequence[Any] = ()


@dataclass
class Reading:
    """An extractor's replies for a book, and notes on what it did not read."""

    replies: list[Reply] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    dropped: int = 0

    def claims(self, view: View, homes: Homes) -> Iterator[Placed]:
        roster = Roster(view)
        for reply in self.replies:
            scenes = homes[reply.scene]
            # The guards date a claim by one scene. In a chapter that stands for several, it stays undated.
            checker = EvidenceChecker(view, reply.text, "", None if scenes[1:] else scenes[0].index, roster)
            for item in (one for one in reply.items if sort_of(one) is Candidate):
                try:
                    claims = checker.supported(item).as_claims()
                except DroppedError:
                    self.dropped += 1
                    continue
                for claim in claims:
                    found = locate(claim["quote"], [reply.scene])
                    yield Placed(claim, reply.scene, scenes, found.span if found else None)

    def keys(self, view: View, home: BookScene, scene: Scene) -> Keys:
        """Returns what was read of a scene that canon does not state. Those found present join those listed."""
        roster, keys = Roster(view), Keys()
        items = (
            one for reply in self.replies if reply.scene is home and not reply.start for one in reply.items
        )
        for item in (one for one in items if sort_of(one) is Staging):
            try:
                staging = Staging.read(item)
            except DroppedError:
                continue
            found = keys_borne_out(roster, scene, staging, False, lambda _: None, QuoteMatcher(home.text))
            for one in () if staging.starts else found:
                if not is_settled(roster, scene, one) and (not one.party or one.party.entity):
                    keys.setdefault(one.key, []).append(one.text)
        if PRESENT in keys:
            keys[PRESENT] += (said.text for said in scene.present)
        return keys


def read_with(extractor: Extractor, view: View, book: Book, jobs: int, progress: Progress | None) -> Reading:
    """Asks for each stretch of a book, `jobs` at a time. If the endpoint fails, what has been read is kept."""
    roster, reading = Roster(view), Reading()
    asked = [
        (chapter.addresses[-1], one)
        for chapter in book.chapters
        for scene in chapter.scenes
        for one in _stretches(scene)
    ]
    pool = ThreadPoolExecutor(jobs)
    try:
        calls = [pool.submit(extractor.claims_in, _request(roster, *one)) for one in asked]
        for done, ((address, reply), call) in enumerate(zip(asked, calls, strict=True)):
            if progress:
                progress(address, done / len(calls))
            try:
                reply.items = call.result()
                reading.replies.append(reply)
            except UnreadableReplyError as error:
                reading.gaps.append(f"The claims of a part of {address}: {error}.")
            except LoreError as error:
                reading.gaps.append(f"The claims from {address} on: {error}.")
                break
    finally:
        pool.shutdown(cancel_futures=True)
    return reading


def _stretches(scene: BookScene) -> Iterator[Reply]:
    spans = list(cut(scene.text)) if scene.text.strip() else []
    for first in range(0, len(spans), MOST_PASSAGES):
        run = spans[first : first + MOST_PASSAGES]
        yield Reply(scene, first and run[0][0], scene.text[run[0][0] : run[-1][1]])


def _request(roster: Roster, address: str, reply: Reply) -> str:
    own = reply.scene.own
    said = {"scene": address} | {
        key: one.text for key, one in (("narrator", own.narrator), ("pov", own.pov)) if one
    }
    cast = [one.as_json() for one in roster.bearing_on(reply.text)]
    lines = {"The scene" + ", continued" * bool(reply.start): said, "The cast so far": cast}
    briefing = (f"{title}: {json.dumps(what, ensure_ascii=False)}" for title, what in lines.items() if what)
    return "\n".join([*briefing, reply.text])
