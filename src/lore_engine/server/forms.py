"""Carries out the forms that change the world, each only once however often its button is pressed."""

import threading

from lore_engine.engine import Engine
from lore_engine.ingest.history import latest_asked_for
from lore_engine.queries.paging import Json
from lore_engine.tools.registry import Toolbox
from lore_engine.web.addresses import Address
from lore_engine.web.editing import adding, correcting, deciding, revealing, scenes
from lore_engine.web.editing.desk import Desk, Form, Saved, Submit, Unsaved

FORMS: dict[str, Submit] = {
    "secret": revealing.submit,
    "fact": correcting.submit,
    "add": adding.submit,
    "scene-keys": scenes.submit,
    "review": deciding.submit,
    "history": deciding.submit,
}
"""What takes the forms of each page."""


class Forms:
    """Takes one server's forms in turn, and remembers the last that wrote."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._last: tuple[tuple[Address, Form], Saved] | None = None

    def take(
        self, engine: Engine, tools: Toolbox, setting: str, here: Address, form: Form
    ) -> Saved | Unsaved:
        def call(tool: str, arguments: Json) -> Json:
            return engine.call(tools, tool, arguments | {"setting": setting})

        with self._turn:
            if self._last and self._last[0] == (here, form) and self._last[1].revision == _latest(engine):
                return self._last[1]
            outcome = FORMS[here.page](Desk(engine.access._replace(setting=setting), here, call), form)
            if isinstance(outcome, Saved):
                self._last = (here, form), outcome
            return outcome


def _latest(engine: Engine) -> int | None:
    with engine.views.snapshot() as snapshot:
        latest = latest_asked_for(snapshot.revisions)
    return latest.revision.revision if latest else None
