"""Keeps the ids of notes distinct and stable: finds clashes between files, and follows a note that is renamed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from rapidfuzz import fuzz

from lore_engine.formats.journal import Entry, read_entry
from lore_engine.formats.notes.ids import families_of, family_of, passed_by
from lore_engine.formats.notes.inline import without_extension
from lore_engine.formats.registry import CHAPTER, NOTE, format_of
from lore_engine.formats.yaml.terms import secrecy_keys
from lore_engine.ingest.folder import content_digest
from lore_engine.ingest.listing import Listing
from lore_engine.ingest.source import Source
from lore_engine.model.binding import name_in
from lore_engine.model.claim import ID, NAME, PATH, TYPE
from lore_engine.model.config import Config
from lore_engine.model.config_sections import PROSE_ENDINGS
from lore_engine.model.names import key_of, slug
from lore_engine.model.problem import Problem, Severity
from lore_engine.model.revision import RENAME, as_hex
from lore_engine.model.secrecy import Audience
from lore_engine.store.scan.notes import Said, StoredNotes
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.revisions import MarkKind, Revisions
from lore_engine.store.write.sources import SourceWriter
from lore_engine.view.snapshot import view_within
from lore_engine.view.view import View

_MOST_COMPARISONS = 10_000
_LEAST_SIMILARITY = 70
_FEWEST_CHARACTERS = 20
"""Fewer characters than this could be in any note."""


Found = dict[object, tuple[Collection[str], Mapping[str, frozenset[str]]]]
"""For each way to find clashes, the files that it was given and what it found."""


class Clashes:
    """The ids that each file may not derive for itself, because another file has them or once had."""

    def __init__(self, session: Session, listing: Listing, config: Config, earlier: Found) -> None:
        """`earlier` has what was found among files that have not changed since, and is added to."""
        self._ids: dict[str, frozenset[str]] = {}
        by_family = listing.grouped(_family)
        siblings: dict[Any, set[str]] = defaultdict(set)
        siblings[NOTE.clashes] = set(listing.of(NOTE, _rivals(by_family))).union(
            listing.of(CHAPTER, listing.listed)
        )
        for name, found in listing.others.items():  # CSV and xlsx share theirs.
            if found.clashes:
                siblings[found.clashes].add(name)
        for find, names in siblings.items():
            if find not in earlier or earlier[find][0] != names:
                earlier[find] = (
                    names,
                    find({name: partial(listing.peek, name) for name in sorted(names)}, config),
                )
            self._ids |= earlier[find][1]
        retired = retired_ids(session)
        heirs = set().union(
            *(by_family.get(family_of(one), ()) for one in retired), self._ids if retired else ()
        )
        self._ids |= {name: passed_by(name, retired | self.of(name)) for name in listing.of(NOTE, heirs)}

    @property
    def names(self) -> Iterator[str]:
        """The files that have any."""
        return (name for name, ids in self._ids.items() if ids)

    def of(self, name: str) -> frozenset[str]:
        return self._ids.get(name, frozenset())

    def mark(self, name: str) -> str:
        """Returns a suffix for the file's digest. It changes with the file's clashes, which forces a re-read."""
        ids = self.of(name)
        return f":{key_of(*sorted(ids))}" if ids else ""


def _family(name: str) -> tuple[str, ...]:
    return families_of(name)[:1] if name.lower().endswith(PROSE_ENDINGS) or format_of(name) is NOTE else ()


def _rivals(by_family: Mapping[str, set[str]]) -> set[str]:
    """Returns the notes that may share a name, and those whose names may stand in the way of their paths."""
    sharing = set().union(*(names for names in by_family.values() if len(names) > 1))
    return sharing.union(*(by_family.get(families_of(name)[1], ()) for name in sharing))


def telling_ids(session: Session, config: Config, read: Collection[str]) -> Iterator[Problem]:
    """Yields a warning for each note whose id betrays a secret namesake. Only the author can pick a safe id."""

    def audience_of(view: View, entity: int) -> Audience:
        keys = (claim.audience for fact in view.definitions([entity]) for claim in fact.claims)
        return Audience.strictest(map(BindingWriter(session).audience, keys))

    notes = filter(
        None, (SourceWriter(session).get(Source(one, "").key) for one in read if format_of(one) is NOTE)
    )
    for path in sorted(row.name for row in notes if row.digest != content_digest(row)):  # It has a clash.
        said = {one.predicate: one for one in StoredNotes(session).said_by(Source(path, "").key)}
        if ID not in said or not said[ID].text.startswith(slug(without_extension(path))):
            continue
        view, name, key = view_within(session, config, said[ID].setting), said[NAME].text, said[ID].subject
        own = audience_of(view, key)
        is_explained = any(
            other.key != key
            and audience_of(view, other.key) <= own
            and view.entities.bears_in_public(other, name)
            for other in view.entities.bearing([slug(name)]).get(slug(name), ())
        )
        if frozenset() not in own and not is_explained:
            message = (
                f'its id, {said[ID].text}, shows its readers that there is another "{name}"; give it an `id:`'
            )
            yield Problem(path, 1, message, Severity.WARNING)


class Rename(NamedTuple):
    """The journal entry to be written for one renamed note."""

    setting: str
    summary: str
    fields: dict[str, Any]


class _NoteState(NamedTuple):
    path: str
    name: str
    definition: Said
    texts: list[str]
    said: list[Said]

    @property
    def id(self) -> str:
        return self.definition.text

    def gist(self, claim: Said) -> Hashable:
        """Returns what one of the note's claims says, leaving out the note's name and path."""
        is_its_own = claim.predicate in (ID, NAME, PATH) or claim.text == self.id
        subject = claim.subject != self.definition.subject and claim.subject
        text = "" if is_its_own else name_in(claim.text)
        return claim._replace(subject=subject, text=text, key=0)


def retired_ids(session: Session) -> set[str]:
    """Returns the former ids of renamed notes. A new note that took one would be merged into the renamed one."""
    revisions = Revisions(session)
    rows = filter(None, (revisions.get(mark.revision) for mark in revisions.marks(MarkKind.MERGE)))
    return set(filter(None, (_retired_by(Entry(row.line, row.text)) for row in rows if RENAME in row.text)))


@lru_cache(maxsize=4096)
def _retired_by(entry: Entry) -> str:
    revision = read_entry(entry).revision
    return revision.merge.drop if revision.merge and revision.action == RENAME else ""


class RenameWatch:
    """Detects renamed notes, by comparing notes before and after an ingest, so that revisions can follow."""

    def __init__(self, session: Session) -> None:
        self._session, self._store = session, StoredNotes(session)
        self._before: dict[str, _NoteState] = {}

    def see(self, path: str) -> None:
        self._before |= self._states([path])

    def renames(self, removed: Collection[str], new: Collection[str]) -> Iterator[Rename]:
        gone = [old for path, old in self._before.items() if path in removed]
        pairs = list(self._paired(gone, list(self._states(sorted(new)).values()))) if gone and new else []
        # A note that stays where it is gets another id from an `id:`, or when a namesake comes or goes.
        stayed = self._states(sorted(self._before.keys() - removed))
        pairs += [(self._before[path], now) for path, now in stayed.items()]

        changed = [(old, now) for old, now in pairs if (old.id, old.path) != (now.id, now.path)]
        retired = retired_ids(self._session) if changed else ()
        for old, now in changed:
            if old.definition.setting != now.definition.setting:
                continue
            fields = self._merge(old, now) if self._must_follow(old, now, retired) else {}
            if carried := list(self._carried_keys(old, now)):
                fields["carry"] = carried
            if fields:
                change = f"is now {now.path}" if old.path != now.path else f"has the id {now.id}"
                yield Rename(old.definition.setting, f"{old.path} {change}", fields)

    def _carried_keys(self, old: _NoteState, now: _NoteState) -> Iterator[dict[str, Any]]:
        """Yields each claim's new and old keys. Keys depend on a note's id and folder, and marks go by key."""
        gists = {claim.key: old.gist(claim) for claim in old.said}
        former: dict[Hashable, set[int]] = defaultdict(set)
        for mark in Revisions(self._session).marks_on(gists):
            former[gists[mark.key]].add(int(mark.detail) if mark.kind == MarkKind.CARRY else mark.key)
        for claim in now.said:
            if claim.key not in gists and (keys := former[now.gist(claim)] - {claim.key}):
                yield {"claim": as_hex(claim.key), "was": sorted(map(as_hex, keys))}

    def _must_follow(self, old: _NoteState, now: _NoteState, retired: Collection[str]) -> bool:
        if old.id == now.id:
            return old.name != now.name
        if old.id in retired:
            return False
        entity = old.definition.subject
        if self._is_taken(old):
            # A namesake has taken the id, and would bring what was recorded of a secret into the open.
            is_secret = BindingWriter(self._session).audience(old.definition.audience)
            return bool(is_secret) and self._store.is_recorded(entity)
        return old.path != now.path or self._store.is_recorded(entity)

    def _is_taken(self, old: _NoteState) -> bool:
        """Whether some file still defines the note's old id."""
        return 0 in self._store.definers(old.definition.subject, old.id)

    def _states(self, paths: Iterable[str]) -> dict[str, _NoteState]:
        states = {}
        for path in paths:
            said = self._store.said_by(Source(path, "").key)
            own = {one.predicate: one for one in said}
            if ID in own:  # A draft says nothing.
                texts = [one.text for one in said if one.predicate not in (ID, NAME, PATH, TYPE)]
                states[path] = _NoteState(path, own[NAME].text, own[ID], texts, said)
        return states

    def _paired(
        self, gone: list[_NoteState], new: list[_NoteState]
    ) -> Iterator[tuple[_NoteState, _NoteState]]:
        """Pairs removed notes with new ones, by id, then text, then name. A match must be unique to count."""
        for match_key in _MATCH_KEYS:
            olds, nows = _by_unique(match_key, gone), _by_unique(match_key, new)
            for mark in sorted(olds.keys() & nows.keys()):
                gone.remove(olds[mark])
                new.remove(nows[mark])
                yield olds[mark], nows[mark]
        if 0 < len(gone) * len(new) <= _MOST_COMPARISONS:
            yield from self._alike(gone, new)

    def _alike(
        self, gone: list[_NoteState], new: list[_NoteState]
    ) -> Iterator[tuple[_NoteState, _NoteState]]:
        """Pairs notes that were also edited, by similar text. Text that other notes share is left out."""
        texts = {text for one in (*gone, *new) for text in one.texts}
        common = self._store.said_elsewhere(texts, [Source(one.path, "").key for one in new])
        words = {
            one.path: " ".join(text for text in one.texts if text not in common) for one in (*gone, *new)
        }

        def is_alike(old: _NoteState, now: _NoteState) -> bool:
            before, after = words[old.path], words[now.path]
            return len(before) >= _FEWEST_CHARACTERS and bool(
                fuzz.ratio(before, after, score_cutoff=_LEAST_SIMILARITY)
            )

        alike = [(old, now) for old in gone for now in new if is_alike(old, now)]
        matches = Counter(one.path for pair in alike for one in pair)
        return ((old, now) for old, now in alike if matches[old.path] == matches[now.path] == 1)

    def _merge(self, old: _NoteState, now: _NoteState) -> dict[str, Any]:
        """Returns the entry's fields. The old name and id stay as aliases, as secret as they were."""
        former = {slug(old.id): old.id, slug(old.name): old.name}
        names = [name for form, name in former.items() if form not in (slug(now.name), slug(now.id))]
        secrecy = secrecy_keys(BindingWriter(self._session).audience(old.definition.audience))
        aliases = [{"value": name} | secrecy if secrecy else name for name in names]
        entities: list[dict[str, Any]] = [{ID: now.id, "aliases": aliases}] if aliases else []
        if old.id != now.id and self._is_taken(old):
            entities.append({ID: old.id})  # As an alias, it would lose to the namesake's name.
        fields: dict[str, Any] = {"entities": entities} if entities else {}
        if old.id != now.id:
            fields["merge"] = {"keep": now.id, "drop": old.id}
        return fields


_MATCH_KEYS: tuple[Callable[[_NoteState], str], ...] = (
    lambda note: note.id,
    lambda note: "\n".join(sorted(note.texts)),
    lambda note: note.name,
)


def _by_unique(match_key: Callable[[_NoteState], str], notes: list[_NoteState]) -> dict[str, _NoteState]:
    counts = Counter(map(match_key, notes))
    return {match_key(note): note for note in notes if match_key(note) and counts[match_key(note)] == 1}
