"""Builds the edit that reveals a secret to a character, group or tier."""

from collections.abc import Iterator, Sequence

from lore_engine.ingest.secrecy.statements import statements_of
from lore_engine.model.claim import ID, Status
from lore_engine.model.problem import BadValueError
from lore_engine.model.secrecy import PUBLIC, PUBLIC_TIER, Grant
from lore_engine.store.rows import ClaimRow
from lore_engine.store.session import Session
from lore_engine.store.write.revisions import Revisions
from lore_engine.view import images
from lore_engine.view.fact import Fact
from lore_engine.view.pinning import fixed_time, present_of, with_pins
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit, EditBuilder, written_keys

_TIER = "tier:"


def reveal_edit(
    session: Session, view: View, secret_id: str, to: str, at: str | None, notes: list[str]
) -> Edit:
    """Returns the edit. What else hides the secret is only added to `notes`, as revealing that would tell more."""
    grant = _grant(view, to, at)
    if "~" in secret_id or (not view.entities.matching(secret_id) and images.with_id(view, secret_id)):
        edits = EditBuilder(session, view)
        fact = edits.fact(secret_id)
        what, claims = edits.told(fact), list(fact.claims)
        notes += _also_hiding(view, fact)
        if all(claim.status == Status.BELIEF for claim in claims):
            notes.append("It is a belief: they now hold it too, and it is still not canon.")
    else:
        entity = view.entities.resolve(secret_id)
        what, claims = entity.name(), _with_definitions(session, view.values([entity.key]))
    secret = [claim.id for claim in claims if claim.audience != PUBLIC]
    if not secret:
        raise BadValueError(
            " ".join([f"{what} is not itself secret, so there is nothing to reveal.", *notes])
        )
    keys = written_keys(session, secret)
    summary = f"{what}, to {grant.who or grant.tier}" + (f" from {grant.since}" if grant.since else "")
    reveal = {"what": what, "claims": keys, **grant._asdict(), "since": with_pins(view, grant.since)}
    return Edit(summary, {"reveal": reveal, "stated": statements_of(session, view, secret)}, secret)


def _grant(view: View, to: str, at: str | None) -> Grant:
    since = view.date(fixed_time(view, at)).label if at else present_of(view)
    tiers, tier = view.config.tiers, to.removeprefix(_TIER).strip()
    namesake = None if to.startswith(_TIER) or tier not in tiers else view.entities.find(to)
    if tier in tiers and namesake is None:
        return Grant(
            tier=PUBLIC_TIER if tiers.named(tier) in tiers.reach([]) else tiers.named(tier), since=since
        )
    if namesake and to not in namesake.known_as.ids:
        raise BadValueError(f'"{to}" is both a tier and an entity; write "{_TIER}{tier}" or "{namesake.id}"')
    return Grant(view.entities.resolve(to).id or "", since=since)


def _defining(values: Sequence[Fact]) -> list[ClaimRow]:
    return [claim for fact in values if fact.predicate == ID for claim in fact.claims]


def _with_definitions(session: Session, values: Sequence[Fact]) -> list[ClaimRow]:
    """An entity's definitions, and the values that `writes: secret` hid in the same revision as one of them."""
    claims = {claim.id: claim for fact in values for claim in fact.claims}
    origin = {claim.id: (claim.added, claim.own_audience) for claim in Revisions(session).statuses(claims)}
    defaults = {origin[claim.id] for claim in _defining(values) if origin[claim.id][0]}
    return [claim for claim in claims.values() if claim.predicate == ID or origin[claim.id] in defaults]


def _also_hiding(view: View, fact: Fact) -> Iterator[str]:
    for key in dict.fromkeys((fact.subject, fact.object) if fact.is_relation else (fact.subject,)):
        if any(claim.audience != PUBLIC for claim in _defining(view.values([key]))):
            yield f"It stays hidden from anyone who does not know of {view.entities[key].id}; reveal that too."
    for name in dict.fromkeys(name for names in view.secret_names(fact).values() for name in names):
        yield f'It is written under the secret name "{name}", and stays hidden from anyone who does not know that.'
