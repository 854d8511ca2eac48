"""The `who_knows` query: which characters know a secret, why, and since when."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.ingest.holds.register import holds_in_force
from lore_engine.model.claim import ID, TIER, Status
from lore_engine.model.names import slug, snake
from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Grant
from lore_engine.queries import render
from lore_engine.queries.facts import relation_asked
from lore_engine.queries.paging import Json, Page
from lore_engine.reader.places import where_told
from lore_engine.time.date import END, Date
from lore_engine.time.window import by_earliest
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import fact_with_id, id_of, without_paragraph
from lore_engine.view.secrecy import access
from lore_engine.view.secrecy.access import AccessReason, CharacterAccess
from lore_engine.view.secrecy.hiding import Hiding, described, secret_aliases, text_of_note
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_MOST_FACTS = 10
"""Cap: Facts that one call of `who_knows` covers. Give `object` to narrow them."""
_MOST_DATES = 20
_KEYS = {"aliases": "alias", "observations": "observation"}


class Secret(NamedTuple):
    """The claims that state one fact. Whoever can see any of them knows it."""

    fact: Fact
    claim_ids: list[int]
    audiences: list[Audience]
    """The audiences that restrict the fact: its own, its entities' and its names'."""
    belief: bool


def knowers(
    snapshot: Snapshot,
    view: View,
    subject: str,
    relation: str | None,
    other: str | None,
    at: Date | None,
    page: Page,
) -> Json:
    at, wide = at or view.calendar.now, snapshot.with_beliefs(view.setting)
    facts = _asked_about(wide, subject, relation, other)
    everybody = access.of_tier(view, None, at)
    hiding = Hiding(snapshot, wide, everybody, holds_in_force(snapshot.revisions))
    secrets = [secret for fact in facts[:_MOST_FACTS] for secret in _secrets(snapshot, wide, fact)]
    anyone = snapshot.uncached_view(everybody)
    public = [secret for secret in secrets if anyone.facts_of(secret.claim_ids)]
    kept = [secret for secret in secrets if secret not in public]

    def rendered(chosen: Sequence[tuple[Entity, Secret]]) -> list[Json]:
        return [_knower(snapshot, view, entity, secret, at) for entity, secret in chosen]

    def holders(belief: bool) -> Iterator[tuple[Entity, Secret]]:
        for secret in (secret for secret in kept if secret.belief == belief):
            for entity in _candidates(view, secret):
                if _knows(snapshot, view, entity, secret, at):
                    yield entity, secret

    grants = {grant for secret in kept for grant in _grants(secret.audiences)}
    result: Json = {
        "found": bool(facts),
        "at_time": render.label(at),
        "public": bool(public) and all(secret.belief for secret in kept),
        "reader": where_told(snapshot, view, [claim for secret in secrets for claim in secret.claim_ids]),
        "facts": [_described(wide, secret, None if secret in public else hiding) for secret in secrets],
        "knowers": page.take(holders(belief=False), rendered, 0.4),
        "believers": page.take(holders(belief=True), rendered, 0.4),
        "tiers": sorted({grant.tier for grant in grants if grant.tier and not grant.who}),
    }
    names = {name for grant in grants for name in (grant.excepted if grant.is_learned else [grant.who])}
    if nobody := sorted(name for name in names if name and not access.named(view, name)):
        result["unknown_names"] = nobody[:20]
    own = (
        text for fact in facts if fact.predicate == ID for text in text_of_note(snapshot, view, fact.subject)
    )
    texts = (fact for fact in own if not anyone.visible([claim.id for claim in fact.claims]))
    if hidden := page.take(texts, lambda chosen: list(map(hiding.explained, chosen)), 0.5):
        result["hidden_passages"] = hidden
    if len(facts) > _MOST_FACTS:
        result["note"] = f"Only the first {_MOST_FACTS} of {len(facts)} facts are covered; give `object`."
    return page.finish(result)


def knowers_of(snapshot: Snapshot, view: View, fact: Fact) -> Iterator[Json]:
    """Yields the characters and groups who now know one secret, each with why and since when."""
    now = view.calendar.now
    for secret in _secrets(snapshot, view, fact):
        known = (one for one in _candidates(view, secret) if _knows(snapshot, view, one, secret, now))
        yield from (_knower(snapshot, view, entity, secret, now) for entity in known)


def dates_known(snapshot: Snapshot, view: View, entity: Entity, fact: Fact) -> list[Date]:
    """Returns the dates on which a character may first know a fact, in order. There are none if they never do."""
    character = access.of_character(view, entity, None)
    return [
        date
        for secret in _secrets(snapshot, view, fact)
        for date in sorted(set(_turning_points(view, character, secret, entity)), key=by_earliest)[
            :_MOST_DATES
        ]
        if _knows(snapshot, view, entity, secret, date)
    ]


def _asked_about(view: View, subject: str, relation: str | None, other: str | None) -> list[Fact]:
    if "~" in subject and not view.entities.matching(subject):
        return [fact_with_id(view, without_paragraph(subject)[0])]
    subject = view.entities.as_known(subject)
    entity = view.entities.resolve(subject)
    key = entity.key
    if relation is None and other is None and (masks := secret_aliases(view, entity, subject)):
        return masks
    if relation is None and other is not None:
        return list(view.links_of(key, view.entities.asked(other).key))
    predicate = _KEYS.get(snake(relation or ID), snake(relation or ID))
    values = [fact for fact in view.values([key]) if snake(fact.predicate) == predicate]
    values = [fact for fact in values if relation is None or other is None or slug(other) in slug(fact.value)]
    if values or relation is None:
        return values
    asked, inverse = relation_asked(view, relation)
    target = view.entities.asked(other).key if other else None
    return list(view.links(target, asked, key) if inverse else view.links(key, asked, target))


def _secrets(snapshot: Snapshot, view: View, fact: Fact) -> Iterator[Secret]:
    for belief in (False, True):
        if claims := [claim for claim in fact.claims if (claim.status == Status.BELIEF) == belief]:
            ids = [claim.id for claim in claims]
            audiences = [snapshot.audiences()[key] for key in sorted(view.audiences_over(ids))]
            yield Secret(fact._replace(claims=claims), ids, audiences, belief)


def _described(view: View, secret: Secret, hiding: Hiding | None) -> Json:
    """`hiding` is None if the fact is public."""
    said = hiding.explained(secret.fact) if hiding else described(view, secret.fact)
    sources = render.cited(view.sources([secret.fact])[0])[:5]
    return said | {"belief": secret.belief, "public": not hiding, "sources": sources}


def _id(view: View, fact: Fact) -> str | None:
    return view.entities[fact.subject].id if fact.predicate == ID else id_of(view, fact)


def _grants(audiences: Sequence[Audience]) -> set[Grant]:
    return {grant for audience in audiences for secret in audience for grant in secret}


def _candidates(view: View, secret: Secret) -> list[Entity]:
    """Returns everyone who might know a secret. Each one's own view then decides."""
    keys = {key for grant in _grants(secret.audiences) for key in _let_in_by(view, grant)}
    if secret.fact.predicate in (ID, access.MEMBER_OF):
        keys |= _familiar_with(view, secret.fact.subject)
    known = view.entities.load(keys)
    entities = (known[key] for key in keys if key in known and known[key].id)
    return sorted(entities, key=lambda entity: entity.known_as.ids)


