"""The page of one scene."""

from lore_engine.web.pages.story.changes import changes_in
from lore_engine.web.pages.story.findings import findings_in
from lore_engine.web.pages.story.outline import billing
from lore_engine.web.pages.story.text import sections
from lore_engine.web.request import MissingError, PageContent, PageRequest


def scene(request: PageRequest) -> PageContent:
    view, contents = request.view, request.contents
    if not (listed := contents.find(request.here.name)):
        raise MissingError
    course = [one for one in contents.scenes.values() if one.scene.campaign == listed.scene.campaign]
    # Reading on asks for the scene after this one, as the name of its page might give a title away.
    place = min(course.index(listed) + ("after" in request.query), len(course) - 1)
    listed = course[place]
    findings = findings_in(request, listed.scene)
    parts = {
        "listed": listed,
        "scene": listed.scene,
        "story": contents.stories[listed.story],
        "billing": billing(view, listed.scene),
        "sections": sections(request, listed.scene, findings),
        "findings": findings,
        "changes": changes_in(request, listed.scene),
        "previous": course[place - 1] if place else None,
        "following": course[place + 1] if course[place + 1 :] else None,
        "onward": request.reading_stepper.beside(1) if request.bookmark else None,
        "citations": list(view.citations(listed.scene.claims[:1]).values()),
    }
    return PageContent("story/scene.html", listed.heading, parts)
