"""Asks a git repository about entries that the journal has lost.

Dulwich reads the repository's files, so git need not be installed, and no hook, filter or fetch can run.
"""

import logging
import os
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from lore_engine.formats import journal
from lore_engine.formats.journal import Entry
from lore_engine.ingest.folder import composed
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.writes.journal.merge import (
    EntryIndex,
    Missing,
    extended,
    is_sound,
    targets_of,
    with_replaced,
)

if TYPE_CHECKING:
    from dulwich.objects import Commit, ObjectID
    from dulwich.repo import Repo

log = logging.getLogger("lore")

T = TypeVar("T")

_LONGEST_WAIT_SECONDS = 2


def removed_by_git(root: Path, missing: Collection[Entry]) -> set[Entry]:
    """Returns the missing entries that some commit holds, and that git does not expect the file to hold.

    A checkout, reset or stash changes git's index along with the file. A sync program changes only the file.
    """

    def removed(repo: "Repo", path: bytes) -> set[Entry]:
        expected = _held(_versions(repo, _staged(repo, path)), missing) if _checkout_ends(repo) else set()
        return _held(_versions(repo, _committed(repo, path, _commits(repo))), set(missing) - expected)

    return (_ask(root, removed) if missing else None) or set()


def untangled(root: Path, text: str) -> str:
    """Returns the journal with the entries that a hand-resolved conflict mixed up restored from git."""
    edited = [entry for entry in journal.split(text) if entry.is_edited]
    by_hand = {(one.id, one.at, one.check) for one in edited if is_sound(one)}
    found = _committed_with(root, {entry.check for entry in edited if entry.check})
    originals = [(one, index) for one, index in found if (one.id, one.at, one.check) not in by_hand]
    # Only what git can give back, line for line, is removed.
    committed = {line for entry, _ in originals for line in entry.text.split("\n")}
    if not (fragments := [entry for entry in edited if committed.issuperset(entry.text.split("\n"))]):
        return text
    text = with_replaced(text, fragments, [])
    missing = [Missing(entry, targets_of(entry, index)) for entry, index in originals]
    return extended(text, missing, EntryIndex(journal.split(text)))


def _committed_with(root: Path, checks: Collection[str]) -> list[tuple[Entry, EntryIndex]]:
    """The unedited entries that have these checks, each with the committed journal that it is in."""

    def search(repo: "Repo", path: bytes) -> list[tuple[Entry, EntryIndex]]:
        found, sought = [], set(checks)
        for index in _versions(repo, _committed(repo, path, _commits(repo))):
            here = [entry for entry in index.entries if entry.check in sought and not entry.is_edited]
            found += [(entry, index) for entry in here]
            if not (sought := sought - {entry.check for entry in here}):
                break
        return found

    return _ask(root, search) or []


def _ask(root: Path, question: Callable[["Repo", bytes], T]) -> T | None:
    """Calls `question` with the repository and the journal's path in it. Returns None if none can be read."""
    if not any((folder / ".git").exists() for folder in (root, *root.parents)):
        return None
    from dulwich.repo import Repo  # It is slow to import, and seldom needed.

    try:
        with Repo.discover(root) as repo:
            path = (root / JOURNAL_FILE).relative_to(repo.path).as_posix()
            is_composed = repo.get_config().get_boolean("core", "precomposeunicode", False)
            return question(repo, os.fsencode(composed(path) if is_composed else path))
    except Exception as error:  # A damaged repository raises errors of many kinds, and must not stop writes.
        log.warning("the git repository cannot be read (%r), so missing revisions are put back", error)
        return None


def _checkout_ends(repo: "Repo") -> bool:
    """Waits for a checkout to end. Until it does, the index is that of the branch being left."""
    lock, deadline = Path(f"{repo.index_path()}.lock"), time.monotonic() + _LONGEST_WAIT_SECONDS
    while lock.exists():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def _held(versions: Iterable[EntryIndex], entries: Collection[Entry]) -> set[Entry]:
    """The entries that any of these versions of the journal holds."""
    sought = set(entries)
    for index in versions if sought else ():
        if not (sought := {entry for entry in sought if not index.versions(entry)}):
            break
    return set(entries) - sought


def _versions(repo: "Repo", blobs: Iterable["ObjectID"]) -> Iterator[EntryIndex]:
    seen = set()
    for blob in blobs:
        if blob not in seen and blob in repo.object_store:  # A partial clone lacks some.
            seen.add(blob)
            for side in journal.sides(journal.decode(repo.object_store[blob].as_raw_string())):
                yield EntryIndex(journal.split(side))


def _staged(repo: "Repo", path: bytes) -> list["ObjectID"]:
    """The index's version of the file; in a merge conflict, those of both sides."""
    from dulwich.errors import ChecksumMismatch
    from dulwich.index import ConflictedIndexEntry

    try:
        staged = repo.open_index()[path] if repo.has_index() else None
    except KeyError:
        return []
    except ChecksumMismatch:  # Dulwich cannot read a split or a sparse index.
        return list(_committed(repo, path, islice(_commits(repo), 1)))
    versions = [staged.this, staged.other] if isinstance(staged, ConflictedIndexEntry) else [staged]
    return [version.sha for version in versions if version]


def _committed(repo: "Repo", path: bytes, commits: Iterable["Commit"]) -> Iterator["ObjectID"]:
    """The file as each commit has it."""
    from dulwich.errors import NotTreeError
    from dulwich.object_store import tree_lookup_path

    for commit in commits:
        with suppress(KeyError, NotTreeError):
            yield tree_lookup_path(repo.object_store.__getitem__, commit.tree, path)[1]


def _commits(repo: "Repo") -> Iterator["Commit"]:
    """Every commit that a ref, a stash or HEAD's log leads to. HEAD is first, then those just left."""
    from dulwich.objects import Commit, ObjectID, Tag

    logs = Path(repo.controldir(), "logs", "HEAD"), Path(repo.commondir(), "logs", "refs", "stash")
    lines = (line for path in logs if path.is_file() for line in reversed(path.read_bytes().splitlines()))
    logged = [ObjectID(name) for line in lines for name in line.split(b" ")[:2]]
    refs = repo.get_refs()
    head = [name for ref, name in refs.items() if ref == b"HEAD"]
    queue, seen = deque([*head, *logged, *refs.values()]), set()
    while queue:
        if (name := queue.popleft()) not in seen and name in repo.object_store:
            seen.add(name)
            if isinstance(found := repo.object_store[name], Commit):
                queue += found.parents
                yield found
            elif isinstance(found, Tag):
                queue.append(found.object[1])
