"""Applies `notes.types` and `notes.statuses` in lore.yaml to a note's path, tags and values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from lore_engine.formats.notes.meanings import folded, is_tag, is_under
from lore_engine.formats.notes.note import Field, Note, Value
from lore_engine.formats.notes.outline import Scope
from lore_engine.formats.yaml.nodes import Node
from lore_engine.model.config import Config
from lore_engine.model.names import slug, snake
from lore_engine.model.ontology import Ontology
from lore_engine.model.status import STATUS

NO_TYPE = "none"
NO_LINE = 0
"""The line of a field that a note's path implies."""


def is_of_value(pattern: str) -> bool:
    """Whether a pattern is a key with its value, such as `kind=Tavern`."""
    key, equals, _ = pattern.partition("=")
    return bool(equals) and not (key.startswith("#") or "/" in key or pattern.endswith(("**", ".md")))


def is_of_note(pattern: str) -> bool:
    return folded(pattern).endswith((".md", ".markdown")) and "*" not in pattern


class TypePatterns:
    """The patterns of `notes.types`. A note's own path beats a value, a value a tag, and a tag a folder."""

    def __init__(self, types: Mapping[str, str], ontology: Ontology) -> None:
        self._ontology = ontology
        self._notes: dict[str, str] = {}
        self._values: dict[str, dict[str, str]] = {}
        self._matching = lru_cache(maxsize=4096)(self._places_matching)
        self._tags: list[tuple[str, str]] = []
        self._folders: list[tuple[str, str]] = []
        for pattern in sorted(types, key=_specificity, reverse=True):
            if is_of_value(pattern):
                key, _, value = pattern.partition("=")
                self._values.setdefault(snake(key), {})[slug(value)] = types[pattern]
            elif is_of_note(pattern):
                self._notes[folded(pattern).removeprefix("./").lstrip("/")] = types[pattern]
            else:
                (self._tags if pattern.startswith("#") else self._folders).append((pattern, types[pattern]))

    def type_of(self, path: str, tags: Sequence[str], fields: Iterable[Field]) -> str:
        found = self.of_note(path) or self._by_patterns(path, tags, fields)
        return "" if found == NO_TYPE else found

    def of_note(self, path: str) -> str:
        """Returns what a pattern for this one note says, which may be `none`."""
        steps = folded(path).split("/") if self._notes else []
        endings = ("/".join(steps[start:]) for start in range(len(steps)))
        return next((self._notes[ending] for ending in endings if ending in self._notes), "")

    def _by_patterns(self, path: str, tags: Sequence[str], fields: Iterable[Field]) -> str:
        said = (one for one in fields if one.values and snake(one.key) in self._values)
        own = [found for one in said if (found := self._values[snake(one.key)].get(slug(one.values[0].text)))]
        own += [
            self._tags[place][1] for place in sorted({one for tag in tags for one in self._matching(tag)})
        ]
        # Tags pile up, as #Character and #NPC do, and the narrowest type among them is meant.
        narrower = (one for one in self._folders if not own or self._ontology.is_a(one[1], own[0]))
        placed = (found for pattern, found in narrower if is_under(pattern, path))
        if not own:
            return next(placed, "")
        kinds = (found for found in (*own, *placed) if self._ontology.is_a(found, own[0]))
        return max(kinds, key=lambda name: len(self._ontology.ancestry(name)))

    def _places_matching(self, tag: str) -> list[int]:
        return [place for place, (pattern, _) in enumerate(self._tags) if is_tag(pattern, tag)]


def _specificity(pattern: str) -> tuple[int, int]:
    return sum(1 for step in pattern.split("/") if step.strip("*")), len(pattern)


@lru_cache(maxsize=2)
def type_patterns(config: Config) -> TypePatterns:
    return TypePatterns(config.spec.notes.types, config.ontology)


def status_of(path: str, note: Note, statuses: Mapping[str, str]) -> Iterator[Field]:
    """Yields the `status` that `notes.statuses` gives a note."""
    if any(snake(field.key) == STATUS and field.values for field in note.fields):
        return
    for pattern, status in statuses.items():
        if pattern.startswith("#"):
            places = [(line, scope) for tag, line, scope in note.tagged if is_tag(pattern, tag)]
        else:
            places = [(NO_LINE, ())] if is_under(pattern, path) else []
        # Under a heading, a tag may be about one item of a list.
        for line, scope in (place for place in places if _is_at_the_top(place[1], note)):
            yield Field(STATUS, [Value(status, (), line)], line, Node(status, line), scope)
            return


def _is_at_the_top(scope: Scope, note: Note) -> bool:
    return all(section.kind == "heading" and slug(section.name) == slug(note.name) for section in scope)
