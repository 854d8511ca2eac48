"""The page that says why an entity, a fact or a passage is hidden, and who knows it."""

import re
from functools import partial

from lore_engine.model.claim import ID
from lore_engine.model.paragraphs import paragraphs_of
from lore_engine.model.problem import UnknownNameError
from lore_engine.model.secrecy import AUTHOR_ONLY
from lore_engine.queries.who_knows import knowers_of
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import thing_with_id
from lore_engine.view.passages import is_of_chapter
from lore_engine.view.secrecy.hiding import is_in_a_note
from lore_engine.view.view import View
from lore_engine.web.addresses import HOME, Address
from lore_engine.web.editing.controls import thing_id
from lore_engine.web.request import MissingError, PageContent, PageRequest, paginate
from lore_engine.writes.hearer import Hearer
from lore_engine.writes.hide import obstacle_to_hiding
from lore_engine.writes.losses import EVERYONE, let_in_on

_KNOWERS_PER_PAGE = 30
_ID = re.compile(r" \([^()]*\), which")
_FILE_IN_FOLDER = re.compile(r'(the folder "(.+)") at \2/.*')
_BARE_MARK = re.compile(r"(^|by )`secret` at")


def secrecy(request: PageRequest) -> PageContent:
    snapshot, view, fact = request.snapshot, request.view, thing_on(request)
    public = Hearer(snapshot, view.setting.id, EVERYONE)
    is_hidden = not _reads(public, fact)
    is_marked = is_hidden and public.hiding.is_marked(fact)
    knowers = knowers_of(snapshot, view, fact) if is_hidden else ()
    ranks = (one for one in let_in_on(snapshot, view, [fact]) if one.tier and one != EVERYONE)
    tiers = [one.tier for one in ranks if _reads(Hearer(snapshot, view.setting.id, one), fact)]
    paragraphs = paragraphs_of(fact.value) if fact.is_passage and is_in_a_note(view, fact) else []
    parts = {
        "fact": fact,
        "back": request.to(*page_of(view, fact)[:2]),
        "is_entity": fact.predicate == ID,
        "is_hidden": is_hidden,
        "is_marked": is_marked,
        "causes": list(map(_worded, public.hiding.causes(fact))) if is_hidden else [],
        "named": public.hiding.secrets_named(fact) if is_hidden else [],
        "tiers": tiers,
        "knowers": paginate(request, knowers, _KNOWERS_PER_PAGE),
        "paragraphs": paragraphs if paragraphs[1:] else [],
        "may_hide": not (obstacle_to_hiding(view, fact) or _is_authors_alone(request, fact)),
        "id_of": partial(thing_id, view),
    }
    title = "Why is this hidden?" if is_hidden else "Hide from players"
    return PageContent("desk/secrecy.html", title, parts)


def _reads(hearer: Hearer, fact: Fact) -> bool:
    return bool(hearer.view.visible([claim.id for claim in fact.claims]))


def _worded(cause: str) -> str:
    """A cause without the ids and paths that a tool's caller needs."""
    return _BARE_MARK.sub(
        r"\1its own mark, `secret`, at", _FILE_IN_FOLDER.sub(r"\1", _ID.sub(", which", cause))
    )


def _is_authors_alone(request: PageRequest, fact: Fact) -> bool:
    """Whether a fact's own secrecy lets nobody in, now or later, so that hiding it would change nothing."""
    audiences = request.snapshot.audiences()
    return all(claim.audience and audiences[claim.audience] >= AUTHOR_ONLY for claim in fact.claims)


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
