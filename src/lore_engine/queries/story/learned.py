"""The secrets that are learned in a stretch of scenes, and by whom."""

from collections.abc import Iterator, Mapping

from lore_engine.model.claim import ID, NAME, RESERVED_PREFIX, TOLD, TYPE
from lore_engine.model.secrecy import Audience, Grant
from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.queries.story.events import stated
from lore_engine.queries.story.stretch import Stretch
from lore_engine.reader.telling import Sourced
from lore_engine.time.date import Date
from lore_engine.view.fact import Fact
from lore_engine.view.finding import describe_fact
from lore_engine.view.secrecy import access
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_READER = "the reader"
_MOST_NAMES = 50


def learned_within(
    snapshot: Snapshot, view: View, stretch: Stretch, sources: Mapping[int, Sourced]
) -> Iterator[Json]:
    for fact, who in secrets_opened(snapshot, view, stretch, sources):
        yield (
            {"what": describe_fact(view, fact)}
            | stated(view, fact, only_subject=fact.predicate == ID)
            | ({} if view.visibility.mode.restricted else {"who": who})
            | {"sources": render.cited(view.sources([fact])[0])}
        )


def secrets_opened(
    snapshot: Snapshot, view: View, stretch: Stretch, sources: Mapping[int, Sourced]
) -> Iterator[tuple[Fact, list[str]]]:
    """Yields each secret that is opened in a stretch. The author is told to whom; anyone else, only of their own."""
    if not stretch.witnessed:
        return
    is_author = not view.visibility.mode.restricted
    timed = {
        key: audience
        for key, audience in snapshot.audiences().items()
        if any(grant.since for secret in audience for grant in secret)
    }
    opened = {key: grants for key in timed if (grants := _opening(view, stretch, timed[key]))}
    told = {claim for claim, one in sources.items() if one.marked in stretch.indexes}
    claims = told | {claim.id for fact in view.kept_for(opened) for claim in fact.claims}
    for fact in view.as_written([fact for fact in view.facts_of(claims) if is_news(fact)]):
        own = {claim.audience for claim in fact.claims} & opened.keys() if is_author else ()
        who = sorted({name for key in own for name in _learners(view, timed[key], opened[key])})
        who += [_READER] if any(claim.id in told for claim in fact.claims) else []
        if who or not is_author:
            yield fact, who[-_MOST_NAMES:] if is_author else []


def is_news(fact: Fact) -> bool:
    """Whether a fact is worth a line. A name and a type come with their entity."""
    is_told_apart = fact.predicate in (NAME, TYPE, TOLD) or fact.predicate.startswith(RESERVED_PREFIX)
    return not (is_told_apart or fact.is_passage or fact.is_image)


def _opening(view: View, stretch: Stretch, audience: Audience) -> list[Grant]:
    """Returns the grants that take effect in a stretch. Of a viewer's own, only one that is their first."""
    own, found = view.story.solved.grants, []
    for secret in audience:
        grants = secret if own is None else secret & own
        now = [one for one in grants if (date := _since(view, one)) and stretch.holds(date)]
        if own is None or not any(_is_sooner(view, other, one) for one in now for other in grants - {*now}):
            found += now
    return found


def _since(view: View, grant: Grant) -> Date | None:
    return view.story.stated(grant.since) if grant.since else None


def _is_sooner(view: View, a: Grant, b: Grant) -> bool:
    first, second = _since(view, a), _since(view, b)
    return not a.since or bool(first and second and first.certainly_before(second))


def _learners(view: View, audience: Audience, grants: list[Grant]) -> Iterator[str]:
    """Yields the names of those whom some grants let in, and who did not know before."""
    for grant in grants:
        if not (grant.who or grant.is_learned):
            yield f"the tier {grant.tier}" if grant.tier else "everyone"
        secret = next(secret for secret in audience if grant in secret)
        earlier = frozenset(other for other in secret if _is_sooner(view, other, grant))
        for key in _named_by(view, grant):
            theirs = access.of_character(view, view.entities[key], None)
            alone = Audience([*(audience - {secret}), frozenset([grant])])
            if theirs.reasons_for(alone) and not theirs.reasons_for(Audience([earlier])):
                yield view.entities[key].name()


def _named_by(view: View, grant: Grant) -> set[int]:
    if not grant.is_learned:
        return {entity.key} if grant.who and (entity := access.named(view, grant.who)) else set()
    return {key for scene in access.scenes_learned_in(view, grant) for key in access.present_in(view, scene)}