def _let_in_by(view: View, grant: Grant) -> set[int]:
    if grant.is_learned:
        present = (access.present_in(view, scene) for scene in access.scenes_learned_in(view, grant))
        return {member for key in set[int]().union(*present) for member in _with_members(view, key)}
    if grant.who:
        entity = access.named(view, grant.who)
        return _with_members(view, entity.key) if entity else set()
    ranks = () if grant.tier == PUBLIC_TIER else view.values_of(TIER)
    return {fact.subject for fact in ranks if grant.tier in view.config.tiers.reach([fact.value])}


def _familiar_with(view: View, key: int) -> set[int]:
    """Characters know themselves and their factions. A place or a thing knows nothing."""
    entity = view.entities.load([key]).get(key)
    is_thing = entity and entity.types and not entity.is_a("Person", view.ontology)
    return _with_members(view, key) - ({key} if is_thing else set())


def _with_members(view: View, key: int) -> set[int]:
    memberships = view.links(None, view.ontology.relations[access.MEMBER_OF], key)
    return {key, *(fact.subject for fact in memberships)}


def _knows(snapshot: Snapshot, view: View, entity: Entity, secret: Secret, at: Date | None) -> bool:
    if not entity.is_born_by(at):
        return False
    return bool(snapshot.uncached_view(access.of_character(view, entity, at)).facts_of(secret.claim_ids))


