"""Proposes `notes.parties`: the players' characters as a group, and which group plays which campaign."""

from collections import Counter
from collections.abc import Mapping, Sequence
from posixpath import commonpath, dirname
from typing import NamedTuple

from lore_engine.formats.notes.note import name_of
from lore_engine.formats.notes.parties import listed_first
from lore_engine.model.names import slug
from lore_engine.onboarding.entry import Entry, counted
from lore_engine.onboarding.scan import NoteInfo, everything_in
from lore_engine.onboarding.sessions import Campaign, campaign_of, named_under
from lore_engine.onboarding.vocabulary import family, norm, words_of

_PARTY_KEYS = ("party", "whichparty", "partyname", "adventuringparty", "group")
_GONE = frozenset(
    ("retired", "former", "old", "past", "inactive", "archive", "archived", "guest", "backup", "unused")
)


class PartyProposal(NamedTuple):
    """The entries of `notes.parties`, every party's name, and each campaign's party by the campaign's name."""

    entries: list[Entry]
    names: list[str]
    of_campaign: dict[str, str]


def propose_parties(
    notes: Sequence[NoteInfo], types: Mapping[str, str], campaigns: Sequence[Campaign]
) -> PartyProposal:
    players = [note for note in notes if types.get(note.path) == "PlayerCharacter" and not _is_gone(note)]
    groups = [note for note in notes if types.get(note.path) == "Party"]
    by_name = {slug(name_of(note.path)): types.get(note.path, "") for note in notes}
    proposal = PartyProposal([], [name_of(group.path) for group in groups], {})
    unplaced = [note for note in players if not _party_of(note, by_name)]
    for campaign in campaigns or [Campaign("", [])]:
        is_alone = len(campaigns) < 2
        own = [note for note in unplaced if is_alone or _belongs(note, campaign)]
        fitting = [group for group in groups if is_alone or _belongs(group, campaign)]
        named = [_party_of(note, by_name) for note in (*campaign.notes, *(players if is_alone else ()))]
        name = _commonest(named) or (name_of(fitting[0].path) if len(fitting) == 1 else "")
        if not (name or fitting) and own:
            name = "The Party" if is_alone else f"The party of {campaign.name}"
            entry = {"name": name, "members": _places(own, notes, types)}
            proposal.entries.append(Entry(None, entry, counted(len(own), "player character")))
            proposal.names.append(name)
        elif own and any(name_of(one.path) == name and not _names_any(one, own) for one in fitting):
            entry = {"note": name, "members": _places(own, notes, types)}
            proposal.entries.append(Entry(None, entry, counted(len(own), "player character")))
        proposal.of_campaign[campaign.name] = name
    for group in groups:
        listed = [by_name.get(slug(name_of(link))) for link, _ in listed_first(group.whole)]
        if listed and all(family(kind or "Person") in ("Person", "Creature") for kind in listed):
            proposal.entries.append(Entry(None, {"note": name_of(group.path)}, f"it lists {len(listed)}"))
    return proposal


def _party_of(note: NoteInfo, types: Mapping[str, str]) -> str:
    """Returns the group that a note's keys name. A session's `party` may as well list who came."""
    for key in _PARTY_KEYS:
        name = named_under([key], note)
        kind = types.get(slug(name))
        if name and (kind == "Party" or (key != "group" and family(kind or "Party") == "Faction")):
            return name if any(map(str.isalpha, name)) and "," not in name else ""
    return ""


def _commonest(names: Sequence[str]) -> str:
    return next((name for name, _ in Counter(filter(None, names)).most_common(1)), "")


def _is_gone(note: NoteInfo) -> bool:
    labels = (dirname(note.path), *note.tags, named_under(["status"], note))
    return any(word in _GONE for label in labels for word in words_of(label))


def _belongs(note: NoteInfo, campaign: Campaign) -> bool:
    if stated := campaign_of(note):
        return slug(stated) == slug(campaign.name)
    return f"_{slug(campaign.name)}_" in f"_{slug(dirname(note.path))}_"


def _names_any(group: NoteInfo, players: Sequence[NoteInfo]) -> bool:
    """Whether a party's note says itself who is in it."""
    links = [link for line in group.whole.lines for link in line.inline.links]
    links += [
        link for field in group.fields for value in field.values for link in value.links or [value.text]
    ]
    return not {norm(name_of(link)) for link in links}.isdisjoint(norm(name_of(one.path)) for one in players)


def _places(members: Sequence[NoteInfo], notes: Sequence[NoteInfo], types: Mapping[str, str]) -> list[str]:
    """Returns the folder that holds just these player characters, or else their notes."""
    paths = [note.path for note in members]
    folder = commonpath([dirname(path) for path in paths])
    within = [
        one for one in notes if one.path.startswith(f"{folder}/") and types.get(one.path) == "PlayerCharacter"
    ]
    return [everything_in(folder)] if folder and len(within) == len(paths) else paths
