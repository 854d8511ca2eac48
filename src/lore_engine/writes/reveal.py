"""Builds the edit that reveals a name, a paragraph, a fact or a whole note to a character, group or tier."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lore_engine.ingest.secrecy.statements import secrecy_digest, statements_of
from lore_engine.model.claim import ID, NAME
from lore_engine.model.paragraphs import paragraphs_of
from lore_engine.model.problem import BadValueError
from lore_engine.model.secrecy import PUBLIC, PUBLIC_TIER, Grant
from lore_engine.store.rows import ClaimRow
from lore_engine.store.scan.origins import Origins
from lore_engine.store.session import Session
from lore_engine.store.write.revisions import Revisions
from lore_engine.view import images
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of, without_paragraph
from lore_engine.view.passages import passage
from lore_engine.view.secrecy.access import named, of_character
from lore_engine.view.secrecy.hiding import is_in_a_note, secret_aliases
from lore_engine.view.story.pinning import fixed_time, present_of, with_pins
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit, EditBuilder, written_keys

_TIER = "tier:"


class Target(NamedTuple):
    """What a caller has asked to reveal."""

    what: str
    claims: list[int]
    """Those of its claims that are themselves secret."""
    entity: Entity | None = None
    fact: Fact | None = None
    paragraph: str = ""
    """The one paragraph of the passage `fact` that is meant, if not all are."""
    is_name: bool = False
    """Whether only the name of a secret `entity` is meant."""


def find_target(session: Session, view: View, secret_id: str, name_only: bool) -> Target:
    if "~" not in secret_id and (view.entities.matching(secret_id) or not images.with_id(view, secret_id)):
        return _of_entity(session, view, secret_id, name_only)
    edits, (fact_id, number) = EditBuilder(session, view), without_paragraph(secret_id)
    fact = edits.fact(fact_id)
    if name_only and not fact.is_name:
        raise BadValueError(f'"{secret_id}" is no name; give the id of an entity, or drop `name_only`')
    if number is None:
        return Target(edits.told(fact), _secret(fact.claims), fact=fact)
    paragraphs = paragraphs_of(fact.value) if fact.is_passage else []
    if not 0 < number <= len(paragraphs):
        raise BadValueError(f'"{fact_id}" has no paragraph {number}; who_knows lists those that it has')
    if not is_in_a_note(view, fact):
        raise BadValueError(
            "only a note's passages can be revealed in part; divide this one where it is written"
        )
    text = paragraphs[number - 1]
    return Target(edits.told(fact._replace(value=text)), _secret(fact.claims), fact=fact, paragraph=text)


def _of_entity(session: Session, view: View, name: str, name_only: bool) -> Target:
    entity = view.entities.resolve(name)
    values, masks = view.values([entity.key]), secret_aliases(view, entity, name)
    if masks and not name_only:
        raise BadValueError(
            f'"{name}" is a secret name of {entity.name()}, and revealing it tells that the two are one. '
            f"To do that, set `name_only` or give its id, {id_of(view, masks[0])}. "
            f'To mean the entity, give "{entity.id}"'
        )
    claims, told = _with_definitions(session, values), EditBuilder(session, view).told
    if not name_only:
        return Target(entity.name(), _secret(claims), entity)
    names = _secret([claim for fact in masks for claim in fact.claims])
    if masks and not view.entities.is_secret(entity):
        return Target(told(masks[0]), names, fact=masks[0])
    names += _secret([claim for claim in claims if claim.predicate in (ID, NAME)])
    also = f', and that it is "{masks[0].value}"' if masks else ""
    return Target(f"the name of {entity.name()}{also}", names, entity, is_name=True)


def reveal_edit(session: Session, view: View, target: Target, grant: Grant) -> Edit:
    claims = [] if target.paragraph else target.claims
    reveal: dict[str, Any] = {"what": target.what, "claims": written_keys(session, claims), **grant._asdict()}
    reveal["since"] = with_pins(view, grant.since)
    if target.entity and target.is_name:
        reveal["name_of"] = target.entity.id
    elif target.fact and target.fact.is_passage and is_in_a_note(view, target.fact):
        reveal["text"] = {
            "of": view.entities[target.fact.subject].id,
            "headings": list(passage(target.fact).headings),
            "secrecy": secrecy_digest(Origins(session).by_id(target.claims)[0]),
            "paragraphs": paragraphs_of(target.paragraph or target.fact.value),
        }
    summary = f"{target.what}, to {grant.who or grant.tier}" + (f" from {grant.since}" if grant.since else "")
    return Edit(summary, {"reveal": reveal, "stated": statements_of(session, view, claims)}, claims)


def grant_to(view: View, to: str, at: str | None) -> Grant:
    since = view.date(fixed_time(view, at)).label if at else _present(view, to)
    tiers, tier = view.config.tiers, to.removeprefix(_TIER).strip()
    namesake = None if to.startswith(_TIER) or tier not in tiers else view.entities.find(to)
    if tier in tiers and namesake is None:
        return Grant(
            tier=PUBLIC_TIER if tiers.named(tier) in tiers.reach([]) else tiers.named(tier), since=since
        )
    if namesake and to not in namesake.known_as.ids:
        raise BadValueError(f'"{to}" is both a tier and an entity; write "{_TIER}{tier}" or "{namesake.id}"')
    return Grant(view.entities.resolve(to).id or "", since=since)


def _present(view: View, to: str) -> str:
    """Returns the present. Of several campaigns' last sessions, it is the latest that the hearer was in, or any."""
    now = view.calendar.now
    if not (now and now.moment) or view.story.stated(now.label):
        return present_of(view)
    scenes = view.story.outline.scenes
    last = list(
        {one.campaign: one for one in scenes if one.campaign is not None and not one.planned}.values()
    )
    hearer = named(view, to)
    own = list(filter(of_character(view, hearer, now).was_in, last)) if hearer else []
    return view.story.outline.address((own or last)[-1:]) if last else present_of(view)


def _secret(claims: Sequence[ClaimRow]) -> list[int]:
    return [claim.id for claim in claims if claim.audience != PUBLIC]


def _with_definitions(session: Session, values: Sequence[Fact]) -> list[ClaimRow]:
    """An entity's definitions, and the values that `writes: secret` hid in the same revision as one of them."""
    claims = {claim.id: claim for fact in values for claim in fact.claims}
    origin = {claim.id: (claim.added, claim.own_audience) for claim in Revisions(session).statuses(claims)}
    defaults = {
        origin[claim.id] for claim in claims.values() if claim.predicate == ID and origin[claim.id][0]
    }
    return [claim for claim in claims.values() if claim.predicate == ID or origin[claim.id] in defaults]
