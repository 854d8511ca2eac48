"""The images that one viewer can see."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from lore_engine.model.claim import IMAGE
from lore_engine.model.image import Image
from lore_engine.model.names import key_of
from lore_engine.store.rows import ClaimRow, read_detail
from lore_engine.view.fact import Fact
from lore_engine.view.view import View


class Shown(NamedTuple):
    """Visible claims that show the same picture in the same words, folded into one."""

    id: str
    blob: str
    caption: str
    tags: Sequence[str]
    entities: Sequence[int]
    fact: Fact

    @property
    def era(self) -> str | None:
        start = self.fact.window.start
        return start.label if start else None


def every_image(view: View) -> Sequence[Shown]:
    """In an order that owes nothing to files or row ids."""
    return view.remembered("images", lambda: _shown(view, view.images.all()))


def images_of(view: View, entity: int) -> list[Shown]:
    return [shown for shown in _shown(view, view.images.mentioning(entity)) if entity in shown.entities]


def images_with(view: View, claim_ids: Collection[int]) -> list[Shown]:
    return _shown(
        view, (claim for fact in view.facts_of(claim_ids) if fact.is_image for claim in fact.claims)
    )


def with_id(view: View, image_id: str) -> Shown | None:
    """Should several images share an id, its fact has the claims of all."""
    found = [shown for shown in every_image(view) if shown.id == image_id] if image_id else []
    if not found:
        return None
    claims = [claim for shown in found for claim in shown.fact.claims]
    return found[0]._replace(fact=found[0].fact._replace(claims=claims))


def _shown(view: View, claims: Iterable[ClaimRow]) -> list[Shown]:
    images = {row: Image.stored(read_detail(row.detail).qualifiers) for row in claims}
    blobs = view.images.blobs({image.file.key for image in images.values()})
    bindings = view.images.bindings([row.id for row in images])
    alike: dict[tuple[object, ...], list[ClaimRow]] = defaultdict(list)
    for row, image in images.items():
        if blob := blobs.get(image.file.key):
            alike[row.from_earliest, row.from_label, image.caption, image.id, blob, *image.tags].append(row)

    shown = []
    for _, rows in sorted(alike.items()):
        first, image = rows[0], images[rows[0]]
        blob = blobs[image.file.key]
        entities = {bindings[row.id, reference] for row in rows for reference in images[row].depicts}
        # A file's name may tell tales, so an id is made of what the viewer is shown anyway.
        image_id = image.id or f"img_{key_of(blob, first.value, first.from_label) % 16**10:010x}"
        fact = Fact(first.subject, IMAGE, 0, first.value, first.window, rows)
        shown.append(Shown(image_id, blob, image.caption, image.tags, sorted(entities), fact))
    return shown
