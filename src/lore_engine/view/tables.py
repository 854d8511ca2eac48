"""The table of a template, as a view remembers it."""

from lore_engine.model.template import Template
from lore_engine.view.entries import Entries
from lore_engine.view.instances import Instances
from lore_engine.view.table import Table
from lore_engine.view.view import View


def table_of(view: View, template: Template, filed_under: frozenset[int] | None = None) -> Table:
    """`filed_under` narrows a log to the entries whose first reference means one of those entities."""
    if template.is_log:
        return view.remembered(
            ("log", template.id, filed_under), lambda: Entries(view, template, filed_under)
        )
    return view.followed(
        ("instances", template.id),
        lambda: Instances.read(view, template),
        lambda earlier, touched: earlier.following(view, touched),
    )
