"""The tools that find and register images."""

from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from lore_engine.formats.yaml.reader import LONGEST_CAPTION, MOST_LABELS
from lore_engine.model.claim import IMAGE
from lore_engine.queries import images
from lore_engine.queries.empty import IfEmpty
from lore_engine.queries.paging import Json, Page
from lore_engine.tools.relevance import (
    has_images,
)
from lore_engine.tools.shapes import (
    TEXT,
    page_of,
    record,
)
from lore_engine.tools.tool import ADDS_ONCE, Access, Name, Text, Time, tool
from lore_engine.tools.write import outcome
from lore_engine.view.images import ImageUrls
from lore_engine.view.view import View
from lore_engine.writes.images import image_edit

# It takes whatever a file does, but some clients refuse an argument that has several types.
Secret = Annotated[Any, WithJsonSchema({"type": "string", "description": '"true" (author only), or a tier.'})]
_IMAGES = page_of("images", record(id=TEXT, caption=TEXT, url=TEXT))


@tool("images", IfEmpty(["images"], "image of it", ["entity_id"]), listed_if=has_images, gives=_IMAGES)
def recall_images(view: View, links: ImageUrls, page: Page, entity_id: Name) -> Json:
    """The images of an entity, each with its caption and a URL that expires. Give both as they stand."""
    return images.recall(view, links, entity_id, page)


@tool("images", IfEmpty(["images"], "image with those words"), listed_if=has_images, gives=_IMAGES)
def search_images_by_caption(view: View, links: ImageUrls, page: Page, query: Text) -> Json:
    """Images whose caption or tags hold these words, or that show someone so named, best first."""
    return images.by_caption(view, links, query, page)


@tool("images", IfEmpty(["images"], "such image"), listed_if=has_images, gives=_IMAGES)
def search_images_semantic(view: View, links: ImageUrls, page: Page, query: Text) -> Json:
    """Images whose caption and tags mean something like this, in whatever words, best first."""
    return images.by_meaning(view, links, query, page)


@tool("write")
def register_image(
    access: Access,
    file: Annotated[Text, Field(description="A path within the world's folder.")],
    entity_id: Name | None = None,
    caption: Annotated[str, Field(max_length=LONGEST_CAPTION)] | None = None,
    era: Time | None = None,
    tags: Annotated[list[Text], Field(max_length=MOST_LABELS)] | None = None,
    id: Annotated[Text, Field(description="Replaces any image with this id.")] | None = None,
    secret: Secret = None,
    told: Text | None = None,
) -> Json:
    """Add a picture that is in the world's folder. retract_facts takes the id that it gets."""
    given = {"id": id, "entity": entity_id, "caption": caption, "era": era, "tags": tags, "secret": secret}
    given |= {"told": told}
    root = access.writer.root
    written = access.writer.revise(
        "register_image", access.setting, lambda session, view: image_edit(session, view, root, file, given)
    )
    with access.views.snapshot() as snapshot:
        added = images.among(snapshot.view(access.setting), access.links, written.claim_ids)
    return outcome(access, written) | {"images": added}


@tool("write", listed_if=has_images, effect=ADDS_ONCE)
def embed_images(access: Access) -> Json:
    """Make every image's caption and tags searchable by meaning now. A server also does this by itself."""
    return access.embedding.finish([IMAGE]).as_json()
