"""Leaves one report of each slip, which several scenes may repeat and several rules may find."""

from collections.abc import Callable, Iterable, Sequence

from lore_engine.model.problem import Severity
from lore_engine.prose.drafts.book.told import BookProblem

_ALIKE = (
    ("incompatible-relations", "wrong-kin", "too-many-parents"),
    ("present-outside-life", "acts-after-death", "already-dead"),
)
"""Rules that one sentence tends to break together, the plainest first."""


def merged(problems: Iterable[BookProblem], gist: Callable[[BookProblem], str]) -> list[BookProblem]:
    """Joins the problems whose messages have one `gist` to the first, and drops those that only echo another."""
    first: dict[tuple[str, str], BookProblem] = {}
    for one in problems:
        earlier = first.get(key := (one.problem.rule, gist(one)))
        first[key] = earlier._replace(quotes=[*earlier.quotes, *one.quotes]) if earlier else one
    found = list(first.values())
    for rules in _ALIKE:
        alike = [one for one in found if one.problem.rule in rules]
        found = [one for one in found if not any(_echoes(one, other, rules) for other in alike)]
    return found


def _echoes(one: BookProblem, other: BookProblem, rules: Sequence[str]) -> bool:
    ours, theirs = one.problem, other.problem
    return (
        ours.rule in rules[rules.index(theirs.rule) + 1 :]
        and (ours.severity is Severity.WARNING or theirs.severity is Severity.ERROR)
        and not set(ours.entities).isdisjoint(theirs.entities)
        and one.quotes[0].meets(other.quotes[0])
    )
