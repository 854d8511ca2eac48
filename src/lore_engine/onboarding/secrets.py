"""Proposes secrecy rules for the folders, tags, headings, callouts and keys that look private."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from lore_engine.formats.notes.labels import key_of
from lore_engine.formats.notes.meanings import in_words, loosely
from lore_engine.formats.notes.note import Field
from lore_engine.formats.notes.secrecy import is_switch
from lore_engine.formats.secrecy.marks import SECRET, has_secret_word, says_no, says_yes
from lore_engine.onboarding.entry import Block, Entry, counted
from lore_engine.onboarding.scan import NoteInfo, everything_in, folders_of
from lore_engine.onboarding.vocabulary import WORDS, norm

_PHRASE = re.compile(rf"\b(?:{'|'.join(map(re.escape, WORDS.secret.phrases))})\w*")
_PHRASE_NORMS = frozenset(map(norm, WORDS.secret.phrases))

_NAMES: dict[str, Callable[[NoteInfo], Iterable[str]]] = {
    "tags": lambda note: note.tags,
    "headings": lambda note: note.headings,
    "callouts": lambda note: note.callouts,
    "keys": lambda note: (
        *(field.key for field in note.whole.fields if field.values),
        *filter(None, (key_of(line.text) for line in note.whole.written if line.kind == "text")),
    ),
}


class SecretProposal(NamedTuple):
    """The `secret:` settings to propose, and how many notes each folder, tag or heading hides by default."""

    blocks: list[Block]
    by_default: Counter[str]
    unpublished: int
    """How many notes are hidden because others are flagged for publishing, and they are not."""


def propose_secrets(notes: Sequence[NoteInfo], kept: Mapping[str, Sequence[Entry]] = {}) -> SecretProposal:
    """`kept` has earlier rules by kind, which stay whether or not they match."""
    folders = Counter(folder for note in notes for folder in folders_of(note.path))
    open_folders = [folder for folder in sorted(folders) if not has_secret_word(folder)]
    hiding = [folder for folder in open_folders if _pattern_for(folder.rpartition("/")[2], "folders")]
    outermost = [folder for folder in hiding if not set(folders_of(folder)) & set(hiding)]
    blocks = [Block("folders", [Entry(None, everything_in(one), counted(folders[one])) for one in outermost])]

    by_default: Counter[str] = Counter()
    for note in notes:
        names = [*note.path.split("/")[:-1], *(name for names in _NAMES.values() for name in names(note))]
        by_default.update({f'"{name}"' for name in names if has_secret_word(name)})
    for kind, names_in in _NAMES.items():
        each = [set(names_in(note)) for note in notes]
        found = {_pattern_for(name, kind) for name in set().union(*each) if not has_secret_word(name)}
        patterns = sorted({loosely(pattern): pattern for pattern in sorted(filter(None, found))}.values())
        entries = [
            Entry(None, {"name": pattern, "whole_words": True}, counted(_matches(pattern, each)))
            for pattern in patterns
            if not any(_is_covered(pattern, other) for other in patterns)
        ]
        blocks.append(Block(kind, entries))
    blocks = [_with_kept(block, kept.get(block.key, ())) for block in blocks]
    flagged = sum(any(_publishes(field) for field in note.whole.fields) for note in notes)
    return SecretProposal(blocks, by_default, len(notes) - flagged if flagged else 0)


def _with_kept(block: Block, kept: Sequence[Entry]) -> Block:
    proposed = [part.value for part in block.parts if isinstance(part, Entry)]
    return block._replace(parts=[*block.parts, *(one for one in kept if one.value not in proposed)])


def _matches(pattern: str, names_by_note: Iterable[set[str]]) -> int:
    return sum(any(in_words(pattern, name) for name in names) for names in names_by_note)


def hiding_values(
    key: str, uses: Sequence[tuple[NoteInfo, Field]]
) -> tuple[dict[str, dict[str, bool]], list[tuple[NoteInfo, Field]]]:
    """Returns the `values` by which a key such as `draft` or `publish` hides or opens a note, and their uses."""
    hiding = {value for meaning in WORDS.hiding if norm(key) in meaning.keys for value in meaning.values}
    values, saying = {}, []
    for note, field in uses:
        text = field.values[0].text
        said = "true" if says_yes(text) else "false" if says_no(text) else norm(text)
        if _publishes(field) or (said in hiding and not is_switch(field)):
            values[text] = {SECRET: not _publishes(field)}
            saying.append((note, field))
    return dict(sorted(values.items())), saying


def _publishes(field: Field) -> bool:
    return norm(field.key) in WORDS.publishing and any(says_yes(value.text) for value in field.values[:1])


def _is_covered(pattern: str, other: str) -> bool:
    """Whether another pattern matches all that this one does. Of `Hook` and `Hooks`, the first is kept."""
    return in_words(other, pattern) and (other < pattern or not in_words(pattern, other))


@lru_cache(maxsize=4096)
def _pattern_for(name: str, kind: str) -> str | None:
    """Returns the part of a name that makes it look secret, if any."""
    if phrase := _PHRASE.search(loosely(name)):
        return phrase[0]
    # A callout's name is its type and then its title, and a tag's has its parents in front.
    parts = {"callouts": name.split(" ", 1), "tags": name.split("/")}.get(kind, [name])
    for part in parts:
        is_private_heading = kind == "headings" and norm(part) in WORDS.secret.headings
        if is_private_heading or norm(part) in WORDS.secret.names or norm(part) in _PHRASE_NORMS:
            return re.sub(r"^\W+|\W+$", "", part)
    return None
