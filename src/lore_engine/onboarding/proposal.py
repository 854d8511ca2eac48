"""Assembles the proposed lore.yaml for a folder, and a summary of what was found in it."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lore_engine.formats.scenes.sessions import SESSION_TYPE
from lore_engine.formats.secrecy.marks import SECRET_WORDS
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.names import slug
from lore_engine.onboarding.calendars import CalendarProposal, propose_calendar
from lore_engine.onboarding.dates import with_passing_dates, without_real_dates
from lore_engine.onboarding.entry import Block, Entry, counted, lines_of, tally
from lore_engine.onboarding.keys import KeyProposal, propose_keys
from lore_engine.onboarding.open_parts import open_parts
from lore_engine.onboarding.parties import PartyProposal, propose_parties
from lore_engine.onboarding.scan import FolderScan, NoteInfo, scan_folder
from lore_engine.onboarding.secrets import SecretProposal, propose_secrets
from lore_engine.onboarding.sessions import SessionProposal, find_campaigns, propose_sessions
from lore_engine.onboarding.statuses import propose_statuses, with_statuses
from lore_engine.onboarding.types.patterns import TypeProposal, propose_types
from lore_engine.onboarding.vocabulary import WORDS, norm
from lore_engine.store.files import add_store_to_gitignore

_HEAD = """\
# Proposed by `lore init` from the notes in this folder. Correct what is wrong, and run `lore ingest`.
# Each count is of what the line matched. A line that is commented out is a suggestion.
"""
_DRAFTS = "Never canon. To search and cite finished prose, list it under a top-level `chapters:` instead."
_CHAPTERS = "Prose, in the order of its books. Everybody may read it, unless you add `secret: true`."
_SESSIONS = "The notes of game sessions. A plan, such as `Session 12 Prep`, is yours alone."
_KINDS_OF_KEY = ("relations", "properties", "dates", "endings", "secrecy", "not lore")


class Proposal(NamedTuple):
    """The text of a lore.yaml, and a summary for the user, which is empty if nothing was found."""

    text: str
    summary: dict[str, str]


class _Found(NamedTuple):
    scan: FolderScan
    types: TypeProposal
    keys: KeyProposal
    secrets: SecretProposal
    calendar: CalendarProposal
    statuses: list[Entry]
    parties: PartyProposal
    sessions: SessionProposal


def propose(root: Path, name: str = "", kept: Mapping[str, Sequence[Entry]] = {}) -> Proposal:
    """The world is named after its folder, unless it is given a `name`. `kept` has its secrecy rules so far."""
    scan, setting = scan_folder(root), _setting(name or root.name)
    found = _find(scan, kept)
    if not (scan.notes or scan.drafts or scan.books):
        return _starter(setting, found)
    parts = [Entry("setting", setting), found.calendar.part, *_blocks(found)]
    paragraphs = filter(None, ("\n".join(lines_of(part)) for part in parts))
    return Proposal(_HEAD + "\n\n".join(paragraphs) + "\n", dict(_summary(found)))


def _find(scan: FolderScan, kept: Mapping[str, Sequence[Entry]]) -> _Found:
    secrets = propose_secrets(scan.notes, kept)
    shown = open_parts(scan.notes, secrets.blocks)
    types = propose_types(shown)
    statuses = propose_statuses(shown, types.of_note)
    notes = without_real_dates(with_statuses(scan.notes, statuses), types.of_note)
    keys = propose_keys(scan._replace(notes=notes), types.of_note, types.keys)
    campaigns = find_campaigns(shown, types.of_note)
    played = [note.path for campaign in campaigns for note in campaign.played]
    calendar = propose_calendar(scan, with_passing_dates(keys.dates, notes), played)
    parties = propose_parties(shown, types.of_note, campaigns)
    sessions = propose_sessions(campaigns, parties.of_campaign, shown, types.of_note)
    return _Found(scan, types, keys, secrets, calendar, statuses, parties, sessions)


def write_proposal(root: Path, proposal: Proposal) -> bool:
    """Writes a new lore.yaml, and has git ignore the store. Returns whether .gitignore needed a line for that."""
    has_ignored = add_store_to_gitignore(root)
    with (root / CONFIG_FILE).open("x", encoding="utf-8", newline="\n") as file:
        file.write(proposal.text)
    return has_ignored


def _starter(setting: str, found: _Found) -> Proposal:
    """Returns the example lore.yaml for a folder that has no notes."""
    lines = []
    summary = {"calendar": found.calendar.summary} if found.calendar.part.is_sure else {}
    if summary:
        lines += ["", *lines_of(found.calendar.part)]
    if found.scan.ignored:
        lines += ["", *lines_of(Block("ignore", found.scan.ignored))]
    return Proposal(_starter_text(setting, lines), summary)


def is_starter(text: str, root: Path) -> bool:
    """Whether a lore.yaml is still the example that its folder was given when it was empty."""
    return text == _starter_text(_setting(root.name), [])


def _starter_text(setting: str, lines: list[str]) -> str:
    starter = files("lore_engine").joinpath("sample", "starter.yaml").read_text(encoding="utf-8")
    return starter.replace("my_world", "\n".join([json.dumps(setting, ensure_ascii=False), *lines]), 1)


def _setting(name: str) -> str:
    return slug(name) or "world"


def _blocks(found: _Found) -> Iterator[Block]:
    scan, types, keys, secrets, *_ = found
    yield Block("ontology", [Block("types", types.subtypes)] if types.subtypes else [])

    yield Block("chapters", scan.chapters, [_CHAPTERS] * bool(scan.chapters))
    yield Block("sessions", found.sessions.entries, [_SESSIONS] * bool(found.sessions.entries))

    patterns = list({entry.key: entry for entry in (*found.sessions.others, *types.patterns)}.values())
    untyped = _untyped(found)
    type_notes = ["A note's own `type` comes first, then its path, a key's value, its tags, and its folder."]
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
    drafts = [*scan.drafts, *_tagged_drafts(scan.notes)]
    yield Block(
        "notes",
        [
            Block("types", patterns or [Entry("People/**", "Person", is_sure=False)], type_notes),
            Block("keys", types.keys + [e for kind in _KINDS_OF_KEY for e in keys.entries[kind]], key_notes),
            Entry("timelines", True, "dated rows, list items and headings are events"),
            Block("statuses", found.statuses),
            Block("parties", found.parties.entries),
            Block("secret", hiding, secret_notes),
            *([Entry("default", "secret", _unpublished(secrets))] if secrets.unpublished else []),
            Block("drafts", drafts, [_DRAFTS] * bool(drafts)),
        ],
    )
    yield Block("ignore", scan.ignored)


def _unpublished(secrets: SecretProposal) -> str:
    return f"{counted(secrets.unpublished)} without a flag such as `publish: true`, which others have"


def _tagged_drafts(notes: list[NoteInfo]) -> Iterator[Entry]:
    """Suggests the notes with a draft tag. Only suggests, as the tag may just mean unfinished."""
    for note in notes:
        if tag := next((tag for tag in note.tags if norm(tag.rpartition("/")[2]) in WORDS.draft_tags), None):
            yield Entry(None, note.path, f"tagged #{tag}", is_sure=False)


def _untyped(found: _Found) -> Counter[str]:
    paths = (note.path for note in found.scan.notes if note.path not in found.types.of_note)
    return Counter(PurePosixPath(path).parent.name or "the top" for path in paths)


def _summary(found: _Found) -> Iterator[tuple[str, str]]:
    scan, types, keys, secrets, calendar, _, parties, sessions = found
    yield "notes", f"{len(scan.notes):,}, of which {len(types.of_note):,} get a type"
    if scan.books:
        in_all = counted(sum(len(book.files) for book in scan.books), "file")
        places = ", ".join(book.place or "this folder" for book in scan.books)
        yield "chapters", f"{counted(len(scan.books), 'book')} in {in_all}: {places}"
    if sessions.entries:
        stories = dict.fromkeys(entry.value.get("story") for entry in sessions.entries)
        count = counted(sum(kind == SESSION_TYPE for kind in types.of_note.values()))
        yield "sessions", f"{count} in {counted(len(stories), 'campaign')}"
    if parties.names:
        yield "parties", ", ".join(parties.names)
    if types.of_note:
        yield "types", tally(Counter(types.of_note.values()))
    if kinds := [f"{kind} {len(keys.entries[kind])}" for kind in _KINDS_OF_KEY if keys.entries[kind]]:
        yield "keys", ", ".join(kinds)
    if keys.unknown:
        yield "links of no known meaning", tally(keys.unknown)
    yield "calendar", calendar.summary
    yield "secret by default", tally(secrets.by_default) or "only %%comments%%"
    if secrets.unpublished:
        yield "secret, as not published", _unpublished(secrets)
    proposed = [part for block in secrets.blocks for part in block.parts if isinstance(part, Entry)]
    for label, entries in (("also secret", proposed), ("drafts", scan.drafts), ("ignored", scan.ignored)):
        if entries:
            yield label, ", ".join(_pattern_of(entry) for entry in entries)


def _pattern_of(entry: Entry) -> str:
    return str(entry.value["name"] if isinstance(entry.value, dict) else entry.value)
