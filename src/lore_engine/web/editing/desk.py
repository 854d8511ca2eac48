"""What a form is carried out with, and what comes of it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from lore_engine.model.problem import BadCallError
from lore_engine.queries.paging import Json
from lore_engine.tools.tool import Access
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.web.addresses import Address

Form = Mapping[str, str]


class Saved(NamedTuple):
    """A write that was made, and the page to go on to."""

    revision: int | None
    onward: Address
    findings: int = 0

    @classmethod
    def of(cls, result: Json, onward: Address) -> "Saved":
        return cls(result["revision"], onward, result["findings_caused"])


class Unsaved(NamedTuple):
    """A form that has yet to be confirmed: more parts for its own page or, with a `template`, a page of its own."""

    parts: Mapping[str, Any]
    template: str = ""
    title: str = ""


class Desk(NamedTuple):
    """The author's tools, in the setting of the page that a form came from."""

    access: Access
    here: Address
    call: Callable[[str, Json], Json]

    @contextmanager
    def reading(self) -> Iterator[tuple[Snapshot, View]]:
        """Leave this before any write, or a few forms at once would use up the connections."""
        with self.access.views.snapshot() as snapshot:
            yield snapshot, snapshot.view(self.access.setting)


Submit = Callable[[Desk, Form], Saved | Unsaved]


def typed(form: Form, key: str) -> str:
    """A box's text. Browsers send line breaks as CRLF."""
    return form.get(key, "").replace("\r\n", "\n").strip()


def required(form: Form, key: str, what: str) -> str:
    if not typed(form, key):
        raise BadCallError(f"nothing was saved; give {what}")
    return typed(form, key)


def changed(form: Form, shown: Form) -> dict[str, str]:
    """The boxes that were sent with other text than they had. An emptied box is not sent at all."""
    return {key: typed(form, key) for key in shown if typed(form, key) != typed(shown, key)}
