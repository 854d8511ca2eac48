"""Merges two entities. They become as secret as the stricter, so one that players know may vanish for them."""

from collections.abc import Sequence

from lore_engine.ingest.report import Written
from lore_engine.model.problem import BadValueError
from lore_engine.store.session import Session
from lore_engine.view.entity import Entity
from lore_engine.view.snapshot import Snapshot, Views
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit, EditBuilder
from lore_engine.writes.hearer import Hearer
from lore_engine.writes.losses import EVERYONE, let_in_on
from lore_engine.writes.writer import Writer


def merge(
    writer: Writer, views: Views, setting: str | None, keep: str, drop: str, is_confirmed: bool
) -> Written:
    warnings: list[str] = []

    def make_edit(session: Session, view: View) -> Edit:
        warnings.extend(_warnings(views.within(session), view, keep, drop, is_confirmed))
        return EditBuilder(session, view).merge(keep, drop)

    written = writer.revise("merge", setting, make_edit)
    return written._replace(warnings=[*warnings, *written.warnings])


def _vanishing(snapshot: Snapshot, view: View, pair: Sequence[Entity]) -> tuple[Entity, str] | None:
    """Returns the one of two entities that a merge would hide from some who know it, and who those are."""
    definitions = view.definitions([entity.key for entity in pair])
    secret = [entity for entity in pair if view.entities.is_secret(entity)]
    for grant in let_in_on(snapshot, view, definitions) if secret else ():
        hearer = Hearer(snapshot, view.setting.id, grant)
        known = hearer.view.entities.load(entity.key for entity in pair)
        is_hiding = any(entity.key not in known for entity in secret)
        if is_hiding and (lost := next((one for one in pair if one.key in known), None)):
            who = hearer.entity.name() if hearer.entity else f"the tier {grant.tier}"
            return lost, "players" if grant == EVERYONE else who
    return None


def _warnings(snapshot: Snapshot, view: View, keep: str, drop: str, is_confirmed: bool) -> list[str]:
    """Returns what to say of a merge that hides something. Raises if it hides an entity, unless that is confirmed."""
    pair = [view.entities.resolve(keep), view.entities.resolve(drop)]
    if not (found := _vanishing(snapshot, view, pair)):
        return []
    lost, who = found
    other = next(entity for entity in pair if entity is not lost)
    effect = f"{lost.name()} ({lost.id}), and all that names it, from {who}"
    # To join a misspelling to the secret that it meant is how a leak is mended.
    if lost.defined and not is_confirmed:
        raise BadValueError(
            f"nothing was merged: {other.name()} ({other.id}) is secret, so this would hide {effect}. "
            "Ask the author, and then set `confirm`; or reveal the secret one first"
        )
    return [f"{other.name()} is secret, so this has hidden {effect}."]
