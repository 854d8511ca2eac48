"""A folder's files as one ingest finds them, each with its format."""

from functools import partial

from lore_engine.formats.conflict_copies import original_of
from lore_engine.formats.registry import Format, Siblings, format_of
from lore_engine.ingest.file_names import path_of
from lore_engine.ingest.folder import Folder, read_file
from lore_engine.model.config import Config
from lore_engine.model.problem import BadSourceError, Problems


class Listing:
    def __init__(self, folder: Folder, config: Config) -> None:
        self._root = folder.root
        self.names = list(folder.files())
        self.ignored, self.ignores = folder.ignored, folder.ignores
        self._every = {name: found for name in self.names if (found := format_of(name, config))}
        originals = {name: original_of(name, self._every, self.peek) for name in sorted(self._every)}
        self.conflict_copies = {name: original for name, original in originals.items() if original}
        """Each with the file that it is a copy of. They may be older than a mark, and so are no sources."""
        self.formats = {name: found for name, found in self._every.items() if not originals[name]}

    def of(self, file_format: Format) -> Siblings:
        return {name: partial(self.peek, name) for name, own in self.formats.items() if own is file_format}

    def read(self, name: str, problems: Problems) -> bytes:
        return read_file(path_of(self._root, name), self._every[name].largest, problems)

    def peek(self, name: str) -> bytes:
        """Nothing, if it cannot be read. That is reported when its turn comes."""
        try:
            return self.read(name, Problems(name))
        except BadSourceError:
            return b""
