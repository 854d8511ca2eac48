"""Takes the forms that reveal and hide. Each is first tried and rolled back, to show what it would do."""

from collections.abc import Sequence
from functools import partial

from lore_engine.model.claim import ID
from lore_engine.model.secrecy import PUBLIC_TIER
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import paragraph_id, thing_with_id
from lore_engine.view.passages import passages_mentioning, passages_of
from lore_engine.view.view import View
from lore_engine.web.editing.controls import thing_id
from lore_engine.web.editing.desk import Desk, Form, Saved, Unsaved, typed
from lore_engine.web.editing.preview import Listing, Preview, hearer_name
from lore_engine.web.editing.secrecy import page_of
from lore_engine.web.request import TIER
from lore_engine.writes import hide
from lore_engine.writes.hearer import Hearer
from lore_engine.writes.losses import EVERYONE, Loss, let_in_on, losses
from lore_engine.writes.reveal import grant_to
from lore_engine.writes.revealing import Request, Revealing


def submit(desk: Desk, form: Form) -> Saved | Unsaved:
    return _hide(desk, form) if "hide" in form else _reveal(desk, form)


def _reveal(desk: Desk, form: Form) -> Saved | Unsaved:
    access, paragraph = desk.access, typed(form, "paragraph")
    to, at = typed(form, "who") or TIER + form.get("tier", PUBLIC_TIER), typed(form, "since") or None
    with desk.reading() as (_, view):
        fact = thing_with_id(view, desk.here.name)
        name, onward, who = (
            thing_id(view, fact),
            page_of(view, fact),
            hearer_name(view, grant_to(view, to, at)),
        )
    name = paragraph_id(name, int(paragraph[:6])) if paragraph.isdecimal() else name
    request = Request(name, to, at, "name_only" in form)
    _, report = Revealing(access.writer, access.views, access.setting, request).preview()
    gained = [Listing.of(f"What {who} will gain", report.opened)] if report.opened else []
    kept = [Listing.of("What stays hidden from them", report.hidden)] if report.hidden else []
    names = [f'"{one.value}"' for one in report.hidden if one.is_name and fact.predicate == ID]
    masks = (
        [f"These other names stay secret, as does all that uses them: {', '.join(names)}."] if names else []
    )
    remarks = [*report.remarks, *masks] or ([] if gained else [f"This opens nothing new to {who} yet."])
    preview = Preview(f"Reveal to {who}", gained, remarks, kept)
    if not preview.is_confirmed_by(form):
        return preview.shown(form)
    return Saved.of(desk.call("reveal", request._asdict()), onward)


def _hide(desk: Desk, form: Form) -> Saved | Unsaved:
    access, make_edit = desk.access, partial(hide.hide_edit, thing_id=desk.here.name)
    with desk.reading() as (snapshot, view):
        fact = thing_with_id(view, desk.here.name)
        onward, hearers = page_of(view, fact), let_in_on(snapshot, view, [fact])
    lost = losses(access.writer, access.views, access.setting, make_edit, hearers)
    with desk.reading() as (snapshot, view):
        gone = {one[:5] for loss in lost for one in loss.facts}
        echoes = [one for one in _echoes(view, fact) if one[:5] not in gone]
        told = Hearer(snapshot, access.setting, EVERYONE).divided([one.claims[0].id for one in echoes])[0]
        beside = [Listing.of("What stays open, and may say the same", told)] if told else []
        remarks = [] if lost else ["No player can read this yet, and none will."]
        preview = Preview("Hide it", listed(view, lost), remarks, beside)
    if not preview.is_confirmed_by(form):
        return preview.shown(form)
    written = access.writer.revise(hide.ACTION, access.setting, make_edit)
    return Saved(written.revision, onward, len(written.findings.caused))


def listed(view: View, lost: Sequence[Loss]) -> list[Listing]:
    return [Listing.of(f"What {hearer_name(view, loss.of)} will lose", loss.facts) for loss in lost]


def _echoes(view: View, fact: Fact) -> list[Fact]:
    """A note's text and the facts that are read from it are hidden apart. This gives the one for the other."""
    if fact.is_relation:
        naming = ((key, passages_mentioning(view, fact.other(key))) for key in (fact.subject, fact.object))
        return [one for owner, found in naming for one in found if one.subject == owner]
    if fact.is_passage:
        named = {entity for _, entity in view.prose.mentioned([fact.claims[0].id])} - {fact.subject}
        ties = [one for other in sorted(named) for one in view.links_of(fact.subject, other)]
        values = (one for one in view.values([fact.subject]) if one.is_property and _says(fact, one))
        return [*ties, *values]
    return [one for one in passages_of(view, [fact.subject]) if fact.predicate != ID and _says(one, fact)]


def _says(passage: Fact, value: Fact) -> bool:
    return len(value.value or "") > 2 and value.value.casefold() in passage.value.casefold()
