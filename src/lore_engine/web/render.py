"""Renders pages with Jinja."""

import re
from collections.abc import Mapping
from functools import cache, partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from lore_engine.ingest.disk import is_clutter
from lore_engine.model.names import key_of
from lore_engine.view.entity import Entity
from lore_engine.web import labels, listing, wording
from lore_engine.web.addresses import STATIC
from lore_engine.web.clock import written
from lore_engine.web.notes.outline import outline_of
from lore_engine.web.notes.prose import prose_of
from lore_engine.web.pages.history import news
from lore_engine.web.request import TIER, PageContent, PageRequest

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)

_LINK = Markup('<a href="{}"{}>{}</a>')
_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]{3,30}")


@cache
def static_files() -> Mapping[str, bytes]:
    entries = sorted(files(__package__).joinpath(STATIC).iterdir(), key=lambda entry: entry.name)
    return {entry.name: entry.read_bytes() for entry in entries if not is_clutter(entry.name)}


def page(request: PageRequest, content: PageContent) -> str:
    frame = {
        "request": request,
        "view": request.view,
        "live": request.addresses.is_live,
        "title": content.title,
        "in_page_words": partial(wording.in_page_words, request.view),
    }
    return _environment().get_template(content.template).render(frame | dict(content.parts))


def bare_page(template: str, title: str, **parts: Any) -> str:
    """Renders a page that shows nothing of the world, such as the login form."""
    return _environment().get_template(template).render(title=title, live=True, **parts)


def saved_page(template: str, title: str, **parts: Any) -> str:
    """Renders a page of a saved site that belongs to no viewer, such as the choice of a chapter."""
    return _environment().get_template(template).render(title=title, live=False, **parts)


def _entity_link(request: PageRequest, entity: Entity) -> Markup:
    def written() -> Markup:
        if not entity.id:
            return _LINK.format(request.to("entity", entity.name()), "", entity.name())
        marked = "" if entity.defined else Markup(' class="undefined"')
        return _LINK.format(request.href(entity), marked, labels.name(entity, request.at))

    return request.view.remembered(("link", entity.key, request.kept, request.at), written)


def _colour(text: str) -> str:
    """A template's colour, if it is a plain name or hex code. Anything else could be a `url()`."""
    return text if _COLOUR.fullmatch(text) else "currentColor"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("lore_engine.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    # Browsers keep the static files until this changes.
    static_version = f"{key_of(*(data.decode() for data in static_files().values())) % 16**8:08x}"
    # A page that is opened from a disk has no origin, so not every browser lets `'self'` stand for it.
    saved_policy = POLICY.replace("'self'", "'self' file:")
    environment.globals.update(labels=labels, listing=listing, written=written, TIER=TIER)
    environment.globals.update(prose_of=prose_of, news=news, entity_link=_entity_link, counted=labels.counted)
    environment.globals.update(static_version=static_version, saved_policy=saved_policy)
    environment.filters.update(
        label=labels.label,
        plural=labels.plural,
        initial=labels.initial,
        colour=_colour,
        outline=outline_of,
        plain=wording.plain,
        sentence=wording.sentence,
        number="{:,}".format,
    )
    return environment
