"""Rules about who can be where in a story, and what they can know."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.checks.rule import Kind, Violation, error, rough
from lore_engine.time.date import Date
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Mention
from lore_engine.view.view import View


class Ignorance(NamedTuple):
    """A fact that a character certainly does not know at some time."""

    view: View
    character: int
    fact: Fact
    at: Date | None
    learned: Sequence[Date]
    """The later times at which they may first know it, in order."""


@error(Kind.ANACHRONISM)
def knows_too_early(one: Ignorance) -> Iterator[Violation]:
    """A draft has a character act on a secret before they learn it."""
    message = "{name} cannot know{when} that {fact}. "
    if one.learned:
        message += "They learn of it in {learned}."
    else:
        message += "Nothing tells them of it; if something does, add that to its `secret`."
    yield Violation(
        message,
        [one.character, *filter(None, (one.fact.subject, one.fact.object))],
        one.fact.predicate,
        rough(one.at, *one.learned[:1]),
        name=Mention("name", one.character),
        when=f" in {one.at.label}" if one.at else "",
        fact=one.fact,
        learned=one.learned[0].label if one.learned else "",
    )
