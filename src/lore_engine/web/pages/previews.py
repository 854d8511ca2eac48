"""An entity in brief: on the card that a link shows, and in the choice among those who share a name."""

from collections.abc import Sequence

from lore_engine.model.claim import OBSERVATION
from lore_engine.queries import render
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.images import images_of
from lore_engine.view.passages import layout_of, passages_of
from lore_engine.web.notes.footnotes import without_footnotes
from lore_engine.web.pages.passages import run_together
from lore_engine.web.pages.relations import holds
from lore_engine.web.pages.story.appearances import first_mention
from lore_engine.web.pages.types import summaries
from lore_engine.web.request import PageContent, PageRequest, paginate

_LONGEST = 280
_PER_PAGE = 60


def preview(request: PageRequest) -> PageContent:
    found = request.view.entities.matching(request.here.name)
    if len(found) > 1:
        return PageContent("notes/preview.html", request.here.name, {"entity": None, "namesakes": found})
    entity = request.entity(request.here.name)
    images = images_of(request.view, entity.key) if "recall_images" in request.tools else []
    images = [image for image in images if image.fact.may_hold(request.at)]
    gist = _gists(request, [entity])[entity.key]
    parts = {
        "entity": entity,
        "gist": gist,
        # A reader has no notes, and wants to recall who this is.
        "first": None if gist else first_mention(request, entity),
        "image": min(images, key=lambda one: ("portrait" not in one.tags, len(one.entities)), default=None),
    }
    return PageContent("notes/preview.html", entity.name(request.at), parts)


def choice(request: PageRequest, namesakes: Sequence[Entity]) -> PageContent:
    """The page for a name that several bear, of those whom the viewer knows by it."""
    paged = paginate(request, namesakes, _PER_PAGE)
    parts = {"total": len(namesakes), "paged": paged, "gists": _gists(request, paged.items)}
    return PageContent("notes/choice.html", request.here.name.strip(), parts)


def _gists(request: PageRequest, entities: Sequence[Entity]) -> dict[int, str]:
    """Each one's summary, or else the start of what is written of it."""
    view, keys = request.view, [entity.key for entity in entities]
    observations = (fact for fact in view.values(keys) if fact.predicate == OBSERVATION)
    texts = [fact for fact in (*passages_of(view, keys), *observations) if holds(request, fact)]
    if request.is_authors:  # Nothing in a gist would mark a secret as one.
        told = {fact.subject for fact in texts if fact.is_public}
        texts = [fact for fact in texts if fact.is_public or fact.subject not in told]
    gists = dict.fromkeys(keys, "")
    for fact in sorted(texts, key=_is_aside):
        if len(gists[fact.subject]) < _LONGEST // 2:
            gists[fact.subject] += f"{run_together(without_footnotes(fact.value))} "
    return {key: render.clipped(text.strip(), _LONGEST) for key, text in gists.items()} | summaries(
        request, entities
    )


def _is_aside(fact: Fact) -> bool:
    """Whether a text is in a callout or a comment, and so makes a poor opening."""
    layout = layout_of(fact)
    return bool(layout and any(frame.kind != "heading" for frame in layout.frames))
