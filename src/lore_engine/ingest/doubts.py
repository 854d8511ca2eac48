"""Hides what a broken or half-saved file says from everyone but the author. Such a file is "in doubt"."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from operator import attrgetter
from pathlib import Path

from lore_engine.ingest.holds.lost_names import LostName, keep_lost, read_lost
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.source import Source
from lore_engine.model.claim import ALIAS, ID, NAME, Batch
from lore_engine.model.config import CONFIG_FILE, TEMPLATE_FOLDER
from lore_engine.model.hold import HeldName
from lore_engine.model.names import slug
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.model.secrecy import AUTHOR_ONLY
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.doubts import Doubt, DoubtRows
from lore_engine.store.write.holds import Namings, Remembered
from lore_engine.store.write.revisions import Revisions
from lore_engine.store.write.sources import Part

SETTLE_SECONDS = 15
"""How long a file must be still before a server shows players what is new in it."""


class Occasion(Enum):
    """Why files are being read, which tells whether they can be taken as finished."""

    ASKED = auto()
    """The author asked for an ingest, so the files are finished."""
    STARTED = auto()
    """A program has started. The files are finished, unless a server has just seen them change."""
    SAVED = auto()
    """A server has seen the files change, and the save may be under way."""


def milliseconds() -> int:
    return time.time_ns() // 10**6


class Doubts:
    """Withholds the claims of source files that are in doubt, and restores them after. Lasts for one ingest."""

    def __init__(self, loader: Loader, occasion: Occasion, rules_have_settled: bool = False) -> None:
        self._loader, self._occasion, self._rules_have_settled = loader, occasion, rules_have_settled
        self._store = DoubtRows(loader.session)
        self._known = {name: one for name, one in self._store.all().items() if not _is_rule_file(name)}

    @property
    def names(self) -> list[str]:
        return list(self._known)

    def is_clear(self, name: str) -> bool:
        """Whether a file can be read with nothing to withhold or restore."""
        return name not in self._known and not self._is_unsettled(name)

    def note_broken(self, name: str, at_risk: Collection[str] | None, refuses: bool) -> None:
        """Withholds a file's last good claims, and hides the names that it may be marking; if None, all of them."""
        shown = self._store.shown(Source(name, "").key).keys()
        self._withhold(shown if at_risk is None else shown - self._public_names(name, at_risk))
        self._put(Doubt(name, refuses=int(refuses)))
        names = (
            HeldName(text=slug(text), is_entity=True, names=(text,), source=name) for text in at_risk or ()
        )
        self._keep_names(name, [LostName(name=one, is_new=False, in_refused_file=True) for one in names])

    @contextmanager
    def reading(
        self, source: Source, batch: Batch, part: Part, is_as_before: bool, is_moved: bool
    ) -> Iterator[None]:
        """Withholds the claims that are added within the block, unless the save is known to be finished."""
        has_waited = is_as_before and self._rules_have_settled and source.name not in self._known
        if is_moved or has_waited or not self._is_unsettled(source.name):
            yield
            self.clear(source.name)
            return
        last_id, stored = self._loader.sources.last_id(), self._loader.sources.get(source.key)
        is_replaced = stored and (batch.replaces or self._loader.replaces(source, stored))
        shown = set(self._store.shown(source.key).values()) if is_replaced else set()
        wordings = set(self._store.wordings(source.key, part).values())
        yield
        # A secret that grows within a passage gives that a new key. Were it withheld, players would see it blink.
        as_before = {
            claim
            for claim, said in self._store.wordings(source.key, part.replacement).items()
            if said in wordings
        }
        added = self._store.shown_after(last_id)
        new = {claim for claim, said in added.items() if said not in shown and claim not in as_before}
        self._withhold(new - self._repeated_names(new, last_id))
        self._wait_for(source.name)

    def note_unchanged(self, name: str) -> None:
        if (doubt := self._known.get(name)) is None:
            return
        if not doubt.until and self._occasion is Occasion.SAVED:  # It was broken until now.
            self._wait_for(name)
        elif self._occasion is Occasion.ASKED or doubt.until <= milliseconds():
            self.clear(name)

    def clear(self, name: str) -> None:
        if self._known.pop(name, None) is None:
            return
        self._store.drop(name)
        self._keep_names(name, [])
        claim_ids = self._store.put_back(Source(name, "").key)
        with self._loader.deriving() as derived:
            derived.follow(self._loader.sources.touches(claim_ids))
            if claim_ids:  # They may have been revealed or held meanwhile.
                derived.remark(
                    set(claim_ids).intersection(Revisions(self._loader.session).marked_claims(min(claim_ids)))
                )

    def _public_names(self, file: str, at_risk: Collection[str]) -> set[int]:
        """Returns the claims that only name what other lore uses too. To withhold those would hide that lore."""
        namings, marked = Namings(self._loader.session), set(map(slug, at_risk))
        own = set(self._loader.sources.claims_of(Source(file, "").key))
        entities = {touch.subject for touch in self._loader.sources.touches(own) if touch.predicate == ID}
        in_use = {entity for entity, claim in namings.referring_to(entities) if claim not in own}
        names = [one for one in namings.of(in_use) if one.predicate in (ID, NAME, ALIAS)]
        in_doubt = {one.entity for one in names if slug(one.text) in marked}
        return {one.claim for one in names if one.entity not in in_doubt}

    def _repeated_names(self, new: set[int], last_id: int) -> set[int]:
        """Returns the new claims that name an entity just as an older one does. To withhold those would hide it."""
        entities = {touch.subject for touch in self._loader.sources.touches(new) if touch.predicate == ID}
        names = [one for one in Namings(self._loader.session).of(entities) if not one.withheld]
        saying = attrgetter("entity", "predicate", "text", "audience")
        older = {saying(one) for one in names if one.claim <= last_id}
        return {one.claim for one in names if saying(one) in older}

    def _is_unsettled(self, name: str) -> bool:
        if self._occasion is Occasion.STARTED:
            return name in self._known and self._known[name].until > milliseconds()
        return self._occasion is Occasion.SAVED

    def _wait_for(self, name: str) -> None:
        """The names that it was feared to hide, if it was broken, stay hidden until then."""
        self._put(Doubt(name, until=milliseconds() + SETTLE_SECONDS * 1000))

    def _put(self, doubt: Doubt) -> None:
        if self._known.get(doubt.name) != doubt:
            self._store.put(doubt)
            self._known[doubt.name] = doubt

    def _withhold(self, claim_ids: Collection[int]) -> None:
        if claim_ids:
            with self._loader.deriving() as derived:
                self._store.withhold(claim_ids, BindingWriter(self._loader.session).intern(AUTHOR_ONLY))
                derived.follow(self._loader.sources.touches(claim_ids))

    def _keep_names(self, file: str, names: Collection[LostName]) -> None:
        session = self._loader.session
        kept = {one.key for one in read_lost(session) if one.in_refused_file and one.name.source == file}
        Remembered(session).drop_lost_names(kept - {one.key for one in names})
        keep_lost(session, (one for one in names if one.key not in kept))


