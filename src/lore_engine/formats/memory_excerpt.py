"""Picks out the lines of a memory file that one question can bear on."""

from collections.abc import Collection

from lore_engine.formats.memory import records_by_line


class MemoryLines:
    """A memory file's records. An excerpt has every line about its entities, in the order of the file."""

    def __init__(self, data: bytes) -> None:
        self._lines: list[tuple[str, str, str]] = []
        """Each line, after the names at its two ends. An entity's name is at both."""
        self._texts: list[tuple[str, str]] = []
        """Each entity's name, and all that it says in lower case."""
        for written, record in records_by_line(data):
            if record["type"] == "relation":
                self._lines.append((record["from"], record["to"], written))
                continue
            name = record["name"]
            said = name, record.get("entityType") or "", *(record.get("observations") or ())
            self._lines.append((name, name, written))
            self._texts.append((name, "\n".join(map(str.lower, said))))

    def __bool__(self) -> bool:
        return bool(self._lines)

    def about(self, names: Collection[str]) -> list[str]:
        wanted = set(names)
        return [written for one, other, written in self._lines if one in wanted or other in wanted]

    def holding(self, text: str) -> list[str]:
        """Returns the excerpt for the entities that may hold some text, in any case."""
        wanted = text.lower()
        return self.about([name for name, said in self._texts if wanted in said])
