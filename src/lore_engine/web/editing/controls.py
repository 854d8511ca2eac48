"""Which lines of a page are hidden from players, and the links by which the author changes them."""

from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.model.claim import ID, RESERVED_PREFIX
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of
from lore_engine.view.secrecy import access
from lore_engine.view.snapshot import ViewState
from lore_engine.view.view import View
from lore_engine.web.request import PageRequest
from lore_engine.writes.hide import obstacle_to_hiding


class Controls(NamedTuple):
    """The URLs of a line's forms. One that it lacks is empty."""

    secrecy: str = ""
    edit: str = ""


def thing_id(view: View, fact: Fact) -> str:
    """The id by which a fact, or the entity that it defines, is revealed, hidden or corrected."""
    if fact.predicate == ID:
        return view.entities[fact.subject].id or ""
    return id_of(view, fact._replace(window=fact.claims[0].window))


def controls(request: PageRequest, fact: Fact, is_secret: bool) -> Controls:
    is_reserved = fact.predicate.startswith(RESERVED_PREFIX) and not fact.is_passage
    if not request.may_write or fact.derived or is_reserved:
        return Controls()
    name = thing_id(request.view, fact)
    has_secrecy = is_secret or not obstacle_to_hiding(request.view, fact)
    is_editable = not (fact.is_passage or fact.predicate == ID)
    return Controls(
        request.to("secret", name) if has_secrecy else "", request.to("fact", name) if is_editable else ""
    )


def secrets_among(request: PageRequest, facts: Sequence[Fact]) -> list[bool]:
    """Whether each fact is to be marked as secret: for a mark of its own, or for a secret that it names."""
    if not (request.is_authors and facts):
        return [False] * len(facts)
    claim_ids = [claim.id for fact in facts for claim in fact.claims]
    today = _public(request, True).visible(claim_ids)
    if not (doubtful := set(claim_ids) - today):
        return [False] * len(facts)
    ever, subject = _public(request, False).visible(doubtful), _secret_subject(request)

    def is_secret(fact: Fact) -> bool:
        own = [claim.id for claim in fact.claims]
        if not today.isdisjoint(own):
            return False
        # What has only yet to happen is no secret, and a secret entity's page need not say so on every line.
        return not fact.is_public or (
            ever.isdisjoint(own) and subject.isdisjoint((fact.subject, fact.object))
        )

    return list(map(is_secret, facts))


def _public(request: PageRequest, is_timed: bool) -> View:
    view = request.view

    def state() -> ViewState:
        return request.snapshot.state_of(access.of_tier(view, None, view.calendar.now if is_timed else None))

    key = "public", is_timed
    return view.remembered(key, lambda: request.snapshot.opened(view.cached(key, state)))


def _secret_subject(request: PageRequest) -> set[int]:
    """The entity that the page is about, if players do not know of it."""
    found = request.matching(request.here.name)
    if len(found) != 1 or found[0].key in _public(request, False).entities.load([found[0].key]):
        return set()
    return {found[0].key}
