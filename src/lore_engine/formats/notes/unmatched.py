"""Patterns under `notes:` that match nothing. A misspelt one would leave its secrets in the open."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import PurePosixPath

from lore_engine.formats.notes.labels import key_of
from lore_engine.formats.notes.meanings import UNTYPED, applies, folded, is_under, loosely
from lore_engine.formats.notes.note import Note, read_note
from lore_engine.formats.notes.note_types import is_of_value
from lore_engine.formats.notes.secrecy import audience_of, secrecy_under
from lore_engine.formats.text import open_text
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.config_sections import Hidden
from lore_engine.model.names import unknown
from lore_engine.model.problem import Problem, Problems

Notes = Mapping[str, Callable[[], bytes]]
Read = Callable[[str, Problems], Note]
OnMatch = Callable[[str], None]
"""Is told the first file that matches each pattern."""

_NAMES: dict[str, Callable[[Note], list[str]]] = {
    "tags": lambda note: note.tags,
    "headings": lambda note: note.headings,
    "callouts": lambda note: note.callouts,
    "keys": lambda note: [*(one.key for one in note.fields), *(key_of(line.text) for line in note.written)],
}


def mistakes_in_config(
    notes: Notes,
    others: Notes,
    config: Config,
    read: Read = read_note,
    on_match: OnMatch = lambda _path: None,
) -> list[Problem]:
    """Returns warnings about `notes:` in lore.yaml. `others` are the sources that are not notes or chapters."""
    problems = Problems(CONFIG_FILE)
    for place, message in (*_unmatched(_Vault(notes, others, read, on_match), config), *_undeclared(config)):
        problems.warn(config.line_of(("notes", *place)), message)
    for message in _doubtful_folders([*notes, *others], config):
        problems.warn(0, message)
    return problems.all()


def _doubtful_folders(paths: Iterable[str], config: Config) -> Iterator[str]:
    secrecy = secrecy_under(config)
    homes = map(PurePosixPath, {path.rpartition("/")[0] for path in paths})
    for folder in sorted({above for home in homes for above in (home, *home.parents)}):
        doubt = secrecy.doubt_about("folders", folder.name, f"{folder}/")
        if doubt and not secrecy.of_folder(f"{folder.parent}/"):
            yield doubt


class _Vault:
    """Searches notes lazily: only until a match is found, and parsing only those that have its words."""

    def __init__(self, notes: Notes, others: Notes, read: Read, on_match: OnMatch) -> None:
        self.paths, self._others, self._on_match = list(notes), others, on_match
        self._text = cache(lambda path: open_text(notes[path](), Problems(path)).read())
        self._folded = cache(lambda path: folded(self._text(path)).replace("’", "'"))
        self._note = cache(lambda path: read(self._text(path), Problems(path)))

    def has_any(self, matching: Iterable[str]) -> bool:
        for path in matching:
            self._on_match(path)
            return True
        return False

    def with_words(self, pattern: str) -> Iterator[str]:
        words = loosely(pattern.strip("/*")).split()
        return (path for path in self.paths if all(word in self._folded(path) for word in words))

    def has(self, kind: str, rule: Hidden) -> bool:
        if kind == "folders":
            return self.has_any(path for path in (*self.paths, *self._others) if applies(rule, kind, path))
        in_notes = self.has_any(
            path
            for path in self.with_words(rule.path)
            if any(applies(rule, kind, name) for name in _NAMES[kind](self._note(path)))
        )
        return in_notes or (kind == "keys" and self._other_source_has(rule.path))

    def _other_source_has(self, key: str) -> bool:
        """Whether a YAML file or a table may have a key. Its words are enough, as parsing would be slow."""
        words = re.compile(
            rb"[\s_-]".join(re.escape(word.encode()) for word in loosely(key).split()), re.IGNORECASE
        )
        return any(words.search(read()) for read in self._others.values())

    def has_place(self, pattern: str, anywhere: bool = True) -> bool:
        return self.has_any(path for path in self.paths if is_under(pattern, path, anywhere))


def _unmatched(vault: _Vault, config: Config) -> Iterator[tuple[tuple[str | int, ...], str]]:
    spec = config.spec.notes
    for kind, rules in spec.secret:
        for index, rule in enumerate(rules):
            if not vault.has(kind, rule):
                message = f'"{rule.path}" matches no {kind}, so it hides nothing; check its spelling'
                yield ("secret", kind, index), message

    found: dict[tuple[str | int, ...], tuple[str, bool]] = {}
    for pattern in spec.types:
        if is_of_value(pattern) or pattern.startswith("#"):
            is_used = vault.has_any(vault.with_words(pattern.replace("=", " ")))
        else:
            is_used = vault.has_any({pattern}.intersection(vault.paths)) or vault.has_place(pattern)
        found["types", pattern] = pattern, is_used
    for index, pattern in enumerate(spec.drafts):
        found["drafts", index] = pattern, vault.has_place(pattern)
    for index, pattern in enumerate(spec.public.folders):
        found["public", "folders", index] = pattern, vault.has_place(pattern, anywhere=False)
    for index, pattern in enumerate(spec.public.tags):
        found["public", "tags", index] = pattern, vault.has("tags", Hidden(path=pattern))
    for place, (pattern, is_used) in found.items():
        if not is_used:
            yield place, f'"{pattern}" matches no note; check its spelling'


def _undeclared(config: Config) -> Iterator[tuple[tuple[str | int, ...], str]]:
    for kind, rules in config.spec.notes.secret:
        for index, rule in enumerate(rules):
            if mistake := audience_of(rule, config)[1]:
                yield ("secret", kind, index), f'only the author sees what "{rule.path}" matches: {mistake}'
    for key, meanings in config.spec.notes.keys.items():
        named = [(side, name) for one in meanings for side in ("on", "to") for name in getattr(one, side)]
        for side, name in named:
            if not config.ontology.declares(name) and name not in (
                UNTYPED,
                *config.spec.notes.types.values(),
            ):
                yield ("keys", key, side), unknown("type", name, config.ontology.types)
