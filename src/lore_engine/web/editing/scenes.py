"""The page that sets what a scene states: its time, place, viewpoint and cast."""

from collections.abc import Iterator

from lore_engine.formats.scenes.keys import names_in
from lore_engine.formats.scenes.listing import UNSET
from lore_engine.formats.yaml.terms import secrecy_keys
from lore_engine.model.problem import BadValueError
from lore_engine.queries.paging import Json
from lore_engine.story.scene import Said, Scene
from lore_engine.story.telling.records import NO, PRESENT, YES
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.web.addresses import Address
from lore_engine.web.contents import ListedScene, contents_of
from lore_engine.web.editing.desk import Desk, Form, Saved, changed
from lore_engine.web.request import MissingError, PageContent, PageRequest

_FLAGS = ("flashback", "dream")


def scene_keys(request: PageRequest) -> PageContent:
    listed = _listed(request.view, request.here.name)
    parts = {"listed": listed, "boxes": _boxes(request.view, listed.scene)}
    return PageContent("desk/scene.html", listed.heading, parts)


def _listed(view: View, name: str) -> ListedScene:
    if not (listed := contents_of(view).find(name)):
        raise MissingError
    return listed


def _said(scene: Scene) -> dict[str, Said | None]:
    return {"when": scene.when, "pov": scene.pov, "where": scene.where, "narrator": scene.narrator}


def _cast(scene: Scene) -> dict[str, Said]:
    """Who is listed as present. The viewpoint character is there without it."""
    return {one.text: one for one in scene.present if one != scene.pov}


def _boxes(view: View, scene: Scene) -> dict[str, str]:
    boxes = {key: view.story.outline.unpinned(one.text) if one else "" for key, one in _said(scene).items()}
    boxes |= {"title": scene.title, "thread": scene.thread, PRESENT: "\n".join(_cast(scene))}
    return boxes | {flag: YES if getattr(scene, flag) else "" for flag in _FLAGS}


def submit(desk: Desk, form: Form) -> Saved:
    with desk.reading() as (snapshot, view):
        listed = _listed(view, desk.here.name)
        items = list(_items(snapshot, view, listed.scene, changed(form, _boxes(view, listed.scene))))
    if not items:
        raise BadValueError("nothing was changed; fill in or empty one of the boxes")
    return Saved.of(
        desk.call("record_facts", {"scenes": items, "propose": False}), Address("scene", listed.name)
    )


def _items(snapshot: Snapshot, view: View, scene: Scene, changes: Form) -> Iterator[Json]:
    """Yields the items of `scenes` for the boxes that changed. What replaces a secret is as secret."""
    address = {"scene": view.story.outline.address([scene])}
    public: Json = {}
    secret: list[Json] = []

    def state(key: str, value: str | list[str], former: Said | None) -> None:
        claims = [claim for fact in view.facts_of([former.claim] if former else []) for claim in fact.claims]
        if claims and claims[0].audience:
            secret.append(address | {key: value} | secrecy_keys(snapshot.audiences()[claims[0].audience]))
        else:
            public[key] = public[key] + value if key in public else value

    for key, text in changes.items():
        if key in _FLAGS:
            public[key] = YES if text else NO
        elif key == PRESENT or not text:
            state(UNSET, [key], None)
        else:
            state(key, text, _said(scene).get(key))
    cast = _cast(scene)
    for line in map(str.strip, changes.get(PRESENT, "").split("\n")):
        for name in [line] if line in cast or (line and view.entities.matching(line)) else names_in(line):
            state(PRESENT, [name], cast.get(name))
    yield from [address | public] if public else []
    yield from secret
