"""Proposes `sessions:`: the notes of game sessions, sorted into campaigns, each with its party."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from lore_engine.formats.notes.meanings import is_under
from lore_engine.formats.notes.note import name_of
from lore_engine.formats.notes.note_types import NO_TYPE
from lore_engine.formats.scenes.labels import label_of_name
from lore_engine.formats.scenes.sessions import SESSION_TYPE, is_planned, label_of_session
from lore_engine.model.names import slug
from lore_engine.onboarding.entry import Entry, counted, escaped
from lore_engine.onboarding.scan import NoteInfo, everything_in, folders_of
from lore_engine.onboarding.types.signs import SIGNS
from lore_engine.onboarding.vocabulary import norm, type_called, words_of

_CAMPAIGN_KEYS = ("campaign", "campaignname", "whichcampaign")
_BEFORE_THE_SESSION = re.compile(r"(.*?[^\W_])[\W_]+(?:session|episode)[\W_]*\d", re.IGNORECASE)
_ORDERING = re.compile(r"^[\W\d_]+")


class Campaign(NamedTuple):
    """One campaign's sessions. Its `name` is empty if it is the only one, and nothing names it."""

    name: str
    notes: list[NoteInfo]

    @property
    def played(self) -> list[NoteInfo]:
        return [note for note in self.notes if not is_planned(note.whole, note.path)]


def named_under(keys: Collection[str], note: NoteInfo) -> str:
    """Returns the name that a note gives under one of some keys."""
    values = (field.values for field in note.fields if norm(field.key) in keys and len(field.values) == 1)
    return next((name_of(value.links[0]) if value.links else value.text for (value,) in values), "")


def campaign_of(note: NoteInfo) -> str:
    return named_under(_CAMPAIGN_KEYS, note)


def find_campaigns(notes: Sequence[NoteInfo], types: Mapping[str, str]) -> list[Campaign]:
    sessions = [note for note in notes if types.get(note.path) == SESSION_TYPE]
    by_folder: dict[str, list[NoteInfo]] = defaultdict(list)
    for note in sessions:
        by_folder[_home(note.path)].append(note)
    stated = {campaign_of(note) for note in sessions} - {""}
    groups: dict[str, Campaign] = {}
    for folder, within in by_folder.items():
        beside = Counter(filter(None, map(campaign_of, within))).most_common(1)
        for note in within:
            prefix = _BEFORE_THE_SESSION.match(name_of(note.path))
            name = (
                campaign_of(note) or (beside[0][0] if beside else "") or _telling(prefix[1] if prefix else "")
            )
            name = name or _ORDERING.sub("", folder.rpartition("/")[2])
            groups.setdefault(slug(name), Campaign(name, [])).notes.append(note)
    campaigns = list(groups.values())
    named = [one for one in campaigns if one.name in stated or "campaign" in one.notes[0].path.lower()]
    if named[1:] or _start_again(campaigns):
        return [one._replace(name=one.name or "Main campaign") for one in campaigns]
    return [Campaign(named[0].name if named else "", sessions)] if sessions else []


def _telling(name: str) -> str:
    """Returns a name, unless it only says what kind of notes these are, or which part of a campaign."""
    words = words_of(name)
    is_numbered_campaign = words in (["campaign"], ["group"]) and bool(re.search(r"[a-z].*\d", name.lower()))
    is_filing = all(norm(word) in SIGNS.filing for word in words) or type_called(name) == SESSION_TYPE
    return name if is_numbered_campaign or not (is_filing or label_of_name(name).parts) else ""


def _home(path: str) -> str:
    return next((one for one in reversed(folders_of(path)) if _telling(one.rpartition("/")[2])), "")


def _start_again(campaigns: Sequence[Campaign]) -> bool:
    """Whether two groups have played a session of the same number. If none has, they are arcs of one campaign."""
    numbers = (
        {label_of_session(one.whole, one.path).number for one in own.played} - {""} for own in campaigns
    )
    return any(count > 1 for count in Counter(number for own in numbers for number in own).values())


class SessionProposal(NamedTuple):
    """The entries of `sessions:`, and the types of the other notes that their patterns would take in."""

    entries: list[Entry]
    others: list[Entry]


def propose_sessions(
    campaigns: Sequence[Campaign],
    parties: Mapping[str, str],
    notes: Sequence[NoteInfo],
    types: Mapping[str, str],
) -> SessionProposal:
    """`parties` has each campaign's party, by the campaign's name."""
    proposal, paths = SessionProposal([], []), [note.path for note in notes]
    sessions = {note.path for campaign in campaigns for note in campaign.notes}
    for name, own in campaigns:
        said = {key: text for key, text in (("story", name), ("party", parties.get(name))) if text}
        wanted = {note.path for note in own}
        for pattern, matched in _patterns(wanted, sessions - wanted, paths):
            proposal.entries.append(Entry(None, {"path": pattern} | said, counted(len(matched & wanted))))
            others = sorted(matched - wanted)
            proposal.others.extend(Entry(path, types.get(path, NO_TYPE), "no session") for path in others)
    return proposal


def _patterns(wanted: set[str], foreign: set[str], paths: Sequence[str]) -> Iterator[tuple[str, set[str]]]:
    """Yields patterns that cover some notes, each with all that it matches. The widest also covers those to come."""
    left = set(wanted)
    while left:
        path = min(left)
        for pattern in _covering(path):
            near = [
                one
                for one in paths
                if one.startswith(pattern.lstrip("/").partition("*")[0].partition("\\")[0])
            ]
            matched = {one for one in near if is_under(f"/{pattern}", one, anywhere=False)} | {path}
            is_of_sessions = "/**" in pattern and not _telling(pattern.split("/")[-2])
            spare = max(len(matched) // 4, 2) if is_of_sessions and "session" in pattern.lower() else 0
            if matched.isdisjoint(foreign) and len(matched - wanted) <= spare:
                break
        is_ambiguous = any(is_under(pattern, one) for one in paths if one not in matched)
        yield f"/{pattern}" if is_ambiguous else pattern, matched
        left -= matched


def _covering(path: str) -> Iterator[str]:
    """Yields the patterns that match a note, widest first."""
    folders = folders_of(path)
    yield from map(everything_in, folders[-2:])
    if stem := re.match(r"(.*/)?[^/\d]+(?=\d[^/]*$)", path):
        yield f"{escaped(stem[0])}[0-9]*"
    yield path
