"""Tells which files are books, and which belong to a project that is read as one source."""

import re
from collections.abc import Collection, Iterator
from posixpath import basename, dirname

from lore_engine.model.config_sections import NOVELWRITER_PROJECT

_OF_SCRIVENER = re.compile(
    r"(?:Files/(?:Data|Docs)|Snapshots|QuickLook)/.*|(?:Files|Settings)/[^/]*\.txt|[^/]*\.scrivx",
    re.IGNORECASE,
)
_OF_NOVELWRITER = re.compile(r"(?:content|meta|cache)/.*|ToC\.(?:txt|json)|nwProject[^/]*")
_TEXT = re.compile(
    r"Files/Data/[^/]+/(?:content\.rtf|content\.comments|notes\.rtf|synopsis\.txt)"
    r"|Files/Docs/[^/]+\.(?:rtf|txt|comments)|content/[^/]+\.(?:nwd|md)",
    re.IGNORECASE,
)


class Projects:
    """The Scrivener and novelWriter projects among some files. Each goes by the name of its index file."""

    def __init__(self, names: Collection[str]) -> None:
        self._indexes: dict[str, str] = {}
        # Scrivener keeps a second binder within, and a sync may leave one beside it, which has a longer name.
        for name in sorted(filter(is_index, names), key=lambda name: (name.count("/"), len(name), name)):
            if not self.owner(name):
                self._indexes[dirname(name)] = name
        self.texts: dict[str, list[str]] = {index: [] for index in self._indexes.values()}
        """The files that hold each project's text, by its index."""
        self.parts: set[str] = set()
        """Every file that is a project's, but for its index. None is a source of its own."""
        for name in sorted(names) if self._indexes else ():
            if (index := self.owner(name)) and index != name:
                self.parts.add(name)
                self.texts[index] += [name] if _TEXT.fullmatch(within(index, name)) else []

    def owner(self, name: str) -> str:
        """Returns the index of the project that a file belongs to, or nothing."""
        for index in filter(None, map(self._indexes.get, _folders(name))):
            own = _OF_NOVELWRITER if basename(index) == NOVELWRITER_PROJECT else _OF_SCRIVENER
            if dirname(index).lower().endswith(".scriv") or own.fullmatch(within(index, name)):
                return index
        return ""


def is_index(name: str) -> bool:
    return name.lower().endswith(".scrivx") or basename(name) == NOVELWRITER_PROJECT


def within(index: str, name: str) -> str:
    return name.removeprefix(index.removesuffix(basename(index)))


def _folders(name: str) -> Iterator[str]:
    while name:
        yield (name := dirname(name))
