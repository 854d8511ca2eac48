"""Rules about when scenes, events and lives are said to happen."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lore_engine.checks.rule import ASSUMED, Kind, Violation, error, warning
from lore_engine.checks.story_order import Clash
from lore_engine.story.chronology import Stated
from lore_engine.view.finding import Mention
from lore_engine.view.view import View

_MOST_SHOWN = 12


class UnknownMoment(NamedTuple):
    """A moment that cannot be read, with the claims that are dated by it."""

    view: View
    text: str
    why: str
    claims: Sequence[int]


@error(Kind.CONTRADICTION)
def impossible_order(clash: Clash) -> Iterator[Violation]:
    """Some dates of scenes, events and lives cannot all hold. Answers do without them until one is corrected."""
    if not (clash.has_age or clash.is_within_a_life or _are_of_one_entity_by_calendar(clash)):
        yield _violation(clash, "These cannot all hold: {}. Correct one; until then, none is used.")


@error(Kind.CONTRADICTION)
def conflicting_ages(clash: Clash) -> Iterator[Violation]:
    """Stated ages and dates allow no birthday."""
    if clash.has_age:
        yield _violation(clash, "No birthday fits all of these: {}. Correct an age or a date.")


@warning(Kind.ORPHAN)
def unknown_moment(moment: UnknownMoment) -> Iterator[Violation]:
    """A date names a scene or an event that the world lacks, as when a chapter is deleted. It dates nothing."""
    yield Violation(
        'The date "{text}" ({place}) cannot be read: {why} Correct it; it dates nothing now.',
        [],
        moment.text,
        text=moment.view.story.outline.unpinned(moment.text),
        place=Mention("entry", list(moment.claims)),
        why=moment.why.rstrip(".") + ("" if moment.why.endswith("?") else "."),
    )


def _are_of_one_entity_by_calendar(clash: Clash) -> bool:
    """Such dates are in the network only while some moment names the entity, and a finding must not hang on that."""
    entity = clash.statements[0].entity
    return all(
        one.scene is None and one.entity == entity and clash.view.setting.calendar.try_parse(one.text)
        for one in clash.statements
    )


def _violation(clash: Clash, message: str) -> Violation:
    view = clash.view
    statements = sorted(
        clash.statements, key=lambda one: (one.scene is None, one.scene, one.entity, one[1:3])
    )
    parts: dict[str, Any] = {}
    words = [_worded(view, one, f"s{number}", parts) for number, one in enumerate(statements[:_MOST_SHOWN])]
    told = "; ".join(words) + ("; and more" if statements[_MOST_SHOWN:] else "")
    return Violation(
        message.format(told) + ASSUMED * clash.is_assumed,
        list(dict.fromkeys(one.entity for one in statements if one.entity is not None)),
        "\n".join(f"{one.what} {one.text}" for one in statements),
        clash.is_assumed or any(one.approximate for one in statements),
        **parts,
    )


def _worded(view: View, stated: Stated, name: str, parts: dict[str, Any]) -> str:
    """Returns a format string for a statement, and adds its parts, whose keys begin with `name`."""
    outline = view.story.outline
    if stated.scene is None:
        parts[name] = view.facts_of([stated.claim])[0]
        return f"{{{name}}}"
    first = outline.at(stated.scene)
    assert first
    scenes = [one for one in outline.scenes if one.chapter == first.chapter and one.when == first.when]
    parts[name] = f"{outline.address(scenes)} has `when: {outline.unpinned(stated.text)}`"
    parts[f"{name}_source"] = Mention("entry", [stated.claim])
    return f"{{{name}}} ({{{name}_source}})"