class RuleDoubts:
    """The doubts about lore.yaml, the templates and the journal, which every ingest works out afresh."""

    def __init__(self, session: Session, root: Path, occasion: Occasion) -> None:
        self._root, self._occasion, self._store = root, occasion, DoubtRows(session)
        self._known = {name: one for name, one in self._store.all().items() if _is_rule_file(name)}
        self._found: dict[str, Doubt] = {}

    def waits_for(self, name: str) -> bool:
        """Whether a file that has lost rules may still be being saved. If so, it is looked at again later."""
        if self._occasion is Occasion.ASKED or (
            self._occasion is Occasion.STARTED and name not in self._known
        ):
            return False
        with suppress(OSError):
            until = (self._root / name).stat().st_mtime_ns // 10**6 + SETTLE_SECONDS * 1000
            # Another machine's clock may be far off.
            if 0 < until - milliseconds() <= 2 * SETTLE_SECONDS * 1000:
                self._found[name] = Doubt(name, until)
        return name in self._found

    @property
    def have_settled(self) -> bool:
        """Whether the rules that were waited for are now in force."""
        return any(one.until for one in self._known.values()) and not self._found

    def refuse(self, name: str) -> None:
        """Answers only the author, because a file has rules that are not in force."""
        self._found[name] = self._found.get(name, Doubt(name))._replace(refuses=1)

    def store(self) -> None:
        for name in self._known.keys() - self._found.keys():
            self._store.drop(name)
        for doubt in set(self._found.values()) - set(self._known.values()):
            self._store.put(doubt)


def _is_rule_file(name: str) -> bool:
    return name in (CONFIG_FILE, JOURNAL_FILE) or name.startswith(f"{TEMPLATE_FOLDER}/")
