"""Images, as the items of a source file and the pictures that those name."""

from collections.abc import Iterator, Sequence

from lore_engine.export.extract import Extract
from lore_engine.export.frames import Item, audience_keys
from lore_engine.export.yaml_text import Line
from lore_engine.model.image import Image
from lore_engine.store.blobs import blobs_of
from lore_engine.store.rows import read_detail
from lore_engine.view.images import Shown, every_image
from lore_engine.view.view import View

_FOLDER = "images"


def image_items(extract: Extract, view: View) -> Iterator[Item]:
    for shown in every_image(view):
        extract.counts["images"] += 1
        for claim in shown.fact.claims if extract.is_authors else shown.fact.claims[:1]:
            image = Image.stored(read_detail(claim.detail).qualifiers)
            if extract.is_authors:
                yield Line(_item(shown, image.id, image.depicts) | audience_keys(extract, claim.audience))
            else:
                parties = map(view.cast.__getitem__, shown.entities)
                yield _item(
                    shown, image.id, [one.card.ids[0] if one.defined else one.name() for one in parties]
                )


def _item(shown: Shown, image_id: str, depicts: Sequence[str]) -> Line:
    """A picture is named by its hash, since its own file's name may tell tales."""
    said = {
        "id": image_id,
        "entity": list(depicts),
        "caption": shown.caption,
        "era": shown.era,
        "tags": shown.tags,
    }
    return Line({"file": f"{_FOLDER}/{shown.blob}"} | {key: value for key, value in said.items() if value})


def picture_files(extract: Extract, views: Sequence[View]) -> Iterator[tuple[str, bytes]]:
    wanted = sorted({shown.blob for view in views for shown in every_image(view)})
    blobs = blobs_of(extract.root)
    for blob in wanted:
        if data := blobs.get(blob):
            yield f"{_FOLDER}/{blob}", data
        else:
            extract.notes.append(f"The picture {blob} is no longer in the store, so it is left out.")
