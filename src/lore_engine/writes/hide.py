"""Builds the edit that hides an entity, a fact or a passage from everyone but the author."""

from lore_engine.checks.changes import Changes
from lore_engine.ingest.derived import Derived
from lore_engine.ingest.secrecy.hidden import spared_by
from lore_engine.ingest.secrecy.lookup import Lookup
from lore_engine.model.claim import TIER
from lore_engine.model.paragraphs import paragraphs_of
from lore_engine.model.problem import BadValueError
from lore_engine.model.revision import Hide
from lore_engine.store.session import Session
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import thing_with_id
from lore_engine.view.finding import describe_fact
from lore_engine.view.passages import is_of_chapter, passage
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit, written_keys

ACTION = "hide"


def hide_edit(session: Session, view: View, thing_id: str) -> Edit:
    fact = thing_with_id(view, thing_id)
    if obstacle := obstacle_to_hiding(view, fact):
        raise BadValueError(obstacle)
    claim_ids = [claim.id for claim in fact.claims]
    hide = Hide(
        what=describe_fact(view, fact),
        claims=written_keys(session, claim_ids),
        subject=view.entities[fact.subject].id or "",
        predicate=fact.predicate,
        object=(view.entities[fact.object].id or "") if fact.is_relation else "",
        headings=list(passage(fact).headings) if fact.is_passage else [],
        paragraphs=paragraphs_of(fact.value) if fact.is_passage else [],
    )
    lookup = Lookup(session, view.config, view.setting, Derived(session, view.config, Changes()))
    return Edit(hide.what, {"hide": hide.model_copy(update={"spared": spared_by(lookup, hide)})}, claim_ids)


def obstacle_to_hiding(view: View, fact: Fact) -> str:
    """Returns why a fact cannot be hidden, or nothing. What has no entity could not be followed through an edit."""
    if is_of_chapter(view, fact):
        return "the text of a chapter or session is hidden in its own file, by a comment or a secret folder"
    if fact.predicate.lower() == TIER:
        return "a `tier` is for the author alone already"
    if fact.is_relation and not all(view.entities[key].id for key in (fact.subject, fact.object)):
        return "a name in this fact could mean several entities; say which one in its file first"
    return ""
