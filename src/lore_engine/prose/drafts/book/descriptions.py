"""Holds each value that a book gives someone against canon's, and against those of its earlier scenes.

Prose describes one thing in many ways, and people change. So two quoted values are an error only if
they exclude each other, and are of something that lasts.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from lore_engine.checks.rule import rough
from lore_engine.checks.rules.contradictions import MANY_VALUED, OFTEN_MANY, conflicting_values
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import Severity
from lore_engine.model.words import as_compared, folded_words, word_list
from lore_engine.prose.drafts.book.told import BookProblem, Told
from lore_engine.prose.drafts.claims import agree, gist, in_canon
from lore_engine.prose.drafts.problems import DraftProblem, sources_of
from lore_engine.prose.guards.values import numbers_in
from lore_engine.time.window import Window
from lore_engine.view.fact import Fact
from lore_engine.view.finding import describe_fact
from lore_engine.view.view import View

_OPPOSITES = (("tall", "short"), ("stout", "thin"), ("dark", "fair"))


def clashing_values(view: View, values: Sequence[Told]) -> Iterator[BookProblem]:
    """Yields one problem for each value that a book brings in against another, however often it is repeated."""
    earlier: dict[int | str, list[Told]] = defaultdict(list)
    for told in values:
        one, parties = told.claim, told.claim.parties(view)
        key, value = one.said("property"), one.said("value")
        before = earlier[parties[0].key if parties else slug(one.said("subject"))]
        same = (other.claim for other in before if gist(other.claim.said("property")) == gist(key))
        is_repeat = any(_is_same(other.said("value"), value) for other in same)
        at = one.time(view, told.stage.at)
        if not (snake(key) in MANY_VALUED or any(fact.may_hold(at) for fact in in_canon(view, one))):
            facts = [fact for fact in view.values([party.key for party in parties]) if fact.is_property]
            if found := next(_with_canon(view, told, facts, before), None):
                yield found
            elif not is_repeat:
                yield from list(_with_scenes(view, told, before))[-1:]
        before.append(told)


def _with_canon(
    view: View, told: Told, facts: Sequence[Fact], before: Sequence[Told]
) -> Iterator[BookProblem]:
    one, at = told.claim, told.claim.time(view, told.stage.at)
    for fact, cited in zip(facts, view.sources(facts), strict=True):
        overlaps = fact.window.certainly_overlaps(Window(at, at))
        if all(citation.quote for citation in cited):
            has_ended = fact.window.end and fact.window.start != fact.window.end
            severity = _severity(told, fact.predicate, fact.value, fact.listed)
            is_clash = overlaps or (severity is Severity.ERROR and not has_ended and not _is_a_change(told))
        else:
            is_doubtful = snake(fact.predicate) in OFTEN_MANY or rough(at, *fact.window)
            severity = Severity.WARNING if is_doubtful else Severity.ERROR
            is_rival = gist(fact.predicate) == gist(one.said("property")) and not fact.listed
            is_clash = overlaps and is_rival and not _is_same(fact.value, one.said("value"))
        if severity and is_clash:
            agreeing = (other for other in before if fact in in_canon(view, other.claim))
            problem = _problem(view, told, describe_fact(view, fact), severity)
            yield told.has(
                problem._replace(sources=sources_of(view, [fact])), *[other.quote for other in agreeing][:1]
            )


def _with_scenes(view: View, told: Told, before: Sequence[Told]) -> Iterator[BookProblem]:
    for other in () if _is_a_change(told) else before:
        key, value = other.claim.said("property"), other.claim.said("value")
        if not other.claim.said("valid_until") and (severity := _severity(told, key, value)):
            what = f'{other.stage.label} has the {key} "{value}"'
            yield told.has(_problem(view, told, what, severity), other.quote)


def _is_a_change(told: Told) -> bool:
    """Whether a value is said to begin at some time. One that holds `by` then was so already."""
    start = told.claim.said("valid_from")
    return bool(start) and not start.lower().startswith("by ")


def _severity(told: Told, key: str, value: str, is_one_of_many: bool = False) -> Severity | None:
    """Returns how badly two descriptions of someone disagree, if they do."""
    ours, keys = told.claim.said("value"), (gist(told.claim.said("property")), gist(key))
    if _is_same(ours, value) or _is_among(keys[0], "passing_properties"):
        return None
    if keys[0] != keys[1] or is_one_of_many:
        are_of_the_body = all(_is_among(one, "bodily_properties") for one in keys)
        return Severity.WARNING if are_of_the_body and _are_opposite(ours, value, _OPPOSITES[:2]) else None
    if not _is_among(keys[0], "described_properties"):
        if _is_among(keys[0], "lasting_properties"):
            return Severity.ERROR
        return None if snake(key) in OFTEN_MANY else Severity.WARNING
    if not (_are_opposite(ours, value, _OPPOSITES) or _differ_in_colour_or_number(ours, value)):
        return None
    return Severity.ERROR if _is_among(keys[0], "lasting_properties") else Severity.WARNING


def _is_among(key: set[str], name: str) -> bool:
    return any(gist(word) == key for word in word_list(name))


def _is_same(a: str, b: str) -> bool:
    numbers = set(numbers_in(a))
    return agree(a, b) or (bool(numbers) and numbers == set(numbers_in(b)))


def _are_opposite(a: str, b: str, opposites: Sequence[tuple[str, str]]) -> bool:
    def sides(text: str, pair: tuple[str, str]) -> set[str]:
        words = set(folded_words(text))
        return set() if "not" in words else {side for side in pair if words & word_list(f"words_for_{side}")}

    return any(_are_apart(sides(a, pair), sides(b, pair)) for pair in opposites)


def _differ_in_colour_or_number(a: str, b: str) -> bool:
    colours = (word_list("colours").intersection(folded_words(as_compared(one))) for one in (a, b))
    return _are_apart(*colours) or _are_apart(set(numbers_in(a)), set(numbers_in(b)))


def _are_apart(a: Set[object], b: Set[object]) -> bool:
    return bool(a and b) and a.isdisjoint(b)


def _problem(view: View, told: Told, rival: str, severity: Severity) -> DraftProblem:
    one, parties, rule = told.claim, told.claim.parties(view), conflicting_values
    name = parties[0].name() if parties else one.said("subject")
    message = (
        f'{name} has the {one.said("property")} "{one.said("value")}" here, but {rival}. '
        "Correct one, or date the change with `valid_from`."
    )
    return DraftProblem(
        rule.kind, rule.id, severity, message, [party.id for party in parties], [], one.spans, one.quote
    )
