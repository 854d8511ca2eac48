"""The ids of notes: from their names, or from their paths where names collide."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, islice, takewhile

from lore_engine.formats.notes.inline import without_extension
from lore_engine.formats.notes.meanings import is_draft
from lore_engine.formats.notes.note import Note, name_of, read_note
from lore_engine.formats.notes.secrecy import secrecy_under
from lore_engine.formats.text import open_text
from lore_engine.formats.yaml.fields import LONGEST_NAME
from lore_engine.model.claim import ID
from lore_engine.model.config import Config
from lore_engine.model.names import slug
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience

_NUMBERS = re.compile(r"(?:_\d+)+$")

Given = Callable[[Note, str, Config], Sequence[Audience]]
"""Returns the audiences that a note at some path gets from lore.yaml, other than by `notes:`."""


def id_of(note: Note, path: str, taken: Collection[str]) -> str:
    """Returns a note's own `id`, or else the first id made from its name or path that is not `taken`."""
    return _own_id(note) or next(one for one in _possible_ids(path) if one not in taken)


def passed_by(path: str, taken: Collection[str]) -> frozenset[str]:
    """Returns the `taken` ids that a note must skip before it reaches a free one."""
    return frozenset(takewhile(taken.__contains__, _possible_ids(path)))


def clashes(
    notes: Mapping[str, Callable[[], bytes]], config: Config, given: Given
) -> dict[str, frozenset[str]]:
    """Returns the ids that each note must skip because of notes with the same name. Only those are read."""
    namesakes: dict[str, list[str]] = defaultdict(list)
    for path in sorted(notes):
        if not is_draft(path, config):
            namesakes[slug(name_of(path))].append(path)

    taken, clashing = set(namesakes), {}
    for paths in (paths for paths in namesakes.values() if len(paths) > 1):
        found = {path: _audience(path, notes[path](), config, given) for path in paths}
        audiences = {path: audience for path, audience in found.items() if audience is not None}
        # The most open go first, so that no id that a viewer sees is owed to a note hidden from them.
        ranked = sorted(
            audiences, key=lambda path: (audiences[path] == AUTHOR_ONLY, len(audiences[path]), "/" in path)
        )
        if ranked and ("/" not in ranked[0] or _is_most_open(ranked[0], audiences)):
            del ranked[0]
        for path in ranked:
            clashing[path] = passed_by(path, taken)
            taken.add(next(one for one in _possible_ids(path) if one not in taken))
    return clashing


def family_of(note_id: str) -> str:
    """Returns an id less the numbers that end it. Ids of different families never make way for each other."""
    return _NUMBERS.sub("", note_id)


@lru_cache(maxsize=2**14)
def families_of(path: str) -> tuple[str, str]:
    """Returns the families of the ids that a note may take: that from its name, and those from its path."""
    by_name, by_path = islice(_possible_ids(path), 2)
    return family_of(by_name), family_of(by_path)


def _possible_ids(path: str) -> Iterator[str]:
    yield slug(name_of(path)) or "note"
    whole = slug(without_extension(path))
    yield whole
    yield from (f"{whole}_{number}" for number in count(2))


def _own_id(note: Note) -> str:
    given = (field.values for field in note.fields if field.is_front_matter and field.key.lower() == ID)
    return next((value.text for values in given for value in values), "")[:LONGEST_NAME]


@lru_cache(maxsize=4096)  # A server asks at every save.
def _audience(path: str, data: bytes, config: Config, given: Given) -> Audience | None:
    """Returns a note's audience, or None if it has an `id` of its own."""
    secrecy, problems = secrecy_under(config), Problems(path)
    note = read_note(open_text(data, problems).read(), problems, secrecy.is_secret_key)
    return None if _own_id(note) else secrecy.of_note(note, problems, given(note, path, config))


def _is_most_open(path: str, audiences: Mapping[str, Audience]) -> bool:
    own, others = audiences[path], (audience for other, audience in audiences.items() if other != path)
    return all(own < other or own != other == AUTHOR_ONLY for other in others)
