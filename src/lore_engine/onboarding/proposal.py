"""The lore.yaml that suits a folder, and an account of what was found in it."""

import json
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lore_engine.formats.secrecy.marks import SECRET_WORDS
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.names import slug
from lore_engine.onboarding.calendars import Dating, propose_calendar
from lore_engine.onboarding.entry import Block, Entry, counted, lines_of, tally
from lore_engine.onboarding.keys import Keys, propose_keys
from lore_engine.onboarding.secrets import Secrets, propose_secrets
from lore_engine.onboarding.survey import Glance, Survey, survey
from lore_engine.onboarding.types import Typing, propose_types
from lore_engine.onboarding.vocabulary import WORDS, gist
from lore_engine.store.files import add_store_to_gitignore

_HEAD = """\
# Proposed by `lore init` from the notes in this folder. Correct what is wrong, and run `lore ingest`.
# Each count is of what the line matched. A line that is commented out is a suggestion.
"""
_DRAFTS = "Never canon. To search and cite finished prose, list it under a top-level `chapters:` instead."
_KINDS_OF_KEY = ("relations", "dates", "endings", "secrecy", "not lore")


class Proposal(NamedTuple):
    text: str
    account: dict[str, str]
    """Empty for a folder in which there was nothing to find."""


class _Found(NamedTuple):
    survey: Survey
    typing: Typing
    keys: Keys
    secrets: Secrets
    dating: Dating


def propose(root: Path) -> Proposal:
    seen, setting = survey(root), slug(root.name) or "world"
    typing = propose_types(seen.notes)
    keys = propose_keys(seen, typing.of_note, typing.keys)
    found = _Found(seen, typing, keys, propose_secrets(seen.notes), propose_calendar(seen, keys.dates))
    if not (seen.notes or seen.drafts):
        return _starter(setting, found)
    parts = [Entry("setting", setting), found.dating.part, *_blocks(found)]
    paragraphs = filter(None, ("\n".join(lines_of(part)) for part in parts))
    return Proposal(_HEAD + "\n\n".join(paragraphs) + "\n", dict(_account(found)))


def write_proposal(root: Path, proposal: Proposal) -> bool:
    """Writes a new lore.yaml, and has git ignore the store. Returns whether .gitignore needed a line for that."""
    has_ignored = add_store_to_gitignore(root)
    with (root / CONFIG_FILE).open("x", encoding="utf-8") as file:
        file.write(proposal.text)
    return has_ignored


def _starter(setting: str, found: _Found) -> Proposal:
    """Without notes, lore.yaml shows how to begin."""
    starter = files("lore_engine").joinpath("sample", "starter.yaml").read_text(encoding="utf-8")
    lines = [json.dumps(setting, ensure_ascii=False)]
    account = {"calendar": found.dating.account} if found.dating.part.is_sure else {}
    if account:
        lines += ["", *lines_of(found.dating.part)]
    if found.survey.ignored:
        lines += ["", *lines_of(Block("ignore", found.survey.ignored))]
    return Proposal(starter.replace("my_world", "\n".join(lines), 1), account)


def _blocks(found: _Found) -> Iterator[Block]:
    seen, typing, keys, secrets, _ = found
    yield Block("ontology", [Block("types", typing.subtypes)] if typing.subtypes else [])

    untyped = _untyped(found)
    type_notes = ["A note's own `type` comes first, then its tags, then its folder."]
    type_notes += [f"Without a type, by folder: {tally(untyped)}."] * bool(untyped)
    key_notes = ["Read `head: LED_BY` as: this note is LED_BY what its `head` names."]
    key_notes += [f"Kept as relations under their own names: {tally(keys.unknown)}."] * bool(keys.unknown)
    secret_notes = [
        f"Yours alone: %%comments%%, and names with one of the words {', '.join(SECRET_WORDS)}.",
        f"Here that hides: {tally(secrets.by_default) or 'no folder, tag, heading, callout or key'}.",
        "The patterns below hide more. Without `whole_words`, one matches any part of a name.",
    ]
    hiding = secrets.blocks
    if not any(block.is_sure for block in hiding):
        hiding = [Block("headings", [Entry(None, "Plot", is_sure=False)])]
    drafts = [*seen.drafts, *_tagged_drafts(seen.notes)]
    yield Block(
        "notes",
        [
            Block("types", typing.patterns or [Entry("People/**", "Person", is_sure=False)], type_notes),
            Block("keys", typing.keys + [e for kind in _KINDS_OF_KEY for e in keys.entries[kind]], key_notes),
            Block("secret", hiding, secret_notes),
            *([Entry("default", "secret", _unpublished(secrets))] if secrets.unpublished else []),
            Block("drafts", drafts, [_DRAFTS] * bool(drafts)),
        ],
    )
    yield Block("ignore", seen.ignored)


def _unpublished(secrets: Secrets) -> str:
    return f"{counted(secrets.unpublished)} without a flag such as `publish: true`, which others have"


def _tagged_drafts(notes: list[Glance]) -> Iterator[Entry]:
    """Such a tag may only mean that the note is unfinished."""
    for note in notes:
        if tag := next((tag for tag in note.tags if gist(tag.rpartition("/")[2]) in WORDS.draft_tags), None):
            yield Entry(None, note.path, f"tagged #{tag}", is_sure=False)


def _untyped(found: _Found) -> Counter[str]:
    paths = (note.path for note in found.survey.notes if note.path not in found.typing.of_note)
    return Counter(PurePosixPath(path).parent.name or "the top" for path in paths)


def _account(found: _Found) -> Iterator[tuple[str, str]]:
    seen, typing, keys, secrets, dating = found
    yield "notes", f"{len(seen.notes):,}, of which {len(typing.of_note):,} get a type"
    if typing.of_note:
        yield "types", tally(Counter(typing.of_note.values()))
    if kinds := [f"{kind} {len(keys.entries[kind])}" for kind in _KINDS_OF_KEY if keys.entries[kind]]:
        yield "keys", ", ".join(kinds)
    if keys.unknown:
        yield "links of no known meaning", tally(keys.unknown)
    yield "calendar", dating.account
    yield "secret by default", tally(secrets.by_default) or "only %%comments%%"
    if secrets.unpublished:
        yield "secret, as not published", _unpublished(secrets)
    proposed = [part for block in secrets.blocks for part in block.parts if isinstance(part, Entry)]
    for label, entries in (("also secret", proposed), ("drafts", seen.drafts), ("ignored", seen.ignored)):
        if entries:
            yield label, ", ".join(_pattern_of(entry) for entry in entries)


def _pattern_of(entry: Entry) -> str:
    return str(entry.value["name"] if isinstance(entry.value, dict) else entry.value)
