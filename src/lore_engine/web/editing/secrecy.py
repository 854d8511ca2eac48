"""The page that says why an entity, a fact or a passage is hidden, and who knows it."""

from functools import partial

from lore_engine.model.claim import ID
from lore_engine.model.paragraphs import paragraphs_of
from lore_engine.model.problem import UnknownNameError
from lore_engine.queries.paging import Page
from lore_engine.queries.who_knows import knowers
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import thing_with_id
from lore_engine.view.passages import is_of_chapter
from lore_engine.view.secrecy.hiding import is_in_a_note
from lore_engine.view.view import View
from lore_engine.web.addresses import HOME, Address
from lore_engine.web.editing.controls import thing_id
from lore_engine.web.request import MissingError, PageContent, PageRequest
from lore_engine.writes.hearer import Hearer
from lore_engine.writes.hide import obstacle_to_hiding
from lore_engine.writes.losses import let_in_on

_MOST_KNOWERS = 30


def secrecy(request: PageRequest) -> PageContent:
    snapshot, view, fact = request.snapshot, request.view, thing_on(request)
    name, claim_ids = thing_id(view, fact), [claim.id for claim in fact.claims]
    public, *others = (Hearer(snapshot, view.setting.id, one) for one in let_in_on(snapshot, view, [fact]))
    is_hidden = not public.view.visible(claim_ids)
    is_marked = is_hidden and public.hiding.is_marked(fact)
    paragraphs = paragraphs_of(fact.value) if fact.is_passage and is_in_a_note(view, fact) else []
    parts = {
        "fact": fact,
        "back": request.to(*page_of(view, fact)[:2]),
        "is_entity": fact.predicate == ID,
        "is_hidden": is_hidden,
        "is_marked": is_marked,
        "causes": public.hiding.causes(fact) if is_hidden else [],
        "named": public.hiding.secrets_named(fact) if is_hidden else [],
        "known": knowers(snapshot, view, name, None, None, None, Page(_MOST_KNOWERS)) if is_hidden else {},
        "paragraphs": paragraphs if paragraphs[1:] else [],
        # What is public and still to come is known to nobody yet, and can be hidden before it is.
        "may_hide": not obstacle_to_hiding(view, fact)
        and (
            not is_marked or any(one.view.visible(claim_ids) for one in others) or _is_promised(request, fact)
        ),
        "id_of": partial(thing_id, view),
    }
    return PageContent(
        "desk/secrecy.html", "Why is this hidden?" if is_hidden else "Hide from players", parts
    )


def _is_promised(request: PageRequest, fact: Fact) -> bool:
    """Whether a secret is to open to someone on a later date."""
    audiences = (request.snapshot.audiences()[claim.audience] for claim in fact.claims if claim.audience)
    return any(grant.since for audience in audiences for secret in audience for grant in secret)


def thing_on(request: PageRequest) -> Fact:
    """The fact, or the definition of the entity, that a form's page is about."""
    try:
        return thing_with_id(request.view, request.here.name)
    except UnknownNameError:
        raise MissingError from None


def page_of(view: View, fact: Fact) -> Address:
    """The page that shows a fact."""
    ends = () if is_of_chapter(view, fact) else filter(None, (fact.subject, fact.object))
    owner = next(filter(None, (view.entities[key].id for key in ends)), None)
    return Address("entity", owner) if owner else Address(HOME)
