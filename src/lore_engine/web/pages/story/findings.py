"""The findings that bear on each scene, and the words of its text that they are about."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lore_engine.checks.rule import Kind
from lore_engine.queries.story.events import at_moments
from lore_engine.reader.sourced import sourced
from lore_engine.story.scene import Scene
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Finding, FindingRow, claims_in, read_finding
from lore_engine.view.story.scenes import text_of
from lore_engine.web.request import ListPage, PageRequest, paginate
from lore_engine.web.wording import finding_in_words

_PER_PAGE = 50


class SceneFinding(NamedTuple):
    """A finding as a scene's page shows it."""

    finding: Finding
    message: str
    quotes: Sequence[str]
    names: Sequence[str]
    """Those of its entities, one of which is marked if the text has none of the quotes."""


def findings_by_scene(request: PageRequest) -> Mapping[int, Sequence[FindingRow]]:
    """The open findings by the index of their scene. Only the author has any."""
    if not (request.is_authors and "find_contradictions" in request.tools):
        return {}

    def gather() -> dict[int, list[FindingRow]]:
        scenes, found = _scenes_of_claims(request), defaultdict(list)
        for kind in Kind:
            for row in request.snapshot.findings.open(request.view.setting.id, kind.value):
                for index in {index for claim in claims_in(row) for index in scenes.get(claim, ())}:
                    found[index].append(row)
        return dict(found)

    return request.view.cached_index("findings by scene", gather)


def findings_in(request: PageRequest, scene: Scene) -> ListPage[SceneFinding]:
    view, shown = request.view, []
    paged = paginate(request, findings_by_scene(request).get(scene.index, []), _PER_PAGE)
    for row in paged.items:
        finding = read_finding(view, row)
        entities = (entity for name in finding.entities for entity in view.entities.matching(name)[:1])
        names = [name for entity in entities for name in sorted(entity.known_as.names, key=len, reverse=True)]
        quotes = [citation.quote for citation in finding.citations if citation.quote]
        shown.append(SceneFinding(finding, finding_in_words(view, finding), quotes, names))
    return ListPage(shown, paged.number, paged.has_more, paged.last)


def _scenes_of_claims(request: PageRequest) -> Mapping[int, set[int]]:
    """The scenes that each claim is a key or a passage of, cites, or is dated by."""
    story, scenes = request.view.story, defaultdict(set)
    for scene in story.outline.scenes:
        keys = filter(None, (scene.when, scene.where, scene.narrator, *scene.present))
        for claim in (*scene.claims, *text_of(scene), *(said.claim for said in keys)):
            scenes[claim].add(scene.index)
    for claim, places in sourced(request.snapshot, request.view).items():
        if places.cited is not None:
            scenes[claim].add(places.cited)
    for event in at_moments(request.view):
        if isinstance(event.about, Fact) and (dating := story.scenes_of(event.date)):
            for row in event.about.claims:
                scenes[row.id].add(dating[-1].index)
    return scenes
