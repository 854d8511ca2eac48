"""Builds the edit that registers an image."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lore_engine.formats.images import BadPictureError
from lore_engine.ingest.images import ImageFiles
from lore_engine.model.image import PictureFile
from lore_engine.model.problem import BadValueError
from lore_engine.store.session import Session
from lore_engine.view import images
from lore_engine.view.story.pinning import fixed_time, pinned_time
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit, EditBuilder
from lore_engine.writes.facts import default_secret, pinned


def image_edit(session: Session, view: View, root: Path, path: str, given: Mapping[str, Any]) -> Edit:
    """Returns the edit for an image. `given` is as under `images:`. An image with the same id is replaced."""
    item = pinned(view, dict(given))
    if "entity" in item:
        item["entity"] = _reference(view, item["entity"])
    if "era" in item:
        item["era"] = pinned_time(view, view.date(fixed_time(view, item["era"])).label)
    try:
        picture = ImageFiles(session, root).take_in(PictureFile(path.replace("\\", "/")))
    except BadPictureError as error:
        raise BadValueError(f'"{path}" {error}') from None

    fields = {
        "images": [{"file": picture.file, **item, "blob": picture.blob}],
        "secret": default_secret(view),
        "propose": view.config.spec.writes.propose,
    }
    old = images.with_id(view, item.get("id", ""))
    if old is None:
        return Edit(picture.file, fields)
    if fields["propose"]:
        raise BadValueError(f'"{old.id}" is taken, and a proposal cannot replace an image; give another `id`')
    if not (old.fact.is_public or "secret" in item):
        raise BadValueError(f'the image "{old.id}" is secret; to replace it, say `secret` again, or false')
    retraction = EditBuilder(session, view).retract([old.id])
    return retraction._replace(summary=f"{picture.file}, for {old.id}", fields=retraction.fields | fields)


def _reference(view: View, name: str) -> str:
    """Returns the entity's id, which outlasts a rename; or a secret name as given, so that it hides the image."""
    entity = view.entities.resolve(name)
    return entity.id if entity.id and view.entities.bears_in_public(entity, name) else name
