"""Merging journals: which entries are the same, what order they go in, and what their references mean.

Order and references depend on the entries alone, so machines that hold the same ones agree.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from lore_engine.formats import journal
from lore_engine.formats.journal import Entry, dump, read_entry
from lore_engine.model.problem import BadSourceError
from lore_engine.model.revision import time_in

Key = tuple[int, str]


class Missing(NamedTuple):
    """An entry that belongs in the journal and is not there."""

    entry: Entry
    targets: Sequence[Entry | None]
    """What its references meant where it was found."""
    message: str = ""


def last_line(entry: Entry) -> int:
    return entry.line - 1 + entry.text.count("\n")


def key_of(entry: Entry) -> Key:
    """Returns an entry's identity. The number counts too, as an entry that is copied by hand keeps its id."""
    return entry.number, entry.id


def is_sound(entry: Entry) -> bool:
    try:
        return bool(entry.number and entry.is_finished and read_entry(entry))
    except BadSourceError:
        return False


def in_order(entries: Collection[Entry]) -> dict[int, Entry]:
    """Returns the entries by the numbers that people see: their own, unless earlier entries have taken those.

    They go by the time in their ids, which is later than that of every entry their writer had seen.
    One without such a time goes just before the first that has a higher number.
    """
    times: dict[Entry, float] = {}
    earliest_above = math.inf
    for _, group in groupby(sorted(entries, key=attrgetter("number"), reverse=True), attrgetter("number")):
        same_number = {entry: time_in(entry.id) or earliest_above for entry in group}
        times |= same_number
        earliest_above = min(earliest_above, *same_number.values())
    numbered, number = {}, 0
    for entry in sorted(entries, key=lambda entry: (times[entry], entry.number, entry.at, entry.id)):
        number = max(entry.number, number + 1)
        numbered[number] = entry
    return numbered


class EntryIndex:
    """The entries of one journal, as they lie in its text, repeats included."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries: list[Entry] = []
        self._by_number: dict[int, list[Entry]] = defaultdict(list)
        self._by_id: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._by_number[entry.number].append(entry)
        self._by_id[entry.id].append(entry)

    def is_merged(self) -> bool:
        """Whether two entries were written with one number, as only two machines or branches can do."""
        return any(len({one.id for one in same}) > 1 for same in self._by_number.values() if len(same) > 1)

    def versions(self, entry: Entry) -> list[Entry]:
        """Returns the entries here that are this one, whether edited, damaged or renumbered."""
        number, entry_id = key_of(entry)
        same_id = [one for one in self._by_id[entry_id] if one.number == number or one.body == entry.body]
        return same_id or [one for one in self._by_number[number] if _has_lost_its_id(one, entry)]

    def target(self, entry: Entry, number: int, entry_id: str) -> Entry | None:
        """Returns the entry that a reference of `entry` means. Without an id, it is the nearest of that number."""
        if same_id := self._by_id[entry_id]:
            return min(same_id, key=lambda one: one.number != number)
        # An id that was derived from a `check` is lost when that is edited.
        found = [
            one
            for one in self._by_number[number]
            if not entry_id or (entry_id.startswith(f"r{number}-") and one.is_edited and not one.written_id)
        ]

        def distance(one: Entry) -> tuple[bool, bool, int]:
            # A version that wrote no ids could not read an entry that has one.
            return bool(time_in(one.id)), one.line > entry.line, abs(one.line - entry.line)

        return min(found, key=distance, default=None)


def _has_lost_its_id(one: Entry, original: Entry) -> bool:
    return one.is_edited and not one.written_id and (one.at == original.at or not is_sound(one))


def moved(entry: Entry, origin: Sequence[Entry | None], into: EntryIndex, line: int) -> Entry:
    """Returns the entry as it must be written on that line of another journal, to still refer to `origin`."""
    copy = Entry(line, entry.text)
    meant = [target and target.id for target in origin]
    found = [target and target.id for target in targets_of(copy, into)]
    if all(old in (None, new) for old, new in zip(meant, found, strict=True)):
        return copy
    revision = read_entry(entry).revision
    references = [(number, old or own) for (number, own), old in zip(revision.references, meant, strict=True)]
    return Entry(
        line, dump(revision.referring_to(references).model_copy(update={"id": entry.id, "check": ""}))
    )


def targets_of(entry: Entry, index: EntryIndex) -> list[Entry | None]:
    """Returns the entry that each of an entry's references means, or None for one that the journal lacks."""
    return [index.target(entry, *reference) for reference in _references_of(entry)]


def _references_of(entry: Entry) -> Iterator[tuple[int, str]]:
    if entry.has_references and entry.is_finished:
        try:
            yield from read_entry(entry).revision.references
        except BadSourceError:  # The journal reports it.
            return


def placed(missing: Iterable[Missing], index: EntryIndex, line: int) -> Iterator[tuple[Entry, str]]:
    """Yields each entry as it is to be appended from that line on, with its message, and adds it to `index`."""
    for entry, targets, message in missing:
        if not index.versions(entry):
            index.add(entry := moved(entry, targets, index, line))
            line = last_line(entry) + 1
            yield entry, message


def extended(text: str, missing: Iterable[Missing], index: EntryIndex) -> str:
    text = (text or journal.HEADER).removesuffix("\n") + "\n"
    return text + "".join(entry.text for entry, _ in placed(missing, index, text.count("\n") + 1))


def target_numbers(entry: Entry, index: EntryIndex, numbers: Mapping[Key, int]) -> str:
    """Returns an entry's `Reading.targets`. A reference to an absent entry points to itself, and does nothing."""
    own, references = numbers[key_of(entry)], list(_references_of(entry))
    found = []
    for reference in references:
        target = index.target(entry, *reference)
        versions = [target, *index.versions(target)] if target else []
        found.append(next((numbers[key] for key in map(key_of, versions) if key in numbers), own))
    return "" if found == [number for number, _ in references] else " ".join(map(str, found))


def both_sides(text: str) -> str:
    """Resolves git's conflicts: one side whole, and then what only the other has."""
    ours, theirs = journal.sides(text)
    ours = ours.removesuffix("\n") + "\n"
    index, other = EntryIndex(journal.split(ours)), EntryIndex(journal.split(theirs))
    kept, line = {entry.text for entry in index.entries}, ours.count("\n") + 1
    added = []
    for entry in (entry for entry in other.entries if entry.text not in kept):
        index.add(copy := moved(entry, targets_of(entry, other), index, line))
        added.append(copy.text)
        line = last_line(copy) + 1
    return ours + "".join(added)


def sorted_text(text: str) -> str:
    """Returns the journal with each entry once and in order, as answers list sources and values by line.

    Entries without a time stay where they are, since their references go by what is above them.
    """
    timed = [entry for entry in journal.split(text) if time_in(entry.id) and entry.is_finished]
    if not timed:
        return text
    once = {entry.text: entry for entry in timed}
    text = with_replaced(text, timed, [entry.text for entry in in_order(once.values()).values()])
    first, header, rest = text.partition(journal.HEADER)
    return first + header + rest.replace(journal.HEADER, "")


def with_replaced(text: str, entries: Iterable[Entry], texts: Iterable[str]) -> str:
    """Returns the text with these entries replaced by `texts`, in turn. Entries left over are removed."""
    lines, rest = [f"{line}\n" for line in text.removesuffix("\n").split("\n")], iter(texts)
    for entry in entries:
        lines[entry.line - 1 : last_line(entry)] = [next(rest, ""), *[""] * (last_line(entry) - entry.line)]
    return "".join(lines)
