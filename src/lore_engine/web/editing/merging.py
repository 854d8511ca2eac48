"""Takes the form that merges two entities. If players would lose anything by it, it shows that first."""

from lore_engine.model.claim import ID
from lore_engine.web.editing.desk import Desk, Form, Saved, Unsaved, required
from lore_engine.web.editing.preview import Preview, hearer_name
from lore_engine.web.editing.revealing import listed
from lore_engine.writes.edits import EditBuilder
from lore_engine.writes.losses import let_in_on, losses


def submit(desk: Desk, form: Form) -> Saved | Unsaved:
    access, (keep, drop) = desk.access, (required(form, key, "both names") for key in ("keep", "drop"))
    with desk.reading() as (snapshot, view):
        kept, dropped = map(view.entities.resolve, (keep, drop))
        has_secret = view.entities.is_secret(kept) or view.entities.is_secret(dropped)
        hearers = let_in_on(snapshot, view, view.definitions([kept.key, dropped.key])) if has_secret else []

    lost = losses(
        access.writer,
        access.views,
        access.setting,
        lambda session, view: EditBuilder(session, view).merge(keep, drop),
        hearers,
    )
    with desk.reading() as (_, view):
        remarks = [
            f"{view.entities[fact.subject].name()} will vanish for {hearer_name(view, loss.of)}, because two "
            "entries that are merged are as secret as the stricter. To avoid that, reveal the secret one first."
            for loss in lost
            for fact in {one.subject: one for one in loss.facts if one.predicate == ID}.values()
            if fact.subject in (kept.key, dropped.key)
        ]
        preview = Preview("Merge and hide", listed(view, lost), remarks)
    if lost and not preview.is_confirmed_by(form):
        return preview.shown(form, "desk/merging.html", f"Merge {dropped.name()} into {kept.name()}?")
    result = desk.call("merge_entities", {"keep": keep, "drop": drop, "confirm": bool(lost)})
    return Saved(result["revision"], desk.here)
