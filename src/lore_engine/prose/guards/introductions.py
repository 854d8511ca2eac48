"""Checks an entity's names against the text, and finds out whether the cast already has their bearer."""

from collections.abc import Sequence

from lore_engine.model.name_finder import name_words
from lore_engine.prose.extractor import DroppedError, Introduction, Reason
from lore_engine.prose.guards.names import is_description
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.prose.repeats import Repeats
from lore_engine.prose.roster import Member, Roster


def member_meant(roster: Roster, given: Introduction) -> Member | None:
    """Returns whom an introduction is of: the bearer of its name, or one who has so far gone by one of its aliases."""
    ontology = roster.view.ontology
    if given.type and not ontology.declares(given.type):
        raise DroppedError(Reason.WRONG_TYPE, f"there is no type {given.type}")
    found = roster.called(given.name)
    if not found:
        aliases = (alias for alias in given.aliases if not _is_namesake(given.name, alias))
        by_alias = ((one, alias) for alias in aliases for one in roster.called(alias))
        found = list(dict.fromkeys(one for one, alias in by_alias if _is_main(one, alias)))[:1]
    if len(found) > 1:
        raise _shared(given.name, found)
    return found[0] if found else None


def new_aliases(roster: Roster, member: Member, given: Introduction) -> list[str]:
    names = dict.fromkeys([given.name, *given.aliases])
    return [name for name in names if member not in roster.called(name)]


def refuse_if_taken(repeats: Repeats, member: Member, alias: str) -> None:
    """Refuses an alias that someone else has. Where that is their main name, says how to make the two one."""
    others = repeats.roster.called(alias)
    if len(others) == 1 and _is_main(others[0], alias) and not _is_namesake(member.name, alias):
        proposal = repeats.ids.get(repeats.of_entity(others[0].id))
        is_waiting = proposal and not others[0].entity
        fix = (
            f"reject proposal {proposal} and give the alias again"
            if is_waiting
            else "join them with merge_entities"
        )
        raise DroppedError(Reason.TWO_ENTRIES, f'if "{alias}" is "{member.name}", {fix}')
    if others:
        raise _shared(alias, others)


def _is_main(member: Member, name: str) -> bool:
    return name_words(member.name) == name_words(name)


def _is_namesake(name: str, alias: str) -> bool:
    """Whether a name only tells its bearer from another: the late Mr. Vale was Mr. Vale, and so is his son."""
    return is_description(name) and QuoteMatcher(name).has(alias)


def _shared(name: str, members: Sequence[Member]) -> DroppedError:
    bearers = " and ".join(f'"{one.name}"' for one in members[:6])
    return DroppedError(Reason.AMBIGUOUS_NAME, f'"{name}" already stands for {bearers}')
