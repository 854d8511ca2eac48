"""Checks an entity's names against the text, and finds out whether the cast already has their bearer."""

from collections.abc import Sequence

from lore_engine.model.name_finder import name_words
from lore_engine.prose.extractor import DroppedError, Introduction, Reason
from lore_engine.prose.guards.names import is_description
from lore_engine.prose.roster import Member, Roster


def member_meant(roster: Roster, given: Introduction) -> Member | None:
    """Returns whom an introduction is of: the bearer of its name, or one who has so far gone by one of its aliases."""
    ontology = roster.view.ontology
    if given.type and not ontology.declares(given.type):
        raise DroppedError(Reason.WRONG_TYPE, f"there is no type {given.type}")
    found = roster.called(given.name)
    if not found and not is_description(
        given.name
    ):  # The late Mr. Vale was called Mr. Vale, and so is his son.
        by_alias = ((one, alias) for alias in given.aliases for one in roster.called(alias))
        found = list(
            dict.fromkeys(one for one, alias in by_alias if name_words(one.name) == name_words(alias))
        )
    if len(found) > 1:
        raise _shared(given.name, found)
    return found[0] if found else None


def new_aliases(roster: Roster, member: Member, given: Introduction) -> list[str]:
    names = dict.fromkeys([given.name, *given.aliases])
    return [name for name in names if member not in roster.called(name)]


def refuse_if_taken(roster: Roster, alias: str) -> None:
    if others := roster.called(alias):
        raise _shared(alias, others)


def _shared(name: str, members: Sequence[Member]) -> DroppedError:
    bearers = " and ".join(f'"{one.name}"' for one in members[:6])
    return DroppedError(Reason.AMBIGUOUS_NAME, f'"{name}" already stands for {bearers}')
