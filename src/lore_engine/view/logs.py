"""What the entries of logs say in their `embedded` fields, as far as one viewer may see."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.model.meaning import logged_fields
from lore_engine.model.template import WINDOW, Field
from lore_engine.time.date import Date
from lore_engine.view.tables import table_of
from lore_engine.view.view import View


class Logged(NamedTuple):
    template: str
    field: str
    text: str
    date: Date
    claim: int

    def is_during(self, at: Date | None) -> bool:
        return at is None or (self.date.earliest <= at.latest and at.earliest <= self.date.latest)


def logged(view: View) -> Sequence[Logged]:
    return view.indexed("logged", lambda: list(_logged(view)))


def _logged(view: View) -> Iterator[Logged]:
    for template, field in logged_fields(view.config):
        table = table_of(view, template)
        dates, texts = table.column(view, Field(WINDOW)), table.column(view, Field(field, "text"))
        for row in table.rows:
            yield from (Logged(template.id, field, text, dates[row][0], row) for text in texts.get(row, ()))
