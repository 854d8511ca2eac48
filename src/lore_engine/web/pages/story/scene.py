"""The page of one scene."""

from collections.abc import Collection, Iterable
from functools import partial

from markupsafe import Markup, escape

from lore_engine.story.moments import has_address
from lore_engine.story.scene import Scene
from lore_engine.view.passages import passage, passages_by_id
from lore_engine.view.story.scenes import text_of
from lore_engine.web.notes.article import Article, Section, article_of
from lore_engine.web.pages.story.changes import changes_in
from lore_engine.web.pages.story.findings import findings_in
from lore_engine.web.pages.story.marks import marked
from lore_engine.web.pages.story.outline import billing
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
        "article": _article(request, listed.scene),
        "marked": partial(marked, findings.items),
        "findings": findings,
        "changes": changes_in(request, listed.scene),
        "previous": course[place - 1] if place else None,
        "following": course[place + 1] if course[place + 1 :] else None,
        "onward": request.reading_stepper.beside(1) if request.bookmark else None,
        "citations": list(view.citations(listed.scene.claims[:1]).values()),
    }
    return PageContent("story/scene.html", listed.heading, parts)


def _article(request: PageRequest, scene: Scene) -> Article:
    """A scene's text, without the headings that name it or its chapter, as the top of the page does."""
    passages = passages_by_id(request.view, text_of(scene))
    article, own = article_of(request, passages, ()), passage(passages[0]).headings if passages else ()
    if scene.campaign is not None:  # A session's first heading may be its `Recap`.
        own = [one for one in own if has_address(one) or one in (scene.title, scene.story)]
    _untitle(article.parts, {escape(one) for one in own})
    return article


def _untitle(parts: Iterable[object], titles: Collection[str]) -> None:
    for part in parts:
        if (
            isinstance(part, Section)
            and part.frame.kind == "heading"
            and (part.title in titles or not part.title)
        ):
            part.title = Markup()
            _untitle(part.parts, titles)
