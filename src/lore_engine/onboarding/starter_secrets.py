"""Adds rules of secrecy to the lore.yaml of a world that began empty, as its notes arrive."""

import zlib
from collections.abc import Iterator, Sequence

from lore_engine.formats.config import read_config
from lore_engine.onboarding.entry import Block, Entry, lines_of
from lore_engine.onboarding.scan import NoteInfo, fields_by_key
from lore_engine.onboarding.secrets import hiding_values, propose_secrets

_HEAD = "\n# What looks private in your notes. `lore open` adds to this until you edit the file."


def starter_of(text: str) -> str:
    """Returns a lore.yaml without the rules that were added to it, unless it has been edited since."""
    starter, _, rest = text.partition(_HEAD)
    return starter if text == _joined(starter, rest.partition("\n")[2]) else text


def with_rules(text: str, notes: Sequence[NoteInfo]) -> str:
    """No rule is dropped, or renaming a secret folder would open it."""
    earlier, found = read_config(text).spec.notes, propose_secrets(notes, rules_in(text))
    is_closed = found.unpublished or earlier.default == "secret"
    parts: list[Entry | Block] = [
        Block("keys", list(_hiding_keys(notes))),
        Block("secret", [_without_counts(block) for block in found.blocks]),
        Entry("default", "secret", is_sure=bool(is_closed)),
    ]
    rules = "".join(f"{line}\n" for line in lines_of(Block("notes", [one for one in parts if one.is_sure])))
    return _joined(starter_of(text), rules) if rules else starter_of(text)


def rules_in(text: str) -> dict[str, list[Entry]]:
    """Returns the entries of a lore.yaml's `notes.secret`, by kind."""
    return {
        kind: [
            Entry(None, {"name": one.path, "whole_words": True} if one.whole_words else one.path)
            for one in rules
        ]
        for kind, rules in read_config(text).spec.notes.secret
    }


def _hiding_keys(notes: Sequence[NoteInfo]) -> Iterator[Entry]:
    for key, uses in sorted(fields_by_key(notes).items()):
        if values := hiding_values(key, uses)[0]:
            yield Entry(key, {"values": values})


def _without_counts(block: Block) -> Block:
    """The file is then written only when a rule is new."""
    entries = (Entry(None, one.value) for one in block.parts if isinstance(one, Entry))
    return Block(block.key, sorted(entries, key=str))


def _joined(starter: str, rules: str) -> str:
    return f"{starter}{_HEAD} ({zlib.crc32(rules.encode()):08x})\n{rules}"
