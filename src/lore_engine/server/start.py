"""Gathers what the author's first page shows, and does what its buttons ask."""

from collections.abc import Mapping
from dataclasses import replace

from lore_engine.engine import Engine
from lore_engine.model.problem import BadCallError, LoreError
from lore_engine.prose.cast.proposing import propose_cast
from lore_engine.prose.cast.world import WorldCast
from lore_engine.server.assistants import add_to_claude_desktop, assistants_for
from lore_engine.server.service import Service
from lore_engine.web.pages.registry import require
from lore_engine.web.pages.start import start
from lore_engine.web.request import PageContent, PageRequest
from lore_engine.writes.writer import census_of, hiding_names_in


def first_page(service: Service, engine: Engine, asked: PageRequest) -> PageContent:
    require(asked, "find_contradictions")
    census = asked.view.cached("census", lambda: census_of(asked.snapshot.session))
    hiding = asked.view.cached("hiding names", lambda: hiding_names_in(asked.snapshot.session))
    report = replace(service.files.report, hiding_names=hiding)
    return start(asked, engine.root, report, census, assistants_for(engine.root))


def press(engine: Engine, asked: PageRequest, form: Mapping[str, str]) -> str:
    """Returns the URL to go on to. The request's snapshot must be closed by now."""
    if not asked.may_write:
        raise LoreError("this token may not write")
    if form.get("do") == "desktop" and asked.visit.is_local:
        add_to_claude_desktop(engine.root)
        return f"{asked.to('start')}#assistant"
    if form.get("do") != "cast":
        raise BadCallError("that cannot be done from here")
    setting = asked.view.setting.id
    with engine.views.snapshot() as snapshot:
        additions = WorldCast(snapshot.view(setting)).additions()
    if not additions:
        raise LoreError("no new names were found in the text")
    propose_cast(engine.writer, setting, additions)
    return asked.to("review", kind="proposal")