def _knower(snapshot: Snapshot, view: View, entity: Entity, secret: Secret, at: Date | None) -> Json:
    character = access.of_character(view, entity, at)
    ways = [way for audience in secret.audiences for way in character.reasons_for(audience)]
    known = render.brief(entity, at) | {
        "why": "; ".join(dict.fromkeys(_why(character, way, secret.belief) for way in ways))
        or "it is their own",
        "since": render.label(_since(snapshot, character, entity, secret, at)),
        "fact_id": _id(snapshot.with_beliefs(view.setting), secret.fact),
    }
    return known | ({"exists": False} if at and entity.exists(at) is False else {})


def _since(
    snapshot: Snapshot, character: CharacterAccess, entity: Entity, secret: Secret, at: Date | None
) -> Date | None:
    view = character.view
    # When others are let in is nothing to someone who has never had to wait.
    waited_for = [audience for audience in secret.audiences if character.has_waited_for(audience)]
    points = _turning_points(view, character, secret._replace(audiences=waited_for), entity)
    dates = {date for date in points if _is_over(date, at)}
    in_order = sorted(dates, key=lambda date: (date.last.position, date.label))[:_MOST_DATES]
    return next((date for date in in_order if _knows(snapshot, view, entity, secret, date)), None)


def _is_over(date: Date, at: Date | None) -> bool:
    if date.last.is_open:
        return False
    if at and (
        date.moment or at.moment
    ):  # At the present, whatever is written and not still to come is past.
        return not at.certainly_before(date)
    return at is None or date.latest <= at.latest


def _turning_points(view: View, character: CharacterAccess, secret: Secret, entity: Entity) -> Iterator[Date]:
    """Yields the dates on which someone may have learned a secret."""
    fact = secret.fact
    known = view.entities.load(ends := (fact.subject, fact.object))
    starts = [fact.window.start, entity.born, *(known[key].born for key in ends if key in known)]
    starts += [one.fact.window.start for one in character.memberships if one.fact]
    yield from filter(None, starts)
    for grant in _grants(secret.audiences):
        if grant.is_learned:
            yield from (view.story.date_of([scene]) for scene in access.scenes_learned_in(view, grant))
        elif grant.since and (date := view.story.stated(grant.since)):
            yield date


def _why(character: CharacterAccess, way: AccessReason, belief: bool) -> str:
    if way.grant.is_learned:
        scene = next(filter(character.was_in, access.scenes_learned_in(character.view, way.grant)))
        return f"was present in {character.view.story.outline.address([scene])}"
    reasons = []
    for one in way.memberships:
        if one.group is None:
            reasons.append(f"holds the tier {one.tiers[0]}")
        elif one.fact is None:
            reasons.append("believes it" if belief else "is named as knowing it")
        else:
            rank = f" as {', '.join(one.tiers)}" if one.tiers and way.grant.tier else ""
            reasons.append(f"{'is' if one.last_day == END else 'was'} a member of {one.group.name()}{rank}")
    return " and ".join(reasons) or "it has been made public"
