"""Finds what players would lose by a write, by making it and rolling it back."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.model.secrecy import PUBLIC_TIER, Grant
from lore_engine.store.scan.origins import Origins
from lore_engine.store.session import Session
from lore_engine.view.fact import Fact
from lore_engine.view.secrecy import access
from lore_engine.view.snapshot import Snapshot, Views
from lore_engine.view.view import View
from lore_engine.writes.commit import EditMaker
from lore_engine.writes.edits import Edit
from lore_engine.writes.hearer import Hearer, is_lore
from lore_engine.writes.writer import Writer

EVERYONE = Grant(tier=PUBLIC_TIER)


class Loss(NamedTuple):
    """The facts that some viewers would no longer get, as they stand before the write."""

    of: Grant
    facts: list[Fact]


def losses(
    writer: Writer, views: Views, setting: str | None, make_edit: EditMaker, hearers: Sequence[Grant]
) -> list[Loss]:
    """Returns the loss of each hearer who has one. What everyone loses is not listed again for the others."""
    before: list[set[int]] = []

    def looking_first(session: Session, view: View) -> Edit | None:
        before.extend(_known(views.within(session), setting, hearers))
        return make_edit(session, view)

    with writer.rehearsal("", setting, looking_first) as (session, _):
        after = list(_known(views.within(session), setting, hearers))
    with views.snapshot() as snapshot:
        view = snapshot.with_beliefs(snapshot.config.setting(setting))
        lost = {one: was - now for one, was, now in zip(hearers, before, after, strict=True)}
        found = (
            Loss(one, _facts(view, claims if one == EVERYONE else claims - lost.get(EVERYONE, set())))
            for one, claims in lost.items()
        )
        return [loss for loss in found if loss.facts]


def let_in_on(snapshot: Snapshot, view: View, facts: Sequence[Fact]) -> list[Grant]:
    """Returns the public, and then each tier, group or character that a secret over some facts names."""
    keys = view.audiences_over([claim.id for fact in facts for claim in fact.claims])
    grants = {grant for key in keys for secret in snapshot.audiences()[key] for grant in secret}
    found = {Grant(tier=grant.tier) for grant in grants if not grant.who}
    for grant in grants:
        if grant.is_learned:
            present = (access.present_in(view, scene) for scene in access.scenes_learned_in(view, grant))
            named = [view.entities[key] for key in set[int]().union(*present)]
        else:
            named = list(filter(None, [access.named(view, grant.who) if grant.who else None]))
            if grant.tier and named:  # The group alone stands for a member with no rank.
                members = view.links(None, view.ontology.relations[access.MEMBER_OF], named[0].key)
                named = [view.entities[fact.subject] for fact in members]
        found.update(Grant(entity.id) for entity in named if entity.id)
    return [EVERYONE, *sorted(found - {EVERYONE})]


def _known(snapshot: Snapshot, setting: str | None, hearers: Sequence[Grant]) -> Iterator[set[int]]:
    """Yields all that each can read. A new secret name may be in any text, so no claim can be passed over."""
    every = Origins(snapshot.session).ids_in(snapshot.config.setting(setting).id)
    return (Hearer(snapshot, setting, one).view.visible(every) for one in hearers)


def _facts(view: View, claim_ids: set[int]) -> list[Fact]:
    return view.as_written(list(filter(is_lore, view.facts_of(claim_ids))))
