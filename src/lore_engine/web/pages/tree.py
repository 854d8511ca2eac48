"""The tree of pages: by folder for the author, and by type for others, as a folder's name can tell a secret."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lore_engine.model.names import slug
from lore_engine.view.entity import Entity
from lore_engine.view.view import View
from lore_engine.web import labels
from lore_engine.web.listing import by_name, padded
from lore_engine.web.pages.types import in_order, members
from lore_engine.web.request import MissingError, PageContent, PageRequest

_AT_ONCE = 200
_NO_NOTE, _NO_TYPE = "Without a note", "Other"

Path = tuple[str, ...]
Filed = dict[Path, list[Entity]]


@dataclass
class _Folder:
    folders: dict[str, "_Folder"] = field(default_factory=dict)
    entities: list[Entity] = field(default_factory=list)
    size: int = 0


class Branch(NamedTuple):
    """A folder as it is shown. A closed one lists nothing."""

    name: str
    path: str
    size: int
    is_open: bool = False
    branches: Sequence["Branch"] = ()
    entities: Sequence[Entity] = ()
    start: int = 0  # How many entities come before those listed.
    following: int = 0


def tree(request: PageRequest) -> PageContent:
    """One folder, with the way down to the entity in `to` opened."""
    view, by_folder = request.view, request.is_authors
    folder = view.cached_index(f"tree {by_folder}", lambda: _planted(view, by_folder))
    path = tuple(filter(None, request.here.name.split("/")))
    for name in path:
        if name not in folder.folders:
            raise MissingError
        folder = folder.folders[name]
    current = request.entity(request.query["to"]) if "to" in request.query else None
    opened = next(_places(view, current, by_folder)) if current else ()
    asked = request.query.get("from", "")
    start = int(asked) if asked.isdecimal() and len(asked) < 8 else 0
    parts = {"branch": _opened(folder, path, opened, current, start), "current": current}
    return PageContent("notes/tree.html", path[-1] if path else "Folders" if by_folder else "Browse", parts)


def _planted(view: View, by_folder: bool) -> _Folder:
    root = _Folder()
    for place, entities in _filed(view, by_folder).items():
        folder = root
        for name in place:
            folder = folder.folders.setdefault(name, _Folder())
            folder.size += len(entities)
        folder.entities = entities
    return root.folders[_NO_NOTE] if [*root.folders] == [_NO_NOTE] and not root.entities else root


def _filed(view: View, by_folder: bool) -> Filed:
    """The entities that stand in each folder itself, by name."""

    def read(among: Container[int] | None) -> Filed:
        filed: Filed = {}
        for entity in members(view, "", None):
            if entity.defined and (among is None or entity.key in among):
                for place in _places(view, entity, by_folder):
                    filed.setdefault(place, []).append(entity)
        return filed

    def follow(earlier: Filed, touched: set[int]) -> Filed:
        fresh = read(touched)
        filed = (
            (place, in_order(earlier.get(place, ()), touched, fresh.get(place, ()), by_name))
            for place in earlier.keys() | fresh.keys()
        )
        return {place: entities for place, entities in filed if entities}

    return view.cached_with_lives(("filed", by_folder), lambda: read(None), follow)


def _places(view: View, entity: Entity, by_folder: bool) -> Iterator[Path]:
    if by_folder and entity.known_as.paths:
        yield from sorted({tuple(path.split("/")[:-1]) for path in entity.known_as.paths})
        return
    kind = entity.type()
    kinds = map(labels.plural, reversed(view.ontology.ancestry(kind))) if kind else [_NO_TYPE]
    yield (*[_NO_NOTE] * by_folder, *(name.replace("/", " ") for name in kinds))


def _opened(folder: _Folder, path: Path, opened: Path, current: Entity | None, start: int = 0) -> Branch:
    if opened[:1] == (_NO_NOTE,) and not path and _NO_NOTE not in folder.folders:
        opened = opened[1:]
    branches = [
        _opened(inner, (*path, name), opened, current)
        if opened[: len(path) + 1] == (*path, name)
        else Branch(name, "/".join((*path, name)), inner.size)
        for name, inner in sorted(folder.folders.items(), key=lambda one: _natural(one[0]))
    ]
    if current and path == opened:
        place = next((place for place, one in enumerate(folder.entities) if one.key == current.key), 0)
        start = place - place % _AT_ONCE
    listed, following = folder.entities[start : start + _AT_ONCE], len(folder.entities) - start - _AT_ONCE
    name = path[-1] if path else ""
    return Branch(name, "/".join(path), folder.size, True, branches, listed, start, max(following, 0))


def _natural(name: str) -> tuple[bool, str, str]:
    """Puts `Act 2` before `Act 10`, and what belongs nowhere last."""
    return name in (_NO_NOTE, _NO_TYPE), padded(slug(name)), name
