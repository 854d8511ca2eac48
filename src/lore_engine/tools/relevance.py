"""What a world must hold for a tool to be listed. Each test reads only what the viewer may know."""

from collections.abc import Callable

from lore_engine.model.claim import IMAGE, PASSAGE
from lore_engine.model.kin import BUILT_IN, PARENT
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

Relevance = Callable[[Snapshot], bool]


def always(_snapshot: Snapshot) -> bool:
    return True


def in_any_setting(holds: Callable[[View], bool]) -> Relevance:
    return lambda snapshot: any(holds(snapshot.view(name)) for name in snapshot.config.settings)


def has_type(name: str) -> Relevance:
    return in_any_setting(lambda view: view.has_type(name))


@in_any_setting
def has_scenes(view: View) -> bool:
    return bool(view.story.exists and view.story.outline.scenes)


def has_times(snapshot: Snapshot) -> bool:
    is_dated = in_any_setting(lambda view: view.has_dates() or bool(view.placed()))
    return has_scenes(snapshot) or is_dated(snapshot)


@in_any_setting
def has_parents(view: View) -> bool:
    return BUILT_IN[PARENT] in view.relations_in_use()


@in_any_setting
def has_kin(view: View) -> bool:
    relations = (view.ontology.relation(name)[0] for name in view.relations_in_use())
    return any(one.kinship or one.name in BUILT_IN.values() for one in relations)


has_lineages = has_type("Lineage")


def has_bloodlines(snapshot: Snapshot) -> bool:
    return has_parents(snapshot) or has_lineages(snapshot)


def has_planes(snapshot: Snapshot) -> bool:
    has_ways = in_any_setting(lambda view: "ACCESSIBLE_VIA" in view.relations_in_use())
    return has_type("Plane")(snapshot) or has_ways(snapshot)


@in_any_setting
def has_images(view: View) -> bool:
    return view.has_value(IMAGE)


@in_any_setting
def has_prose(view: View) -> bool:
    return view.has_value(PASSAGE)


def has_secrets(snapshot: Snapshot) -> bool:
    """Only the author may know this."""
    return snapshot.viewer.is_author and any(snapshot.audiences().values())


def has_proposals(snapshot: Snapshot) -> bool:
    return snapshot.revisions.any_proposing()
