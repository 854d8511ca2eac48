"""Takes the forms of the review and history pages, and the Undo beside the news of a write."""

from lore_engine.model.problem import BadCallError
from lore_engine.web.addresses import Address
from lore_engine.web.editing import merging
from lore_engine.web.editing.desk import Desk, Form, Saved, Unsaved
from lore_engine.writes import review
from lore_engine.writes.commit import EditMaker

_WITH_NEWS = ("entity", "scene")


def submit(desk: Desk, form: Form) -> Saved | Unsaved:
    def revise(action: str, make_edit: EditMaker, setting: str | None = None) -> Saved:
        return Saved(desk.access.writer.revise(action, setting, make_edit).revision, desk.here)

    def settle(accept: list[str], reject: list[str]) -> Saved:
        return revise(
            "review", lambda session, _: review.decide(session, accept, reject, form.get("reason", ""))
        )

    match form:
        case {"group": "accept" | "reject" as verb, "ids": wanted} if wanted.strip():
            made = review.GroupDecision(verb, review.Group(None, form.get("character"), wanted.split()))
            return revise("review", made.edit, desk.access.setting)
        case {"accept": wanted} if wanted.strip():
            return settle(wanted.split(), [])
        case {"reject": wanted} if wanted.strip():
            return settle([], wanted.split())
        case {"release": wanted} if wanted.strip():
            return revise("release", lambda session, _: review.release(session, wanted.split()))
        case {"retract": fact}:
            return Saved(desk.call("retract_facts", {"ids": [fact]})["revision"], desk.here)
        case {"keep": _, "drop": _}:
            return merging.submit(desk, form)
        case {"undo": revision}:
            page = form.get("page", "")
            onward = Address(page, form.get("name", "")) if page in _WITH_NEWS else desk.here
            return Saved(desk.call("undo", {"revision": revision})["revision"], onward)
    raise BadCallError("the form is incomplete; fill in every box")
