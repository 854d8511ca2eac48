"""Proposes `notes.statuses`: the tags and folders that say who is dead, and which quests are done."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lore_engine.formats.notes.note_types import status_of
from lore_engine.model.status import statuses_in
from lore_engine.onboarding.entry import Entry, counted
from lore_engine.onboarding.scan import NoteInfo, everything_in, folders_of
from lore_engine.onboarding.vocabulary import ONTOLOGY, words_of

_HOLDERS = {
    **dict.fromkeys(("dead", "alive"), ("Person", "Creature")),
    "disbanded": ("Faction", "Lineage"),
    "destroyed": ("Location", "Item"),
    **dict.fromkeys(("done", "failed", "active", "open"), ("Quest",)),
}
"""The types that each status is said of. On anything else, #done is about the writing of the note."""


def propose_statuses(notes: Sequence[NoteInfo], types: Mapping[str, str]) -> list[Entry]:
    fits: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for note in notes:
        for pattern, word in _labels(note):
            for status in statuses_in(word)[:1]:
                kind = types.get(note.path)
                fitting = [any(ONTOLOGY.is_a(kind, one) for one in _HOLDERS[status])] if kind else []
                fits[pattern, status] += fitting
    return [
        Entry(pattern, status.title(), counted(len(fitting)))
        for (pattern, status), fitting in sorted(fits.items())
        if fitting and all(fitting)
    ]


def _labels(note: NoteInfo) -> Iterator[tuple[str, str]]:
    yield from ((f"#{tag}", tag.rpartition("/")[2]) for tag in note.tags)
    for folder in folders_of(note.path):
        yield everything_in(folder), " ".join(words_of(folder.rpartition("/")[2]))


def with_statuses(notes: Sequence[NoteInfo], proposed: Sequence[Entry]) -> list[NoteInfo]:
    """Returns the notes with the `status` that each will get, so that its meaning is proposed as any key's is."""
    statuses = {str(entry.key): entry.value for entry in proposed}
    return [
        note._replace(
            fields=[*note.fields, *status_of(note.path, note.whole._replace(fields=note.fields), statuses)]
        )
        for note in notes
    ]
